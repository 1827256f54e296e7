"""An answer that was meant for one file doesn't change another, and the report says so."""

import pytest

import trajseg_widgets as ts
from tests.io.samples import answered, clock_times, only, question, read

MOVEBANK = "timestamp,location-long,location-lat\n2024-01-13 10:00,5,52\n2024-01-13 11:00,5,52\n"
NO_ZONE = MOVEBANK.replace("location-", "")
ZONE = "America/New_York"


@pytest.mark.parametrize("text", [MOVEBANK, NO_ZONE.replace("timestamp", "Time (UTC)")])
def test_a_file_keeps_its_own_zone_unless_its_time_is_named(text):
    tracks = read(text, timezone=ZONE)
    assert clock_times(only(tracks))[0] == "10:00"
    assert f"are in UTC by the file's own columns, and not in {ZONE}" in repr(tracks.report)
    assert clock_times(only(read(text, timezone=ZONE, time=0)))[0] == "15:00"


def test_the_report_says_which_zone_went_to_which_file(tmp_path):
    (tmp_path / "bank.csv").write_text(MOVEBANK)
    (tmp_path / "collar.csv").write_text(NO_ZONE.replace("timestamp", "local time"))
    tracks = answered(tmp_path, timezone=ZONE)
    assert [clock_times(track)[0] for track in tracks.values()] == ["10:00", "15:00"]
    assert tracks.report.notes == (
        f"The times of 'bank.csv' are in UTC by the file's own columns, and not in {ZONE}.",
        f"The times of 'collar.csv' were read in {ZONE}.",
    )


def test_a_word_before_date_is_no_zone_unless_it_is_like_one():
    assert clock_times(only(read(NO_ZONE.replace("timestamp", "TelemDate"))))[0] == "10:00"
    for name in ("LocalDate", "BerlinDateTime", "Kenya time"):
        assert question(NO_ZONE.replace("timestamp", name)).argument == "timezone"


def test_a_gap_of_a_few_seconds_was_meant_in_another_unit():
    assert list(question(NO_ZONE, max_gap=6).candidates) == ["6min", "6h", "6d"]
    assert len(only(read(NO_ZONE, max_gap="6s")).gaps) == 1
    assert len(only(read(NO_ZONE, max_gap=7200)).gaps) == 0


def test_an_open_file_is_guarded_and_so_is_a_renamed_one(tmp_path):
    path = tmp_path / "raw.csv"
    path.write_text(NO_ZONE)
    with path.open() as file:
        table = ts.read_track(file).to_dataframe()
    for name in ("raw.csv", "renamed.csv"):
        path = path.rename(tmp_path / name)
        with pytest.raises(ValueError, match="would be overwritten"):
            ts.io.write_table(table, path)
    assert path.read_text() == NO_ZONE


def test_a_new_file_at_the_path_of_one_that_was_read_is_not_guarded(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(NO_ZONE)
    table = ts.read_track(path).to_dataframe()
    path.unlink()
    path.write_text("some,notes\n")
    ts.io.write_table(table, path)
    assert "step_length" in path.read_text()
