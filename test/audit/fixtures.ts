import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { importSearch } from '../../src/run/audit/peer-search.ts';
import { readPeerRun } from '../../src/store/peers/recognise.ts';

/** JSON as Python writes it, with bare NaN and Infinity. */
export const python = (value) =>
  JSON.stringify(value, (_, each) => (typeof each === 'number' && !Number.isFinite(each) ? `<${each}>` : each)).replace(
    /"<(NaN|-?Infinity)>"/g,
    '$1',
  );
export const lines = (rows) => rows.map((row) => `${python(row)}\n`).join('');

/** Code whose skeleton depends on `shape` alone. */
export const code = (shape, literal = 1) => `y = ${literal}${' + x'.repeat(shape)}\n`;

export function folderOf(files) {
  const folder = mkdtempSync(join(tmpdir(), 'ramify-peers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : python(content),
    );
  }
  return folder;
}

export const imported = async (path) => importSearch(path, await readPeerRun(path));

export async function runOf(records, peer = {}) {
  const { header, ...rest } = await importSearch('input', { tool: 'ShinkaEvolve', records, unreadable: [], ...peer });
  return { id: 0, ...header, calls: [], ...rest };
}

/** Each candidate's parents, by the tool's ids. */
export function familyOf({ candidates }) {
  const names = new Map(candidates.map(({ id, origin }) => [id, origin.id]));
  return candidates.map(({ origin, parents }) => [origin.id, ...parents.map((id) => names.get(id))].join('<'));
}

export const outcomesOf = ({ candidates }) => candidates.map(({ evaluation }) => evaluation?.score ?? evaluation?.kind);
