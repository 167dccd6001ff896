import type { Checked, Failure } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import type { Advice, Consultation } from '../consult.ts';
import type { Child, Desk, Variation } from '../operator.ts';
import type { Need, Offer, OpenGap } from './gap.ts';
import { type Identity, Memory } from './memory.ts';

export interface Exploration {
  readonly openGap: OpenGap;
  readonly identity: Identity;
  /** How many children a call is asked for. */
  readonly brood: number;
  /** So many revisits are refused for one child, and the next is let through. By default none is. */
  readonly refusals?: number;
  consult<T>(consultation: Consultation<T>, request: VariationRequest, desk: Desk): Promise<Checked<Advice<T>>>;
}

export interface Explorer {
  readonly vary: Variation;
  /** It must be told of every candidate of the run. */
  readonly memory: Pick<Memory, 'resetTo' | 'saw'>;
}

/** A child with the desk whose call wrote it, which may be that of an earlier request. */
export type Sibling = Child & { readonly writtenAt?: Desk };

/** The children of one call, and how many of them are spoken for. */
interface Litter {
  readonly children: Promise<Checked<readonly Sibling[]>>;
  claimed: number;
}

/** How many children a search asks of one call, unless told otherwise. */
export const BROOD = 3;

const OPERATOR = 'explore';
const NO_PARENT = -1;
const REVISIT = fail('revisit', 'It gives a program that the run has already seen.');

/**
 * Has a model fill one gap in the parent, and refuses what the run has seen. All that it knows of the run is read
 * before its first await.
 */
export function explorer(exploration: Exploration): Explorer {
  const { openGap, identity, brood, refusals = Infinity } = exploration;
  const memory = new Memory(identity);
  const litters = new Map<number, Litter>();

  function consultationFor(need: Need, tries = 0): Consultation<readonly Offer[]> {
    const gap = openGap(need);
    const chosen = (offers: Iterable<Checked<Offer>>): Checked<Offer[]> =>
      newOffers(offers, need, identity, tries >= refusals);
    return {
      operator: OPERATOR,
      wordings: gap.wordings,
      prompt: gap.prompt,
      read: (reply) => chosen(gap.offers(reply)),
      readCutOff: (reply) => chosen(gap.offersBeforeCut(reply)),
      another: () => consultationFor(need, tries + 1),
    };
  }

  async function breed(need: Need, desk: Desk): Litter['children'] {
    const advice = await exploration.consult(consultationFor(need), need.request, desk);
    if (!advice.ok) return advice;
    const { answer, operator, model } = advice.value;
    return ok(
      answer.map(({ program, move }) => ({
        program,
        operator: operator.replace(OPERATOR, `${OPERATOR}-${move}`),
        model,
        writtenAt: desk,
      })),
    );
  }

  const vary: Variation = async (request, desk) => {
    const need = { request, random: request.random, count: brood, isNew: memory.noveltyNow() };
    const parent = request.parents[0]?.id ?? NO_PARENT;
    const litter = litters.get(parent) ?? { children: breed(need, desk), claimed: 0 };
    const place = litter.claimed++;
    if (litter.claimed < brood) litters.set(parent, litter);
    else litters.delete(parent);
    const children = await litter.children;
    const child = children.ok ? children.value[place] : undefined;
    if (child && (place === 0 || need.isNew(child.program))) return ok([child]);
    return place === 0 ? children : breed({ ...need, count: 1 }, desk);
  };

  function resetTo(...stored: Parameters<Memory['resetTo']>): void {
    litters.clear();
    memory.resetTo(...stored);
  }
  return { vary, memory: { resetTo, saw: (candidate) => memory.saw(candidate) } };
}

function newOffers(
  offers: Iterable<Checked<Offer>>,
  need: Need,
  identity: Identity,
  mayRevisit: boolean,
): Checked<Offer[]> {
  const found = new Map<string, Offer>();
  let revisit: Offer | undefined;
  let failure: Failure | undefined;
  for (const offer of offers) {
    if (!offer.ok) failure ??= offer;
    else if (!need.isNew(offer.value.program)) revisit ??= offer.value;
    else {
      const key = identity(offer.value.program);
      if (!found.has(key)) found.set(key, offer.value);
    }
    if (found.size === need.count) break;
  }
  if (found.size > 0) return ok([...found.values()]);
  if (revisit) return mayRevisit ? ok([revisit]) : REVISIT;
  return failure ?? fail('no-program', 'The reply holds nothing that fits the gap.');
}
