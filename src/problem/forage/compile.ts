import { InputError } from '../../common/errors.ts';
import type { Language } from '../../language/language.ts';
import { isTyped, type Tree, type TypedLanguage } from '../../language/typed/tree.ts';
import type { Agent } from './agent.ts';
import { EMPTY, HAZARD, RESOURCE, WALL } from './map.ts';

export const MAX_REPEATS = 16;

export type Statement = (agent: Agent) => void;
/** A truth table with a bit for each of the agent's 64 views, in two halves. */
type Condition = readonly [low: number, high: number];

const SIDES = ['FORWARD', 'LEFT', 'RIGHT'];
const SENSED = { IS_EMPTY: EMPTY, IS_WALL: WALL, IS_HAZARD: HAZARD, IS_RESOURCE: RESOURCE };

const SENSES = new Map(
  Object.entries(SENSED).map(([name, content]) => [name, SIDES.map((_, side) => truthTable(side, content))]),
);

const ACTIONS = new Map<string, Statement>([
  ['MOVE_FORWARD', (agent) => agent.move()],
  ['TURN_LEFT', (agent) => agent.turn(3)],
  ['TURN_RIGHT', (agent) => agent.turn(1)],
  ['NO_OP', () => {}],
]);

const SIGNATURES = new Set([
  'Statement IF(Condition,Statement,Statement)',
  'Statement WHILE(Condition,Statement)',
  'Statement PROGN(Statement,Statement)',
  'Condition AND(Condition,Condition)',
  'Condition OR(Condition,Condition)',
  'Condition NOT(Condition)',
  ...[...ACTIONS.keys()].map((name) => `Statement ${name}()`),
  ...[...SENSES.keys()].map((name) => `Condition ${name}(Direction)`),
  ...SIDES.map((name) => `Direction ${name}()`),
]);

/** Whether the simulator can run a language: gridworld, or a copy of it with fewer primitives or other limits. */
export function canForage(language: Language): language is TypedLanguage {
  if (!isTyped(language) || language.primitives.root !== 'Statement') return false;
  return [...language.primitives.byName.values()].every(({ type, name, args }) =>
    SIGNATURES.has(`${type} ${name}(${args})`),
  );
}

export function forageLanguage(language: Language): TypedLanguage {
  if (canForage(language)) return language;
  throw new InputError(`Foraging runs only gridworld's primitives, and the language ${language.spec.name} has others.`);
}

export function compile({ primitive, args }: Tree): Statement {
  if (args.length === 0) return ACTIONS.get(primitive.name)!;
  const second = compile(args[1]!);
  if (primitive.name === 'PROGN') {
    const first = compile(args[0]!);
    return (agent) => {
      first(agent);
      if (agent.ending === undefined) second(agent);
    };
  }
  const [low, high] = conditionOf(args[0]!);
  if (primitive.name === 'WHILE') return loop(low, high, second);
  const third = compile(args[2]!);
  return (agent) => (holds(low, high, agent) ? second(agent) : third(agent));
}

/** A body that took no action would take none again until something changes. So nested loops cost no more than one. */
function loop(low: number, high: number, body: Statement): Statement {
  let lastBegan = 0;
  return (agent) => {
    for (let count = 0; count < MAX_REPEATS && agent.clock !== lastBegan && holds(low, high, agent); count++) {
      lastBegan = agent.clock;
      body(agent);
      if (agent.ending !== undefined) return;
    }
  };
}

function holds(low: number, high: number, { view }: Agent): boolean {
  return (((view < 32 ? low : high) >>> (view & 31)) & 1) === 1;
}

function conditionOf({ primitive: { name }, args }: Tree): Condition {
  const sense = SENSES.get(name);
  if (sense) return sense[SIDES.indexOf(args[0]!.primitive.name)]!;
  const [low, high] = conditionOf(args[0]!);
  if (name === 'NOT') return [~low, ~high];
  const [otherLow, otherHigh] = conditionOf(args[1]!);
  return name === 'AND' ? [low & otherLow, high & otherHigh] : [low | otherLow, high | otherHigh];
}

function truthTable(side: number, content: number): Condition {
  const halves: [number, number] = [0, 0];
  for (let view = 0; view < 64; view++) {
    if (((view >> (2 * side)) & 3) === content) halves[view < 32 ? 0 : 1] |= 1 << (view & 31);
  }
  return halves;
}
