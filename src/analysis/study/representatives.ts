import { groupBy } from '../../common/group-by.ts';
import type { Run } from '../../lineage/run.ts';
import { meanOf } from '../statistics.ts';
import { type Level, traceOf } from '../trace.ts';

export interface Representative extends Readonly<Record<Level, number>> {
  readonly role: 'max' | 'median' | 'prog-min' | 'skel-min';
  readonly instruction: string;
}

/**
 * The four instructions of Table 3 in "Mutation Without Variation", with their mean unique counts over the complete
 * chains; none where fewer have any. Where one would fill two roles, the later role goes to the next in line.
 */
export function representativesOf(runs: readonly Run[]): Representative[] {
  const chains = runs.filter((run) => run.isChain && run.status === 'complete' && run.settings.instruction);
  const all = [...groupBy(chains, ({ settings }) => String(settings.instruction))].map(([instruction, own]) => {
    const meanAt = (level: Level): number => meanOf(own.map((run) => traceOf(run.candidates, level).firsts.length));
    return { instruction, program: meanAt('program'), skeleton: meanAt('skeleton') };
  });
  if (all.length < 4) return [];
  type Entry = (typeof all)[number];
  const by = (level: Level): Entry[] => all.toSorted((a, b) => a[level] - b[level]);
  const byPrograms = by('program');
  const offCentre = (entry: Entry): number => Math.abs(byPrograms.indexOf(entry) - (all.length - 1) / 2);
  const taken = new Set<Entry>();
  const pick = (role: Representative['role'], line: readonly Entry[]): Representative => {
    const entry = line.find((other) => !taken.has(other))!;
    taken.add(entry);
    return { role, ...entry };
  };
  const most = pick('max', byPrograms.toReversed());
  const fewest = [pick('prog-min', byPrograms), pick('skel-min', by('skeleton'))];
  const central = byPrograms.toSorted((a, b) => offCentre(a) - offCentre(b));
  return [most, pick('median', central), ...fewest];
}
