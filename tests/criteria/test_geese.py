"""The recipe of Alewijnse §2.8 on two real white-fronted geese."""

import pytest

import trajseg_widgets as ts
from trajseg_widgets.criteria import AngularRange, Disk, MinDuration


@pytest.fixture(scope="module")
def geese(shared_data):
    return ts.read_tracks(shared_data / "animals" / "geese.csv")


def recipe(radius=30_000, arc=1.7, tolerance=0):
    flight = AngularRange("heading", arc, outlier_fraction=0.2, tolerance=tolerance)
    return ts.StateGraph(
        {
            "stopover": ts.State(Disk(radius) & MinDuration("48h"), prefer="longest"),
            "flight": ts.State(flight, prefer="shortest"),
        }
    )


@pytest.mark.parametrize(("radius", "arc"), [(30_000, 1.7), (29_850, 1.69), (30_150, 1.71)])
def test_counts_of_segments_and_stopovers(geese, radius, arc):
    states = ts.segment(geese["3079"], recipe(radius, arc)).states
    gap = states.index("gap")
    parts = [states[:gap], states[gap + 1 :], ts.segment(geese["3089"], recipe(radius, arc)).states]
    assert [(len(part), part.count("stopover")) for part in parts] == [(8, 2), (4, 2), (11, 2)]


@pytest.mark.parametrize("tolerance", [0, 0.1])
def test_agreement_with_the_studys_labels(geese, tolerance):
    results = [ts.segment(track, recipe(tolerance=tolerance)) for track in geese.values()]
    agreements = [result.agreement("migration.stage", "flight") for result in results]
    assert sum(agreement.compared for agreement in agreements) == 848
    assert sum(agreement.agreeing for agreement in agreements) >= 0.95 * 848
