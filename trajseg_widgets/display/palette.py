"""Colours that tell apart under the common kinds of colour blindness, on light and dark paper."""

from collections.abc import Mapping, Sequence

import numpy as np

# Okabe and Ito's hues, with the blue lightened and the yellow darkened to suit both themes.
ORANGE, BLUE, GREEN, PINK = "#e69f00", "#1f7fc4", "#009e73", "#cc79a7"
VERMILION, SKY, OLIVE, VIOLET = "#d55e00", "#56b4e9", "#b5aa2a", "#8873e0"
CATEGORIES = (ORANGE, BLUE, GREEN, PINK, VERMILION, SKY, OLIVE, VIOLET)
GREY = "#8d949b"
# A halt is a brief stop, so it takes a paler shade of the first colour.
COLOURS_BY_NAME = {"halt": "#ecd3a1"}

# Lightness rises all along, so the order survives in greyscale.
RAMP_STOPS = ("#5546c8", "#9c34a8", "#d04d78", "#ee7e4e", "#f5b82e")


def ramp(size: int) -> tuple[str, ...]:
    """`size` colours from low to high."""
    stops = np.array([list(bytes.fromhex(stop[1:])) for stop in RAMP_STOPS])
    places = np.linspace(0, len(stops) - 1, size)
    channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
    return tuple(f"#{bytes(rgb).hex()}" for rgb in np.rint(channels).astype(np.uint8).T.tolist())


def state_colours(
    names: Sequence[str], chosen: Mapping[str, str | None] | None = None
) -> tuple[str, ...]:
    """A colour for each state: the one `chosen` for it, or else the next that no state has."""
    chosen = {name: (chosen or {}).get(name) or COLOURS_BY_NAME.get(name) for name in names}
    free = [colour for colour in CATEGORIES if colour not in chosen.values()] or list(CATEGORIES)
    unchosen = [name for name in names if not chosen.get(name)]
    return tuple(chosen.get(name) or free[unchosen.index(name) % len(free)] for name in names)
