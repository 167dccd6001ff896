import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../src/api/init.ts';
import { jsonSchema } from '../../src/api/schema.ts';
import { planEvolution } from '../../src/run/evolve/plan.ts';
import { ramify } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';

const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const TASKS = filesIn('examples').filter((path) => path.endsWith('task.yaml'));

describe('init', () => {
  test.each(TASKS.map((path) => path.split('/')[1]))('writes the example %s as a task that plans', async (example) => {
    const [task] = init(join(scratch(), 'new'), { example });
    expect((await planEvolution({ task }, {})).runs).toHaveLength(1);
  });

  test('overwrites nothing, and then writes nothing', async () => {
    const folder = scratch({ 'program.py': 'mine' });
    const { code, stderr } = await ramify(folder, ['init']);
    expect([code, stderr]).toEqual([2, 'ramify: program.py already exists. Name another folder.\n']);
    expect(readdirSync(folder)).toEqual(['program.py']);
  });

  test('points editors to a schema that has the help of the flags', async () => {
    const folder = scratch();
    await ramify(folder, ['init']);
    const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(folder, 'task.yaml'), 'utf8'));
    expect(JSON.parse(readFileSync(join(folder, schema), 'utf8')).properties['max-calls'].description).toMatch(/calls/);
  });
});

describe('the schema', () => {
  const accepts = (kind, text) => new Ajv({ strict: false }).validate(jsonSchema(kind), parse(text));

  test.each([
    ['task', TASKS],
    ['study', filesIn('examples/studies')],
    ['language', [...filesIn('examples/languages'), ...filesIn('assets/languages')]],
  ])('of a %s accepts every one that ships', (kind, paths) => {
    const files = paths.filter((path) => path.endsWith('.yaml'));
    expect(files.filter((path) => accepts(kind, readFileSync(path, 'utf8')))).toEqual(files);
  });

  test.each([
    ['task', '{ max_calls: 5, maxCost: 1, price: "1,2" }', true],
    ['task', 'iteratons: 5', false],
    ['task', 'method: gpp', false],
    ['task', 'temperature: [1, 2]', false],
    ['task', 'python: ./mine', false],
    ['study', '{ temperature: [1, 2], cells: [{ steps: 5 }] }', true],
    ['study', 'model: { model: local, temperature: hot }', false],
    ['language', 'primitives: {}', false],
  ])('of a %s, given %s, says %s', (kind, text, verdict) => expect(accepts(kind, text)).toBe(verdict));
});
