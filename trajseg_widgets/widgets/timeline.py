"""The timeline: segments over an attribute, beside given labels and other segmentations."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from ..dbbmm import DbbmmSegmentation
from ..display.colouring import Band, colour_segments, label_columns, state_palette
from ..display.labels import Labels, Marks, checked_marks
from ..display.series import (
    VARIANCE,
    WINDOW,
    Series,
    attribute_series,
    default_attribute,
    filled_attributes,
    variance_limits,
    windowed_series,
)
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from ..trajectory.units import format_number, in_words
from .chart import axis_payload, line_payload
from .intervals import request_intervals
from .link import fix_range_trait
from .memory import LONG_TRACK, in_turn
from .payloads import band_payload, pack
from .view import CustomView, Source


class Timeline(CustomView, bundle="timeline"):
    """The segments along time, as a band above the curve of an attribute.

    Drag over a stretch to zoom in on it or to name it. Each argument but `source` is also an
    attribute, which you can set or `observe`.

    Args:
        source: A track, a segmentation, or a `Link` that is shared with other views.
        attribute: What the curve shows: any attribute of the track, or "variance" for a dBBMM.
            The default, "auto", is the variance for a dBBMM and the speed otherwise.
        given: A recorded column of labels to compare the segmentation with. By default, none.
        compared: Other segmentations of the track by title, each drawn as a band of its own.
        window: The first and last fix on show. By default, the whole track.
        marks: Named stretches, each as its first fix, its last fix and its name.
        show_intervals: Whether to draw how far each breakpoint could move. By default they are
            drawn unless the track is long.

    Example:
        >>> result = ts.segment_dbbmm(ts.datasets.simulate_fisher(n_fixes=201).track)
        >>> timeline = ts.widgets.Timeline(result, given="true_state", window=(50, 150))
        >>> timeline.shown_attribute
        'variance'
    """

    attribute = traitlets.Unicode("auto").tag(sync=True)
    given = traitlets.Unicode().tag(sync=True)
    compared = traitlets.Dict(traitlets.Instance(Segmentation))
    window = fix_range_trait()
    marks = traitlets.Any(()).tag(sync=True)
    show_intervals = traitlets.Bool(True).tag(sync=True)

    _attributes = traitlets.Any(()).tag(sync=True)
    _label_columns = traitlets.Any(()).tag(sync=True)
    _bands = traitlets.Any(()).tag(sync=True)
    _series = traitlets.Any().tag(sync=True)
    _disagreements = traitlets.Any().tag(sync=True)
    _intervals = traitlets.Any().tag(sync=True)
    _note = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        source: Source = None,
        *,
        attribute: str = "auto",
        given: str = "",
        compared: Mapping[str, Segmentation] | None = None,
        window: tuple[int, int] | None = None,
        marks: Sequence[tuple[int, int, str]] = (),
        show_intervals: bool | None = None,
    ) -> None:
        super().__init__(source)
        self._track: Trajectory | None = None
        self._values: Series | None = None
        self._labels: Labels | None = None
        self._attribute_names: tuple[str, ...] = ()
        self._shown: dict[str, Hashable] = {}
        self._series_worker, self._agreement_worker = self.worker(), self.worker()
        self._interval_worker = self.worker()
        self.follow(self._refresh, "track", "segmentation")
        self.follow(self._find_intervals, "segmentation", release=self._interval_worker.cancel)
        self.follow(self._keep_selection_in_view, "selected")
        self.observe(
            lambda _: self._refresh(), ["attribute", "given", "compared", "window", "marks"]
        )
        self.observe(lambda _: self._find_intervals(), "show_intervals")
        # This runs even while the view is hidden. Otherwise it would later drop marks that had
        # been set for the new track.
        self.link.observe(self._drop_marks, "track")
        self.when_closed(lambda: self.link.unobserve(self._drop_marks, "track"))
        self.attribute, self.given, self.compared = attribute, given, dict(compared or {})
        self.window, self.marks = window, marks
        if show_intervals is not None:
            self.show_intervals = show_intervals

    def on_marked(self, callback: Callable[[Marks], object]) -> None:
        """Hear of the stretches that the user names, but not of `marks` that are set by code.

        Args:
            callback: A function that is given the new `marks` after each change in the browser.
        """
        self.observe(
            lambda change: "marks" in self._property_lock and callback(change.new), "marks"
        )

    @traitlets.validate("marks")
    def _check_marks(self, proposal: Any) -> Marks:
        try:
            return checked_marks(proposal.value, len(self.link.track or ()))
        except ValueError as error:
            raise traitlets.TraitError(str(error)) from error

    @traitlets.validate("attribute")
    def _check_attribute(self, proposal: Any) -> str:
        if self.link.track and proposal.value not in ("auto", VARIANCE):
            self.link.track.attribute(proposal.value)
        return proposal.value

    @traitlets.validate("given")
    def _check_given(self, proposal: Any) -> str:
        if self.link.track and proposal.value:
            self.link.track.recorded(proposal.value)
        return proposal.value

    @property
    def shown_attribute(self) -> str:
        """`attribute`, or what best explains the segmentation if the track lacks that."""
        return self._attribute_or(default_attribute(self.link.segmentation))

    @property
    def _bridged(self) -> DbbmmSegmentation | None:
        """The result on show, if it has variances to draw."""
        result = self.link.segmentation
        return result if isinstance(result, DbbmmSegmentation) else None

    def _attribute_or(self, default: str) -> str:
        return self.attribute if self.attribute in self._attribute_names else default

    def _is_new(self, part: str, *inputs: Hashable) -> bool:
        """Whether a part's inputs have changed. A slider's move must redo none of the parts."""
        is_new = self._shown.get(part) != inputs
        self._shown[part] = inputs
        return is_new

    def _drop_marks(self, change: Any) -> None:
        self.marks = ()

    def _start_track(self) -> None:
        was_long = len(self._track or ()) > LONG_TRACK
        self._track = track = self.link.track
        if was_long != (len(track or ()) > LONG_TRACK):
            self.show_intervals = was_long
        self._series_worker.cancel()
        self._values = self._labels = self._disagreements = None
        self._shown.clear()
        self._attribute_names = filled_attributes(track) if track else ()
        self._label_columns = label_columns(track) if track else []
        with self.hold_trait_notifications():
            self.window = None
            if track and self.given not in track.attributes:
                self.given = ""

    def _keep_selection_in_view(self) -> None:
        selected, window = self.link.selected, self.window
        if selected and window and (selected[1] <= window[0] or window[1] <= selected[0]):
            self.window = None

    def _refresh(self) -> None:
        track, result = self.link.track, self.link.segmentation
        # The link clears its segmentation before it announces a new track, so check for one here.
        if track is not self._track:
            self._start_track()
        if track is None or len(track) < 2:
            self._series = None
            return
        default = default_attribute(result)
        names = list(dict.fromkeys([default, *self._attribute_names]))
        name = self._attribute_or(default)
        self._attributes = [
            ("auto" if each == default and self.attribute != each else each, in_words(each))
            for each in names
        ]
        self._refresh_bands(track, result)
        if name == VARIANCE and (bridged := self._bridged):
            if self._is_new("series", bridged.solver):
                estimate = partial(in_turn, track, partial(windowed_series, bridged))
                self._series_worker.submit(estimate, self._take, self._fail)
        elif self._is_new("series", track, name):
            self._series_worker.cancel()
            self._values = attribute_series(track, name)
        self._draw()
        self._refresh_note()

    def _take(self, series: Series) -> None:
        self._values = series
        self._draw()
        self._refresh_note()

    def _fail(self, error: Exception) -> None:
        self._note = str(error)

    def _refresh_bands(self, track: Trajectory, result: Segmentation | None) -> None:
        if self._is_new("labels", track, self.given, self.marks):
            self._labels = Labels(track, self.given, self.marks)
        states = result and (result.state_names, state_palette(result))
        if not self._labels or not self._is_new(
            "bands", self._labels, states, *self.compared.items()
        ):
            return
        self._bands = [
            band_payload(band) | {"isLabels": True} for band in self._labels.bands(result)
        ] + [
            band_payload(colour_segments(other)) | {"title": title, "isLabels": False}
            for title, other in self.compared.items()
            if len(other.track) == len(track)
        ]

    def _refresh_note(self) -> None:
        result, labels = self.link.segmentation, self._labels
        if labels and result is not None and labels.can_judge(result):
            if self._is_new("agreement", result, labels):
                self._agreement_worker.submit(
                    lambda: labels.compare_with(result), self._show_agreement, self._fail
                )
            return
        self._agreement_worker.cancel()
        self._shown.pop("agreement", None)
        self._show_agreement((self._variance_note(), None))

    def _variance_note(self) -> str:
        result = self._bridged
        if not (result and self._series and self._series["levels"]):
            return ""
        sentences = ["The grey line is the windowed estimate."] * (len(result.track) >= WINDOW)
        if (least := np.nanmin(result.variances)) < variance_limits(result)[0]:
            sentences.append(f"▾ lies below the axis, down to {format_number(least)}.")
        return " ".join(sentences)

    def _show_agreement(self, comparison: tuple[str, Band | None]) -> None:
        with self.hold_sync():
            self._note, band = comparison
            self._disagreements = band and band_payload(band)

    def _find_intervals(self) -> None:
        self._intervals = None
        result = self.link.segmentation if self.show_intervals else None
        request_intervals(self._interval_worker, result, self._show_intervals, self._fail)

    def _show_intervals(self, table: pd.DataFrame) -> None:
        self._intervals = pack(table[["fix", "earliest_fix", "latest_fix"]], np.int32)

    def _draw(self) -> None:
        series, result = self._values, self._bridged
        if series is None:
            self._series = None
            return
        limits = variance_limits(result) if series.log_scale and result else None
        if not self._is_new("drawing", series, self.window, limits):
            return
        end = len(series.track) - 1
        first, last = np.clip(self.window or (0, end), 0, end)
        first, last = (first, last) if first < last else (0, end)
        times, values = series.line(first, last)
        low, high = limits or series.limits(first, last)
        self._series = {
            "line": line_payload(times, np.clip(values, low, high)),
            "axis": axis_payload(low, high, series.label, log_scale=limits is not None),
            "levels": limits is not None,
        }
