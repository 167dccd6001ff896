import { expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';
import { fail } from '../../src/lineage/checked.ts';
import { modelSettingsSchema } from '../../src/model/settings.ts';
import { consult } from '../../src/operator/consult.ts';
import { loadTemplates } from '../../src/operator/templates.ts';

test('a reply that is cut to length for its repair leaves no half of a character in the prompt', async () => {
  const prompts = [];
  const desk = {
    async call(_operator, _model, { text }) {
      prompts.push(text);
      return { reply: { text: `a${'🙂'.repeat(200)}`, finish: 'length' }, reject() {} };
    },
  };
  const panel = { models: [modelSettingsSchema.parse({ retries: 1 })], templates: loadTemplates(['repair']) };
  await consult(panel, { operator: 'llm', wordings: ['Go.'], read: () => fail('empty', '') }, desk, new Random(1));
  expect(prompts[1]).toContain('🙂');
  expect(prompts[1].isWellFormed()).toBe(true);
});
