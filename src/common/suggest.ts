import { closest, distance } from 'fastest-levenshtein';

/** Comparing two texts takes the product of their lengths. */
const LONGEST_WORD = 200;

/** A sentence that offers the nearest known word, with its leading space; empty where none is near. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length > LONGEST_WORD) return '';
  const folded = known.map((name) => name.toLowerCase());
  const typed = word.toLowerCase();
  const nearest = closest(typed, folded);
  const isNear = distance(typed, nearest) <= Math.min(typed.length - 1, Math.max(2, typed.length / 2));
  return isNear ? ` Did you mean ${known[folded.indexOf(nearest)]}?` : '';
}

/** Shortens text for a message. */
export function excerpt(text: string, length = 60): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
