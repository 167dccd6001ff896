import { InputError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import { callNotation } from './call-notation.ts';
import { definitionSchema, type LanguageDefinition } from './definition.ts';
import type { TypedLanguage } from './tree.ts';
import { typedLanguage } from './typed-language.ts';

/** A typed language from its definition. `source` names the file that it came from, for messages. */
export function defineLanguage(input: LanguageDefinition, source?: string): TypedLanguage {
  const definition = validate(definitionSchema, input, source);
  const language = typedLanguage({ family: 'typed', name: definition.name, definition }, definition, callNotation);
  for (const [name, text] of Object.entries(definition.starts)) {
    const start = language.parse(text);
    if (!start.ok)
      throw new InputError(`Language ${definition.name}: the start "${name}" is not valid. ${start.reason}`);
  }
  return language;
}
