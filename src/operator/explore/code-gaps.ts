import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import { fenced } from '../code/asking.ts';
import { withinLength } from '../code/variation.ts';
import type { Consultation } from '../consult.ts';
import { indenter, indentOf, isBlank, isCode, type Lines, linesOf, withoutBlankEnds } from '../edit/lines.ts';
import { markerIn } from '../edit/markers.ts';
import { isPatch } from '../edit/read-patch.ts';
import { fencedBlocks } from '../reply-text.ts';
import { render } from '../templates.ts';
import { type CodeSite, siteFinder } from './code-sites.ts';
import type { Gap, Need, Offer, OpenGap, Rule } from './gap.ts';
import { linesGrammar } from './lines-grammar.ts';
import { looseLines } from './loose-lines.ts';

export interface CodeAsking {
  readonly template: string;
  /** Whether the model is small. It is then asked for single lines, and any other for a statement or a free edit. */
  readonly isSmallModel: boolean;
  /** What the template shows besides the site, then sparer values for a small context. */
  views(request: VariationRequest): readonly object[];
  /** The plain operator's question, which leaves the model free to change anything. */
  freeEdit(request: VariationRequest): Omit<Consultation<Program>, 'operator'>;
  readonly instruction: string;
  readonly system?: string;
  readonly maxLength?: number;
  readonly without?: readonly Rule[];
}

type Question = Omit<Gap, 'offersBeforeCut'>;

/** Some changes need several places at once, so a capable model gets a free hand this often. */
const FREE_EDIT_SHARE = 0.5;

/** Gaps in real code: statements within its evolve blocks. */
export async function codeGaps(language: SourceLanguage, asking: CodeAsking): Promise<OpenGap> {
  const { template, isSmallModel, views, freeEdit, maxLength, system, instruction } = asking;
  const sitesOf = await siteFinder(language);

  function filled(parent: Program, { path, lines, first, end }: CodeSite, code: string, move: string): Checked<Offer> {
    const written = withoutBlankEnds(linesOf(code)).filter((line) => !markerIn(line));
    if (written.length === 0) return fail('no-program', 'The reply holds no code.');
    const shift = indentOf(lines[first]!) - indentOf(written[0]!);
    const indented = indenter(lines);
    const placed = written.map((line) => (shift === 0 ? line : indented(line, indentOf(line) + shift)));
    const files = language.filesOf(parent);
    files[path] = lines.toSpliced(first, end - first, ...placed).join(files[path]!.includes('\r\n') ? '\r\n' : '\n');
    const child = withinLength(language.programOf(files), parent, maxLength);
    return child.ok ? ok({ program: child.value, move }) : child;
  }

  /** Each loose line at the site that it most resembles, and then at others. A small model's lines have their site. */
  function* lineByLine(parent: Program, reply: Lines): Iterable<Checked<Offer>> {
    if (isSmallModel || asking.without?.includes('moving')) return;
    const loose = looseLines(reply, sitesOf(parent), language.spec.name === 'python');
    for (const { line, sites } of loose) yield filled(parent, sites[0]!, line, 'line');
    for (const { line, sites } of loose) for (const site of sites.slice(1)) yield filled(parent, site, line, 'moved');
  }

  function wholeProgram(request: VariationRequest): Question {
    const { wordings, prompt, read } = freeEdit(request);
    function* offers(reply: string): Iterable<Checked<Offer>> {
      const child = read(reply);
      yield child.ok ? ok({ program: child.value, move: 'edit' }) : child;
    }
    return { wordings, prompt, offers };
  }

  function questionFor({ request, random, count }: Need): Question {
    const parent = request.parents[0]!.program;
    if (request.kind === 'crossover' || (!isSmallModel && random.chance(FREE_EDIT_SHARE))) return wholeProgram(request);
    const all = sitesOf(parent);
    // A line is drawn as often as it has operands.
    const sites = isSmallModel ? all.flatMap((site) => site.operands.map(() => site)) : all;
    if (sites.length === 0) return wholeProgram(request);

    const site = random.pick(sites);
    const { lines, first, end, path, operands } = site;
    const margin = /^\s*/.exec(lines[first]!)![0];
    const old = lines.slice(first, end).map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
    const gap = {
      statement: fenced(old.join('\n'), language.fenceTag),
      instruction,
      file: language.spec.files.length > 1 && path,
      count: count > 1 && count,
    };
    const versions = Array.from({ length: isSmallModel ? count : 0 }, () => {
      const { column, text } = random.pick(operands);
      return { kept: lines[first]!.slice(margin.length, column), banned: text };
    });
    const opening = `Different versions of the line:\n\`\`\`${language.fenceTag}\n`;
    return {
      wordings: [...new Set(views(request).map((view) => render(template, { ...view, ...gap })))],
      prompt: isSmallModel ? { system, grammar: linesGrammar(versions), opening } : { system },
      *offers(reply) {
        if (!isSmallModel && goesBeyond(site, linesOf(reply))) return yield* wholeProgram(request).offers(reply);
        const blocks = fencedBlocks(reply).map(({ code }) => code);
        const bare = end - first === 1 ? linesOf(reply).filter((line) => !isBlank(line)) : [reply];
        for (const code of blocks.length > 0 ? blocks : bare) yield filled(parent, site, code, 'statement');
      },
    };
  }

  return (need) => {
    const parent = need.request.parents[0]!.program;
    const question = questionFor(need);
    return {
      ...question,
      *offers(reply) {
        yield* question.offers(reply);
        yield* lineByLine(parent, linesOf(reply));
      },
      offersBeforeCut: (reply) => lineByLine(parent, linesOf(reply).slice(0, -1)),
    };
  };
}

/** Whether a model gave edits or the whole program, although it was asked for one part. */
function goesBeyond({ lines, first }: CodeSite, reply: Lines): boolean {
  const header = lines.slice(0, first + 1).findLastIndex((line) => isCode(line) && indentOf(line) === 0);
  return isPatch(reply) || reply.some((line) => markerIn(line) || (header < first && line === lines[header]));
}
