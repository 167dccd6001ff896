/** To the cent, or to two digits where a cent is too coarse. Null is a cost that is not known. */
export function dollars(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost > 0 && cost < 0.1 ? cost.toPrecision(2) : cost.toFixed(2)}`;
}
