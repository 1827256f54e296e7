import geopandas
import pandas as pd
import pytest

import trajseg_widgets as ts
from tests.io.samples import RESTS_AND_RUNS, herd_frame
from trajseg_widgets.cli import main

SEGMENT = ["segment", "herd.csv", "--settings", "settings.json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    herd_frame().query("animal != 'Solo'").to_csv("herd.csv", index=False)
    ts.Settings(RESTS_AND_RUNS).save("settings.json")
    return tmp_path


def test_the_command_gives_what_the_code_gives(folder, capsys):
    outputs = ["--out", "a.csv", "--out", "a.gpkg", "--fixes", "f.parquet", "--states", "s.xlsx"]
    assert main([*SEGMENT, *outputs]) == 0
    assert "6 segments in 2 individuals" in capsys.readouterr().err
    study = ts.segment_study(ts.read_tracks("herd.csv"), RESTS_AND_RUNS)
    ts.io.write_segments(study, "b.csv")
    assert (folder / "a.csv").read_text() == (folder / "b.csv").read_text()
    assert list(geopandas.read_file("a.gpkg")["state"]) == list(study.segments()["state"])
    states = pd.read_excel("s.xlsx", engine="openpyxl")
    assert len(pd.read_parquet("f.parquet")) == states["fixes"].sum() == 62


def test_the_studys_tables_and_figures(folder):
    assert main([*SEGMENT, "--bouts=b.csv", "--time-budget=t.csv", "--timelines=t.svg"]) == 0
    assert list(pd.read_csv("b.csv")["state"]) == ["rest", "run", "rest"] * 2
    assert set(pd.read_csv("t.csv")["individual"]) == {"Adri", "Kees"}
    assert [set(pd.read_csv(name)["time_unit"]) for name in ("b.csv", "t.csv")] == [{"s"}, {"s"}]
    assert "<svg" in (folder / "t.svg").read_text()


def test_saved_classes_are_written():
    ts.Settings(dbbmm={"model": "steps", "classes": {"still": 0.01, "fast": 2000}}).save(SEGMENT[3])
    assert main([*SEGMENT, "--out", "a.csv"]) == 0
    assert list(pd.read_csv("a.csv")["state"]) == ["still", "fast", "still"] * 2


def test_saved_answers_apply_and_flags_overrule_them():
    herd_frame().query("animal == 'Kees'").to_csv("herd.csv", date_format="%Y-%m-%d %H:%M")
    ts.Settings(RESTS_AND_RUNS, reading={"timezone": "Asia/Tokyo"}).save("settings.json")
    for flags, start in [([], "2021-02-28 15:00"), (["--timezone", "UTC"], "2021-03-01 00:00")]:
        assert main([*SEGMENT, "--out", "a.csv", *flags]) == 0
        assert pd.read_csv("a.csv")["start"][0].startswith(start)


def test_several_files():
    for name, rows in herd_frame().query("animal != 'Solo'").set_index("animal").groupby("animal"):
        rows.to_csv(f"{name}.csv", index=False)
    assert main(["segment", "Adri.csv", "Kees.csv", *SEGMENT[2:], "--out", "a.csv"]) == 0
    assert set(pd.read_csv("a.csv")["individual"]) == {"Adri", "Kees"}


def test_a_failed_individual_shows_in_the_exit_status():
    herd_frame().to_csv("herd.csv", index=False)
    assert main([*SEGMENT, "--out", "a.csv"]) == 1
    assert set(pd.read_csv("a.csv")["individual"]) == {"Adri", "Kees"}


def test_a_question_is_put_in_terms_of_flags(capsys):
    herd_frame().rename(columns={"longitude": "x", "latitude": "y"}).to_csv("herd.csv")
    assert main([*SEGMENT, "--out", "a.csv"]) == 2
    assert "--crs EPSG:4326" in capsys.readouterr().err
    flags = ["--crs", "EPSG:4326", "--id", "false", "--time", "timestamp", "--max-gap", "900"]
    assert main([*SEGMENT, "--out", "a.csv", *flags, "--keep-outliers"]) == 0
    assert set(pd.read_csv("a.csv")["individual"]) == {"herd"}


def test_a_gap_on_the_command_line_overrules_the_settings():
    ts.Settings(RESTS_AND_RUNS, max_gap="1min").save("settings.json")
    for flags, states in [
        ([], {"gap"}),
        (["--max-gap", "1h"], {"rest", "run"}),
        (["--max-gap", "inf"], {"rest", "run"}),
    ]:
        assert main([*SEGMENT, "--out", "a.csv", *flags]) == 0
        assert set(pd.read_csv("a.csv")["state"]) == states


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["segment", "--help"], "The zone of times"),
        (["--help"], "--settings"),
        (["--version"], "."),
    ],
)
def test_the_command_explains_itself(capsys, arguments, words):
    with pytest.raises(SystemExit, match="0"):
        main(arguments)
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([*SEGMENT, "--out", "herd.csv"], "overwritten"),
        ([*SEGMENT, "--out", "a.doc"], "must end in"),
        ([*SEGMENT, "--out", "absent/a.csv"], "no folder"),
        ([*SEGMENT, "--out", "a.csv", "--max-gap", "6"], "--max-gap 6h"),
        (SEGMENT, "Name a file to write"),
        ([*SEGMENT, "--out", "a.csv", "--home-ranges", "h.gpkg"], "nothing for --home-ranges"),
        (["segment", ".", "--skip", "*.json", *SEGMENT[2:], "--out", "herd.csv"], "overwritten"),
        (["segment", "absent.csv", "--settings", "settings.json", "--out", "a.csv"], "no file"),
        (["segment", "settings.json", "--settings", "herd.csv", "--out", "a.csv"], "JSON"),
        (["absent.csv"], "no file"),
    ],
)
def test_refusals(folder, capsys, arguments, words):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert main(arguments) == 2
    assert words in capsys.readouterr().err
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_settings_that_cannot_segment_are_refused_before_reading(capsys):
    ts.Settings(metric="mean").save("settings.json")
    assert main(["segment", "absent.csv", *SEGMENT[2:], "--out", "a.csv"]) == 2
    assert "only a metric" in capsys.readouterr().err
