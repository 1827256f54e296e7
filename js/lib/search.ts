/** The last index whose value is at most `value` in a rising array, or -1. */
export function lastAtMost(values: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The index of the value nearest to `value` in a rising array. */
export function nearest(values: ArrayLike<number>, value: number): number {
  const below = clamp(lastAtMost(values, value), 0, values.length - 1);
  const above = Math.min(below + 1, values.length - 1);
  return value - values[below] <= values[above] - value ? below : above;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
