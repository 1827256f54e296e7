import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text

import trajseg_widgets as ts
from tests.analysis.journeys import RULES, journey, study_of
from trajseg_widgets.display.palette import GREY
from trajseg_widgets.plots.outputs import OUTPUTS


@pytest.fixture(scope="module")
def study():
    return study_of(Ann=journey([0, 2, 4]), Bob=journey([2, 6]), Solo=journey([0])[:1])


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_studys_map_has_its_sites_and_tells_of_failures(study):
    ax = ts.plots.plot_map(study).axes[0]
    (sites,) = (each for each in ax.collections if isinstance(each, PathCollection))
    assert sorted(sites.get_offsets()[:, 0]) == [0, 2, 4, 6]
    assert ax.get_title("left") == "2 individuals (1 more failed)"


def test_a_site_that_is_hemmed_in_on_four_sides_gets_its_number_at_a_corner():
    around = {"east": (0.2, 0), "west": (-0.2, 0), "north": (0, 0.2), "south": (0, -0.2)}
    brief = {name: journey([lon], latitude=lat)[:14] for name, (lon, lat) in around.items()}
    den = ts.Trajectory.from_lonlat([0] * 500, [0] * 500, pd.date_range("2024", None, 500, "h"))
    study = study_of(den=den, **brief)
    ax = ts.plots.plot_map(study, extent=(-4, 4, -3, 3)).axes[0]
    (number,) = (text for text in ax.texts if text.get_text() == "1")
    assert number.xy == pytest.approx((0, 0))
    assert number.arrow_patch


def test_a_map_with_no_stops_says_so():
    hurried = ts.Trajectory.from_lonlat(range(9), np.zeros(9), 3_600 * np.arange(9))
    assert "no stops" in legend_of(ts.plots.plot_map(study_of(Ann=hurried)).axes[0])


def test_animals_on_both_sides_of_the_antimeridian_share_one_view():
    study = study_of(Ann=journey([176, 178]), Bob=journey([-178, -176]))
    assert np.ptp(ts.plots.plot_map(study).axes[0].get_xlim()) < 12


def test_a_track_round_the_globe_stays_in_one_world_with_its_sites():
    lon = np.repeat(np.arange(0, 900, 30), 20)
    albatross = ts.Trajectory.from_lonlat(
        (lon + 180) % 360 - 180, 0 * lon - 50, 3_600 * np.arange(600)
    )
    ax = ts.plots.plot_map(study_of(Ann=albatross)).axes[0]
    assert np.ptp(ax.get_xlim()) < 400
    steps = np.concatenate([np.diff(path.vertices[:, 0]) for path in ax.collections[0].get_paths()])
    assert np.nanmax(np.abs(steps)) == pytest.approx(30)
    assert not any(text.get_text().endswith("km") for text in ax.texts)


def test_stacked_timelines_mark_unobserved_time(study):
    silent = journey([0, 2]).take(np.r_[:5, 20:53])
    assert "unobserved" in legend_of(ts.plots.plot_timeline(study_of(Ann=silent)).axes[0])[-1]
    assert legend_of(ts.plots.plot_timeline(study).axes[0]) == ["stop", "move"]


def test_a_second_map_on_one_ax_shows_just_both():
    ax = ts.plots.plot_map(ts.segment(journey([0, 9], name="Ann"), RULES)).axes[0]
    ts.plots.plot_map(journey([12, 20], name="Bob"), ax=ax)
    assert ax.get_xlim() == pytest.approx((-1, 21), abs=1)
    assert ax.get_title("left") == "Ann, Bob"
    assert "stop" in legend_of(ax)
    assert sum(text.get_text().endswith("km") for text in ax.texts) == 1


def test_a_map_shows_the_extent_asked_for(study):
    ax = ts.plots.plot_map(study, extent=(361, 363, -1, 1)).axes[0]
    assert (*ax.get_xlim(), *ax.get_ylim()) == pytest.approx((1, 3, -1, 1), abs=1e-3)


@pytest.mark.parametrize("name", ["Ann", "Wendelina + / DER A1N95 (eobs 6581), " * 3])
def test_a_timelines_words_stay_on_the_page_and_off_each_other(name):
    column = "height above the ellipsoid as the tag recorded it"
    track = journey([0, 2], name=name).with_attributes(**{column: 1.0})
    figure = ts.plots.plot_timeline(ts.segment(track, RULES), column)
    figure.draw_without_rendering()
    ax = figure.axes[0]
    (title,) = (text for text in ax.findobj(Text) if text.get_text() == ax.get_title("left"))
    title, label, legend = (
        each.get_window_extent() for each in (title, ax.yaxis.label, ax.get_legend())
    )
    assert not title.overlaps(legend)
    for box in (title, label, legend):
        assert figure.bbox.contains(*box.p0)
        assert figure.bbox.contains(*box.p1)


def test_no_separator_hides_a_short_flight(study):
    ax = ts.plots.plot_timeline(study["Ann"]).axes[0]
    assert not any(
        each.get_segments() for each in ax.collections if isinstance(each, LineCollection)
    )


def test_a_timeline_marks_the_unobserved_time():
    result = ts.segment(journey([0, 2]).take(np.r_[0:5, 15:53]), RULES)
    ax = ts.plots.plot_timeline(result, intervals=True).axes[0]
    (night,) = (
        np.ptp(path.vertices[:, 0])
        for boxes in ax.findobj(PolyCollection)
        for path, colour in zip(boxes.get_paths(), boxes.get_facecolor(), strict=True)
        if tuple(colour) == to_rgba(GREY)
    )
    assert 24 * night == pytest.approx(11)
    assert "breakpoint's interval" in legend_of(ax)


def test_timelines_of_different_years_start_together(study):
    ax = ts.plots.plot_timeline(study).axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Ann", "Bob"]
    assert "UTC" in ax.get_xlabel()
    years = study_of(Ann=journey([0, 2]), Bob=journey([0, 2], "2020-01-01"))
    assert ts.plots.plot_timeline(years).axes[0].get_xlim() == (0, 52)


def test_an_actogram_shows_a_flight_at_its_solar_time():
    # Leaving 90°E at midnight UTC is leaving at about 6 h by the sun.
    result = ts.segment(journey([90, 91], "2024-04-15"), RULES)
    image = ts.plots.plot_actogram(result).axes[0].images[0].get_array()
    day, column = np.nonzero(image[..., 2] > image[..., 0])  # Bluer than red.
    assert set(day) == {1}
    assert 24 * column[[0, -1]] / image.shape[1] == pytest.approx([6, 10], abs=0.15)


def test_latitude_is_drawn_against_the_date():
    ax = ts.plots.plot_latitude(study_of(Ann=journey([0, 2], latitude=50))).axes[0]
    first_day = (pd.Timestamp("2024-03-18") - pd.Timestamp(0)).days
    assert ax.dataLim.bounds == pytest.approx((first_day, 50, 52 / 24, 0))


def test_tracks_are_no_study():
    with pytest.raises(TypeError, match="segment_study"):
        ts.plots.plot_latitude({"Ann": journey([0])})


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_output_that_suits_is_written(study, name, tmp_path):
    output = OUTPUTS[name]
    path = tmp_path / f"out.{next(iter(output.formats))}"
    if output.suits(study["Ann"]):
        output.write(study, path)
        assert ("<svg" if output.is_figure else "individual") in path.read_text()
    else:
        with pytest.raises(ValueError, match="dBBMM"):
            output.write(study, path)


def colours_of(ax):
    return {tuple(colour) for colour in ax.collections[0].get_colors()}


def test_each_animal_has_a_panel_of_displacement_on_one_scale():
    figure = ts.plots.plot_displacement(study_of(Ann=journey([0, 2]), Bob=journey([5])))
    ann, bob = figure.axes
    assert [ax.get_title("left") for ax in figure.axes] == ["Ann", "Bob"]
    assert ann.get_ylim() == bob.get_ylim()
    assert ann.dataLim.y1 == pytest.approx(222.6, abs=0.1)
    assert (len(colours_of(ann)), len(colours_of(bob))) == (2, 1)


@pytest.mark.parametrize("plot", [ts.plots.plot_map, ts.plots.plot_latitude])
def test_animals_can_be_told_apart(plot):
    study = study_of(**{f"goose {k}": journey([0, 2], latitude=k) for k in range(12)})
    ax = plot(study, "individual").axes[0]
    assert legend_of(ax)[:12] == list(study)
    assert len(colours_of(ax)) == 12


def test_a_map_can_be_coloured_by_cluster():
    tracks = {name: journey([0, 2]) for name in "abc"}
    clusters = pd.Series({"c": 0, "b": 1, "a": 1}, name="cluster")
    ax = ts.plots.plot_map(tracks, groups=clusters).axes[0]
    assert legend_of(ax) == ["cluster 0", "cluster 1"]
    assert len(colours_of(ax)) == 2
    with pytest.raises(ValueError, match="no group for 'a'"):
        ts.plots.plot_map(tracks, groups=clusters[:2])


def test_contours_and_circles_lie_above_the_tracks():
    result = ts.segment_dbbmm(ts.datasets.simulate_fisher(n_fixes=101).track)
    ax = ts.plots.plot_map(result, home_range=ts.dbbmm.home_range(result, levels=0.95)).axes[0]
    (contour,) = (line for line in ax.lines if line.get_path_effects())
    assert contour.get_zorder() > max(each.get_zorder() for each in ax.collections)

    rules = ts.criteria.Near((0, 0), 50_000) | ts.criteria.Away((0, 0), 50_000)
    ax = ts.plots.plot_map(ts.segment(journey([0, 2]), rules)).axes[0]
    (circle,) = (line for line in ax.lines if line.get_path_effects())
    assert np.nanmax(circle.get_xdata()) == pytest.approx(50 / 111.32, rel=1e-3)


@pytest.mark.parametrize("is_stacked", [False, True])
def test_a_timeline_stays_inside_the_axes_that_it_is_given(is_stacked):
    study = study_of(Ann=journey([0, 2]).take(np.r_[0:5, 15:53]), Bob=journey([1]))
    ax = Figure().subplots(2)[1]
    figure = ts.plots.plot_timeline(study if is_stacked else study["Ann"], ax=ax)
    figure.draw_without_rendering()
    legend, bands = ax.get_legend().get_window_extent(), [c.get_clip_box() for c in ax.collections]
    assert max(band.y1 for band in bands) <= legend.y0 < legend.y1 <= ax.bbox.y1


def test_a_legend_of_many_long_names_stays_on_the_page():
    study = study_of(**{f"Wendelina {k} / DER A1N95 (eobs 4004)": journey([0]) for k in range(16)})
    figure = ts.plots.plot_latitude(study, "individual")
    figure.draw_without_rendering()
    assert figure.axes[0].get_legend().get_window_extent().x0 >= 0
