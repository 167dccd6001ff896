export function priority(length, due, weight, now) {
  const slack = due - now - length;
  const urgency = 1 / (1 + Math.abs(slack));
  return urgency + 0.001 * weight;
}
