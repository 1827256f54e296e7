"""Panels and sliders for the figures, and the diagrams that are only boxes, arcs and arrows."""

import inspect
from io import BytesIO
from itertools import pairwise

import ipywidgets
import matplotlib
import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from trajseg_widgets.display.marks import land_rings
from trajseg_widgets.display.palette import BLUE, CATEGORIES, GREEN, GREY, ORANGE, VERMILION
from trajseg_widgets.plots import plot_matrix
from trajseg_widgets.plots.figure import INK, STYLE, Page
from trajseg_widgets.plots.figure import log_axis as log_axis
from trajseg_widgets.trajectory import LocalFrame

matplotlib.rcParams.update(STYLE, **{"axes.prop_cycle": matplotlib.cycler(color=CATEGORIES)})


def panels(*titles, size=(8, 3), rows=1, **options):
    """A figure with a titled panel for each title: `figure, left, right = panels("a", "b")`."""
    figure = Page(size)
    axes = figure.subplots(rows, len(titles) // rows, squeeze=False, **options).ravel()
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title)
    return figure, *axes


class Live(ipywidgets.VBox):
    """The figure `draw()` under a slider for each range. Where widgets can't run it is static."""

    def __init__(self, draw, **ranges):
        parameters = inspect.signature(draw).parameters
        self.draw, self.sliders = draw, {}
        for name, span in ranges.items():
            slider = ipywidgets.interactive.widget_from_abbrev(span, parameters[name].default)
            slider.description, slider.style.description_width = name.replace("_", " "), "initial"
            slider.observe(self.redraw, "value")
            self.sliders[name] = slider
        self.picture = ipywidgets.Image(layout={"max_width": "100%", "align_self": "flex-start"})
        self.redraw()
        super().__init__([ipywidgets.HBox(list(self.sliders.values())), self.picture])

    def redraw(self, change=None):
        values, png = {name: slider.value for name, slider in self.sliders.items()}, BytesIO()
        self.draw(**values).savefig(png, format="png", dpi="figure")
        self.picture.value = png.getvalue()

    def _repr_mimebundle_(self, **options):
        return super()._repr_mimebundle_(**options) | {"image/png": bytes(self.picture.value)}


def bare(ax):
    """No axes, and the same scale both ways."""
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()


def circle(ax, centre, radius, colour, **style):
    ax.add_patch(Circle(centre, radius, fill=False, color=colour, **style))
    ax.autoscale_view()


def arrow(ax, start, end, colour=INK, bend=0.0, gap=0):
    style = {"arrowstyle": "-|>", "color": colour, "connectionstyle": f"arc3,rad={bend}"}
    ax.annotate("", end, start, arrowprops=style | {"shrinkA": gap, "shrinkB": gap})


def draw_pair(ax, a, b, every=1):
    """Two planar tracks, the second broader and beneath, each with a square where it starts."""
    for track, colour, size in ((b, ORANGE, 7), (a, BLUE, 2.5)):
        points = np.column_stack([track.x, track.y])
        ax.plot(*points.T, ".-", color=colour, lw=0.8, ms=size, markevery=every)
        ax.plot(*points[0], "s", color=colour, ms=size + 3)
    bare(ax)


def draw_directions(ax, a, b):
    """An arrow beside each planar track, on its left, that shows which way it runs."""
    reach = max(np.ptp(np.append(a.x, b.x)), np.ptp(np.append(a.y, b.y))) / 9
    for track, colour, share in ((a, BLUE, 0.2), (b, ORANGE, 0.8)):
        places = track.x + 1j * track.y
        fix = int(share * len(places))
        forward = np.exp(1j * np.angle(places[fix + 4] - places[fix - 4]))
        tail, head = places[fix] + reach * forward * (0.8j + np.array([-1, 1]))
        arrow(ax, (tail.real, tail.imag), (head.real, head.imag), colour)
        ax.update_datalim([(tail.real, tail.imag), (head.real, head.imag)])
    ax.autoscale_view()


def draw_migration(ax, result):
    """A segmented track in the thesis's colours. A flight pales as its outliers grow in number."""
    track, is_flight = result.track, np.asarray(result.states) == "flight"
    reds = LinearSegmentedColormap.from_list("outliers", ["#c4000f", "#ffb3d1"])
    most = max(result.outliers.max(), 1)
    for number, (start, stop) in enumerate(pairwise(result.breakpoints)):
        path = track.x[start : stop + 1], track.y[start : stop + 1]
        if is_flight[number]:
            ax.plot(*path, color=reds(result.outliers[number] / most), lw=2.2)
        elif result.states[number] == "stopover":
            ax.plot(*path, "o-", color="#f2c500", ms=9, zorder=1.9)
            ax.plot(path[0][-1], path[1][-1], "o", color=BLUE, ms=3.5, zorder=3)
        else:
            ax.plot(*path, ":", color=GREY)
    ax.add_collection(LineCollection([land_rings()], colors=GREY, lw=0.4, zorder=1), autolim=False)
    ax.set_aspect(1 / np.cos(np.radians(track.y.mean())), adjustable="datalim")
    ax.set(title=track.name, xlabel="longitude (°)", ylabel="latitude (°)")
    scale = ScalarMappable(Normalize(0, most), reds)
    ticks = MaxNLocator(integer=True)
    ax.figure.colorbar(scale, ax=ax, shrink=0.6, ticks=ticks, label="outliers in a flight")


def draw_segments(ax, strip, result):
    """Each segment in a colour and with its number, on a map and in a strip of the variances.

    A rest covers almost no ground, so its number is what shows it on the map.
    """
    x, y = LocalFrame.around([result.track]).project(result.track)
    reach, placed = max(np.ptp(x), np.ptp(y)), []
    for number, (start, stop) in enumerate(pairwise(result.breakpoints)):
        colour, middle = CATEGORIES[number % len(CATEGORIES)], (start + stop) // 2
        ax.plot(x[start : stop + 1], y[start : stop + 1], ".-", color=colour, lw=1.6, ms=4)
        # Try places on a spiral around the segment until one is clear of the other numbers.
        turns = np.arange(6, 200, 0.5)
        spiral = complex(x[middle], y[middle]) + reach / 110 * turns * np.exp(1j * turns)
        spot = next(z for z in spiral if all(abs(z - other) > reach / 12 for other in placed))
        placed.append(spot)
        ax.plot([x[middle], spot.real], [y[middle], spot.imag], color=colour, lw=0.5)
        badge = {"boxstyle": "circle,pad=0.15", "fc": "white", "ec": colour}
        ax.text(spot.real, spot.imag, number + 1, size=7, ha="center", va="center", bbox=badge)
        variance = result.variances[number]
        strip.plot([start, stop], [variance] * 2, color=colour, lw=4, solid_capstyle="butt")
        above = {"xytext": (0, 4), "textcoords": "offset points", "ha": "center", "size": 7}
        strip.annotate(number + 1, ((start + stop) / 2, variance), **above)
    bare(ax)
    log_axis(strip, "y")
    strip.margins(y=0.2)
    strip.set(xlabel="fix", ylabel="variance (m²/s)")


def draw_labels(ax, given, results):
    """A strip of fixes for the given labels, and one for each named result, cut where it is."""
    strips = [given, *(result.labels for result in results.values())]
    for level, labels in enumerate(strips):
        labels = np.asarray(labels)
        for state, colour in (("stopover", ORANGE), ("flight", BLUE)):
            top = np.where(labels == state, level + 0.38, level - 0.38)
            edges = np.arange(len(labels) + 1) - 0.5
            ax.stairs(top, edges, baseline=level - 0.38, fill=True, color=colour)
    for level, result in enumerate(results.values(), start=1):
        ax.vlines(result.breakpoints[1:-1], level - 0.38, level + 0.38, color=INK, lw=0.7)
    ax.set_yticks(range(len(strips)), ["given", *results])
    ax.set(xlim=(-0.5, len(given) - 0.5), ylim=(len(strips) - 0.5, -0.5), xlabel="fix")


def draw_ranges(ax, values, ranges):
    """Values on a line, under a bar for each range. The narrowest is blue."""
    narrowest = min(high - low for low, high in ranges)
    ax.plot(values, np.zeros(len(values)), "o", color=INK)
    for level, (low, high) in enumerate(ranges, start=1):
        colour = BLUE if high - low == narrowest else GREY
        ax.plot([low, high], [level, level], "|-", color=colour, lw=2.5, ms=9, mew=2)
        ax.annotate(f"  {high - low:.1f}", (high, level), va="center", color=colour)
    ax.set(yticks=[], ylim=(-0.6, 5.6), xlabel="value")
    ax.spines["left"].set_visible(False)


def draw_arcs(ax, angles, inserted, arcs, colour):
    """Angles as spokes on polar axes, the inserted one dashed, ringed by the arcs."""
    ax.vlines(angles, 0, 1.9, color=GREY, lw=0.8)
    ax.vlines(inserted, 0, 1.9, color=INK, linestyles="dashed")
    in_order = sorted(arcs, key=lambda arc: -((inserted - arc[0]) % (2 * np.pi)))
    for level, (start, end) in enumerate(in_order):
        sweep = start + np.linspace(0, (end - start) % (2 * np.pi))
        ax.plot(sweep, np.full(len(sweep), 1 + 0.16 * level), color=colour, lw=3)
    ax.set(theta_zero_location="N", theta_direction=-1, ylim=(0, 1.9))
    ax.set_axis_off()


def draw_search(ax, size, block, nodes, subtrees, visited):
    """The balanced tree on 0 .. size - 1, with the paths of a search and what it read."""

    def draw(low, high, depth):
        if low > high:
            return
        node = (low + high) // 2
        for side in ((low, node - 1), (node + 1, high)):
            if side[0] <= side[1]:
                child = sum(side) // 2
                style = (
                    {"color": INK, "lw": 2.2} if child in visited else {"color": GREY, "lw": 0.7}
                )
                ax.plot([node, child], [-depth, -depth - 1], zorder=1, **style)
            draw(*side, depth + 1)
        if (low, high) in subtrees:
            floor = -size.bit_length() + 0.6
            corners = [low - 0.55, node, high + 0.55], [floor, 0.6 - depth, floor]
            ax.fill(*corners, color=GREEN, alpha=0.25, lw=0)
        colour = ORANGE if node in nodes else "white"
        ax.scatter(node, -depth, s=210, c=colour, edgecolors=GREY, zorder=2)
        ax.text(node, -depth, node, ha="center", va="center", size=8)

    draw(0, size - 1, 0)
    ax.plot(np.add(block, [-0.4, 0.4]), [0.3 - size.bit_length()] * 2, color=VERMILION, lw=4)
    ax.set_axis_off()


def draw_topology(ax, transitions):
    """States in a row, with an arrow for every transition that can happen."""
    for state in range(len(transitions)):
        ax.scatter(state, 0, s=900, color=CATEGORIES[state], alpha=0.6)
        ax.text(state, 0, f"S{state + 1}", ha="center", va="center")
    for origin, target in np.argwhere(transitions > 0):
        if origin == target:
            arrow(ax, (origin - 0.08, 0.16), (origin + 0.08, 0.16), bend=-1.8)
        else:
            arrow(ax, (origin, 0), (target, 0), gap=16)
        height = 0.48 if origin == target else -0.17
        ax.text((origin + target) / 2, height, f"{transitions[origin, target]:.2f}", ha="center")
    ax.set(xlim=(-0.5, len(transitions) - 0.5), ylim=(-0.9, 1.1))
    ax.set_axis_off()


def draw_implication(track, rule, start, stop, parts):
    """A segment over the speeds, and in the matrix with all its `parts`, or all that contain it."""
    verdict = "valid" if rule.matrix(track)[start, stop] else "not valid, which implies nothing"
    figure, left, right = panels(f"τ′ = τ[{start}, {stop}] is {verdict}", "", width_ratios=(3, 2))
    left.stairs(track.attribute("speed")[:-1], track.time, baseline=None, color=INK)
    left.axvspan(start, stop, color=BLUE, alpha=0.2, lw=0)
    left.set(xlabel="fix", ylabel="speed")
    plot_matrix(track, rule, optimal=False, greedy=False, ax=right)
    if parts:
        corners = [start - 0.5, start - 0.5, stop], [start, stop + 0.5, stop + 0.5]
    else:
        edge = len(track) - 0.5
        corners = [-0.5, -0.5, start + 0.5, start + 0.5], [stop - 0.5, edge, edge, stop - 0.5]
    right.fill(*corners, fill=False, color=BLUE, lw=2, zorder=3)
    right.plot(start, stop, "o", color=BLUE)
    right.set_title("Each cell is a segment.\nEvery τ″ is in the outline.")
    return figure


def draw_cross_fitness(ax, terms):
    """Two tracks above their models, joined by the four log-likelihoods `terms[track, model]`."""
    for side, (name, colour) in enumerate((("ᵃ", BLUE), ("ᵇ", ORANGE))):
        ax.scatter([side, side], [1, 0], s=700, color=colour, alpha=0.5)
        for height, symbol in enumerate("λT"):
            ax.text(side, height, symbol + name, ha="center", va="center", size=11)
        for model in (0, 1):
            arrow(ax, (side, 1), (model, 0), colour, gap=15)
            place = side + 0.3 * (model - side), 0.5 if model == side else 0.7
            label = {"ha": "center", "va": "center", "backgroundcolor": "white"}
            ax.text(*place, f"{terms[side, model]:.2f}", **label)
    ax.set(xlim=(-0.3, 1.3), ylim=(-0.2, 1.2))
    ax.set_axis_off()


def draw_table(ax, table):
    """Shares from 0 to 1 as shaded cells, with a dash where there is none."""
    ax.imshow(table, cmap="Blues", vmin=0, vmax=1.15, aspect="auto")
    for (row, column), share in np.ndenumerate(table):
        text, colour = "–" if np.isnan(share) else f"{share:.3f}", "white" if share > 0.6 else INK
        ax.text(column, row, text, ha="center", va="center", size=7.5, color=colour)
    ax.set_xticks(range(table.shape[1]), table.columns)
    ax.set_yticks(range(len(table)), table.index)
    ax.tick_params(length=0, labelcolor=INK)
    ax.spines[:].set_visible(False)


def draw_scene(ax, tracks):
    """Tracks in a camera's image, whose rows run downwards."""
    for track in tracks:
        ax.plot(track.x, track.y, lw=0.7)
    ax.set(aspect="equal", xlabel="x (px)", ylabel="y (px)")
    ax.invert_yaxis()
