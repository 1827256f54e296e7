import numpy as np
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.analysis.journeys import journey, study_of
from trajseg_widgets.analysis import suggest_rules
from trajseg_widgets.criteria import Disk
from trajseg_widgets.trajectory.sun import sun_along


@pytest.mark.parametrize(
    ("start", "latitude", "hours"),
    [("2024-03-20", 0, 12.11), ("2024-06-20", 51.5, 16.64), ("2024-06-20", 75, 24)],
)
def test_days_are_as_long_as_in_the_almanac(start, latitude, hours):
    budget = study_of(Ann=journey([0], start, latitude=latitude)).time_budget("daylight")
    assert budget.query("daylight == 'day'")["duration"].sum() / 3_600 == pytest.approx(
        hours, abs=0.03
    )


def test_solar_time_follows_longitude_and_the_equation_of_time():
    # On 3 November a sundial is 16.4 minutes fast.
    (hours,) = sun_along(journey([-75], "2024-11-03 17:00"), np.zeros(1)).hours
    assert hours % 24 == pytest.approx(12 + 16.4 / 60, abs=0.005)


def test_unobserved_time_is_kept_apart():
    night_off = journey([0, 2]).take(np.r_[0:5, 15:53])
    budget = study_of(Ann=night_off).time_budget().set_index("state")
    assert (budget["duration"] / 3_600).to_dict() == {"stop": 48, "move": 4}
    assert (budget["unobserved"] / 3_600).to_dict() == {"stop": 11, "move": 0}
    assert budget["share_of_observed"].to_dict() == pytest.approx({"stop": 37 / 41, "move": 4 / 41})


@pytest.mark.parametrize("seed", range(3))
def test_the_budget_matches_a_count_of_every_ten_seconds(seed):
    random = np.random.default_rng(seed)
    track = journey(176 + 2 * np.arange(4), latitude=random.uniform(-60, 60))
    track = track.take(np.r_[0:3, 14 : len(track)]).with_breaks([random.integers(43, 45)])
    study = study_of(Ann=track)
    time = np.arange(5, track.duration, 10)
    sun, steps = sun_along(track, time), np.searchsorted(track.time, time) - 1
    counted = pd.DataFrame(
        {
            "hour": sun.hours.astype(int) % 24,
            "daylight": np.where(sun.height > 0, "day", "night"),
            "state": np.repeat(study["Ann"].states, np.diff(study["Ann"].breakpoints))[steps],
            "duration": 10,
            "unobserved": 10 * np.isin(steps, track.silences),
        }
    )
    keys = ["hour", "daylight", "state"]
    budget = study.time_budget(keys[:2]).set_index(keys).filter(["duration", "unobserved"])
    assert budget.sub(counted.groupby(keys).sum(), fill_value=0).abs().max().max() < 120


def test_solar_time_needs_a_place_on_the_earth():
    study = study_of(Disk(9), Ann=ts.Trajectory.from_xy([0, 1], [0, 1], [0, 1], name="Ann"))
    assert study.time_budget()["share_of_observed"].tolist() == [1]
    with pytest.raises(ValueError, match="Ann has no dates"):
        study.time_budget("hour")
    with pytest.raises(ValueError, match="'individual', 'hour', 'daylight'"):
        study.time_budget("season")


def test_every_fisher_is_nocturnal(shared_data):
    fishers = ts.datasets.load_fishers(shared_data)
    study = ts.segment_study(fishers, suggest_rules(fishers), progress=False)
    budget = study.time_budget(["individual", "daylight"]).query("state == 'move'")
    moving = budget.assign(observed=budget["duration"] - budget["unobserved"])
    for measure in ("share_of_observed", "observed"):
        table = moving.pivot(index="individual", columns="daylight", values=measure)
        assert (table["night"] > table["day"]).all()


def test_states_and_the_budget_give_the_same_two_shares():
    study = study_of(Ann=journey([0, 2]).take(np.r_[0:5, 15:53]))
    for table in (study.states(), study.time_budget()):
        assert table["share_of_total"].tolist() == pytest.approx([48 / 52, 4 / 52])
        assert table["share_of_observed"].tolist() == pytest.approx([37 / 41, 4 / 41])


def test_months_are_cut_at_midnight_and_pooled_over_years():
    study = study_of(Ann=journey([0], "2023-12-31 18:00"), Bob=journey([0], "2025-01-10"))
    budget = study.time_budget("month").query("state == 'stop'")
    assert budget[["month", "duration"]].values.tolist() == [[1, 42 * 3_600], [12, 6 * 3_600]]


def test_a_column_with_one_value_an_individual_makes_groups():
    female = journey([0]).with_attributes(sex="f", depth=range(25))
    study = study_of(
        Ann=female, Bea=female, Col=journey([0]).with_attributes(sex="m"), X=journey([0])
    )
    budget = study.time_budget("sex").query("state == 'stop'")
    assert budget["sex"].fillna("?").tolist() == ["f", "m", "?"]
    assert (budget["duration"] / 3_600).tolist() == [48, 24, 24]
    with pytest.raises(ValueError, match="one value of it, but Ann has 25"):
        study.time_budget("depth")
