import type { Usage } from '../analysis/usage.ts';
import { byPattern, hasManyRejections, MOST_SUGGESTIONS, TELLING_STEPS } from './findings.ts';
import type { MeasuredRun } from './measured-run.ts';

const EXPLORE = '--operator explore, which asks for one part at a time and refuses what it has seen.';

/** What to try next, the most useful first. */
export function adviceOf(runs: readonly MeasuredRun[], usage: Usage): string[] {
  const [pattern, [typical]] = byPattern(runs)[0]!;
  const { run, measures } = typical!;
  const repeats = ['stuck', 'circles', 'details', 'partly'].includes(pattern);
  const explore = repeats && run.calls.length > 0 && run.settings.operator !== 'explore' ? [EXPLORE] : [];
  if (run.command !== 'chain') {
    const test = 'ramify chain with your --model and --instruction, to find a pair that keeps exploring.';
    return repeats ? [...explore, test] : [];
  }
  if (run.settings.operator === 'subtree') return ['--operator llm, to set a model beside this classical operator.'];

  const { temperature, decoding } = run.settings;
  const sent = run.calls[0]?.sent;
  const wasRejected = hasManyRejections(usage) || (usage.rejected > 0 && run.status === 'failed');
  const wasCutOff = wasRejected && (usage.failures.truncated ?? 0) >= usage.rejected / 3;
  const isShort = measures.steps < TELLING_STEPS && run.status === 'complete';
  const suggestions = [
    wasCutOff && 'A higher --max-tokens: replies were cut off before the program ended.',
    wasRejected && !wasCutOff && 'A stronger --model, a --fallback-model or more --retries, to get valid programs.',
    runs.some((each) => ['stopped', 'unfinished'].includes(each.run.status)) && 'ramify resume, to finish the run.',
    repeats &&
      typeof temperature === 'number' &&
      temperature < 1 &&
      sent?.temperature !== undefined &&
      '--temperature 1: a low temperature makes loops of its own.',
    ...explore,
    repeats && '--instruction "Give the program a different structure." Wording matters greatly, so try several.',
    pattern === 'grows' && '--instruction "Restructure the program without making it longer."',
    isShort && '--steps 300, for a chain that is long enough to settle.',
    repeats && 'Another --model, or a higher --reasoning-effort: models differ widely in how far they explore.',
    measures.steps > 0 && decoding === 'grammar' && '--decoding free, to measure the model without a grammar.',
    measures.steps > 0 && runs.length === 1 && '--repeats 5 and another --start, to see how much of this is chance.',
  ];
  return suggestions.filter((line): line is string => Boolean(line)).slice(0, MOST_SUGGESTIONS);
}
