import { hash } from 'node:crypto';
import type { ApartKind, Intake } from '../../analysis/intake.ts';
import type { Language } from '../../language/language.ts';
import type { Candidate, Checked, Failure, Program } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import type { Rejection } from '../../lineage/run.ts';
import type { PeerRecord, PeerRun } from '../../store/peers/peer-run.ts';

export interface Lineage {
  readonly candidates: Candidate[];
  readonly rejections: Rejection[];
  readonly intake: Intake;
}

/** Numbers another tool's rows, parents first. The children of a row that is set apart go to the program behind it. */
export function lineageOf(peer: PeerRun, language: Language): Lineage {
  const candidates: Candidate[] = [];
  const rejections: Rejection[] = [];
  const orphans: string[] = [];
  const apart: Record<ApartKind, string[]> = {
    copies: [],
    noCode: [],
    unparsed: [],
    codeNotSaved: [],
    loggedTwice: [],
    unreadable: [...peer.unreadable],
  };
  const rows = new Map<string, PeerRecord>();
  for (const record of peer.records) {
    if (rows.has(record.id)) apart.loggedTwice.push(record.id);
    else rows.set(record.id, record);
  }
  /** The candidate that each row is, or stands for. */
  const standsFor = new Map<string, number | undefined>();
  const firstOfText = new Map<string, { readonly row: string; readonly parsed: Checked<Program> }>();

  const admit = (row: PeerRecord): number | undefined => {
    const { code, generation, island, model, cost, evaluation, change } = row;
    const id = candidates.length + rejections.length;
    const parents = [...new Set(row.parents.flatMap((parent) => standsFor.get(parent) ?? []))];
    const made = { operator: change ?? 'imported', generation, island, model };
    const setApart = (kind: ApartKind, failure?: Failure, text: string | null = null): number | undefined => {
      apart[kind].push(row.id);
      const child = { id, parents, text };
      if (failure)
        rejections.push({ ...made, request: id, attempt: 0, kind: failure.kind, reason: failure.reason, child, cost });
      return parents[0];
    };
    if (row.apart === 'no-code')
      return setApart('noCode', evaluation?.ok === false ? evaluation : fail('no-program', 'It has no program.'));
    if (code === undefined) return setApart('codeNotSaved');
    const key = hash('sha1', code);
    const first = firstOfText.get(key);
    // A copy whose original is gone is all that is left of that program, so it takes the original's place.
    if (first && (row.apart === 'copy' || change === 'start')) return setApart('copies') ?? standsFor.get(first.row);
    const parsed = first?.parsed ?? language.parse(code);
    if (!first) firstOfText.set(key, { row: row.id, parsed });
    if (!parsed.ok) return setApart(parsed.kind === 'empty' ? 'noCode' : 'unparsed', parsed, code);
    candidates.push({ ...made, id, parents, program: parsed.value, evaluation, origin: { id: row.id, cost, change } });
    return id;
  };

  for (const row of parentsFirst(rows)) {
    if (row.parents.some((parent) => !standsFor.has(parent))) orphans.push(row.id);
    standsFor.set(row.id, admit(row));
  }
  const { tool, isSurvivorsOnly = false, remarks = [] } = peer;
  return { candidates, rejections, intake: { tool, apart, orphans, isSurvivorsOnly, remarks } };
}

/** Keeps the given order, but for parents that come late. It needs no recursion, and breaks a loop of parents. */
function* parentsFirst(rows: ReadonlyMap<string, PeerRecord>): Generator<PeerRecord> {
  const entered = new Set<string>();
  for (const row of rows.values()) {
    const path = entered.has(row.id) ? [] : [row];
    for (let last = path.at(-1); last; last = path.at(-1)) {
      entered.add(last.id);
      const waiting = last.parents.find((parent) => rows.has(parent) && !entered.has(parent));
      if (waiting === undefined) yield path.pop()!;
      else path.push(rows.get(waiting)!);
    }
  }
}
