/** A column is left out where earlier ones explain all but this share of it. */
const COLLINEAR = 1e-11;

/** Below this share of the target's spread, the normal equations cannot tell errors apart. */
const PRECISION = 1e-13;

/** Values less their mean, which keeps a large offset from swamping the sums. */
export interface Centred {
  readonly values: Float64Array;
  readonly mean: number;
}

/** Works in place. The mean is not finite where a value is not. */
export function centre(values: Float64Array): Centred {
  const first = values[0]!;
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row]! - first;
  const mean = first + sum / values.length;
  for (let row = 0; row < values.length; row++) values[row]! -= mean;
  return { values, mean };
}

/**
 * A linear fit by the sweep operator (Goodnight, "A Tutorial on the SWEEP Operator"), which prices and fixes one
 * coefficient at a time, and refits the rest, with no further pass over the rows.
 * Coefficients are numbered as the columns, with the intercept after them.
 */
export class LeastSquares {
  /** The coefficients that are still fitted. */
  readonly free: number[];
  readonly #matrix: number[];
  readonly #fixed: number[];
  readonly #width: number;
  readonly #floor: number;

  /** `damping` holds back the columns from `dampedFrom` on. */
  constructor(columns: readonly Centred[], target: Centred, dampedFrom = columns.length, damping = 0) {
    const intercept = columns.length;
    const width = intercept + 2;
    const rows = target.values.length;
    const matrix = Array<number>(width * width).fill(0);
    for (let i = 0; i < width; i++) {
      if (i === intercept) continue;
      const { values, mean } = columns[i] ?? target;
      matrix[i * width + intercept] = matrix[intercept * width + i] = mean;
      for (let j = 0; j <= i; j++)
        if (j !== intercept) matrix[i * width + j] = matrix[j * width + i] = dot(values, (columns[j] ?? target).values);
      if (i >= dampedFrom && i < intercept) matrix[i * width + i]! *= 1 + damping;
    }
    matrix[intercept * width + intercept] = -1 / rows;
    this.#matrix = matrix;
    this.#width = width;
    this.#fixed = Array(width).fill(0);
    this.#floor = PRECISION * (matrix.at(-1)! + PRECISION * rows * target.mean ** 2);
    this.free = [intercept];
    const least = columns.map(({ mean }, i) => COLLINEAR * (matrix[i * width + i]! + COLLINEAR * rows * mean ** 2));
    for (let i = 0; i < intercept && this.free.length < rows - 1; i++) {
      if (!(matrix[i * width + i]! > least[i]!)) continue;
      this.#sweep(i, 1);
      this.free.push(i);
    }
  }

  /** The sum of squared errors, never below what can be resolved. */
  get error(): number {
    return Math.max(this.#matrix.at(-1)!, this.#floor);
  }

  get isExact(): boolean {
    return this.error === this.#floor;
  }

  coefficient(index: number): number {
    return this.free.includes(index) ? this.#matrix[(index + 1) * this.#width - 1]! : this.#fixed[index]!;
  }

  /** How much the error would grow if a free coefficient were fixed at a value. */
  costOf(index: number, value: number): number {
    return (this.coefficient(index) - value) ** 2 / Math.abs(this.#matrix[index * this.#width + index]!);
  }

  fix(index: number, value: number): void {
    const last = this.#width - 1;
    this.#matrix[index * this.#width + last]! -= value;
    this.#matrix[last * this.#width + index]! -= value;
    this.#sweep(index, -1);
    this.free.splice(this.free.indexOf(index), 1);
    this.#fixed[index] = value;
  }

  #sweep(pivot: number, direction: 1 | -1): void {
    const matrix = this.#matrix;
    const width = this.#width;
    const top = pivot * width;
    const inverse = 1 / matrix[top + pivot]!;
    for (let i = 0; i < width; i++) {
      if (i === pivot) continue;
      const ratio = matrix[top + i]! * inverse;
      for (let j = 0; j < width; j++) matrix[i * width + j]! -= ratio * matrix[top + j]!;
    }
    for (let i = 0; i < width; i++)
      matrix[i * width + pivot] = matrix[top + i] = direction * matrix[top + i]! * inverse;
    matrix[top + pivot] = -inverse;
  }
}

function dot(left: Float64Array, right: Float64Array): number {
  let even = left.length % 2 ? left[0]! * right[0]! : 0;
  let odd = 0;
  for (let row = left.length % 2; row < left.length; row += 2) {
    even += left[row]! * right[row]!;
    odd += left[row + 1]! * right[row + 1]!;
  }
  return even + odd;
}
