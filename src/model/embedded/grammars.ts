import type { GbnfJsonObjectSchema, Llama, LlamaGrammar } from 'node-llama-cpp';
import type { Prompt } from '../../lineage/call.ts';

const KEPT = 64;

/** Compiles a prompt's grammar, or else its schema, and keeps the latest ones. */
export function grammarCache(llama: Llama): (prompt: Prompt) => Promise<LlamaGrammar> | undefined {
  const compiled = new Map<string, Promise<LlamaGrammar>>();
  return ({ grammar, schema }) => {
    const key = grammar ?? (schema && JSON.stringify(schema));
    if (!key) return undefined;
    if (!compiled.has(key)) {
      if (compiled.size === KEPT) compiled.delete(compiled.keys().next().value!);
      compiled.set(key, grammar ? llama.createGrammar({ grammar }) : schemaGrammar(llama, schema));
    }
    return compiled.get(key);
  };
}

/** The library ends a JSON grammar with endless blank lines, for its chat session to cut. Ours ends with the value. */
async function schemaGrammar(llama: Llama, schema: Prompt['schema']): Promise<LlamaGrammar> {
  const { grammar } = await llama.createGrammarForJsonSchema(schema as GbnfJsonObjectSchema);
  return llama.createGrammar({ grammar: grammar.replace(String.raw` "\n\n\n\n" [\n]*`, '') });
}
