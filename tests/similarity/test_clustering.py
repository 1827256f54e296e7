import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from trajseg_widgets.similarity import cluster_tracks, retrieval_scores


def on_a_line(**places):
    x = np.array(list(places.values()), float)
    return pd.DataFrame(abs(x[:, None] - x), list(places), list(places))


def test_clusters_and_their_medoids():
    clustering = cluster_tracks(on_a_line(a=0, x=50, b=1, y=52, c=3, z=53))
    assert sorted(clustering.medoids) == ["b", "y"]
    assert clustering.labels[list(clustering.medoids)].tolist() == [0, 1]
    assert clustering.labels[list(clustering.order)].tolist() == [0, 0, 0, 1, 1, 1]
    assert clustering.to_dataframe()["medoid"].sum() == 2


@pytest.mark.parametrize("count", range(1, 6))
def test_ties_still_give_the_number_asked_for(count):
    clustering = cluster_tracks(on_a_line(a=0, b=0, c=0, d=0, e=0), count)
    assert len(clustering) == clustering.labels.nunique() == count


def test_one_or_two_tracks_are_one_cluster():
    assert len(cluster_tracks(on_a_line(a=0))) == len(cluster_tracks(on_a_line(a=0, b=1))) == 1


def test_the_lobby_falls_into_its_routes():
    tracks = ts.datasets.simulate_lobby()
    routes = pd.Series({name: track.attributes["route"].iloc[0] for name, track in tracks.items()})
    labels = cluster_tracks(ts.distance_matrix(tracks)).labels
    assert labels.nunique() == routes.nunique() == len(set(zip(labels, routes, strict=True)))


def test_retrieval_scores_worked_out():
    labels = {"a": 1, "b": 2, "c": 1, "d": 2, "alone": 3}
    scores = retrieval_scores(on_a_line(a=0, b=1, c=3, d=10, alone=99), labels)
    assert scores.tolist() == pytest.approx([0, (1 / 2 + 1 / 3 + 1 / 2 + 1 / 2) / 4])


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="square table"):
        cluster_tracks(np.zeros((2, 2)))
    with pytest.raises(ValueError, match="at most 2"):
        cluster_tracks(on_a_line(a=0, b=1), 3)
    with pytest.raises(ValueError, match="'b' has no label"):
        retrieval_scores(on_a_line(a=0, b=1), {"a": 1})
