const SHOPS = 10;
const JOBS = 40;

/** The same jobs on every run. */
function jobsOf(seed) {
  let state = seed * 7919;
  const draw = (most) => {
    state = (state * 48271) % 2147483647;
    return 1 + (state % most);
  };
  return Array.from({ length: JOBS }, () => ({ length: draw(20), due: draw(300), weight: draw(10) }));
}

/** One machine always takes the waiting job of the highest priority. */
function weightedDelay(waiting, priority) {
  let delay = 0;
  for (let now = 0; waiting.length > 0; ) {
    const values = waiting.map(({ length, due, weight }) => priority(length, due, weight, now));
    if (values.some((value) => typeof value !== 'number' || Number.isNaN(value)))
      throw new Error('A priority must be a number.');
    const [job] = waiting.splice(values.indexOf(Math.max(...values)), 1);
    now += job.length;
    delay += job.weight * Math.max(0, now - job.due);
  }
  return delay;
}

export function evaluate({ priority }) {
  const delays = Array.from({ length: SHOPS }, (_, shop) => weightedDelay(jobsOf(shop + 1), priority));
  return { score: -delays.reduce((sum, delay) => sum + delay) / (SHOPS * JOBS) };
}
