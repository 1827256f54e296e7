"""The tables and the plot of docs/performance.md and docs/measurements.md."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from matplotlib.figure import Figure

from trajseg_widgets.display.palette import BLUE, GREY, VERMILION
from trajseg_widgets.plots.figure import Page, log_axis, styled
from trajseg_widgets.trajectory.units import format_number

from .harness import Comparison, Latency
from .scaling import SIZES, USUAL_SHAPE, Scaling

GROWTH_BOUND = 15
GENERATED = "<!-- `python -m benchmarks` writes what lies between these two marks. -->"
# What a user needs to know: the waits, the memory, and the fastest peer for each kind of work.
HEADLINES = (
    "^Move the (radius|penalty) slider$",
    "^First explorer",
    "kernel's peak memory.*10⁶",
    "15 storks",
    "/ scikit-mobility",
    "/ R changepoint",
    "/ hmmlearn",
    "10⁵ fixes / stock ipyleaflet, thinned",
    "^Read a Movebank",
)


@dataclass(frozen=True)
class AreaResults:
    """One run over one area, and the machine that it ran on."""

    machine: str
    comparisons: list[Comparison]
    scalings: list[Scaling]
    latencies: Sequence[Latency] = ()


def _quantity(value: float | None, unit: str = "s") -> str:
    if value is None:
        return ""
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{format_number(float(f'{value:.2g}'))} {unit}"


def _table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [
        header,
        " | ".join("---" for _ in header.split("|")),
        *(" | ".join(row) for row in rows),
    ]
    return "".join(f"| {line} |\n" for line in lines)


def _comparison_row(each: Comparison) -> list[str]:
    times = [_quantity(value, each.unit) for value in (each.our_seconds, each.peer_seconds)]
    if each.goal <= 1:
        outcome, goal = f"{1 / each.ratio:.2f} × as much", f"at most {1 / each.goal:.3g} ×"
    else:
        outcome, goal = f"{format_number(each.ratio)} × as fast", f"{each.goal:g} ×"
    verdict = "" if each.ratio >= each.goal else " **missed**"
    return [each.work, times[0], each.peer, times[1], outcome, goal + verdict]


def _scaling_row(each: Scaling) -> list[str]:
    usual = [_quantity(each.seconds[USUAL_SHAPE].get(size)) for size in SIZES]
    shape, seconds = each.slowest()
    at = "" if each.largest == SIZES[-1] else f" at {each.largest:,}"
    growth = ""
    if found := each.growth():
        is_over = each.near_linear and found[1] > GROWTH_BOUND
        growth = f"**{found[1]:.0f} ×**, {found[0]}" if is_over else f"{found[1]:.0f} ×"
    return [
        each.name + ("" if each.near_linear else " †"),
        *usual,
        _quantity(each.real_seconds),
        f"{_quantity(seconds)}{at}" + (f", {shape}" if len(each.seconds) > 1 else ""),
        growth,
        _quantity(each.peak_megabytes, "MB"),
    ]


def _latency_row(each: Latency) -> list[str]:
    return [each.interaction, *(_quantity(each.seconds.get(size)) for size in SIZES)]


def area_tables(title: str, results: AreaResults) -> str:
    return "\n".join([f"## {title}\n", *_tables(results)])


def _tables(results: AreaResults) -> list[str]:
    parts = []
    if results.latencies:
        header = "From the input to the painted frame | 10³ | 10⁵ | 10⁶"
        parts.append(_table(header, map(_latency_row, results.latencies)))
    if results.comparisons:
        rows = map(_comparison_row, results.comparisons)
        parts.append(_table("Work | Ours | Against | Theirs | Ratio | Goal", rows))
    if results.scalings:
        header = "Operation | 10³ | 10⁵ | 10⁶ | Ricky | Slowest shape | Growth | Memory"
        parts.append(_table(header, map(_scaling_row, results.scalings)))
    return parts


@styled
def plot_scaling(areas: Mapping[str, AreaResults]) -> Figure:
    """A line for each operation and shape, beside the slope of linear time."""
    timed = {title: area.scalings for title, area in areas.items() if area.scalings}
    figure = Page((9.0, 8.0))
    panels = figure.subplots(math.ceil(len(timed) / 3), 3, sharey=True)
    for ax, (title, scalings) in zip(panels.flat, timed.items(), strict=False):
        for scaling in scalings:
            for times in scaling.seconds.values():
                colour = BLUE if scaling.near_linear else VERMILION
                ax.plot(times.keys(), times.values(), color=colour, linewidth=0.6, alpha=0.3)
        ax.plot(SIZES, [size / 1e8 for size in SIZES], "--", color=GREY, linewidth=1)
        log_axis(ax, "x")
        log_axis(ax, "y")
        ax.set_xticks([1e3, 1e4, 1e5, 1e6], ["10³", "10⁴", "10⁵", "10⁶"])
        ax.set(title=title, xlabel="fixes", xlim=(8e2, 1.3e6))
    for unused in panels.flat[len(timed) :]:
        unused.set_axis_off()
    figure.supylabel("CPU time (s)", fontsize="medium")
    return figure


def write_pages(docs: Path, areas: Mapping[str, AreaResults]) -> None:
    """The headline figures go to performance.md, and all others to measurements.md."""
    machines = "; ".join(sorted({area.machine for area in areas.values()}))
    headlines = AreaResults(
        machines,
        [each for area in areas.values() for each in area.comparisons if _is_headline(each)],
        [],
        [each for area in areas.values() for each in area.latencies if _is_headline(each)],
    )
    _fill(docs / "performance.md", [*_tables(headlines), f"Measured on {machines}.\n"])
    rest = {
        title: replace(
            area,
            comparisons=[each for each in area.comparisons if not _is_headline(each)],
            latencies=[each for each in area.latencies if not _is_headline(each)],
        )
        for title, area in areas.items()
    }
    _fill(docs / "measurements.md", [area_tables(title, area) for title, area in rest.items()])
    plot_scaling(areas).savefig(docs / "images" / "scaling.png", dpi=130)


def _is_headline(figure: Comparison | Latency) -> bool:
    name = figure.interaction if isinstance(figure, Latency) else f"{figure.work} / {figure.peer}"
    return any(re.search(pattern, name) for pattern in HEADLINES)


def _fill(page: Path, parts: list[str]) -> None:
    before, _, after = page.read_text(encoding="utf-8").split(GENERATED)
    page.write_text("\n".join([f"{before}{GENERATED}\n", *parts, f"{GENERATED}{after}"]), "utf-8")
