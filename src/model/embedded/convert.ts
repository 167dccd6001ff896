import { type FileHandle, open } from 'node:fs/promises';
import { type GGUFTypedMetadata, GGUFValueType, serializeGgufMetadata } from '@huggingface/gguf';
import { InputError } from '../../common/errors.ts';
import { type Checkpoint, ggufMetadata } from './checkpoint.ts';
import { BLOCK, type Encoding, F32, QUANTISATIONS, type Quantisation } from './quantise.ts';

const ALIGNMENT = 32;
const ROWS_AT_ONCE = 512;

const GGUF_NAMES: Readonly<Record<string, string>> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  /** Where its weights begin in the safetensors file. */
  readonly position: number;
  readonly encoding: Encoding;
  /** The number of heads, where the rows pass through the rotary embedding. */
  readonly rotaryHeads: number | undefined;
}

/** The bytes of a GGUF file for a safetensors file, a few rows at a time. */
export async function* convertToGguf(
  path: string,
  checkpoint: Checkpoint,
  quantisation: Quantisation,
  onProgress: (done: number, total: number) => void,
): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    const tensors = await listTensors(file, checkpoint, quantisation);
    const total = tensors.reduce((sum, tensor) => sum + encodedSize(tensor), 0);
    yield header(tensors, checkpoint, quantisation);
    let done = 0;
    for (const tensor of tensors) {
      for await (const weights of readRows(file, tensor)) yield tensor.encoding.encode(weights);
      yield padding(encodedSize(tensor));
      done += encodedSize(tensor);
      onProgress(done, total);
    }
  } finally {
    await file.close();
  }
}

async function listTensors(file: FileHandle, checkpoint: Checkpoint, quantisation: Quantisation): Promise<Tensor[]> {
  const indexSize = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  const { __metadata__, ...index }: Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] }> =
    JSON.parse((await readBytes(file, 8, indexSize)).toString());
  const config = checkpoint['config.json'];
  const heads: Record<string, number> = { attn_q: config.num_attention_heads, attn_k: config.num_key_value_heads };
  return Object.entries(index).map(([source, { dtype, shape, data_offsets }]) => {
    const [, layer, part = ''] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(source) ?? [];
    const role = GGUF_NAMES[part];
    if (!role || dtype !== 'BF16') throw new InputError(`Cannot convert the ${dtype} tensor ${source}.`);
    return {
      name: `${layer ? `blk.${layer}.` : ''}${role}.weight`,
      shape,
      position: 8 + indexSize + data_offsets[0],
      // The vocabulary's matrices suffer most from coarse weights.
      encoding: shape.length === 1 ? F32 : QUANTISATIONS[layer ? quantisation : 'Q8_0'],
      rotaryHeads: heads[role],
    };
  });
}

function header(tensors: readonly Tensor[], checkpoint: Checkpoint, quantisation: Quantisation): Buffer {
  const metadata = {
    version: { type: GGUFValueType.UINT32, value: 3 },
    tensor_count: { type: GGUFValueType.UINT64, value: BigInt(tensors.length) },
    'general.file_type': { type: GGUFValueType.UINT32, value: QUANTISATIONS[quantisation].fileType },
    ...ggufMetadata(checkpoint),
  };
  // The library writes no tensor table, so the padding has to wait until after ours.
  const parts = [serializeGgufMetadata(metadata as unknown as GGUFTypedMetadata, { alignment: 1 })];
  const uint32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
  const uint64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape, encoding } = tensor;
    parts.push(uint64(name.length), Buffer.from(name), uint32(shape.length), ...shape.map(uint64).reverse());
    parts.push(uint32(encoding.type), uint64(offset));
    offset += encodedSize(tensor) + padding(encodedSize(tensor)).length;
  }
  const bytes = Buffer.concat(parts);
  return Buffer.concat([bytes, padding(bytes.length)]);
}

/** Transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours, so the halves are zipped. */
async function* readRows(file: FileHandle, tensor: Tensor): AsyncGenerator<Float32Array> {
  const { shape, position, rotaryHeads } = tensor;
  const columns = shape.at(-1)!;
  const rows = shape.length === 1 ? 1 : shape[0]!;
  const step = rotaryHeads ? rows / rotaryHeads : ROWS_AT_ONCE;
  for (let first = 0; first < rows; first += step) {
    const count = Math.min(step, rows - first);
    const source = new Uint16Array((await readBytes(file, position + 2 * first * columns, 2 * count * columns)).buffer);
    const bits = new Uint32Array(source.length);
    for (let row = 0; row < count; row++) {
      const from = columns * (rotaryHeads ? (row >> 1) + ((row % 2) * count) / 2 : row);
      // A bfloat16 is the upper half of a float32.
      for (let column = 0; column < columns; column++) bits[row * columns + column] = source[from + column]! << 16;
    }
    yield new Float32Array(bits.buffer);
  }
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  if (bytesRead < length) throw new Error('the safetensors file is cut short');
  return buffer;
}

function encodedSize({ shape, encoding }: Tensor): number {
  return (shape.reduce((product, size) => product * size) / BLOCK) * encoding.blockBytes;
}

function padding(size: number): Uint8Array {
  return new Uint8Array(-size & (ALIGNMENT - 1));
}
