import { GGUFValueType } from '@huggingface/gguf';
import { z } from 'zod';
import { validate } from '../../common/validate.ts';
import { BLOCK } from './quantise.ts';

const width = z.int().positive().multipleOf(BLOCK);
const off = z.literal(false).optional();
const none = z.null().optional();

/** Only what converts faithfully: a plain Llama in bfloat16 with the tokenizer of the SmolLM family. */
const checkpointSchema = z.object({
  'config.json': z.object({
    model_type: z.literal('llama'),
    hidden_act: z.literal('silu'),
    torch_dtype: z.literal('bfloat16').optional(),
    dtype: z.literal('bfloat16').optional(),
    attention_bias: off,
    mlp_bias: off,
    rope_interleaved: off,
    rope_scaling: none,
    quantization_config: none,
    hidden_size: width,
    intermediate_size: width,
    head_dim: z.int().nullish(),
    max_position_embeddings: z.int(),
    num_attention_heads: z.int(),
    num_key_value_heads: z.int(),
    num_hidden_layers: z.int(),
    rms_norm_eps: z.number(),
    rope_theta: z.number(),
    vocab_size: z.int(),
    bos_token_id: z.int(),
    eos_token_id: z.int(),
  }),
  'tokenizer.json': z.object({
    added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
    normalizer: none,
    post_processor: z.object({ type: z.literal('ByteLevel') }).nullish(),
    pre_tokenizer: z.object({
      pretokenizers: z.tuple([
        z.object({ type: z.literal('Digits'), individual_digits: z.literal(true) }),
        z.object({ type: z.literal('ByteLevel'), add_prefix_space: off, use_regex: z.literal(true) }),
      ]),
    }),
    model: z.object({
      type: z.literal('BPE'),
      byte_fallback: off,
      ignore_merges: off,
      vocab: z.record(z.string(), z.int()),
      merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])),
    }),
  }),
  'tokenizer_config.json': z.object({ chat_template: z.string() }),
});

/** A model's description as its publisher gives it, by file name. */
export type Checkpoint = z.output<typeof checkpointSchema>;

export const CHECKPOINT_FILES = Object.keys(checkpointSchema.shape);

export function checkCheckpoint(files: unknown, repository: string): Checkpoint {
  return validate(checkpointSchema, files, `Cannot convert ${repository}, so name a GGUF build of it`);
}

const TOKEN_TYPE = { normal: 1, control: 3, userDefined: 4, unused: 5 };
const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;

/** The same description under llama.cpp's names. */
export function ggufMetadata(checkpoint: Checkpoint): Record<string, { type: GGUFValueType; value: unknown }> {
  const { 'config.json': config, 'tokenizer.json': tokenizer } = checkpoint;
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) [tokens[id], types[id]] = [text, TOKEN_TYPE.normal];
  for (const { id, content, special } of tokenizer.added_tokens)
    [tokens[id], types[id]] = [content, special ? TOKEN_TYPE.control : TOKEN_TYPE.userDefined];
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const entries: [key: string, type: GGUFValueType, value: unknown, subType?: GGUFValueType][] = [
    ['general.architecture', STRING, 'llama'],
    ['general.quantization_version', UINT32, 2],
    ['llama.vocab_size', UINT32, config.vocab_size],
    ['llama.context_length', UINT32, config.max_position_embeddings],
    ['llama.block_count', UINT32, config.num_hidden_layers],
    ['llama.embedding_length', UINT32, config.hidden_size],
    ['llama.feed_forward_length', UINT32, config.intermediate_size],
    ['llama.attention.head_count', UINT32, config.num_attention_heads],
    ['llama.attention.head_count_kv', UINT32, config.num_key_value_heads],
    ['llama.attention.key_length', UINT32, headSize],
    ['llama.attention.value_length', UINT32, headSize],
    ['llama.attention.layer_norm_rms_epsilon', FLOAT32, config.rms_norm_eps],
    ['llama.rope.dimension_count', UINT32, headSize],
    ['llama.rope.freq_base', FLOAT32, config.rope_theta],
    ['tokenizer.chat_template', STRING, checkpoint['tokenizer_config.json'].chat_template],
    ['tokenizer.ggml.model', STRING, 'gpt2'],
    ['tokenizer.ggml.pre', STRING, 'smollm'],
    ['tokenizer.ggml.tokens', ARRAY, tokens, STRING],
    ['tokenizer.ggml.token_type', ARRAY, types, INT32],
    ['tokenizer.ggml.merges', ARRAY, tokenizer.model.merges, STRING],
    ['tokenizer.ggml.bos_token_id', UINT32, config.bos_token_id],
    ['tokenizer.ggml.eos_token_id', UINT32, config.eos_token_id],
    ['tokenizer.ggml.add_bos_token', BOOL, false],
    ['tokenizer.ggml.add_space_prefix', BOOL, false],
  ];
  return Object.fromEntries(entries.map(([key, type, value, subType]) => [key, { type, value, subType }]));
}
