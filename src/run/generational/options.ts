export type GenerationalOptions = Record<string, unknown>;
