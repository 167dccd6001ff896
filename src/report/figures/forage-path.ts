import type { ForageTrace, GridPoint } from '../../lineage/forage-trace.ts';

const CELL = 26;
const MARGIN = 16;
const HEADER = 62;
const LEGEND_WIDTH = 170;
const INK = '#1f2937';
const GREEN = '#059669';

const ENDINGS = {
  cleared: 'It cleared the map',
  hazard: 'It stepped on a hazard',
  time: 'It ran out of time',
  idle: 'It stopped acting',
};

/** Each is drawn around the origin. Shape tells them apart as well as colour. */
const MARKS = {
  Start: `<circle r="7" fill="#fff" stroke="${INK}" stroke-width="3"/>`,
  End: `<rect x="-6" y="-6" width="12" height="12" rx="2" fill="${INK}" stroke="#fff" stroke-width="1.5"/>`,
  Collected: `<circle r="6" fill="${GREEN}" stroke="#fff" stroke-width="1.5"/>`,
  Missed: `<circle r="5" fill="#fff" stroke="${GREEN}" stroke-width="1.75"/>`,
  Hazard: '<path d="M0-9 10 8H-10Z" fill="#ea580c"/><path d="M0-3V2M0 4V6" stroke="#fff" stroke-width="2"/>',
  Wall: `<rect x="${-CELL / 2}" y="${-CELL / 2}" width="${CELL}" height="${CELL}" fill="#94a3b8" shape-rendering="crispEdges"/>`,
};

/** A map with the agent's path, which darkens with time, as a standalone SVG. */
export function foragePathSvg(trace: ForageTrace): string {
  const { path, resources } = trace;
  // A stored trace may come from anywhere, so only numbers and our own words reach the markup.
  const [mapWidth, mapHeight] = [trace.width * CELL, trace.height * CELL];
  const [width, height] = [mapWidth + 2 * MARGIN + LEGEND_WIDTH, mapHeight + HEADER + MARGIN];
  const visited = new Set(path.map(String));
  const title = `The agent collected ${Number(trace.collected)} of ${resources.length} resources`;
  const actions = `${Number(trace.actions)} ${trace.actions === 1 ? 'action' : 'actions'}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    ` role="img" aria-label="${title}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    `<text x="${MARGIN}" y="28" font-size="16" font-weight="bold">${title}</text>`,
    `<text x="${MARGIN}" y="48" fill="#64748b">${ENDINGS[trace.ending]} after ${actions}.</text>`,
    `<g transform="translate(${MARGIN} ${HEADER})">`,
    gridLines(mapWidth, mapHeight),
    marks(MARKS.Wall, trace.walls),
    trail(path),
    marks(MARKS.Hazard, trace.hazards),
    ...resources.map((point) => marks(visited.has(String(point)) ? MARKS.Collected : MARKS.Missed, [point])),
    marks(MARKS.Start, path.slice(0, 1)),
    marks(MARKS.End, path.slice(-1)),
    `</g><g transform="translate(${mapWidth + 2 * MARGIN} ${HEADER})">${legend()}</g></svg>`,
  ].join('');
}

function centreOf([x, y]: GridPoint): string {
  return `${x * CELL + CELL / 2} ${y * CELL + CELL / 2}`;
}

function marks(mark: string, points: readonly GridPoint[]): string {
  return points.map((point) => `<g transform="translate(${centreOf(point)})">${mark}</g>`).join('');
}

function gridLines(width: number, height: number): string {
  let lines = '';
  for (let x = 0; x <= width; x += CELL) lines += `M${x} 0V${height}`;
  for (let y = 0; y <= height; y += CELL) lines += `M0 ${y}H${width}`;
  return `<rect width="${width}" height="${height}" fill="#f8fafc"/><path d="${lines}" stroke="#e2e8f0"/>`;
}

/** Later steps are thinner as well as darker, so that an earlier pass over the same cells still shows. */
function trail(path: readonly GridPoint[]): string {
  const steps = path.slice(1).map((point, index) => {
    const time = index / Math.max(1, path.length - 2);
    const colour = `hsl(${Math.round(200 + 50 * time)},75%,${Math.round(78 - 46 * time)}%)`;
    const line = `M${centreOf(path[index]!)}L${centreOf(point)}`;
    return `<path d="${line}" stroke="${colour}" stroke-width="${(9 - 6.5 * time).toFixed(1)}"/>`;
  });
  return `<g stroke-linecap="round">${steps.join('')}</g>`;
}

function legend(): string {
  const rows = Object.entries(MARKS).map(([label, mark], row) => {
    const entry = `${mark}<text x="24" y="4.5">${label}</text>`;
    return marks(entry, [[0, row * 1.25]]);
  });
  const sample = trail(Array.from({ length: 17 }, (_, step) => [step / 4, 8.75]));
  const caption = (text: string, point: GridPoint, anchor: string): string =>
    marks(`<text x="${anchor === 'end' ? 4 : -4}" text-anchor="${anchor}">${text}</text>`, [point]);
  const captions = [
    caption('Path', [0, 8.2], 'start'),
    caption('early', [0, 9.6], 'start'),
    caption('late', [4, 9.6], 'end'),
  ];
  return [...rows, sample, ...captions].join('');
}
