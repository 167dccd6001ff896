import { MAX_REPLY_LENGTH } from '../common/limits.ts';
import { fail } from '../lineage/checked.ts';

export interface FencedBlock {
  /** The language named after the opening fence, in lower case; empty where there is none. */
  readonly tag: string;
  readonly code: string;
  readonly closed: boolean;
}

/** A block with its offsets in the text, fences included. */
export interface PlacedBlock extends FencedBlock {
  readonly start: number;
  readonly end: number;
}

const FENCE = /`{3,}|~{3,}/;
/** Mistral's models write `[THINK]`; in lower case that is an index in code. */
const TAG = /[<[](\/?)((?:seed:)?think|thinking|thought|reasoning)(?:>|(?<=\[\/?think)\])/i;
const FENCE_OR_TAG = new RegExp(`${FENCE.source}|${TAG.source}`);
/** On one line nothing sets a tag apart from the code's first word, so only these count. */
const ONE_LINE_TAG = /^(python|py|javascript|js|typescript|ts|json|yaml|text|plaintext|lisp|cpp|rust|java)\s+/i;
/** How far back the start of a line is looked for, which keeps one huge line linear. */
const LOOK_BACK = 200;
/** How often the end of a reasoning block may undo an open fence, each time at the cost of reading to the end. */
const MAX_RESCANS = 10;

export const TOO_LONG = fail(
  'constraint',
  `The reply is over the limit of ${MAX_REPLY_LENGTH.toLocaleString('en')} characters.`,
);

/** The answer alone. A reasoning block may lack its opening tag (the chat template held it) or its closing one. */
export function withoutReasoning(reply: string): string {
  if (!TAG.test(reply)) return reply;
  const marks = new RegExp(FENCE_OR_TAG, 'gi');
  let answer = '';
  let from = 0;
  let unclosedUntil = 0;
  let rescans = 0;
  for (let mark = marks.exec(reply); mark; mark = marks.exec(reply)) {
    const [found, slash, name] = mark;
    if (!name) {
      const block = mark.index < unclosedUntil ? undefined : blockAt(reply, mark.index, found);
      if (block?.closed) marks.lastIndex = block.end;
      else if (block) unclosedUntil = block.end;
    } else if (!isIndex(found) && !isQuoted(lineBefore(reply, mark.index, from), !slash)) {
      answer = slash ? '' : answer + reply.slice(from, mark.index);
      from = slash ? marks.lastIndex : endOfReasoning(reply, marks.lastIndex, name);
      marks.lastIndex = from;
      if (++rescans <= MAX_RESCANS) unclosedUntil = 0;
    }
  }
  return from === 0 ? reply : (answer + reply.slice(from)).replace(/^\s*\n/, '').trimEnd();
}

function isIndex(tag: string): boolean {
  return tag.startsWith('[') && tag !== tag.toUpperCase();
}

function endOfReasoning(reply: string, from: number, name: string): number {
  const tag = `[<[]/${name}[>\\]]`;
  const closing = new RegExp(`(?<!["'\`])${tag}|${tag}(?!["'\`])`, 'gi');
  closing.lastIndex = from;
  return closing.test(reply) ? closing.lastIndex : reply.length;
}

/** Whether a tag after this start of a line lies in a string, a comment, inline code or a type's arguments. */
function isQuoted(before: string, isOpening: boolean): boolean {
  const isInQuotes = ['"', '`'].some((quote) => before.split(quote).length % 2 === 0) && !before.endsWith('```');
  return (
    isInQuotes || /[=(,[]\s*\w?'[^']*$|^\s*(#|\/\/) /.test(before) || (isOpening && /(\b[A-Z]\w+|')$/.test(before))
  );
}

function lineBefore(text: string, index: number, from = 0): string {
  const before = text.slice(Math.max(from, index - LOOK_BACK), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** The fenced code blocks of a text, in order, with LF line ends and without the fence's own indentation. */
export function fencedBlocks(text: string): FencedBlock[] {
  return placedBlocks(text).map(({ tag, code, closed }) => ({ tag, code, closed }));
}

export function placedBlocks(text: string): PlacedBlock[] {
  const fences = new RegExp(FENCE, 'g');
  const blocks: PlacedBlock[] = [];
  for (let fence = fences.exec(text); fence; fence = fences.exec(text)) {
    const block = blockAt(text, fence.index, fence[0]);
    if (!block) continue;
    blocks.push(block);
    fences.lastIndex = block.end;
  }
  return blocks;
}

function blockAt(text: string, start: number, fence: string): PlacedBlock | undefined {
  const before = lineBefore(text, start);
  const startsLine = before.trim() === '';
  if (!startsLine && fence[0] === '~') return undefined;
  const stops = new RegExp(`\n|$|${fence[0]}{3,}`, 'g');
  stops.lastIndex = start + fence.length;
  const stop = stops.exec(text)!;
  const info = text.slice(start + fence.length, stop.index).trim();
  if (stop[0].length > 1) {
    const tag = ONE_LINE_TAG.exec(info);
    const code = info.slice(tag?.[0].length);
    return { tag: tag?.[1]?.toLowerCase() ?? '', code, closed: true, start, end: stops.lastIndex };
  }
  const isTag = /^([\w+#./-]*|[\w+#-]+[ :]+(\w+=\S+|[\w./-]+\.[a-z]+))$/i.test(info);
  if (!isTag && !startsLine) return undefined;
  const named = (isTag ? /^[^\s:]*/ : ONE_LINE_TAG).exec(info)?.[0] ?? '';
  const firstLines = isTag ? [] : [info.slice(named.length)];
  const body = readBody(text, stops.lastIndex, fence, startsLine ? before.length : 0, firstLines);
  return { tag: named.trim().toLowerCase(), start, ...body };
}

function readBody(
  text: string,
  from: number,
  fence: string,
  indent: number,
  lines: string[],
): Pick<PlacedBlock, 'code' | 'closed' | 'end'> {
  let margin = Number.POSITIVE_INFINITY;
  const finish = (closed: boolean, end: number): ReturnType<typeof readBody> => {
    const code = lines.map((line) => line.slice(Math.min(indent, margin))).join('\n');
    return { code, closed, end };
  };
  for (let at = from; at < text.length; ) {
    const next = text.indexOf('\n', at) + 1 || text.length;
    const line = text.slice(at, next).replace(/\r?\n$/, '');
    const depth = line.search(/\S/);
    const column = line.indexOf(fence);
    if (column >= 0) {
      const rest = line.slice(column).replace(/^(`+|~+)/, '');
      // A fence that is deeper than the code around it is part of a docstring.
      if (column === depth && (depth <= indent + 3 || depth <= margin))
        return /^\w[\w+#-]*\s*$/.test(rest) ? finish(false, at) : finish(true, at + line.length - rest.length);
      if (column > depth && fence[0] === '`' && rest.trim() === '' && !/^\s*(#|\/\/|\*)/.test(line)) {
        lines.push(line.slice(0, column));
        return finish(true, at + line.length);
      }
    }
    if (depth >= 0) margin = Math.min(margin, depth);
    lines.push(line);
    at = next;
  }
  return finish(false, text.length);
}
