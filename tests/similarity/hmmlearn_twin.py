"""One of our models as hmmlearn's, which shares no code with it."""

import numpy as np
import pytest


def hmmlearn_twin(model, diagonal, iterations=1, **options):
    twin = pytest.importorskip("hmmlearn.hmm").GMMHMM(
        model.states,
        model.mixtures,
        covariance_type="diag" if diagonal else "full",
        n_iter=iterations,
        tol=-np.inf,
        init_params="",
        **options,
    )
    twin.n_features = model.dimensions
    twin.startprob_, twin.transmat_ = model.start.copy(), model.transitions
    twin.weights_, twin.means_ = model.weights.copy(), model.means.copy()
    covariances = model.covariances.diagonal(axis1=2, axis2=3) if diagonal else model.covariances
    twin.covars_ = covariances.copy()
    # Its own start runs k-means even when told to keep every parameter.
    twin._init = lambda *_: None
    return twin
