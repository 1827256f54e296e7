"""Each maker's way to state an error must come out as the same standard deviation."""

import numpy as np
import pandas as pd
import pytest

from trajseg_widgets.trajectory.recorded_error import recorded_error, relative_error

SIGMA = 40.0
OFFSETS = np.hypot(*np.random.default_rng(0).normal(0, SIGMA, (2, 200_000)))


def errors(**columns):
    return recorded_error(pd.DataFrame(columns))


@pytest.mark.parametrize(
    "columns",
    [
        {"gps:horizontal-accuracy-estimate": SIGMA},
        {"GPS Horizontal Error": SIGMA},
        {"GPS Horizontal Error [ft]": SIGMA / 0.3048},
        {"location-error-numerical": SIGMA},
        {"location-error-numerical": np.median(OFFSETS), "location-error-percentile": 50},
        {"location.error.numerical": np.quantile(OFFSETS, 0.95), "location.error.percentile": 95},
        {"horizontalAccuracy": np.quantile(OFFSETS, 0.68)},
        {"accuracy (m)": np.quantile(OFFSETS, 0.68)},
        {"coordinateUncertaintyInMeters": np.quantile(OFFSETS, 0.95)},
        {"Error radius": SIGMA * 2**0.5},
        {"error_radius_km": SIGMA * 2**0.5 / 1000},
        {"smaj": SIGMA * 2**0.5, "smin": SIGMA * 2**0.5},
        {"argos:semi-major": SIGMA * 2**0.5, "argos:semi-minor": SIGMA * 2**0.5},
    ],
)
def test_every_meaning_gives_the_standard_deviation(columns):
    found = recorded_error(pd.DataFrame([columns]))
    assert found.values == pytest.approx([SIGMA], rel=0.01)
    assert found.columns == tuple(columns)


def test_a_fix_takes_its_ellipse_then_its_radius_then_its_class():
    found = errors(
        lc=["B", "B", "1", "G"],
        error_radius=[1, 200 * 2**0.5, None, None],
        smaj=[800, None, None, None],
        smin=[600, None, None, None],
    )
    assert found.values == pytest.approx([500, 200, 1500, 25])
    assert found.columns == ("smaj", "smin", "error_radius", "lc")


def test_quality_counts_only_if_it_holds_argos_classes():
    assert list(errors(Quality=["3", "A", "7"]).values) == [250, 5000, 25]
    for grades in ([1, 2, 1], ["A", "B", "A"], ["1", "A", "C"], [0.5, 3.0, 1.0]):
        assert errors(Quality=grades) is None


@pytest.mark.parametrize("name", ["vertical_accuracy", "speed accuracy", "accuracy (ms)"])
def test_other_accuracies_are_no_location_errors(name):
    assert errors(**{name: [5.0]}) is None


@pytest.mark.parametrize(
    "kinds", [{"class": ["3D", "2D"]}, {"Fix": ["3D-V Fix", "2D Fix"]}, {"gps:fix-type": [3, 2]}]
)
def test_a_2d_fix_is_worse_than_a_3d_fix(kinds):
    assert list(relative_error(pd.DataFrame(kinds)).values) == [1, 5]
    assert list(relative_error(pd.DataFrame(kinds | {"HDOP": [2, 3]})).values) == [2, 15]
