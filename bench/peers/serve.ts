// Serves an embedded model as a chat-completions server on loopback, so that a peer can be given the same model.
// Usage: npx tsx bench/peers/serve.ts owner/name:Q4_0
import { openEmbedded } from '../../src/model/embedded/embedded.ts';
import { modelSettingsSchema } from '../../src/model/settings.ts';
import { startProvider } from '../../test/support/provider.ts';

const { signal } = new AbortController();
const embedded = await openEmbedded(process.argv[2], {
  parallel: 1,
  signal,
  onNotice: (notice) => notice.type === 'message' && console.error(notice.text),
});

const { url } = await startProvider(async (text, { body }) => {
  const { messages, temperature, seed = 0 } = body;
  const maxTokens = body.max_tokens ?? body.max_completion_tokens;
  const model = embedded.modelFor(modelSettingsSchema.parse({ decoding: 'free', temperature, maxTokens }));
  const system = messages.find(({ role }: { role: string }) => role === 'system')?.content;
  const reply = await model({ text, system, seed }, signal);
  return {
    text: reply.text,
    finish: reply.finish === 'stop' ? 'stop' : 'length',
    model: reply.version,
    usage: { prompt_tokens: reply.tokens.input, completion_tokens: reply.tokens.output },
  };
});
console.log(url);
