import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.criteria import naive
from tests.criteria.strategies import CLAUSES, tracks, with_values
from trajseg_widgets import Trajectory
from trajseg_widgets import criteria as c
from trajseg_widgets.criteria.rules import fraction, screening
from trajseg_widgets.criteria.windows import coverage, sweep

RULES = [c.Range("value", 1), c.AngularRange("value", 1.7), c.AtMost("value", 2)]


@st.composite
def noisy_levels(draw, size=60):
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    levels = np.repeat(random.uniform(0, 4, size), draw(st.sampled_from([7, 25, size])))[:size]
    noisy = random.random(size) < draw(st.sampled_from([0.05, 0.25, 0.6]))
    return with_values(np.where(noisy, random.uniform(0, 6.28, size), levels))


def fewest_and_sizes(criterion, track):
    for stop in range(len(track)):
        for start in range(stop):
            values = naive.judged_values(criterion, track, start, stop)
            yield start, stop, naive.fewest_outliers(criterion, values), len(values)


@settings(max_examples=40)
@given(
    noisy_levels(),
    st.sampled_from(RULES),
    st.sampled_from([0.1, 0.29, 0.6, 0.9]),
    st.sampled_from([0, 0, 0.1, 0.5]),
)
def test_the_fraction_allowed_is_within_the_tolerance(track, rule, share, tolerance):
    criterion = rule.replace_at((), outlier_fraction=share, tolerance=tolerance)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "BLOCK", 2)
        patch.setattr(screening, "FEWEST_VALUES", 30 if tolerance else 1000)
        valid = criterion.matrix(track).to_dense()
    clauses = fraction.outlier_clauses(len(track), 0, share, tolerance)
    allowed = np.repeat(clauses.outliers, clauses.longest - clauses.shortest + 1)
    for size, count in enumerate(allowed):
        assert count >= naive.allowance(criterion, size, 1 - tolerance)
        assert count <= naive.allowance(criterion, size, 1 + tolerance)
    for start, stop, fewest, size in fewest_and_sizes(criterion, track):
        assert valid[start, stop] == (fewest <= allowed[size])


def test_a_tolerance_leaves_logarithmically_many_clauses():
    assert len(fraction.outlier_clauses(10**6, 0, 0.2, 0.1).outliers) < 60


@settings(max_examples=20)
@given(noisy_levels(), st.sampled_from([1.0, 4.0]), st.integers(0, 4))
def test_sweeping_in_pieces_changes_nothing(track, width, outliers):
    criterion = c.AngularRange("value", width, outliers=outliers)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coverage, "SHORTEST_PIECE", 2)
        patch.setattr(sweep, "SHORTEST_PIECE", 2)
        valid = criterion.matrix(track).to_dense()
    np.testing.assert_array_equal(valid, naive.matrix(criterion, track))


@settings(max_examples=40)
@given(noisy_levels(), st.sampled_from(RULES[:2]), st.sampled_from([0, 0.1, 0.29, 0.6]))
def test_screening_rules_out_no_valid_window(track, rule, share):
    values = track.attribute("value")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "BLOCK", 2)
        patch.setattr(screening, "FEWEST_VALUES", 1)
        bounds = rule.length_bounds(values, rule.width + naive.ROUNDING, share)
    for last, bound in enumerate(bounds):
        for length in range(bound + 1, last + 2):
            window = values[last + 1 - length : last + 1]
            assert naive.fewest_outliers(rule, window) > share * length


@pytest.mark.parametrize("rule", RULES[:2])
def test_screening_rules_out_long_windows_of_noise(rule):
    noise = np.random.default_rng(0).uniform(0, 6.28, 5000)
    assert rule.length_bounds(noise, rule.width, 0.2).max() < 100


def test_too_much_exact_work_is_refused_and_a_tolerance_gets_through(monkeypatch):
    monkeypatch.setattr(fraction, "MAX_SWEPT_VALUES", 0)
    track = with_values(np.arange(2000) % 5 == 0)
    exact = c.AtMost("value", 0, outlier_fraction=0.2)
    with pytest.raises(c.TooMuchWork, match=r"past the limit of 400,000.*tolerance=0\.1"):
        exact.matrix(track)
    assert exact.replace_at((), tolerance=0.1).matrix(track)[1, 5]


@given(tracks(), st.one_of(*(CLAUSES[name] for name in ("Range", "AngularRange", "AtMost"))))
def test_the_outliers_reported_are_the_fewest_that_make_each_segment_valid(track, criterion):
    result = c.segment(track, c.StateGraph({"steady": criterion, "other": c.MaxPoints(2)}))
    for number, state in enumerate(result.states):
        start, stop = result.breakpoints[number : number + 2]
        values = naive.judged_values(criterion, track, start, stop)
        expected = naive.fewest_outliers(criterion, values) if state == "steady" else 0
        assert result.to_dataframe()["outliers"][number] == expected
        if expected and criterion.ends != "both":
            rest = track.attribute(criterion.attribute).copy()
            rest[result.outlier_fixes] = np.nan
            ends = criterion.ends or ("neither" if "turn" in criterion.attribute else "first")
            strict = criterion.replace_at((), attribute="value", ends=ends)
            kept = naive.judged_values(strict, with_values(rest), start, stop)
            assert (len(kept), naive.fewest_outliers(strict, kept)) == (len(values) - expected, 0)


def test_a_segment_is_credited_to_the_first_alternative_that_holds():
    track = with_values([0, 9, 0, 5, 5, 9, 5, 5, 5])
    result = c.segment(track, c.Disk(2.2) & c.MinPoints(4) | c.Range("value", 0, outliers=1))
    assert result.breakpoints.tolist() == [0, 3, 8]
    assert (result.outliers.tolist(), result.outlier_fixes.tolist()) == ([0, 1], [5])
    assert result.circles.segments.tolist() == [0]


def test_a_still_tag_has_no_headings_to_break_a_fraction():
    still = Trajectory.from_xy([0] * 5, [0] * 5, range(5))
    assert len(c.segment(still, c.AngularRange("heading", 1, outlier_fraction=0.2))) == 1


def test_windows_across_gaps_cost_no_sweeps(monkeypatch):
    monkeypatch.setattr(fraction, "MAX_SWEPT_VALUES", 0)
    fixes = np.arange(2000)
    time = fixes + 99 * (fixes // 50)
    track = Trajectory.from_xy(fixes, fixes, time, {"value": fixes % 5 == 0}, max_gap=9)
    assert len(c.segment(track, c.AtMost("value", 0, outlier_fraction=0.25))) == 40 + 39
