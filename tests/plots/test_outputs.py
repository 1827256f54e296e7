import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.analysis.journeys import RULES, journey, study_of
from trajseg_widgets.criteria import AtLeast
from trajseg_widgets.plots.outputs import OUTPUTS, outputs_for

UNITS = {
    "Trips": {"time_unit": "s", "length_unit": "m"},
    "Round trips": {"time_unit": "s", "length_unit": "m"},
    "Visits": {"speed_unit": "m/s", "time_unit": "s", "length_unit": "m"},
    "Fixes": {"angle_unit": "rad", "speed_unit": "m/s", "time_unit": "s", "length_unit": "m"},
}


@pytest.mark.parametrize("name", UNITS)
def test_a_table_ends_in_its_units(name, tmp_path):
    OUTPUTS[name].write(study_of(Ann=journey([0, 2, 0])), tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv")
    assert table.iloc[0, -len(UNITS[name]) :].to_dict() == UNITS[name]


@pytest.mark.parametrize("name", ["Sites", "Visits", "Trips", "Round trips"])
def test_a_study_with_no_stop_state_gives_the_reason_and_no_file(name, tmp_path):
    study = study_of(AtLeast("speed", 0), Ann=journey([0, 2]))
    with pytest.raises(ValueError, match=f"no {name.lower()}, since no state is a stop"):
        OUTPUTS[name].write(study, tmp_path / "table.csv")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["Trips", "Round trips"])
def test_an_animal_that_stays_has_no_file_of_trips(name):
    assert "since no individual" in OUTPUTS[name].obstacle(study_of(Ann=journey([0])))


@pytest.mark.parametrize("name", ["Trips", "Round trips"])
def test_those_who_stayed_are_named_beside_a_table_of_trips(name, tmp_path, caplog):
    study = study_of(Ann=journey([0, 4, 0]), Bob=journey([0]), Cat=journey([0, 2, 0]))
    settings = ts.Settings(RULES, trips={"min_distance": 300_000})
    outputs_for(settings)[name].write(study, tmp_path / "a.csv")
    assert caplog.messages == [
        "No such trip was seen for 2 of 3 individuals, so the table has no row for Bob and Cat."
    ]
    caplog.clear()
    OUTPUTS[name].write(study.select("Ann", "Cat"), tmp_path / "b.csv")
    assert not caplog.messages


def test_a_recorded_column_is_not_lost_to_one_of_units(tmp_path):
    study = study_of(Ann=journey([0]).with_attributes(speed_unit="knots", area=7))
    OUTPUTS["Fixes"].write(study, tmp_path / "fixes.csv")
    table = pd.read_csv(tmp_path / "fixes.csv")
    assert set(table["recorded_speed_unit"]) == {"knots"}
    assert "area_unit" not in table


def test_home_ranges_have_the_unit_of_their_area(tmp_path):
    import geopandas

    study = study_of(ts.segment_dbbmm, Ann=ts.datasets.simulate_fisher(n_fixes=101).track)
    OUTPUTS["Home ranges"].write(study, tmp_path / "ranges.geojson")
    assert set(geopandas.read_file(tmp_path / "ranges.geojson")["area_unit"]) == {"m²"}
