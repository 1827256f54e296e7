/** Numbers and times for tooltips and ticks, which the browser shows without the kernel. */
import type { Track } from "./data";

export function formatNumber(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "-∞";
  if (value !== 0 && (size < 1e-4 || size >= 1e12)) {
    return value.toExponential(digits - 1).replace(/\.?0*e/, "e");
  }
  const precision =
    size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  return (value + 0).toLocaleString("en-US", precision);
}

export function formatTime(track: Track, fix: number): string {
  const elapsed = track.time[fix];
  if (!track.dated) return `${formatNumber(track.start + elapsed, 10)} ${track.timeUnit}`;
  const moment = new Date(track.start + 1000 * elapsed).toISOString();
  return `${moment.slice(0, 10)} ${moment.slice(11, 19)} UTC`;
}
