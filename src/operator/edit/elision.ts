import { excerpt } from '../../common/suggest.ts';
import type { Failure } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { indentOf, isCode, isComment, type Lines } from './lines.ts';

const CODE = '(code|functions?|methods?|class(es)?|file|program|script|implementation|imports|logic|helpers?|body)';
const DOTS_ALONE = /^[\s#/*([]*(\.\.\.|…)[\s*/)\]]*$/;
const DOTS = /(^[\s#/*([<!-]*(\.\.\.|…)|\b(unchanged|as before|existing code) ?(\.\.\.|…))/;
const OMISSION = /\b(rest|remain\w*|existing|unchanged|same|previous|original|other|omitted|before|above|keep|etc)\b/i;
const STANDS_FOR_CODE = new RegExp(
  `\\b(rest|remainder) of (the |your )?(\\w+ )?${CODE}\\b|\\brest (is |remains |stays )?(unchanged|the same)|` +
    `\\b${CODE} (is |are |remains? |stays? |goes? )?(unchanged|omitted|the same|as before|here\\W*$)`,
  'i',
);
const SAYS_UNCHANGED = /\b(unchanged|no changes?|same as (before|above|(the )?original)|(remains?|stays?) the same)\b/i;

/** Fails code in which a placeholder such as "... rest unchanged" stands for lines of the parent. */
export function elisionFailure(child: Lines, parent: Lines): Failure | undefined {
  return elisionCheck(parent)(child);
}

/** As `elisionFailure`, for many pieces of code with one parent. */
export function elisionCheck(parent: Lines): (child: Lines) => Failure | undefined {
  const known = new Set(parent.map((line) => line.trim()));
  const code = parent.filter(isCode).map((line) => line.trim());
  const predecessors = new Map(code.map((line, index) => [line, code[index - 1]]));
  return (child) => {
    const kept = new Set(child.map((line) => line.trim()));
    let next: string | undefined;
    for (const written of child.toReversed()) {
      const line = written.slice(0, 300);
      if (!known.has(written.trim())) {
        const isEmptyBody = !next || indentOf(next) < indentOf(line) || next.trim() === 'pass';
        // Models also write "the rest is unchanged" above code that they then give in full.
        const goesOn = (): boolean => !isEmptyBody && kept.has(predecessors.get(next!.trim()) ?? '\n');
        const isClaim = isComment(line) && (STANDS_FOR_CODE.test(line) || (isEmptyBody && SAYS_UNCHANGED.test(line)));
        const isStub = /^\s*pass\s+#/.test(line) && (STANDS_FOR_CODE.test(line) || SAYS_UNCHANGED.test(line));
        if (DOTS_ALONE.test(line) || (DOTS.test(line) && OMISSION.test(line)) || isStub || (isClaim && !goesOn()))
          return fail(
            'patch',
            `"${excerpt(line.trim())}" stands for code that was left out. Write every line in full.`,
          );
      }
      if (isCode(line)) next = line;
    }
    return undefined;
  };
}
