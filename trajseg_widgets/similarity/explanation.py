"""Why two tracks are as far apart as they are (Porikli 2004, Figure 4)."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..trajectory import Trajectory
from .cross_fitness import cross_fitness_distance
from .hmm.model import HiddenMarkovModel
from .metric import Metric
from .track_model import TrackModel


@dataclass(frozen=True, eq=False, repr=False)
class Side:
    """One track of a pair, judged by its `own` model and by the `other` track's."""

    track: Trajectory
    own: TrackModel
    other: HiddenMarkovModel
    per_observation: bool

    @property
    def own_term(self) -> float:
        """L(Tᵃ; λᵃ)."""
        return self._scaled(self.own.log_likelihood)

    @cached_property
    def cross_term(self) -> float:
        """L(Tᵃ; λᵇ)."""
        return self._scaled(self.other.log_likelihood(self.own.observations))

    @cached_property
    def misfit(self) -> Floats:
        """For each fix, how many nats less likely the other model finds it; NaN if unobserved.

        The mean, or the sum for the paper's totals, is `own_term - cross_term`.
        """
        observations = self.own.observations
        misfit = np.full(len(self.track), np.nan)
        misfit[self.own.fixes] = self.own.model.log_likelihood_terms(observations)
        misfit[self.own.fixes] -= self.other.log_likelihood_terms(observations)
        return misfit

    def worst_fixes(self, count: int = 10) -> Ints:
        """The fixes that fit the other track's model worst, the very worst first."""
        fixes = self.own.fixes
        return fixes[np.argsort(-self.misfit[fixes], kind="stable")[:count]]

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each observed fix: its misfit, and its Viterbi state in both models."""
        observations, fixes = self.own.observations, self.own.fixes
        columns = {
            "time": self.track.timestamps[fixes],
            "misfit": self.misfit[fixes],
            "own_state": self.own.model.viterbi(observations),
            "other_state": self.other.viterbi(observations),
        }
        return pd.DataFrame(columns, index=pd.Index(fixes, name="fix"))

    def _scaled(self, log_likelihood: float) -> float:
        return log_likelihood / (len(self.own.fixes) if self.per_observation else 1)


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The four terms of Eq. 11 for two tracks, and the fixes behind them.

    Args:
        a, b: Each track under both models. `worst_fixes(count)` gives the fixes that the other's
            model finds least likely, and `to_dataframe()` each fix's misfit and states.
        metric: The metric that is explained.

    Example:
        >>> a, b = ts.datasets.pattern_pairs()["loop"]
        >>> ts.similarity.explain_distance(a, b).to_dataframe().shape
        (2, 2)
    """

    a: Side
    b: Side
    metric: Metric

    @property
    def distance(self) -> float:
        """The cross-fitness distance."""
        return cross_fitness_distance(self.a.own, self.b.own, self.metric.is_mean)

    def to_dataframe(self) -> pd.DataFrame:
        """The log-likelihood of each track (rows) under each model (columns)."""
        names = [self.a.track.name or "a", self.b.track.name or "b"]
        terms = [[self.a.own_term, self.a.cross_term], [self.b.cross_term, self.b.own_term]]
        return pd.DataFrame(terms, pd.Index(names, name="track"), pd.Index(names, name="model"))

    def __repr__(self) -> str:
        return f"{self.metric.name} distance {self.distance:.6g}\n{self.to_dataframe()}"

    def _repr_html_(self) -> str:
        title = f"{escape(self.metric.name)} distance {self.distance:.6g}"
        return f"<div class='mathjax_ignore'><b>{title}</b>{self.to_dataframe().to_html()}</div>"
