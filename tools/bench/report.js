// Printing figures beside their targets.

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The medians of two measurements that take turns, so that a machine whose speed drifts slows both alike. */
export function medianPair(tries, measureBoth) {
  const pairs = Array.from({ length: tries }, measureBoth);
  return [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
}

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });

function report(verdict, name, value, target, detail) {
  console.log(`${verdict.padEnd(7)}${name.padEnd(60)}${figure(value).padStart(8)}  ${target.padEnd(8)}${detail}`);
}

export const atLeast = (name, value, bound, detail = "") => report(value >= bound ? "met" : "MISSED", name, value, `≥ ${figure(bound)}`, detail);

export const atMost = (name, value, bound, detail = "") => report(value <= bound ? "met" : "MISSED", name, value, `≤ ${figure(bound)}`, detail);
