import { CLOSING, type Forms } from './forms.ts';
import type { Grammar } from './grammars.ts';

/** Characters of the files whose pieces are kept. Once there are more, all are let go. */
const ROOM = 2 ** 22;

/** The forms of a file's top-level nodes, without the marks of the root around them. */
interface Piece extends Forms {
  readonly opening: string;
}

/**
 * Reads a file definition by definition, and parses only those that it has not seen: a child shares most with its
 * parent. It gives nothing where a piece has a fault, as a cut inside a string makes too. The whole file then decides.
 */
export function pieceReader(
  grammar: Grammar,
  faultlessForms: (source: string) => Forms | undefined,
): (source: string) => Forms | undefined {
  const known = new Map<string, Piece | undefined>();
  let held = 0;

  return (source) => {
    if (grammar.readsItself?.test(source) || grammar.readsDocstrings?.test(source)) return undefined;
    const texts = source.split(grammar.cut);
    if (texts.length === 1) return undefined;
    if (held > ROOM) {
      known.clear();
      held = 0;
    }
    // A piece of a string keeps all of it in memory.
    if (texts.some((text) => !known.has(text))) held += source.length;
    const pieces: Piece[] = [];
    for (const text of texts) {
      if (!known.has(text)) known.set(text, pieceOf(faultlessForms(text)));
      const piece = known.get(text);
      if (!piece) return undefined;
      pieces.push(piece);
    }
    const { opening } = pieces.at(-1)!;
    const tokens: string[] = [];
    let [canonical, skeleton] = [opening, opening];
    for (const piece of pieces) {
      canonical += piece.canonical;
      skeleton += piece.skeleton;
      for (const token of piece.tokens) tokens.push(token);
    }
    return { canonical: canonical + CLOSING, skeleton: skeleton + CLOSING, tokens };
  };
}

function pieceOf(forms: Forms | undefined): Piece | undefined {
  if (!forms) return undefined;
  const opening = forms.skeleton.slice(0, forms.skeleton.indexOf('\0', 2));
  const inside = (form: string): string => form.slice(opening.length, -CLOSING.length);
  return { opening, canonical: inside(forms.canonical), skeleton: inside(forms.skeleton), tokens: forms.tokens };
}
