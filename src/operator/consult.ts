import { MAX_REPLY_LENGTH } from '../common/limits.ts';
import type { Random } from '../common/random.ts';
import { excerpt } from '../common/suggest.ts';
import type { Prompt, Reply } from '../lineage/call.ts';
import type { Checked, Failure, FailureKind } from '../lineage/candidate.ts';
import { fail, ok } from '../lineage/checked.ts';
import type { ModelSettings } from '../model/settings.ts';
import type { Desk } from './operator.ts';
import { TOO_LONG, withoutReasoning } from './reply-text.ts';
import { render, type Templates } from './templates.ts';

/** A checked reply. A failure may carry the program that the reply attempted. */
export type Reading<T> = Checked<T> & { readonly attempted?: string };

/** One thing to ask of a model. */
export interface Consultation<T> {
  readonly operator: string;
  /** The prompt's text, then shorter wordings for a model whose context it does not fit. */
  readonly wordings: readonly string[];
  readonly prompt?: Omit<Prompt, 'text' | 'seed'>;
  /** Shown in place of the whole task when an invalid program goes back, so that a repair is no fresh mutation. */
  readonly rules?: string;
  /** Given the reply without its reasoning. */
  read(reply: string): Reading<T>;
  /** Reads a reply that hit the token limit, as far as it goes. Without it, such a reply is a failure. */
  readCutOff?(reply: string): Reading<T>;
  /** A fresh question, put in place of a repair. */
  another?(): Consultation<T>;
}

export interface Advice<T> {
  readonly answer: T;
  readonly model: string;
  /** The consultation's operator, with `-fallback` added where the fallback model answered. */
  readonly operator: string;
}

/** Who is asked: the model, then its fallback. */
export interface Panel {
  readonly models: readonly ModelSettings[];
  readonly templates: Templates;
}

const INVALID_PROGRAM: readonly FailureKind[] = ['syntax', 'unknown-name', 'type', 'constraint'];
const REFUSAL =
  /^\W*(?:(?:I'm|I’m|I am) (?:sorry|unable|not able)|sorry\b|I apologi[sz]e|I (?:can[’']?t|cannot|won[’']t|will not|must decline))/i;
const MAX_QUOTED_REPLY = 16_000;
const MAX_QUOTED_RUNAWAY = 300;

/** Ask, check, send back for repair, then do the same with the fallback model. Every model-backed operator uses this. */
export async function consult<T>(
  panel: Panel,
  consultation: Consultation<T>,
  desk: Desk,
  random: Random,
): Promise<Checked<Advice<T>>> {
  let outcome: Checked<Advice<T>> = fail('bad-answer', 'There is no model to ask.');
  for (const [rank, model] of panel.models.entries()) {
    const operator = rank === 0 ? consultation.operator : `${consultation.operator}-fallback`;
    const answer = await consultOne(model, panel.templates, { ...consultation, operator }, desk, random);
    if (answer.ok) return ok({ answer: answer.value, model: model.model, operator });
    outcome = answer;
  }
  return outcome;
}

async function consultOne<T>(
  model: ModelSettings,
  templates: Templates,
  first: Consultation<T>,
  desk: Desk,
  random: Random,
): Promise<Checked<T>> {
  let consultation = first;
  const fitting = (): string[] =>
    consultation.wordings.filter((text, index, all) => fits(text, model, index === all.length - 1));
  let wordings = fitting();
  let failure = tooLong(model);
  let repair: string | undefined;
  for (let repairs = 0; wordings[0] !== undefined && repairs <= model.retries; ) {
    const prompt = { ...consultation.prompt, text: wellFormed(repair ?? wordings[0]), seed: random.seed() };
    const { reply, reject } = await desk.call(first.operator, model, prompt);
    const said = withoutReasoning(reply.text).trim();
    const reading = read(reply, said, model, consultation);
    if (reading.ok) return reading;
    failure = fail(reading.kind, reading.reason);
    reject(failure, reading.attempted);
    if (reply.finish === 'overflow') {
      if (repair === undefined) wordings.shift();
      repair = undefined;
      continue;
    }
    repairs++;
    if (consultation.another) {
      consultation = consultation.another();
      wordings = fitting();
      continue;
    }
    const context = (INVALID_PROGRAM.includes(failure.kind) && consultation.rules) || wordings[0];
    const quoted = excerpt(said, reply.finish === 'length' ? MAX_QUOTED_RUNAWAY : MAX_QUOTED_REPLY);
    const text = render(templates.repair!, { context, reply: quoted, reason: failure.reason });
    repair = fits(text, model, false) ? text : undefined;
  }
  return failure;
}

function read<T>(reply: Reply, said: string, model: ModelSettings, consultation: Consultation<T>): Reading<T> {
  if (reply.finish === 'overflow') return tooLong(model);
  if (said.length > MAX_REPLY_LENGTH) return TOO_LONG;
  // What stands in a cut-off reply may be a draft or an echo of the parent, so no whole program is taken from it.
  if (reply.finish === 'length') {
    const parts = consultation.readCutOff?.(said);
    if (parts?.ok) return parts;
    return fail('truncated', `The reply was cut off at the limit of ${model.maxTokens} tokens. It must be shorter.`);
  }
  const refused = fail('refused', 'The model declined to answer.');
  if (reply.finish === 'refusal') return refused;
  if (said === '') return fail('empty', 'The reply was empty.');
  const reading = consultation.read(said);
  return !reading.ok && !INVALID_PROGRAM.includes(reading.kind) && REFUSAL.test(said) ? refused : reading;
}

/** Text that was cut to length may hold half of a character, for which providers refuse the whole request. */
function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, '\ufffd');
}

function tooLong({ model }: ModelSettings): Failure {
  return fail('prompt-too-long', `The prompt does not fit the context of ${model}.`);
}

/** Without the model's tokenizer this is an estimate: cautious while a shorter wording is left, generous for the last. */
function fits(text: string, { contextTokens = Infinity, maxTokens }: ModelSettings, isLastResort: boolean): boolean {
  const bytes = Buffer.byteLength(text);
  return isLastResort ? bytes / 4 < contextTokens : bytes / 2 + Math.min(maxTokens, contextTokens / 2) < contextTokens;
}
