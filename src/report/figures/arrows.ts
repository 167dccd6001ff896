import type { Point } from './layout.ts';

export interface Disc extends Point {
  readonly radius: number;
}

/** SVG path data. */
interface Arrow {
  readonly line: string;
  readonly head: string;
}

const written = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;

function moved({ x, y }: Point, angle: number, length: number): Point {
  return { x: x + length * Math.cos(angle), y: y + length * Math.sin(angle) };
}

/** A head that meets a disc's rim at an angle, and the point at which the line joins it. */
function headAt(disc: Disc, angle: number, size: number): { base: Point; head: string } {
  const tip = moved(disc, angle, disc.radius);
  const corners = [-0.42, 0.42].map((spread) => written(moved(tip, angle + spread, size)));
  return { base: moved(tip, angle, 0.8 * size), head: `M${written(tip)}L${corners.join('L')}Z` };
}

/** It bends to one side, so that the two edges of a 2-cycle lie apart. */
export function arc(from: Disc, to: Disc, size: number): Arrow {
  const [angle, bend] = [Math.atan2(to.y - from.y, to.x - from.x), 0.3];
  const control = moved(from, angle + bend, Math.hypot(to.x - from.x, to.y - from.y) / 2 / Math.cos(bend));
  const { base, head } = headAt(to, angle + Math.PI - bend, size);
  return { line: `M${written(from)}Q${written(control)} ${written(base)}`, head };
}

export function loop(disc: Disc, size: number): Arrow {
  const [out, back, reach] = [-2.15, -1, 1.5 * disc.radius + 3 * size];
  const { base, head } = headAt(disc, back, size);
  const controls = [out, back].map((angle) => written(moved(disc, angle, reach))).join(' ');
  return { line: `M${written(moved(disc, out, disc.radius))}C${controls} ${written(base)}`, head };
}
