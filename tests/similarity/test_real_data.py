import numba
import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from trajseg_widgets.similarity import retrieval_scores

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="takes hours uncompiled")

DTW_MEAN_AVERAGE_PRECISION = 0.899


def test_vehicle_routes_are_retrieved_better_than_by_dtw(shared_data):
    vehicles = pd.read_csv(shared_data / "vehicles/vmt.csv.gz", dtype={"id": str}).groupby("id")
    tracks = {name: ts.Trajectory.from_xy(rows.x, rows.y, rows.frame) for name, rows in vehicles}
    collection = ts.similarity.TrackCollection(tracks)
    scores = retrieval_scores(collection.distance_matrix(), vehicles["route"].first())
    assert scores["mean_average_precision"] >= DTW_MEAN_AVERAGE_PRECISION
    assert np.isfinite(collection.distance_matrix("hmm_mixed")).all(axis=None)


def test_every_caviar_track_has_finite_distances(shared_data):
    files = sorted((shared_data / "caviar").glob("*.xml"))
    tracks = [track for file in files for track in ts.read_tracks(file).values()]
    assert len(tracks) > 100
    for metric in ("hmm_mixed", "size_histogram", "aspect_ratio_histogram"):
        assert np.isfinite(ts.distance_matrix(tracks, metric)).all(axis=None)
    assert np.isfinite(ts.distance_matrix(tracks, "hmm_mixed", covariance="diagonal")).all(
        axis=None
    )
