// Held-out scores of foraging agents over five seeds. Usage: npx tsx bench/forage.ts
import type { EvolutionNotes } from '../src/lineage/notes.ts';
import { search } from './support.ts';

const scores: Record<string, number[]> = { gp: [], random: [], 'mean of random programs': [] };
for (let seed = 1; seed <= 5; seed++)
  for (const method of ['gp', 'random']) {
    const { forage } = (await search({ example: 'forage', method, seed })).notes as EvolutionNotes;
    scores[method]!.push(forage!.heldOutScore);
    if (method === 'gp') scores['mean of random programs']!.push(forage!.random.meanHeldOutScore);
  }
for (const [name, values] of Object.entries(scores)) {
  const figures = [
    values.reduce((sum, value) => sum + value) / values.length,
    Math.min(...values),
    Math.max(...values),
  ];
  console.log('%s: mean %s, from %s to %s', name, ...figures.map((figure) => figure.toFixed(3)));
}
