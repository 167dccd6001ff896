// Plain GP at population 1,000 on 121 training rows, with every candidate stored. Usage: npx tsx bench/throughput.ts
import { cpuSeconds, search } from './support.ts';

// 217 rows leave 121 for training.
const rows = Array.from({ length: 217 }, (_, row) => [(row % 15) - 7, Math.floor(row / 15) - 7] as const);
const table = ['x0,x1,y', ...rows.map(([a, b]) => [a, b, a * a + b * b])].join('\n');
const before = cpuSeconds();
const run = await search({ target: 'y', defaults: 'paper', population: 1000, generations: 30 }, table);
const seconds = cpuSeconds() - before;
const rate = (count: number): string => `${count} (${Math.round(count / seconds)} a second)`;
console.log(
  `${seconds.toFixed(2)} s of CPU: ${rate(run.candidates.length)} candidates, ${rate(run.evaluations)} evaluations.`,
);
