"""The stepper for a track's hidden Markov model."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import traitlets
from matplotlib.figure import Figure

from ...display.drawing import Drawing
from ...display.similarity import feature_titles
from ...plots.drawing import plot_drawing
from ...similarity import Metric
from ...similarity.hmm.baum_welch import baum_welch
from ...similarity.hmm.fitting import prepare_training
from ...similarity.track_model import fit_feature, training_options
from ...trajectory import LocalFrame, Trajectory
from ...trajectory.units import counted
from ..similarity import SimilarityView
from ..view import Source
from .hmm_drawings import Observed
from .hmm_runs import BackwardRun, ForwardRun, TrainingRun
from .run import Run
from .stepper import Scene, Stepper

NO_TRACK = "A hidden Markov model is fitted to a track, and there is none yet."


class _Choice(NamedTuple):
    """A track to model. A segment begins at `first_fix` of the track that the link shows."""

    track: Trajectory
    first_fix: int
    metric: Metric


class _Fitted(NamedTuple):
    choice: _Choice
    runs: dict[str, Run]
    words: str


class HmmStepper(Stepper, bundle="hmm"):
    """Step through a track's left-to-right hidden Markov model (Porikli 2004, §4).

    Args:
        source: A track, a segmentation or a `Link`. Or a `SimilarityView`, whose query and metric
            the stepper then follows in place of `feature`, `states`, `mixtures` and `seed`.
        mode: "forward" (the default) or "backward" fills a trellis of the trained model, and
            "training" runs Baum-Welch.
        step: The column or the iteration on show, from 0, which is the default.
        line: The line of code within that step. By default its first at step 0, and else its last.
        pane: The title of the second picture. By default the first that the step has.
        feature: What is modelled: "position" (the default), "orientation" or "speed".
        states: The number of states. The default is 3.
        mixtures: The number of Gaussians in each state. The default is 1.
        seed: A number starts training from random probabilities, as the paper does. By default
            each state starts with an equal slice of time.
        active: False keeps the stepper idle, as while it is hidden. The default is True.

    Example:
        >>> track = ts.datasets.teaching_track().track
        >>> stepper = ts.widgets.HmmStepper(track, mode="training", feature="speed", step=99)
        >>> "Training ends" in stepper.current_step.sentence
        True
    """

    title = "Hidden Markov model"

    mode = traitlets.Enum(["forward", "backward", "training"], "forward").tag(sync=True)
    step = traitlets.CInt(0, min=0).tag(sync=True)
    feature = traitlets.Enum(["position", "orientation", "speed"], "position")
    states = traitlets.CInt(3)
    mixtures = traitlets.CInt(1)
    seed = traitlets.CInt(None, allow_none=True)

    _model_words = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        source: Source | SimilarityView = None,
        *,
        mode: str = "forward",
        step: int = 0,
        line: int | None = None,
        pane: str = "",
        feature: str = "position",
        states: int = 3,
        mixtures: int = 1,
        seed: int | None = None,
        active: bool = True,
    ) -> None:
        self._view = source if isinstance(source, SimilarityView) else None
        options = {"mode": mode, "step": step, "feature": feature}
        options |= {"states": states, "mixtures": mixtures, "seed": seed}
        if line is None:
            line = -1 if step else 0
        link = source.link if isinstance(source, SimilarityView) else source
        super().__init__(link, list(options), line=line, pane=pane, active=active, **options)
        if (view := self._view) is not None:
            choices = ["metric", "compare", "query", "pair_metric"]
            view.observe(self._follow_view, choices)
            self.when_closed(lambda: view.unobserve(self._follow_view, choices))

    def figure(self) -> Figure:
        """The two pictures on screen."""
        self._shown_scene()
        assert self.current_step is not None
        main = next(iter(self.current_step.panes.values()))
        assert isinstance(main, Drawing)
        return self._figure_beside_pane(partial(plot_drawing, main), skip=1)

    def _start_over(self) -> None:
        self.set_options(step=0, line=0)

    def _follow_view(self, change: Any) -> None:
        self.refresh()

    def _choice(self, track: Trajectory) -> _Choice:
        if self._view is not None:
            return _Choice(*self._view._modelled())
        return _Choice(
            track, 0, Metric(f"hmm_{self.feature}", self.states, self.mixtures, seed=self.seed)
        )

    def _plan(self, known: _Fitted | None) -> Callable[[], Scene] | str:
        if self.link.track is None:
            return NO_TRACK
        try:
            choice = self._choice(self.link.track)
        except ValueError as error:
            return str(error)
        mode, step = self.mode, self.step

        def scene() -> Scene:
            fitted = known if known and known.choice == choice else _fit(choice)
            return Scene(fitted, fitted.runs, mode, step, {"_model_words": fitted.words})

        return scene

    def _summary_text(self) -> str:
        return f"{self.title}, {self._model_words}: {self.mode}"


def _fit(choice: _Choice) -> _Fitted:
    """Train once more, step by step, the model that the metric fits to the track."""
    track, first_fix, metric = choice
    fitted = fit_feature(track, metric)
    if len(fitted.fixes) < 2:
        raise ValueError(
            f"A trellis needs two observations, and this track has one {metric.feature}."
        )
    values = fitted.observations
    if metric.feature == "position" and track.is_geographic:
        values = np.column_stack(LocalFrame.around([track]).project(track))  # Flat, to be drawn.
    titles = feature_titles(track, metric)
    observed = Observed(values, fitted.fixes + first_fix, titles, track.y_down and len(titles) == 2)
    states, mixtures = fitted.model.states, fitted.model.mixtures
    options = training_options(metric, fitted.blur)
    options["mixtures"] = mixtures
    untrained = prepare_training(values, states, **options)
    trained = deepcopy(untrained)
    runs = {"training": TrainingRun(observed, untrained, baum_welch(*trained))}
    trellises = {
        "forward": ForwardRun(observed, trained),
        "backward": BackwardRun(observed, trained),
    }
    size = f"{counted(states, 'state')} of {counted(mixtures, 'Gaussian')}"
    words = f"{size}, on {metric.feature}{' by rising value' * metric.is_histogram}"
    return _Fitted(
        choice, {**runs, **trellises}, f"{words}, for {track.name}" if track.name else words
    )
