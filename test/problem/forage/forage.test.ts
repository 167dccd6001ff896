import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/common/random.ts';
import { rampedHalfAndHalf, subtreeMutation } from '../../../src/language/typed/subtree.ts';
import { behaviourOf, canForage, forageProblem, traceOf } from '../../../src/problem/forage/forage.ts';
import { mapsFor, SIDE } from '../../../src/problem/forage/map.ts';
import { gridworld, programOf, thermostat } from '../../language/typed/languages.ts';

const FOLLOWER = programOf(`IF(IS_RESOURCE(LEFT), TURN_LEFT, IF(IS_RESOURCE(RIGHT), PROGN(TURN_RIGHT, MOVE_FORWARD),
  IF(OR(IS_WALL(FORWARD), IS_HAZARD(FORWARD)), TURN_RIGHT, MOVE_FORWARD)))`);
const draw = rampedHalfAndHalf(gridworld);

/** The rules, read straight off the tree, with none of the simulator's shortcuts. */
function collectedPlainly(tree, map) {
  const cells = [...map.cells].map((content) => ['EMPTY', 'WALL', 'HAZARD', 'RESOURCE'][content]);
  let { start: cell, heading } = map;
  let [actions, collected] = [0, 0];
  const towards = (turn) => cell + [-SIDE, 1, SIDE, -1][(heading + turn) % 4];
  const run = ({ primitive: { name }, args: [a, b, c] }) => {
    if (actions === 200 || cells[cell] === 'HAZARD' || name === 'NO_OP') return false;
    if (name.startsWith('IS_'))
      return `IS_${cells[towards({ FORWARD: 0, RIGHT: 1, LEFT: 3 }[a.primitive.name])]}` === name;
    if (name === 'NOT') return !run(a);
    if (name === 'AND') return run(a) && run(b);
    if (name === 'OR') return run(a) || run(b);
    if (name === 'IF') return run(run(a) ? b : c);
    if (name === 'PROGN') return [a, b].map(run);
    if (name === 'WHILE') {
      for (let count = 0; count < 16 && run(a); count++) run(b);
      return false;
    }
    if (name !== 'MOVE_FORWARD') heading += name === 'TURN_LEFT' ? 3 : 1;
    else if (cells[towards(0)] !== 'WALL') cell = towards(0);
    if (cells[cell] === 'RESOURCE') [cells[cell], collected] = ['EMPTY', collected + 1];
    return actions++;
  };
  for (let before = -1; before !== actions; run(tree)) before = actions;
  return collected;
}

test('scores agree with a plain interpreter', () => {
  const [problem, maps] = [forageProblem(gridworld, { seed: 3, maps: 4 }), mapsFor('training', 3, 4)];
  const mutate = subtreeMutation(gridworld, 6);
  const property = fc.property(fc.integer(), fc.boolean(), (seed, isAble) => {
    const program = isAble ? mutate(FOLLOWER, new Random(seed)) : draw(new Random(seed));
    const total = maps.reduce((sum, map) => sum + collectedPlainly(gridworld.treeOf(program), map), 0);
    expect(problem.evaluate(program).score).toBe(total / 160);
  });
  fc.assert(property, { numRuns: 400 });
});

test('deeply nested loops that take no action end', () => {
  const always = 'WHILE(OR(IS_WALL(LEFT),NOT(IS_WALL(LEFT))),';
  const idle = programOf(`PROGN(${always.repeat(400)}NO_OP${')'.repeat(400)},MOVE_FORWARD)`);
  expect(behaviourOf(gridworld, idle)).toBe(behaviourOf(gridworld, programOf('MOVE_FORWARD')));
  const never = programOf('WHILE(AND(IS_WALL(LEFT),IS_EMPTY(LEFT)),MOVE_FORWARD)');
  expect(traceOf(gridworld, never)).toMatchObject({ ending: 'idle', actions: 0, collected: 0 });
});

test('a seed fixes the maps, and the unseen ones are others', () => {
  const [first, again, other] = [1, 1, 2].map((seed) => forageProblem(gridworld, { seed }).evaluate(FOLLOWER));
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
  const maps = [...mapsFor('training', 1, 50), ...mapsFor('unseen', 1, 50)];
  expect(new Set(maps.map(({ cells }) => cells.join(''))).size).toBe(100);
});

test('following trails beats random programs on unseen maps', () => {
  const [problem, random] = [forageProblem(gridworld), new Random(1)];
  const scores = Array.from({ length: 100 }, () => problem.heldOut(draw(random)).score);
  expect(problem.heldOut(FOLLOWER).score).toBeGreaterThan(2 * Math.max(...scores));
});

test('behaviour follows what a program does, not how it is written', () => {
  const key = (text) => behaviourOf(gridworld, programOf(text));
  expect(key('PROGN(MOVE_FORWARD,PROGN(NO_OP,MOVE_FORWARD))')).toBe(key('MOVE_FORWARD'));
  expect(key('PROGN(TURN_LEFT,PROGN(TURN_LEFT,TURN_LEFT))')).toBe(key('TURN_LEFT'));
  const turning = key('IF(IS_WALL(FORWARD),TURN_LEFT,MOVE_FORWARD)');
  expect(key('IF(NOT(IS_WALL(FORWARD)),MOVE_FORWARD,TURN_LEFT)')).toBe(turning);
  expect(new Set([turning, ...['MOVE_FORWARD', 'TURN_LEFT', 'TURN_RIGHT'].map(key)]).size).toBe(4);
});

test('a trace is plain JSON of a connected path that explains its count', () => {
  const trace = traceOf(gridworld, FOLLOWER, { seed: 2 });
  expect(JSON.parse(JSON.stringify(trace))).toEqual(trace);
  const onPath = (points) => points.filter((point) => trace.path.map(String).includes(String(point))).length;
  expect([trace.resources.length, onPath(trace.resources), onPath(trace.walls)]).toEqual([40, trace.collected, 0]);
  const steps = trace.path.slice(1).map(([x, y], at) => Math.hypot(x - trace.path[at][0], y - trace.path[at][1]));
  expect(new Set(steps)).toEqual(new Set([1]));
});

test('another language or a bad count of maps is refused', () => {
  expect([gridworld, thermostat].map(canForage)).toEqual([true, false]);
  expect(() => forageProblem(thermostat)).toThrow('the language thermostat has others');
  expect(() => forageProblem(gridworld, { maps: 0 })).toThrow(/maps: .*\(got 0\)/);
});
