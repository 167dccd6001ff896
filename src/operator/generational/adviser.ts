import type { Random } from '../../common/random.ts';
import type { Checked, Failure, Place } from '../../lineage/candidate.ts';
import { type Advice, type Consultation, consult, type Panel } from '../consult.ts';
import type { Desk } from '../operator.ts';
import { render } from '../templates.ts';
import type { ReplyForm } from './reply-forms.ts';

export interface AdviserSettings extends Panel {
  readonly generations: number;
  /** The temperature moves evenly from the model's own to this, at the last generation. */
  readonly finalTemperature?: number;
  /** Initialisation has no parent to fall back on, so it has its own number of repairs. */
  readonly initialRetries: number;
}

export interface Query<T> {
  /** Names the template and the calls. */
  readonly operator: string;
  /** The template's values, then sparer ones for a small context. */
  readonly views: readonly object[];
  readonly form: ReplyForm<T>;
}

type Asker = { readonly kind: string; readonly place?: Place; readonly random: Random };

/** After this many questions without one usable answer, more would only cost money. */
const MAX_FRUITLESS = 30;
/** So few failures say nothing of a model. */
const FEW = 10;

/** Puts the questions of one run's model-backed operators, and counts each that ends in a fallback. */
export class Adviser {
  readonly #settings: AdviserSettings;
  #fruitless = 0;
  #hasEverAnswered = false;
  #hasJustAnswered = false;
  #lastFailure: Failure | undefined;

  constructor(settings: AdviserSettings) {
    this.#settings = settings;
  }

  ask<T>({ operator, views, form }: Query<T>, request: Asker, desk: Desk): Promise<Checked<Advice<T>>> {
    const wordings = [...new Set(views.map((view) => render(this.#settings.templates[operator]!, view)))];
    const prompt = { schema: form.schema, grammar: form.grammar };
    return this.consult({ operator, wordings, prompt, read: form.read }, request, desk, form.isFreeText);
  }

  async consult<T>(
    consultation: Consultation<T>,
    { kind, place, random }: Asker,
    desk: Desk,
    isFreeText = false,
  ): Promise<Checked<Advice<T>>> {
    const { models, templates, initialRetries } = this.#settings;
    const asked = kind === 'initialise' ? models.map((one) => ({ ...one, retries: initialRetries })) : models;
    const temperature = this.#temperatureAt(place);
    const advice = await consult(
      { models: asked, templates },
      consultation,
      {
        ...desk,
        call: (name, model, prompt) => desk.call(name, models[asked.indexOf(model)]!, { ...prompt, temperature }),
      },
      random,
    );
    if (!advice.ok) {
      desk.fallBack(consultation.operator, advice.kind);
      this.#fruitless++;
      this.#lastFailure = advice;
    } else if (!isFreeText) this.#hasJustAnswered = true;
    return advice;
  }

  /** Judges what was asked since the last time, as a whole, so that the order of the answers does not matter. */
  reasonToGiveUp(): string | undefined {
    if (this.#hasJustAnswered) this.#fruitless = 0;
    this.#hasEverAnswered ||= this.#hasJustAnswered;
    this.#hasJustAnswered = false;
    return this.#fruitless >= MAX_FRUITLESS ? this.complaint(true) : undefined;
  }

  /** What to tell the user of a model that has given nothing usable, ever or for long. */
  complaint(hasFailed: boolean): string | undefined {
    const hasAnswered = this.#hasJustAnswered || (this.#hasEverAnswered && this.#fruitless < MAX_FRUITLESS);
    if (!this.#lastFailure || hasAnswered || (!hasFailed && this.#fruitless < FEW)) return undefined;
    const { kind, reason } = this.#lastFailure;
    const remedy = { truncated: 'Raise --max-tokens', 'prompt-too-long': 'Shorten the prompt' }[kind as string];
    return (
      `${this.#settings.models[0]!.model} gave no usable answer to ${this.#fruitless} questions in a row. ` +
      `The last fault: ${reason} ${remedy ? `${remedy}, or try` : 'Try'} another model, or --method gp, which needs none.`
    );
  }

  #temperatureAt({ generation = 0 }: Place = {}): number | undefined {
    const { finalTemperature, generations, models } = this.#settings;
    if (finalTemperature === undefined) return undefined;
    const { temperature } = models[0]!;
    return Number(
      (temperature + ((finalTemperature - temperature) * generation) / Math.max(1, generations - 1)).toFixed(3),
    );
  }
}
