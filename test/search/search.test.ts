import { expect, test } from 'vitest';
import { ask, Search, together } from '../../src/search/search.ts';

function* twice(name) {
  return (yield* ask({ kind: `${name}1` })) + (yield* ask({ kind: `${name}2` }));
}

test('plans side by side go on as their own answers come, and their results keep their order', () => {
  const search = new Search(together([twice('a'), twice('b'), together([])]));
  const [a1, b1] = [search.ask(), search.ask()];
  expect(search.ask()).toBeUndefined();
  search.tell(b1.id, 10);
  const b2 = search.ask();
  expect(b2.request.kind).toBe('b2');
  search.tell(b2.id, 20);
  search.tell(a1.id, 1);
  expect(search.ended).toBeUndefined();
  search.tell(search.ask().id, 2);
  expect(search.ended.result).toEqual([3, 30, []]);
});

test('an answer to nothing that was asked is an error', () => {
  const search = new Search(twice('a'));
  expect(() => search.tell(0, 1)).toThrow(/No request 0/);
  search.tell(search.ask().id, 1);
  expect(() => search.tell(0, 1)).toThrow(/No request 0/);
});
