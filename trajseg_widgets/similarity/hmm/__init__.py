"""Left-to-right hidden Markov models with Gaussian mixtures, on plain arrays."""

from .fitting import Fit, StateChoice, choose_states, fit_hmm
from .model import HiddenMarkovModel

__all__ = ["Fit", "HiddenMarkovModel", "StateChoice", "choose_states", "fit_hmm"]
