"""Real data where it can be had, and an announced simulated stand-in where it can't."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from html import escape

from ..checks import check_choice
from ..trajectory import Trajectory
from .download import DataUnavailable, Folder
from .fisher import simulate_fisher
from .goose import simulate_goose
from .lobby import simulate_lobby
from .real import read_source
from .simulation import Simulation

Tracks = Mapping[str, Trajectory]


@dataclass(frozen=True, repr=False)
class Example:
    """The tracks that `load_or_simulate` gave, and whether they are the real ones.

    Args:
        tracks: The trajectories by name.
        is_real: False if they are a simulated stand-in.
        label_column: The recorded column that holds each fix's given state, if there is one.
        note: The real data's credit and terms, or why a stand-in takes their place.

    Example:
        >>> example = ts.datasets.load_or_simulate("geese")  # doctest: +SKIP
        >>> example.track.recorded(example.label_column).unique()  # doctest: +SKIP
    """

    tracks: Tracks
    is_real: bool
    label_column: str | None
    note: str

    @property
    def track(self) -> Trajectory:
        """The first track, which for Leroy and Ricky is the only one."""
        return next(iter(self.tracks.values()))

    def __repr__(self) -> str:
        return self.note

    def _repr_html_(self) -> str:
        headline, _, details = escape(self.note).partition("\n")
        colour = "#0072b2" if self.is_real else "#e69f00"
        return (
            f"<div style='border-left: 4px solid {colour}; background: {colour}1a; "
            f"padding: 6px 12px; white-space: pre-line'><b>{headline}</b>\n{details}</div>"
        )


def _several(simulate: Callable[[int], Simulation], count: int) -> Tracks:
    tracks = [simulate(seed).track for seed in range(count)]
    numbered = (replace(track, name=f"{track.name} {n}") for n, track in enumerate(tracks, 1))
    return {track.name: track for track in numbered}


def _one_fisher(seed: int, n_fixes: int) -> Tracks:
    track = simulate_fisher(seed, n_fixes).track
    return {track.name: track}


_STAND_INS: dict[str, Callable[[], Tracks]] = {
    "geese": partial(_several, simulate_goose, 2),
    "leroy": partial(_one_fisher, seed=0, n_fixes=919),
    "ricky": partial(_one_fisher, seed=1, n_fixes=8958),
    "fishers": partial(_several, simulate_fisher, 8),
    "caviar": simulate_lobby,
    "couriers": simulate_lobby,
}
_LABEL_COLUMNS = {
    "geese": "migration.stage",
    "fishers": "behavioural-classification",
    "caviar": "movement",
    "couriers": "groundtruth",
}


def load_or_simulate(name: str, folder: Folder = None) -> Example:
    """Load a real data set, or else simulate a stand-in, for notebooks that must run anywhere.

    Either way it shows a note: the data's credit and terms, or that the tracks are simulated.

    Args:
        name: "geese", "leroy", "ricky", "fishers", "caviar" or "couriers".
        folder: As for `load_geese`.

    Returns:
        An `Example`, with the `tracks` and whether they are real.

    Example:
        >>> example = ts.datasets.load_or_simulate("geese")  # doctest: +SKIP
        >>> example.is_real, list(example.tracks)  # doctest: +SKIP
        (True, ['3079', '3089'])
    """
    from IPython.display import display

    check_choice("name", name, _STAND_INS)
    try:
        tracks, note = read_source(name, folder)
        example = Example(tracks, True, _LABEL_COLUMNS.get(name), note)
    except DataUnavailable as error:
        note = f"Going on with SIMULATED tracks in place of the real {name!r} data.\n{error}"
        example = Example(_STAND_INS[name](), False, "true_state", note)
    display(example)
    return example
