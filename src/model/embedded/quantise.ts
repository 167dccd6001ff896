import { GGMLFileQuantizationType, GGMLQuantizationType } from '@huggingface/gguf';

/** Weights are quantised in blocks of this many, which share a 16-bit scale. */
export const BLOCK = 32;

export interface Encoding {
  readonly type: GGMLQuantizationType;
  readonly blockBytes: number;
  encode(weights: Float32Array): Uint8Array;
}

export const F32: Encoding = {
  type: GGMLQuantizationType.F32,
  blockBytes: 4 * BLOCK,
  encode: (weights) => new Uint8Array(weights.buffer),
};

export const QUANTISATIONS = {
  Q8_0: {
    fileType: GGMLFileQuantizationType.Q8_0,
    ...blockwise(GGMLQuantizationType.Q8_0, 2 + BLOCK, 127, (weights, from, factor, bytes, to) => {
      for (let i = 0; i < BLOCK; i++) bytes[to + i] = (weights[from + i]! * factor + 256.5) | 0;
    }),
  },
  Q4_0: {
    fileType: GGMLFileQuantizationType.Q4_0,
    ...blockwise(GGMLQuantizationType.Q4_0, 2 + BLOCK / 2, -8, (weights, from, factor, bytes, to) => {
      for (let i = 0; i < BLOCK / 2; i++) {
        const low = Math.min(15, (weights[from + i]! * factor + 8.5) | 0);
        const high = Math.min(15, (weights[from + i + BLOCK / 2]! * factor + 8.5) | 0);
        bytes[to + i] = low | (high << 4);
      }
    }),
  },
} as const;

export type Quantisation = keyof typeof QUANTISATIONS;

type Pack = (weights: Float32Array, from: number, factor: number, bytes: Uint8Array, to: number) => void;

/** Scales each block so that its largest weight becomes `peakLevel`. */
function blockwise(type: GGMLQuantizationType, blockBytes: number, peakLevel: number, pack: Pack): Encoding {
  function encode(weights: Float32Array): Uint8Array {
    const bytes = Buffer.alloc((weights.length / BLOCK) * blockBytes);
    for (let from = 0, to = 0; from < weights.length; from += BLOCK, to += blockBytes) {
      let peak = 0;
      for (let i = from; i < from + BLOCK; i++) if (Math.abs(weights[i]!) > Math.abs(peak)) peak = weights[i]!;
      bytes.writeUInt16LE(halfBits(peak / peakLevel), to);
      pack(weights, from, peak && peakLevel / peak, bytes, to + 2);
    }
    return bytes;
  }
  return { type, blockBytes, encode };
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** Node 20 has no Float16Array. The factor moves the exponent's bias from 127 to 15, subnormals included. */
function halfBits(value: number): number {
  single[0] = Math.abs(value) * 2 ** -112;
  return (value < 0 ? 0x8000 : 0) | ((singleBits[0]! + 0x1000) >>> 13);
}
