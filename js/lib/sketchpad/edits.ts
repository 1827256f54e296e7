/** Changes to a drawn track. Each returns a new list, so that the old one serves to undo it. */
export interface Fix {
  x: number;
  y: number;
  /** Seconds of drawing since the first fix. Use a fix's index instead for even times. */
  t: number;
}
export type Place = Pick<Fix, "x" | "y">;

/** A fix before the one at `index`, halfway in time, or else `seconds` after the last one. */
export function inserted(fixes: Fix[], index: number, place: Place, seconds = 1): Fix[] {
  const [before, after] = [fixes[index - 1], fixes[index]];
  const t = !before ? 0 : after ? (before.t + after.t) / 2 : before.t + seconds;
  return [...fixes.slice(0, index), { ...place, t }, ...fixes.slice(index)];
}

export function moved(fixes: Fix[], index: number, place: Place): Fix[] {
  return fixes.map((fix, at) => (at === index ? { ...fix, ...place } : fix));
}

export function removed(fixes: Fix[], index: number): Fix[] {
  return fixes.filter((_, at) => at !== index);
}

/** Where a fix after `index` belongs: halfway to the next one, or a step further on. */
export function placeAfter(fixes: Fix[], index: number, stride: number): Place {
  const [fix, next] = [fixes[index], fixes[index + 1]];
  if (next) return { x: (fix.x + next.x) / 2, y: (fix.y + next.y) / 2 };
  const previous = fixes[index - 1] ?? { x: fix.x - stride, y: fix.y };
  return { x: 2 * fix.x - previous.x, y: 2 * fix.y - previous.y };
}

export function distance(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function distanceToStep(at: Place, from: Place, to: Place): number {
  const [across, up] = [to.x - from.x, to.y - from.y];
  const along = ((at.x - from.x) * across + (at.y - from.y) * up) / (across ** 2 + up ** 2 || 1);
  const share = Math.max(0, Math.min(1, along));
  return distance(at, { x: from.x + share * across, y: from.y + share * up });
}
