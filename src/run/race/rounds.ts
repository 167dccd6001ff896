import type { Run } from '../../lineage/run.ts';
import { cellOf, type Standing } from '../../lineage/study.ts';
import { type Finds, roundsOf, standingsOf } from '../../search/race.ts';
import type { Store } from '../../store/store.ts';
import type { StoredRun } from '../archive.ts';
import type { Hooks } from '../hooks.ts';
import type { Stage } from '../stages.ts';
import { shortenedTo } from './job.ts';
import { writeWinner } from './winner.ts';

/** Records where the race stands, and gives the chains that have steps to take. With none left, it writes the winner. */
export function nextRound(runs: readonly StoredRun[], store: Store, hooks: Hooks): Stage {
  const cells: StoredRun[][] = [];
  for (const run of runs) cells[cellOf(run)!.index] = [...(cells[cellOf(run)!.index] ?? []), run];
  const rounds = roundsOf(cells.length, runs[0]!.plan.length.total);
  const entrants = cells.map((own) => ({ chains: own.map(findsOf), hasForfeited: own.some(gaveUp) }));
  const { round, places } = standingsOf(entrants, rounds);
  const current = rounds[round];

  const stage = new Map<number, StoredRun>();
  for (const [index, { entrant, steps, score }] of places.entries()) {
    const fate = current ? (index < current.entrants ? 'racing' : 'dropped') : index === 0 ? 'won' : 'dropped';
    const state = entrants[entrant]!.hasForfeited ? 'forfeited' : fate;
    for (const run of cells[entrant]!) {
      store.append(run.id, 'notes', 0, { standing: { rank: index + 1, score, state } satisfies Standing });
      const isShort = state === 'racing' && run.candidates.length <= steps;
      if (isShort || run.status !== 'complete') stage.set(run.id, shortenedTo(steps, run));
    }
    if (state === 'won') writeWinner(store.folder, cells[entrant]![0]!);
  }
  store.commit();
  if (current) {
    const text = `Round ${round + 1} of ${rounds.length}: ${current.entrants} entrants, to step ${current.steps}.`;
    hooks.onNotice?.({ type: 'message', text });
  }
  return stage;
}

function gaveUp({ status, reason }: Run): boolean {
  return status === 'complete' && reason !== undefined;
}

function findsOf({ candidates }: Run): Finds {
  const seen = new Set<string>();
  return candidates.map(({ program }) => seen.size < seen.add(program.skeleton).size).slice(1);
}
