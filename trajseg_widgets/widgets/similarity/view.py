"""The similarity view: a query on the map, its ranking, the clustered matrix and one pair."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
import traitlets

from ... import plots
from ...segmentation import Segmentation
from ...similarity import Clustering, Explanation, Metric, cluster_tracks
from ...similarity.metric import HMM_METRICS, as_metric
from ...similarity.requirements import Tracks, named_tracks
from ...trajectory import Trajectory
from ..quantity import quantity_payload
from ..view import CustomView, Source
from .exports import compared_code, comparison_code, flat_table
from .payloads import (
    Payload,
    matrix_payload,
    metric_choices,
    ranking_payload,
    scene_payload,
    shown_part,
)
from .subjects import Focus, Pair, Subjects, Trips

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SimilarityView(CustomView, bundle="similarity"):
    """Explore which tracks resemble a query, and why (Porikli 2004, Figures 4 and 7).

    Each argument is also a trait that can be set later. Nothing is computed until the view is
    shown, or until `ranking`, `distance_matrix`, `clustering` or `explanation` is read.

    Args:
        tracks: A mapping from names to tracks, a list of tracks, or a `Segmentation`, whose
            segments are then compared.
        link: A `Link` to share with other views. The query follows and sets its `track`, or its
            `selected` fixes for segments and trips. By default the view has its own.
        metric: A name or a `Metric`. The default is "hmm_position", or "hmm_speed" for segments.
        compare: "tracks", or the "segments" or "trips" of the link's segmentation. The default is
            "tracks", unless there is only one.
        query: The name of the track that the others are ranked against. By default the first.
        pair: The names of the two tracks that are explained. By default the query and its nearest.
        pair_metric: In a mix, the part that is drawn. The default is "hmm_position".
        n_clusters: The number of clusters. By default the silhouette chooses.
        active: False keeps the view idle, as while it is hidden. The default is True.

    Example:
        >>> view = ts.widgets.SimilarityView(ts.datasets.simulate_lobby(), n_clusters=4)
        >>> view.metric = "hmm_orientation"
        >>> len(view.clustering)
        4
    """

    tracks = traitlets.Any()
    metric = traitlets.Any(Metric())
    compare = traitlets.Enum(["tracks", "segments", "trips"], "tracks").tag(sync=True)
    query = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    pair: Any = traitlets.Tuple(
        traitlets.Unicode(), traitlets.Unicode(), default_value=None, allow_none=True
    ).tag(sync=True)
    pair_metric = traitlets.Enum(HMM_METRICS, default_value="hmm_position").tag(sync=True)
    n_clusters = traitlets.Int(None, min=1, allow_none=True).tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)

    _refusal = traitlets.Unicode().tag(sync=True)
    _error_box = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Bool().tag(sync=True)
    _options = traitlets.Dict().tag(sync=True)
    _metrics = traitlets.Any().tag(sync=True)
    _scene = traitlets.Any().tag(sync=True)
    _ranking = traitlets.Any().tag(sync=True)
    _matrix = traitlets.Any().tag(sync=True)
    _matrix_problem = traitlets.Unicode().tag(sync=True)
    _matrix_stale = traitlets.Bool().tag(sync=True)
    _ranking_activity = traitlets.Unicode().tag(sync=True)
    _matrix_activity = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        tracks: Tracks,
        link: Source = None,
        *,
        metric: str | Metric | None = None,
        compare: str | None = None,
        query: str | None = None,
        pair: Pair | None = None,
        pair_metric: str = "hmm_position",
        n_clusters: int | None = None,
        active: bool = True,
    ) -> None:
        if isinstance(tracks, Segmentation):
            tracks, link = tracks.track, link or tracks
        # Entered with the earlier focus while the user's choice of another takes effect.
        self.choosing: Callable[[Focus], AbstractContextManager[Any]] = nullcontext
        self._followed: tuple[Subjects, str] | None = None
        super().__init__(link)
        self._subjects: dict[str, Subjects] = {}
        self._drawn: Subjects | None = None
        self._matrix_asked: object = None
        self._ranker = self.worker(partial(self.set_trait, "_ranking_activity"))
        self._clusterer = self.worker(partial(self.set_trait, "_matrix_activity"))
        self.observe(self._take_tracks, "tracks")
        self.observe(self._lead_link, "query")
        self.observe(self._send_options, "metric")
        self.observe(self._take_options, "_options")
        self.observe(self._follow_link, "compare")
        self.observe(
            self._refresh, ["metric", "pair", "pair_metric", "n_clusters", "_shown", "active"]
        )
        self.tracks = tracks
        # A track's segments lie one after another, so position says little about them.
        self.metric = metric or ("hmm_speed" if self.compare == "segments" else "hmm_position")
        self.follow(self._follow_link, "track", "selected")
        self.follow(self._follow_link, "segmentation", release=self._release_segments)
        self.compare = compare or self.compare
        self.query = self.query if query is None else query
        self.pair, self.pair_metric, self.n_clusters = pair, pair_metric, n_clusters
        self.active = active

    @property
    def focus(self) -> Focus:
        """What is chosen to be shown. Setting it passes over a query that is no longer there."""
        return Focus(self.compare, self.query, self.pair, self.pair_metric)

    @focus.setter
    def focus(self, focus: Focus) -> None:
        self.compare, self.pair_metric = focus.compare, focus.pair_metric
        if self._followed and focus.query in self._followed[0].numbers:
            self.query, self.pair = focus.query, focus.pair

    def notify_change(self, change: Any) -> None:
        """Tell the explorer when the user chooses what is shown, so that it can be undone.

        A query that only follows the link is no choice, and nor is the pair that it ends.

        Args:
            change: The change of a trait, as traitlets passes it.
        """
        name, followed = change["name"], self._followed[1] if self._followed else None
        if (
            name not in Focus._fields
            or change["new"] is None
            or (name == "query" and change["new"] == followed)
        ):
            return super().notify_change(change)
        with self.choosing(self.focus._replace(**{name: change["old"]})):
            return super().notify_change(change)

    @property
    def ranking(self) -> pd.DataFrame:
        """`rank_similar` for the query and the metric on screen."""
        return self._current().collection.rank(self._query(), self.metric)

    @property
    def distance_matrix(self) -> pd.DataFrame:
        """The matrix, in the tracks' own order."""
        return self._current().collection.distance_matrix(self.metric)

    @property
    def clustering(self) -> Clustering:
        """The clusters by which the matrix is drawn."""
        matrix = self.distance_matrix
        return cluster_tracks(matrix, self.n_clusters and min(self.n_clusters, len(matrix)))

    @property
    def explanation(self) -> Explanation:
        """The four cross-fitness terms of the pair on screen, under an HMM metric."""
        part = shown_part(self.metric, self.pair_metric)
        return self._current().collection.explain(*self._pair(), part)

    def plot(self) -> "Figure":
        """The ranking on screen as a static figure."""
        return plots.plot_ranking(self._query(), self._current().collection, self.metric)

    def figures(self) -> dict[str, Callable[[], "Figure"]]:
        """The figures on offer for export, as functions that draw them."""
        return {"Map and ranking": self.plot}

    def tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        """The results on offer for export, as functions that make them into flat tables.

        Each table names the metric, and the unit of its distances.
        """

        def described(table: pd.DataFrame) -> pd.DataFrame:
            return flat_table(table, self.metric, self._current().collection.find(self._query()))

        return {
            "Ranking": lambda: described(self.ranking.assign(query=self._query())),
            "Distance matrix": lambda: described(self.distance_matrix),
            "Clusters": lambda: described(self.clustering.to_dataframe()).drop(columns="unit"),
        }

    def to_python(self, segmentation: str = "segmentation") -> str:
        """Write the code that computes what is on screen.

        Args:
            segmentation: The name of the variable that holds the segmentation. The default is
                "segmentation". Whole tracks are expected in `tracks`.

        Returns:
            The lines of code, as one string.
        """
        self._query()  # A hidden view catches up with the link first.
        subjects = self._current()
        compared = compared_code(subjects, segmentation, self._renamed)
        return comparison_code(subjects, compared, self.metric, self.focus, self.n_clusters)

    def _modelled(self) -> tuple[Trajectory, int, Metric]:
        """For the HMM stepper: the query, its first fix in the link's track, and its metric."""
        subjects, query = self._current(), self._query()
        metric = shown_part(self.metric, self.pair_metric) if self.metric.is_hmm else Metric()
        first_fix, _ = subjects.ranges.get(query, (0, 0))
        return subjects.collection.find(query), first_fix, subjects.collection.standalone(metric)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        # Without a browser to say that it is in sight, as when a notebook is run to be saved.
        self._shown = True
        return super()._repr_mimebundle_(**options)

    @traitlets.validate("metric")
    def _check_metric(self, proposal: Any) -> Metric:
        return as_metric(proposal.value)

    def _send_options(self, change: Any = None) -> None:
        self._error_box = quantity_payload(self.metric.location_error, self._length_unit)
        # JSON has no infinity.
        self._options = asdict(self.metric) | {
            "norm": f"{self.metric.norm:.17g}",
            "weights": list(self.metric.weights),
        }

    def _take_options(self, change: Any) -> None:
        options: dict[str, Any] = self._options | {"norm": float(self._options["norm"])}
        try:
            metric = Metric(**options)
        except ValueError as error:
            # The controls go back to the metric in force, so that they never show another.
            self._send_options()
            self._refusal = f"That change was not made: {error}"
        else:
            self.metric = metric

    def _take_tracks(self, change: Any) -> None:
        named = named_tracks(self.tracks)
        self._renamed = not all(isinstance(name, str) for name in named)
        had_several = "tracks" in self._subjects and len(self._subjects["tracks"].source) > 1
        self._subjects["tracks"] = Subjects({str(name): track for name, track in named.items()})
        self._metrics = metric_choices(named.values())
        first = next(iter(named.values()))
        self._length_unit = first.length_unit
        self._send_options()
        if self.link.track is None:
            self.link.track = first
        if len(named) == 1:
            self.compare = "segments"
        elif not had_several:
            self.compare = "tracks"
        self._follow_link()

    def _current(self) -> Subjects:
        """What is being compared, made anew only if the segmentation has changed."""
        if self.compare != "tracks":
            result, known = self.link.segmentation, self._subjects.get(self.compare)
            if result is None:
                raise ValueError(
                    f"There is no segmentation whose {self.compare} could be compared."
                )
            if known is None or known.segmentation is not result:
                self._subjects[self.compare] = (Trips if self.compare == "trips" else Subjects)(
                    result
                )
        return self._subjects[self.compare]

    def _release_segments(self) -> None:
        if self._subjects.keys() != {"tracks"}:
            self._subjects = {"tracks": self._subjects["tracks"]}
            self._followed = self._drawn = self._matrix_asked = None

    def _query(self) -> str:
        if not self.active:
            self._follow_link()
        return str(self.query)

    def _pair(self) -> Pair:
        return self._current().pair(self.pair, self._query(), self.ranking)

    def _follow_link(self, change: Any = None) -> None:
        """Take the query from the link, if that has come to point at another."""
        try:
            subjects = self._current()
        except ValueError:
            self._followed = None
            return self._refresh()
        is_new = self._followed is None or self._followed[0] is not subjects
        query = subjects.pointed_at(self.link) or (subjects.first if is_new else self.query)
        if (subjects, query) != self._followed:
            self._followed = subjects, str(query)
            self.query, self.pair = query, None
            self._refresh()
        return None

    def _lead_link(self, change: Any) -> None:
        if self._followed is None or self._followed[1] == self.query:
            return
        subjects, self.pair = self._followed[0], None
        if self.query in subjects.numbers:
            self._followed = subjects, self.query
            subjects.point_at(self.query, self.link)
        self._refresh()

    def _refresh(self, change: Any = None) -> None:
        self._refusal = ""
        if not (self._shown and self.active):
            return
        try:
            subjects = self._current()
        except ValueError as error:
            self._ranker.cancel()
            self.problem = str(error)
            return
        metric, settings = self.metric, (str(self.query), self.pair, self.pair_metric)
        progress = self._progress(subjects, metric, "_ranking_activity")
        self._matrix_stale |= self._matrix_asked != (subjects, metric, self.n_clusters)

        def work() -> Iterator[Callable[[], None]]:
            # The tracks come first, since compiling and fitting may take a while.
            if subjects is not self._drawn:
                yield partial(self._show_scene, subjects, scene_payload(subjects))
            ranking = ranking_payload(subjects, metric, *settings, progress)
            yield partial(self._show_ranking, subjects, metric, ranking)

        self._ranker.stream(work, lambda show: show(), partial(self._fail, "problem"))

    def _show_scene(self, subjects: Subjects, scene: Payload) -> None:
        self._clusterer.cancel()
        with self.hold_sync():
            self._ranking = self._matrix = None
            self._scene, self._drawn, self.problem = scene, subjects, ""

    def _show_ranking(self, subjects: Subjects, metric: Metric, ranking: Payload) -> None:
        """The matrix comes last, since it needs the same models and far more time."""
        with self.hold_sync():
            self._ranking, self.problem = ranking, ""
        asked = subjects, metric, self.n_clusters
        if asked != self._matrix_asked or (self._matrix_stale and not self._matrix_activity):
            self._matrix_asked, self._matrix_stale, self._matrix_problem = asked, True, ""
            progress = self._progress(subjects, metric, "_matrix_activity")
            self._clusterer.submit(
                partial(matrix_payload, *asked, progress),
                partial(self._show_matrix, asked),
                partial(self._fail, "_matrix_problem"),
            )

    def _show_matrix(self, asked: object, matrix: Payload) -> None:
        with self.hold_sync():
            self._matrix = matrix
            self._matrix_stale = asked != (self._drawn, self.metric, self.n_clusters)

    def _progress(self, subjects: Subjects, metric: Metric, activity: str) -> Callable[..., None]:
        """A callback that shows progress, and stops work that no setting needs any more."""

        def report(done: int, total: int) -> None:
            wanted = self.comm is not None and subjects is self._subjects.get(self.compare)
            if not (wanted and metric.parts().keys() == self.metric.parts().keys()):
                raise CancelledError
            if total > 10:
                self.set_trait(activity, f"Working… {done / total:.0%}")

        return report

    def _fail(self, trait: str, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self._matrix_asked = None
        else:
            self.set_trait(trait, str(error) or type(error).__name__)
