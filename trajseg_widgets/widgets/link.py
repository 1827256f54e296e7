"""The small model through which views are linked."""

from typing import Any

import traitlets

from ..display.colouring import COLOUR_BY, colour_segments, colourings_of
from ..segmentation import NoSegmentation, Segmentation
from ..trajectory import Trajectory
from .payloads import segments_payload, track_payload
from .worker import LockedWidget


def fix_range_trait() -> Any:
    """A synced trait for a first and a last fix, or None."""
    ends = traitlets.CInt(), traitlets.CInt()
    return traitlets.Tuple(*ends, default_value=None, allow_none=True).tag(sync=True)


class Link(LockedWidget):
    """What linked views share: a track, its segmentation and a selection.

    Views that are given the same link move together. Read, set or `observe` any attribute.
    Observers may be called on a background thread.

    Args:
        source: The segmentation or the track to start with. By default the link is empty.

    Attributes:
        track: The track on show. Setting another one clears `segmentation` and the selection.
        segmentation: The result on show. Setting it sets `track` too.
        selected: The first and the last fix of the selected range, or None.
        current_fix: The fix that was last clicked, or None.
        colour_by: "auto", "state", "segment", "outliers", "variance" or "class".
        fits_classes: Whether colouring by "class" fits two classes to a dBBMM result that has
            none. The explorer turns it off, so that all individuals share its classes.
        problem: Why the newest setting has no result, or "". Views fade the last result meanwhile.
        problem_fix: The fix at which that setting failed, or None.
        is_drawing: Whether a `Sketchpad` draws the track. Each new track is then an edit of the
            last one, so steppers keep their place.

    Example:
        >>> link = ts.widgets.Link(ts.datasets.teaching_track().track)
        >>> timeline = ts.widgets.Timeline(link)
        >>> link.observe(lambda change: print("selected", change.new), "selected")
        >>> link.selected = (4, 7)
        selected (4, 7)
    """

    track = traitlets.Instance(Trajectory, allow_none=True)
    segmentation = traitlets.Instance(Segmentation, allow_none=True)
    colour_by = traitlets.Enum(COLOUR_BY, default_value="auto")
    fits_classes = traitlets.Bool(True)
    is_drawing = traitlets.Bool()
    selected = fix_range_trait()
    current_fix = traitlets.CInt(None, allow_none=True).tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)
    problem_fix = traitlets.CInt(None, allow_none=True).tag(sync=True)

    # Packed as it is sent, so that the kernel keeps no second copy of the fixes.
    _track = traitlets.Any().tag(sync=True, to_json=lambda track, _: track and track_payload(track))
    _segments = traitlets.Any().tag(sync=True)

    def __init__(self, source: Segmentation | Trajectory | None = None) -> None:
        if not isinstance(source, Segmentation | Trajectory | None):
            raise TypeError(
                f"A view shows a Trajectory, a Segmentation or a Link, not {type(source).__name__}."
            )
        super().__init__()
        if isinstance(source, Segmentation):
            self.segmentation = source
        else:
            self.track = source

    @property
    def colouring(self) -> str:
        """`colour_by` if it suits the segmentation, and otherwise what suits it best."""
        result = self.segmentation
        if result is None:
            return "auto"
        suitable = colourings_of(result)
        has_classes = self.fits_classes or len(result.state_names) > 1
        is_possible = self.colour_by in suitable and (has_classes or self.colour_by != "class")
        return self.colour_by if is_possible else suitable[0]

    def show_problem(self, error: Exception) -> None:
        """Make the views say why the newest setting has no result, until the next one arrives.

        Args:
            error: The reason. A `NoSegmentation` also gives the place, which the map marks.

        Example:
            >>> link = ts.widgets.Link(ts.datasets.teaching_track().track)
            >>> link.show_problem(ValueError("The radius is too small."))
            >>> link.problem
            'The radius is too small.'
        """
        with self.hold_sync():
            self.problem_fix = error.furthest_fix if isinstance(error, NoSegmentation) else None
            self.problem = str(error) or type(error).__name__

    def _clear_problem(self) -> None:
        self.problem, self.problem_fix = "", None

    @traitlets.validate("selected", "current_fix")
    def _check_fixes(self, proposal: Any) -> Any:
        value, size = proposal.value, len(self.track or ())
        fixes = list(value) if isinstance(value, tuple) else [value]
        if value is not None and not 0 <= fixes[0] <= fixes[-1] < size:
            raise traitlets.TraitError(
                f"{proposal.trait.name} must lie, in order, in fixes 0 to {size - 1}, not {value}."
            )
        return value

    @traitlets.observe("track")
    def _send_track(self, change: Any) -> None:
        with self.hold_sync():
            if self.segmentation is not None and self.segmentation.track is not self.track:
                self.segmentation = None
            self.selected = self.current_fix = None
            self._clear_problem()
            self._track = self.track

    @traitlets.observe("segmentation", "colour_by", "fits_classes")
    def _send_segments(self, change: Any) -> None:
        result = self.segmentation
        with self.hold_sync():
            if result is not None:
                self.track = result.track
            if change.name == "segmentation":
                self._clear_problem()
            self._segments = (
                None
                if result is None
                else segments_payload(result, colour_segments(result, self.colouring))
            )

    def close(self) -> None:
        """Empty the browser's copy first, since the page may hold on to a closed model."""
        self._track = self._segments = None
        super().close()

    def _repr_keys(self) -> list[str]:
        return ["track", "segmentation", "selected", "current_fix"]
