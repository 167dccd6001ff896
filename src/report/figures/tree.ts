import type { Tree } from '../../language/typed/tree.ts';
import { shorten } from '../format.ts';
import { COLOURS, draw } from './chart.ts';

const [LEVEL_HEIGHT, BOX_HEIGHT, LETTER_WIDTH, GAP] = [46, 20, 7.8, 8];
const LONGEST_WORD = 20;

/** One tree drawn several times side by side, under each title with that title's word for a node. */
export function treeFigure(tree: Tree, words: Readonly<Record<string, (node: Tree) => string>>): Promise<string> {
  const boxes: { x: number; y: number; width: number; text: string; fill: string }[] = [];
  const edges: { x: number; y: number; x2: number; y2: number }[] = [];
  const titles: { x: number; text: string }[] = [];
  let left = 0;
  for (const [title, wordFor] of Object.entries(words)) {
    const textOf = (node: Tree): string => shorten(wordFor(node), LONGEST_WORD);
    const widthOf = (node: Tree): number => LETTER_WIDTH * textOf(node).length + 12;
    const spanOfArgs = ({ args }: Tree): number => args.reduce((sum, arg) => sum + spanOf(arg), 0);
    const spanOf = (node: Tree): number => Math.max(widthOf(node) + GAP, spanOfArgs(node));
    const place = (node: Tree, from: number, y: number): number => {
      const x = from + spanOf(node) / 2;
      boxes.push({
        x,
        y,
        width: widthOf(node),
        text: textOf(node),
        fill: node.args.length > 0 ? '#dbe7fa' : '#fdebd7',
      });
      let next = x - spanOfArgs(node) / 2;
      for (const arg of node.args) {
        edges.push({ x, y, x2: place(arg, next, y + LEVEL_HEIGHT), y2: y + LEVEL_HEIGHT - BOX_HEIGHT / 2 });
        next += spanOf(arg);
      }
      return x;
    };
    titles.push({ x: place(tree, left, 32), text: title });
    left += spanOf(tree) + 5 * GAP;
  }
  const [x, y, grey] = [{ field: 'x' }, { field: 'y' }, { value: COLOURS.faint }];
  const text = { x, text: { field: 'text' }, align: { value: 'center' }, baseline: { value: 'middle' } } as const;
  const box = { xc: x, yc: y, width: { field: 'width' }, height: { value: BOX_HEIGHT }, cornerRadius: { value: 4 } };
  return draw({
    data: Object.entries({ boxes, edges, titles }).map(([name, values]) => ({ name, values })),
    marks: [
      {
        type: 'rule',
        from: { data: 'edges' },
        encode: { enter: { x, y, x2: { field: 'x2' }, y2: { field: 'y2' }, stroke: grey } },
      },
      { type: 'rect', from: { data: 'boxes' }, encode: { enter: { ...box, fill: { field: 'fill' }, stroke: grey } } },
      { type: 'text', from: { data: 'boxes' }, encode: { enter: { ...text, y } } },
      {
        type: 'text',
        from: { data: 'titles' },
        encode: { enter: { ...text, y: { value: 6 }, fontWeight: { value: 'bold' }, fontSize: { value: 12 } } },
      },
    ],
  });
}
