export type IslandsOptions = Record<string, unknown>;
