"""Left-to-right hidden Markov models with Gaussian mixtures, on plain arrays."""

from .fitting import Fit, fit_hmm
from .model import HiddenMarkovModel
from .state_choice import StateChoice, choose_states

__all__ = ["Fit", "HiddenMarkovModel", "StateChoice", "choose_states", "fit_hmm"]
