import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import { loadLanguage } from '../../src/language/load.ts';
import { rampedHalfAndHalf } from '../../src/language/typed/subtree.ts';
import { findProgram } from '../../src/operator/find-program.ts';

const gridworld = await loadLanguage('gridworld');
const PARENT = 'IF(IS_WALL(FORWARD),TURN_LEFT,MOVE_FORWARD)';
const CHILD = 'IF(IS_WALL(LEFT),TURN_RIGHT,MOVE_FORWARD)';
const FENCE = '```';

function found(reply, parent = PARENT, language = gridworld) {
  const reading = findProgram(language, reply, language.parse(parent).value);
  return reading.ok ? reading.value.text : reading.kind;
}

describe('finds the child', () => {
  test.each([
    CHILD,
    `${FENCE}lisp\n${CHILD}\n${FENCE}`,
    `Here you go:\r\n${FENCE}\r\nIF(IS_WALL(LEFT),\r\n   TURN_RIGHT,\r\n   MOVE_FORWARD)\r\n${FENCE}\r\nEnjoy!`,
    `The new program is \`${CHILD}\`.`,
    `**${CHILD}**`,
    `{"program": "${CHILD}"}`,
    `Original: ${PARENT}\nMutated: ${CHILD}`,
    `${CHILD}\n\nThe parent was ${PARENT}, so two leaves changed.`,
    `${FENCE}\n${CHILD}\n${FENCE}\nIt came from:\n${FENCE}\n${PARENT}\n${FENCE}`,
    `${CHILD}\n\nI replaced TURN_LEFT with TURN_RIGHT and IS_WALL(FORWARD) with IS_WALL(LEFT).`,
    `I change IS_WALL(FORWARD) and TURN_LEFT, which gives ${CHILD} as the result (two changes).`,
    `${CHILD}\n\nChanges:\n- Condition: IS_WALL(LEFT)\n- Action: TURN_RIGHT`,
    `${FENCE}\nIF(IS_WALL(LEFT), // was FORWARD\n  TURN_RIGHT, # was TURN_LEFT (flipped)\n  MOVE_FORWARD)\n${FENCE}`,
    `Here is a mutation of the current program:\n\n${CHILD}`,
    `Here's a mutated version of the original:\n${CHILD}\n\nI put in IS_WALL(LEFT) as the test.`,
    `I made two changes to the current program.\n${CHILD}`,
    `Current program:\n${FENCE}\n${CHILD}\n${FENCE}`,
    `${CHILD}\nTURN_RIGHT replaces TURN_LEFT.`,
    `The test becomes:\n${FENCE}\nIS_WALL(LEFT)\n${FENCE}\nResult:\n${CHILD}`,
    `Draft: PROGN(${CHILD},TURN_LEFT)\nThat is too long.\nFinal answer: ${CHILD}`,
    `${FENCE}\n// Original\n${PARENT}\n\n// Mutated\n${CHILD}\n${FENCE}`,
    `${FENCE}diff\n- ${PARENT}\n+ ${CHILD}\n${FENCE}`,
  ])('in %j', (reply) => expect(found(reply)).toBe(CHILD));

  test('that is one action', () => {
    expect(found('Sure!\n\nTURN_RIGHT', 'MOVE_FORWARD')).toBe('TURN_RIGHT');
    expect(found('The mutated program is TURN_RIGHT.', 'MOVE_FORWARD')).toBe('TURN_RIGHT');
    expect(found(`Original: ${PARENT}\nMutated: TURN_RIGHT`)).toBe('TURN_RIGHT');
  });

  test('that is shorter than the quoted parent', () => {
    expect(found(`Current:\n${FENCE}lisp\n${PARENT}\n${FENCE}\nAfter: TURN_RIGHT`)).toBe('TURN_RIGHT');
    expect(found(`${FENCE}\n${PARENT}\n${FENCE}\nNew program: TURN_LEFT`)).toBe('TURN_LEFT');
    expect(found(`${FENCE}\n${PARENT}\n${FENCE}\nMutated: TURN_RIGHT`)).toBe('TURN_RIGHT');
    expect(found(`${FENCE}TURN_RIGHT\n${FENCE}`)).toBe('TURN_RIGHT');
  });

  test.each([
    `\n\n- Old subtree: ${PARENT}\n- New subtree: ${CHILD}`,
    `\n\nThe branch:\nOriginal: ${PARENT}\nMutated: ${CHILD}`,
    `\n\nPut in: ${CHILD}\nTaken out: ${PARENT}`,
    `\n${FENCE}\nThe branch\n${FENCE}\n${PARENT}\n${FENCE}\nis now\n${FENCE}\n${CHILD}`,
  ])('and not the subtree that it shows after it in %j', (account) => {
    const whole = (branch) => `PROGN(${branch},TURN_LEFT)`;
    const fence = account.includes(FENCE) ? FENCE : '';
    expect(found(`${fence}\n${whole(CHILD)}${account}\n${fence}`, whole(PARENT))).toBe(whole(CHILD));
  });

  test('that is a formula', async () => {
    const arithmetic = await loadLanguage('arithmetic');
    expect(found('From x0 + x1 I get:\n\nx0^2 + x1', 'x0 + x1', arithmetic)).toBe('x0 * x0 + x1');
  });

  test('of any shape, among prose', () => {
    const draw = rampedHalfAndHalf(gridworld);
    fc.assert(
      fc.property(fc.nat(), fc.lorem({ mode: 'sentences' }), fc.constantFrom('', FENCE), (seed, prose, fence) => {
        const { text } = draw(new Random(seed));
        expect(found(`${prose}\n${fence}\n${text.replaceAll(',', ',\n  ')}\n${fence}\n${prose}`)).toBe(text);
      }),
    );
  });
});

test('an unchanged program is a self-loop, whatever the remarks beside it name', () => {
  expect(found(PARENT)).toBe(PARENT);
  expect(found(`${FENCE}\n${PARENT}\n${FENCE}\nIt runs TURN_LEFT when IS_WALL(FORWARD) holds.`)).toBe(PARENT);
  const longer = `PROGN(${PARENT},TURN_LEFT)`;
  expect(found(`${longer}\n\nI kept ${PARENT} as it was.`, longer)).toBe(longer);
});

test.each([
  ['IF(IS_WALL(LEFT),TURN_RIGHT)', 'type'],
  ['PROGN(JUMP,TURN_LEFT)', 'unknown-name'],
  ['PROGN(TURN_LEFT,MOVE_FORWARD', 'syntax'],
  ['PROGN(TURN_LEFT,MOVE_FORWARD),TURN_RIGHT)', 'syntax'],
  [`Original: ${PARENT}\nMutated: IF(IS_WALL(LEFT),TURN_RIGHT)`, 'type'],
  [`${PARENT}\nbecomes\nPROGN(JUMP,TURN_LEFT)`, 'unknown-name'],
  [`${PARENT}\nTURN_LEFT`, 'syntax'],
  ['MOVE_FORWARD\nTURN_LEFT\nMOVE_FORWARD', 'syntax'],
  [`${FENCE}python\nif IS_WALL(LEFT):\n    TURN_LEFT\n\nelse:\n    MOVE_FORWARD\n${FENCE}`, 'syntax'],
  ['Sure:\nIF IS_WALL(LEFT) THEN\n  TURN_LEFT\nELSE\n  MOVE_FORWARD\nEND', 'syntax'],
  [`Original:\n${FENCE}\n${PARENT}\n${FENCE}\nI would turn the other way.`, 'no-program'],
  ['NO_OP', 'constraint'],
  ['You could swap TURN_LEFT for TURN_RIGHT here.', 'no-program'],
  ['What a fine day it is.', 'no-program'],
])('%j is no child and no self-loop, but a failure of kind %s', (reply, kind) => expect(found(reply)).toBe(kind));

test('no text makes it throw', () => {
  const pieces = fc.constantFrom('IF(', 'TURN_LEFT', ',', ')', '\n', FENCE, ' ', 'IS_WALL(LEFT)', ':', '# ', 'from ');
  fc.assert(fc.property(fc.string({ unit: pieces, maxLength: 60 }), (reply) => typeof found(reply) === 'string'));
});
