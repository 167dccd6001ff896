/** A cell's column and row, from the top left. */
export type GridPoint = readonly [x: number, y: number];

/** One agent's walk over one map, as plain JSON. */
export interface ForageTrace {
  readonly width: number;
  readonly height: number;
  readonly walls: readonly GridPoint[];
  readonly hazards: readonly GridPoint[];
  /** As they lay at the start. Those on the path were collected. */
  readonly resources: readonly GridPoint[];
  /** The start, then each cell that the agent entered. */
  readonly path: readonly GridPoint[];
  readonly collected: number;
  readonly actions: number;
  /** `idle`: a whole pass of the program took no action. */
  readonly ending: 'cleared' | 'hazard' | 'time' | 'idle';
}
