"""The mix heeds all its features, and speed is compared whatever the tags' schedules."""

import numpy as np
import pytest

import trajseg_widgets as ts
from tests.similarity.naive import planar, walk
from trajseg_widgets.similarity import explain_distance
from trajseg_widgets.similarity.sequences import speeds

HMM = ["hmm_position", "hmm_orientation", "hmm_speed"]


def grazer(seed, pace=1.0, length=800, start=(0, 0)):
    """An hourly random walk, which seems half as fast when it is fixed every four hours."""
    steps = np.random.default_rng(seed).normal(0, 100 * pace, (length, 2))
    return planar(start + steps.cumsum(axis=0), 3600 * np.arange(length))


def agreement_with_the_mix(tracks):
    """For each feature, the mean over the queries of its rank correlation with the mix."""
    collection, is_self = ts.similarity.TrackCollection(tracks), np.eye(len(tracks), dtype=bool)
    mixed, *parts = (collection.distance_matrix(m).mask(is_self) for m in ("hmm_mixed", *HMM))
    return [mixed.corrwith(part, method="spearman").mean() for part in parts]


def test_the_mix_is_a_weighted_geometric_mean():
    a, b = planar(walk(0)), planar(walk(1))
    position, _, speed = (ts.distance(a, b, metric) for metric in HMM)
    expected = (position + 0.01) ** 0.75 * (speed + 0.01) ** 0.25 - 0.01
    assert ts.distance(a, b, "hmm_mixed", weights=(3, 0, 1)) == pytest.approx(expected)
    assert ts.distance(a, b, "hmm_mixed", weights=(0, 0, 2)) == speed


def test_the_mix_heeds_speed_beside_far_larger_position_distances():
    generator = np.random.default_rng(0)
    paces, starts = generator.uniform(1, 3, 14), generator.normal(0, 20_000, (14, 2))
    tracks = [grazer(seed, paces[seed], 200, starts[seed]) for seed in range(14)]
    position, _, speed = agreement_with_the_mix(tracks)
    assert 0.4 < position < 0.9
    assert speed > 0.4


def test_agreeing_in_one_feature_does_not_make_tracks_the_same():
    here, near, far = (planar(walk(0) + shift) for shift in (0, 20, 200))
    distances = ts.rank_similar(here, {"near": near, "far": far}, "hmm_mixed")["distance"]
    assert 0.05 < distances["near"] < distances["far"]


def test_the_elks_mix_is_not_their_position_again(shared_data):
    elk = ts.read_tracks(shared_data / "animals/elk.csv.gz", crs="EPSG:26911")
    position, orientation, speed = agreement_with_the_mix(elk)
    assert position < 0.95
    assert min(orientation, speed) > 0.25


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("metric", ["hmm_speed", "hmm_speed_histogram"])
def test_a_thinned_animal_is_nearer_to_herself_than_to_a_slower_one(metric, seed):
    herself = grazer(seed)
    tracks = {"herself": herself, "half as fast": grazer(seed + 9, pace=0.5)}
    distances = ts.rank_similar(herself[::4], tracks, metric)["distance"]
    assert distances["herself"] < distances["half as fast"] / 5


def test_a_thinned_cougar_is_nearest_to_herself(shared_data):
    cougars = ts.read_tracks(shared_data / "animals/cougars.csv.gz", timezone="UTC")
    for name, track in cougars.items():
        thinned = track[::4]
        assert ts.rank_similar(thinned, cougars, "hmm_speed").index[0] == name


def test_a_pairs_speed_distance_does_not_depend_on_other_schedules():
    tracks = [grazer(seed, length=300)[::every] for seed, every in enumerate((1, 1, 3, 3, 7, 20))]
    matrix = ts.distance_matrix(tracks, "hmm_speed").to_numpy()
    pairwise = [[explain_distance(a, b, "hmm_speed").distance for b in tracks] for a in tracks]
    assert matrix == pytest.approx(np.array(pairwise))
    assert (matrix == matrix.T).all()


def test_a_stride_never_crosses_a_gap():
    time = np.append(np.arange(6), 100 + np.arange(4))
    track = planar(np.column_stack([time + 900 * (time > 50), 0 * time]), time, max_gap=10)
    assert speeds(track, stride=3).fixes.tolist() == [0, 1, 2, 6]
    assert speeds(track, stride=8).fixes.tolist() == [0, 6]
    assert {*speeds(track, 3).observations.flat, *speeds(track, 8).observations.flat} == {1}
