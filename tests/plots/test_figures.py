from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

import trajseg_widgets as ts
from trajseg_widgets.criteria import Disk, Range
from trajseg_widgets.display.series import attribute_series
from trajseg_widgets.plots.track_line import TrackLine


@given(st.integers(0, 1000), st.integers(2, 5000))
def test_a_reduced_line_keeps_the_extremes_in_order_of_time(seed, size):
    random = np.random.default_rng(seed)
    depth, time = random.standard_cauchy(size), np.cumsum(random.exponential(1, size) + 1e-3)
    track = ts.Trajectory.from_xy(time, time, time, {"depth": depth}, max_gap=5)
    times, values = attribute_series(track, "depth").line(0, size - 1)
    assert (np.nanmin(values), np.nanmax(values)) == (depth.min(), depth.max())
    assert np.all(np.diff(times) >= 0)
    assert np.isnan(values).any() == (len(track.gaps) > 0)


def test_the_map_takes_the_short_way_across_the_antimeridian():
    track = ts.Trajectory.from_lonlat([178, 179.5, -179, -177], [50, 51, 51, 52], range(4))
    left, right = ts.plots.plot_map(ts.segment(track, Disk(1e6))).axes[0].get_xlim()
    assert 170 < left < 178
    assert 183 < right < 190


def test_image_rows_run_down():
    track = ts.Trajectory.from_xy([0, 5], [0, 9], [0, 1], length_unit="px", y_down=True)
    ax = ts.plots.plot_map(track).axes[0]
    assert ax.yaxis_inverted()
    assert ax.get_xlabel() == "x (px)"


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_names_with_dollar_signs_are_saved_as_text(suffix, start, tmp_path):
    track = ts.datasets.teaching_track().track.take(slice(None), name=r"$\nonsense{$")
    result = ts.segment(track, ts.StateGraph({"_$a^^b$": Range("speed", 2), "b": Disk(1)}))
    for plot in (ts.plots.plot_map, ts.plots.plot_timeline):
        figure = plot(result)
        figure.savefig(tmp_path / f"figure.{suffix}")
        assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
        assert figure.axes[0].get_legend().get_texts()[0].get_text() == "_$a^^b$"


def test_the_envelope_lies_under_every_line():
    curve = ts.penalty_stability(ts.datasets.simulate_fisher().track, max_segments=8)
    lines = ts.plots.plot_envelope(curve).axes[0].lines
    envelope = next(line for line in lines if line.get_label() == "lower envelope")
    lowest = np.min([line.get_ydata() for line in lines[:8]], axis=0)
    np.testing.assert_allclose(envelope.get_ydata(), lowest)


def test_a_long_segment_is_drawn_whole_although_in_pieces():
    track = ts.Trajectory.from_xy(range(1001), np.zeros(1001), range(1001))
    for source in (track, ts.segment(track, Range("speed", 1))):
        pieces = ts.plots.plot_map(source).axes[0].collections[0].get_segments()
        assert len(pieces) > 1
        assert np.concatenate([piece[:-1, 0] for piece in pieces]).tolist() == list(range(1000))


@given(st.dictionaries(st.integers(0, 450), st.integers(0, 2), max_size=300))
def test_each_step_is_drawn_once_in_its_colour(colour_of):
    steps = np.array(sorted(colour_of), np.int64)
    colours = np.array([colour_of[step] for step in steps], np.int64)
    line = TrackLine(np.arange(452.0)[:, None] * [1, 1], steps, colours, np.eye(4))
    drawn = [
        (start, end, colour.argmax())
        for path, colour in zip(line.get_paths(), line.get_color(), strict=True)
        for start, end in zip(path.vertices[:-1, 0], path.vertices[1:, 0], strict=True)
        if not np.isnan(start + end)
    ]
    assert sorted(drawn) == [(step, step + 1, colour_of[step]) for step in steps]


@pytest.mark.parametrize("view", [(-5, 5), (1, 3)])
def test_a_tangle_looks_the_same_without_its_hidden_steps(view, monkeypatch):
    tangle = ts.Trajectory.from_xy(*np.random.default_rng(0).normal(size=(2, 9_000)), range(9_000))

    def draw():
        ax, file = ts.plots.plot_map(tangle).axes[0], BytesIO()
        ax.set(xlim=view, ylim=view)
        ax.figure.savefig(file, dpi=100)
        vertices = np.concatenate([path.vertices for path in ax.collections[0].get_paths()])
        return imread(BytesIO(file.getvalue())), np.isfinite(np.diff(vertices[:, 0])).sum()

    whole, all_steps = draw()
    monkeypatch.setattr("trajseg_widgets.plots.track_line.MOST_VECTOR_STEPS", 1_000)
    culled, fewer_steps = draw()
    assert fewer_steps < all_steps / 2
    assert (np.abs(culled - whole).max(axis=2) > 0.25).mean() < 0.001
