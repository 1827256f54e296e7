"""Real data where it can be had, and an announced simulated stand-in where it can't."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import NamedTuple

from ..checks import check_choice
from ..trajectory import Trajectory
from . import real
from .download import DataUnavailable, Folder
from .fisher import simulate_fisher
from .goose import simulate_goose
from .lobby import simulate_lobby
from .simulation import Simulation

Tracks = Mapping[str, Trajectory]


@dataclass(frozen=True, repr=False)
class Example:
    """The tracks that `load_or_simulate` gave, and whether they are the real ones.

    `label_column` names the attribute that holds each fix's given state, if there is one.
    `note` is the real data's credit and terms, or why a stand-in takes their place.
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


class _Choice(NamedTuple):
    load: Callable[..., Tracks | Trajectory]
    label_column: str | None
    simulate: Callable[[], Tracks | Trajectory]


def _several(simulate: Callable[[int], Simulation], count: int) -> Tracks:
    tracks = {}
    for seed in range(count):
        track = simulate(seed).track
        name = f"{track.name} {seed + 1}"
        tracks[name] = replace(track, name=name)
    return tracks


_CHOICES = {
    "geese": _Choice(real.load_geese, "migration.stage", partial(_several, simulate_goose, 2)),
    "leroy": _Choice(real.load_leroy, None, lambda: simulate_fisher(0, 919).track),
    "ricky": _Choice(real.load_ricky, None, lambda: simulate_fisher(1, 8958).track),
    "fishers": _Choice(
        real.load_fishers, "behavioural-classification", partial(_several, simulate_fisher, 8)
    ),
    "caviar": _Choice(real.load_caviar, "movement", simulate_lobby),
}


def load_or_simulate(name: str, folder: Folder = None) -> Example:
    """Load "geese", "leroy", "ricky", "fishers" or "caviar", or else simulate their like.

    Either way it shows a note: the data's credit and terms, or that the tracks are simulated
    and why. `folder` is as for `load_geese`.
    """
    from IPython.display import display

    check_choice("name", name, _CHOICES)
    choice = _CHOICES[name]
    try:
        tracks = _by_name(choice.load(folder, quiet=True))
        example = Example(tracks, True, choice.label_column, str(real.SOURCES[name]))
    except DataUnavailable as error:
        note = f"Going on with SIMULATED tracks in place of the real {name!r} data.\n{error}"
        example = Example(_by_name(choice.simulate()), False, "true_state", note)
    display(example)
    return example


def _by_name(tracks: Tracks | Trajectory) -> Tracks:
    return {tracks.name: tracks} if isinstance(tracks, Trajectory) else tracks
