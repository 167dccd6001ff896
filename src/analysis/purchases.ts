import { groupBy } from '../common/group-by.ts';
import type { Call } from '../lineage/call.ts';
import type { Run } from '../lineage/run.ts';
import { traceOf } from './trace.ts';

/**
 * What a model call bought: an `unusable` reply, only programs seen before (`repeat`), new programs that all `failed`
 * their evaluation, a `new` program, or something `other` than a program, such as a selection.
 */
export type Purchase = 'unusable' | 'repeat' | 'failed' | 'new' | 'other';

export function callsByPurchase(runs: readonly Run[]): Map<Purchase, Call[]> {
  const judged = runs.flatMap(({ calls, rejections, candidates }) => {
    if (calls.length === 0) return [];
    const rejected = new Set(rejections.map(({ request, attempt }) => `${request} ${attempt}`));
    const { programs, firsts } = traceOf(candidates, 'program');
    const firstSeen = new Set(firsts.map((position) => programs[position]));
    const children = groupBy(
      candidates.filter(({ model }) => model),
      ({ request }) => request,
    );
    const purchaseOf = ({ request, attempt }: Call): Purchase => {
      if (rejected.has(`${request} ${attempt}`)) return 'unusable';
      const fresh = children.get(request)?.filter(({ program }) => firstSeen.has(program));
      if (!fresh) return 'other';
      if (fresh.length === 0) return 'repeat';
      return fresh.every(({ evaluation }) => evaluation?.ok === false) ? 'failed' : 'new';
    };
    return calls.map((call) => ({ call, bought: purchaseOf(call) }));
  });
  return new Map(
    [...groupBy(judged, ({ bought }) => bought)].map(([bought, own]) => [bought, own.map(({ call }) => call)]),
  );
}
