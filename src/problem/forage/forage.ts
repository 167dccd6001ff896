import { createHash } from 'node:crypto';
import { z } from 'zod';
import { keyed, validate } from '../../common/validate.ts';
import type { Language } from '../../language/language.ts';
import type { Program, Score } from '../../lineage/candidate.ts';
import type { ForageTrace, GridPoint } from '../../lineage/forage-trace.ts';
import type { Problem } from '../problem.ts';
import { Agent, MAX_ACTIONS } from './agent.ts';
import { compile, forageLanguage, MAX_REPEATS } from './compile.ts';
import { type ForageMap, HAZARD, mapsFor, pointOf, RESOURCE, RESOURCES, SIDE, WALL } from './map.ts';

export { canForage } from './compile.ts';

const UNSEEN_MAPS = 200;
const PROBE_MAPS = 32;

/** The task, for a prompt. */
export const FORAGE_DESCRIPTION = [
  `Collect as many as you can of the ${RESOURCES} resources, which lie in winding trails on a walled grid`,
  `of ${SIDE - 2} by ${SIDE - 2} cells. The agent senses only the adjacent cells forward, left and right.`,
  'Moving onto a resource collects it, a wall blocks the move, and moving onto a hazard ends the walk.',
  `The program is run again and again until the agent has made ${MAX_ACTIONS} moves and turns.`,
  `A WHILE repeats at most ${MAX_REPEATS} times.`,
  'The score is the share of resources collected, averaged over several maps.',
].join(' ');

const optionsSchema = keyed({ seed: z.int().default(1), maps: z.int().min(1).max(10_000).default(20) });
export type ForageOptions = z.input<typeof optionsSchema>;

export interface ForageProblem extends Problem {
  evaluate(program: Program): Score;
  /** The score on maps that `evaluate` never uses. It is no part of an evaluation, so no prompt can show it. */
  heldOut(program: Program): Score;
}

// Walks are synchronous, so one agent serves them all.
const agent = new Agent();
let probeMaps: ForageMap[] | undefined;

/** Scores a gridworld program by the share of resources that it collects, from 0 to 1. */
export function forageProblem(language: Language, options: ForageOptions = {}): ForageProblem {
  const gridworld = forageLanguage(language);
  const { seed, maps } = validate(optionsSchema, options, 'forage');
  const training = mapsFor('training', seed, maps);
  let unseen: ForageMap[] | undefined;

  function scoreOn(chosen: readonly ForageMap[], program: Program): Score {
    const run = compile(gridworld.treeOf(program));
    let collected = 0;
    let lost = 0;
    for (const map of chosen) {
      agent.walk(map, run);
      collected += agent.collected;
      if (agent.ending === 'hazard') lost++;
    }
    const metrics = { collected: collected / chosen.length, hazardRate: lost / chosen.length };
    return { ok: true, score: collected / (chosen.length * RESOURCES), metrics };
  }

  return {
    evaluate: (program) => scoreOn(training, program),
    heldOut(program) {
      unseen ??= mapsFor('unseen', seed, UNSEEN_MAPS);
      return scoreOn(unseen, program);
    },
  };
}

/** A key that is equal for programs that make the same moves and turns on a fixed set of maps. */
export function behaviourOf(language: Language, program: Program): string {
  const run = compile(forageLanguage(language).treeOf(program));
  probeMaps ??= mapsFor('probe', 0, PROBE_MAPS);
  const poses: number[] = [];
  for (const map of probeMaps) {
    agent.walk(map, run, poses);
    poses.push(-1);
  }
  return createHash('sha256').update(new Int16Array(poses)).digest('hex').slice(0, 16);
}

/** The program's walk on a typical unseen map of that seed: the one on which it collects its median. */
export function traceOf(language: Language, program: Program, options: ForageOptions = {}): ForageTrace {
  const run = compile(forageLanguage(language).treeOf(program));
  const walks = mapsFor('unseen', validate(optionsSchema, options, 'forage').seed, UNSEEN_MAPS).map((map) => {
    agent.walk(map, run);
    return { map, collected: agent.collected };
  });
  const { map } = walks.sort((one, other) => one.collected - other.collected)[UNSEEN_MAPS / 2]!;
  const poses: number[] = [];
  agent.walk(map, run, poses);
  const visited = poses.map((pose) => pose >> 2).filter((cell, index, cells) => cell !== cells[index - 1]);
  const holding = (content: number): GridPoint[] =>
    [...map.cells.keys()].filter((cell) => map.cells[cell] === content).map(pointOf);
  return {
    width: SIDE,
    height: SIDE,
    walls: holding(WALL),
    hazards: holding(HAZARD),
    resources: holding(RESOURCE),
    path: visited.map(pointOf),
    collected: agent.collected,
    actions: agent.actions,
    ending: agent.ending!,
  };
}
