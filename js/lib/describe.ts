import { segmentAt, segmentRange, UNCOLOURED } from "./data";
import { html, swatch } from "./dom";
import { formatNumber, formatTime } from "./format";
import type { Link } from "./link";

/** Tooltip lines on a fix and its segment. */
export function describeFix(link: Link, fix: number): (Node | string)[] {
  const { track, segments } = link;
  if (!track) return [];
  const lines: (Node | string)[] = [`Fix ${formatNumber(fix)} · ${formatTime(track, fix)}`];
  if (!segments) return lines;
  const segment = segmentAt(segments, fix);
  const [first, last] = segmentRange(segments, segment).map((end) => formatNumber(end));
  const colour = segments.colours[segment];
  const isGap = segments.states[segment] < 0;
  const named = isGap || segments.stateNames.length > 1;
  const state = named ? `: ${segments.stateNames[segments.states[segment]] ?? "gap"}` : "";
  lines.unshift(
    html(
      "span",
      {},
      colour !== UNCOLOURED && swatch(segments.palette[colour]),
      html("b", {}, `Segment ${formatNumber(segment)}${state}`),
      ` · fixes ${first} to ${last}`,
    ),
  );
  if (segments.valueName && !isGap) {
    lines.push(
      `${segments.valueName} ${formatNumber(segments.values[segment])} ${segments.valueUnit}`,
    );
  }
  return lines;
}

/** Selects the segment of a fix, or nothing. */
export function selectFix(link: Link, fix: number | null): void {
  const { segments } = link;
  link.select(
    fix !== null && segments ? segmentRange(segments, segmentAt(segments, fix)) : null,
    fix,
  );
}
