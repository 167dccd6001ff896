/** For each step of a chain, whether it found a new skeleton. */
export type Finds = readonly boolean[];

export interface Entrant {
  readonly chains: readonly Finds[];
  /** One of its chains ended early for want of a valid program. */
  readonly hasForfeited?: boolean;
}

export interface Round {
  readonly entrants: number;
  /** How long their chains are when the round is over. */
  readonly steps: number;
}

export interface Place {
  /** The entrant's index. */
  readonly entrant: number;
  /** How long its chains are to be by now. */
  readonly steps: number;
  /** In the last round that it finished. Undefined before the first, and after a forfeit. */
  readonly score?: number;
}

export interface Standings {
  /** Counts from 0, and equals the number of rounds once the race is decided. */
  readonly round: number;
  /** The leader first. */
  readonly places: readonly Place[];
}

export const DEFAULT_RACE_STEPS = 140;
const FINALISTS = 2;
const GROWTH = 1.6;
/** However many enter, none is judged on less than this share of the final's steps. */
const SHORTEST = 0.1;

/** Successive halving: each round keeps the better half, and their chains grow on, to `steps` in the final. */
export function roundsOf(entrants: number, steps: number): Round[] {
  const fields = [entrants];
  while (fields.at(-1)! > FINALISTS) fields.push(Math.ceil(fields.at(-1)! / 2));
  const growth = Math.min(GROWTH, SHORTEST ** (-1 / (fields.length - 1)));
  return fields.map((field, round) => ({
    entrants: field,
    steps: Math.max(1, Math.round(steps / (round === fields.length - 1 ? 1 : growth ** (fields.length - 1 - round)))),
  }));
}

/** The share of steps that found a new skeleton. Later steps weigh more, since most operators start well and then stall. */
function discoveryRate(finds: Finds, steps: number): number {
  const weight = finds.slice(0, steps).reduce((sum, isNew, step) => sum + (isNew ? step + 1 : 0), 0);
  return weight / ((steps * (steps + 1)) / 2);
}

/** Where a race stands. A round is judged on its own steps alone, so longer chains never change an earlier verdict. */
export function standingsOf(entrants: readonly Entrant[], rounds: readonly Round[]): Standings {
  let field: Place[] = entrants.map((_, entrant) => ({ entrant, steps: 0 }));
  let dropped: Place[] = [];
  let forfeited: Place[] = [];
  const standings = (round: number): Standings => ({ round, places: [...field, ...dropped, ...forfeited] });
  for (const [round, { entrants: size, steps }] of rounds.entries()) {
    dropped = [...field.slice(size), ...dropped];
    field = field.slice(0, size).map((place) => ({ ...place, steps }));
    const isThrough = ({ entrant }: Place): boolean => entrants[entrant]!.chains.every(({ length }) => length >= steps);
    const short = field.filter((place) => !isThrough(place));
    if (short.some(({ entrant }) => !entrants[entrant]!.hasForfeited)) return standings(round);
    forfeited = [...short.map(({ entrant }) => ({ entrant, steps })), ...forfeited];
    field = field
      .filter(isThrough)
      .map((place) => {
        const { chains } = entrants[place.entrant]!;
        return { ...place, score: chains.reduce((sum, finds) => sum + discoveryRate(finds, steps), 0) / chains.length };
      })
      .sort((a, b) => b.score - a.score);
  }
  return standings(rounds.length);
}
