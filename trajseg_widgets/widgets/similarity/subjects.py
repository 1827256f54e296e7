"""What the similarity view compares, and how that answers to the link."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, TypeGuard

import numpy as np
import pandas as pd

from ...analysis import Study
from ...display.similarity import Ground
from ...segmentation import GAP, Segmentation
from ...similarity import TrackCollection
from ...trajectory import Trajectory
from ..link import Link

MOST_TRACKS = 20_000

Pair = tuple[str, str]


class Focus(NamedTuple):
    """The view's traits that choose what is shown, and change no distance."""

    compare: str
    query: str | None
    pair: Pair | None
    pair_metric: str


class Subjects:
    """The tracks or the segments under comparison. Each part is made when it is first needed."""

    def __init__(self, source: Mapping[str, Trajectory] | Segmentation) -> None:
        self.source = source
        self.segmentation = source if isinstance(source, Segmentation) else None
        # What all segments' names begin with, which labels can do without.
        self.prefix = f"{source.track.name} " if isinstance(source, Segmentation) else ""
        self.noun = "segments" if isinstance(source, Segmentation) else "tracks"

    @cached_property
    def collection(self) -> TrackCollection:
        if len(self.source) > MOST_TRACKS:
            raise ValueError(
                f"This view shows at most {MOST_TRACKS:,} {self.noun}, not {len(self.source):,}."
            )
        return TrackCollection(self.source)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.collection.tracks)}

    @cached_property
    def ranges(self) -> dict[str, tuple[int, int]]:
        """Each segment's first and last fix; whole tracks have none."""
        if not isinstance(self.source, Segmentation):
            return {}
        ends = np.column_stack([self.source.breakpoints[:-1], self.source.breakpoints[1:]])
        kept = ends[self.source.state_codes != GAP].tolist()
        return dict(zip(self.numbers, map(tuple, kept), strict=True))

    @cached_property
    def ground(self) -> Ground:
        return Ground.under(list(self.collection.tracks.values()))

    @property
    def first(self) -> str:
        """The name of the first track, or of the first segment that is no gap."""
        return (
            self._segment_from(self.source, 0)
            if isinstance(self.source, Segmentation)
            else next(iter(self.source))
        )

    def pointed_at(self, link: Link) -> str | None:
        """The name of the link's track, or of the segment in which its selection begins."""
        if isinstance(self.source, Segmentation):
            return self._segment_from(self.source, link.selected[0]) if link.selected else None
        # The link may hold a copy of the track with another `max_gap`, which shares its arrays.
        x = None if link.track is None else link.track.x
        same = [name for name, track in self.source.items() if track.x is x]
        return next(
            (name for name in same if self.source[name] is link.track), same[0] if same else None
        )

    def point_at(self, name: str, link: Link) -> None:
        """Make the link's track, or its selection, the one with that name."""
        if self.segmentation is not None:
            link.selected = self.ranges[name]
        elif isinstance(self.source, Mapping) and self.pointed_at(link) != name:
            link.track = self.source[name]

    @staticmethod
    def _segment_from(result: Segmentation, fix: int) -> str:
        numbers = np.flatnonzero(result.state_codes != GAP)
        place = np.searchsorted(result.breakpoints[numbers], fix, side="right") - 1
        return result.segment(numbers[max(int(place), 0)]).name if len(numbers) else ""

    def has(self, pair: Pair | None) -> TypeGuard[Pair]:
        """Whether `pair` names two of these."""
        return pair is not None and set(pair) <= self.numbers.keys()

    def pair(self, pair: Pair | None, query: str, ranking: pd.DataFrame) -> Pair:
        """`pair` if it names two of these, or else the query and its nearest."""
        if ranking.empty:
            raise ValueError(f"There must be at least two {self.noun} to compare.")
        return pair if self.has(pair) else (query, ranking.index[0])


class Trips(Subjects):
    """The trips that a segmentation finds in its track."""

    def __init__(self, segmentation: Segmentation) -> None:
        study = Study({segmentation.track.name or "track": segmentation})
        trips = study.trips()
        if trips.empty:
            raise ValueError("These rules find no trip on this track.")
        super().__init__(study.trip_tracks(trips))
        self.segmentation, self.noun, self.prefix = segmentation, "trips", f"{next(iter(study))} "
        ends = trips[["first_fix", "last_fix"]].to_numpy().tolist()
        self.ranges = dict(zip(self.numbers, map(tuple, ends), strict=True))

    def pointed_at(self, link: Link) -> str | None:
        """The name of the trip in which the link's selection begins."""
        fix = link.selected[0] if link.selected else -1
        return next((name for name, (a, b) in self.ranges.items() if a <= fix < b), None)
