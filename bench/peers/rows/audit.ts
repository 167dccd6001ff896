import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../../src/common/random.ts';
import { ramify } from '../measure.ts';
import type { Line, Row } from '../row.ts';
import { rewrite } from '../stand-in.ts';

/** Writes an OpenEvolve trace in which a parent is one of the last 100 programs, and a tenth of the children repeat. */
export function writeTrace(folder: string, count: number): string {
  const path = join(folder, 'evolution_trace.jsonl');
  const random = new Random(1);
  const texts = [0];
  const metricsOf = (id: number): object => ({ combined_score: new Random(texts[id]!).float() });
  for (let id = 1; id < count; id++) {
    const parent = id - 1 - random.below(Math.min(id, 100));
    texts.push(random.chance(0.1) ? random.pick(texts) : id);
    const step = {
      ...{ parent_id: `p${parent}`, parent_code: rewrite(texts[parent]!), parent_metrics: metricsOf(parent) },
      ...{ child_id: `p${id}`, child_code: rewrite(texts[id]!), child_metrics: metricsOf(id) },
      ...{ iteration: id, timestamp: id, island_id: id % 4, metadata: { changes: 'Full rewrite' } },
    };
    appendFileSync(path, `${JSON.stringify(step)}\n`);
  }
  return path;
}

export default {
  async run({ folder, sideBySide }) {
    const audit = (count: number) => () => ramify(['audit', writeTrace(folder(), count)], { cwd: folder() });
    const { small, large } = await sideBySide({ small: audit(10_000), large: audit(100_000) }, 1);
    const line = (what: string, unit: string, key: 'cpu' | 'megabytes'): Line => ({
      job: `\`audit\` of 100,000 Python candidates: ${what}`,
      unit,
      ours: large.map((usage) => usage[key]),
      against: 'Ten times that of 10,000',
      theirs: small.map((usage) => 10 * usage[key]),
      target: 1 / 1.2,
    });
    return [line('CPU', 's', 'cpu'), line('memory', 'MB', 'megabytes')];
  },
} satisfies Row;
