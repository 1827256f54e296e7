import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.dbbmm.naive import Model, brownian, cases, criteria, least_information, models
from trajseg_widgets import penalty_stability, segment_dbbmm
from trajseg_widgets.criteria import MinDuration
from trajseg_widgets.dbbmm import DbbmmSolver

GRID = np.geomspace(0.05, 300, 14)


def changing(seed, segments=12):
    random = np.random.default_rng(seed)
    return brownian(np.repeat(10 ** random.uniform(0, 2, segments), 60), seed)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    cases(longest=40),
    criteria,
    st.sampled_from([None, (0.0, 30.0), (1.0, 4.0)]),
    st.booleans(),
    models,
)
def test_the_diagram_is_the_lower_envelope(case, criterion, penalties, by_count, name):
    track, errors = case
    deviances = Model(track, errors, criterion=criterion, variances=GRID, model=name).deviances()
    assume(deviances)
    curve = penalty_stability(
        track,
        penalties,
        max_segments=len(track) if by_count else None,
        model=name,
        location_error=errors,
        criterion=criterion,
        variances=GRID,
    )
    probes = np.concatenate([curve.edges, (curve.edges[1:] + curve.edges[:-1]) / 2])
    expected = [least_information(deviances, penalty) for penalty in probes]
    assert curve.information_at(probes) == pytest.approx(expected, abs=1e-6)
    assert curve.is_complete
    assert penalties in (None, tuple(curve.edges[[0, -1]]))
    if by_count:
        lines = dict(zip(curve.line_counts, curve.line_deviances, strict=True))
        assert lines == pytest.approx(deviances)


@pytest.mark.parametrize("options", [{}, {"max_segments": 6}, {"penalties": (3.0, 40.0)}])
def test_every_step_is_what_the_solver_gives(options):
    track = changing(3)
    curve = penalty_stability(track, **options)
    assert len(curve.counts) > 2
    for step in curve.plateaus:
        for penalty in (step.low * (1 + 1e-7), step.high * (1 - 1e-7)):
            assert len(segment_dbbmm(track, penalty)) == step.segments


@pytest.mark.slow
@settings(max_examples=40)
@given(st.integers(0, 2**32), models, st.sampled_from([None, "auto", MinDuration(25)]))
def test_shortlists_of_breakpoints_lose_no_step(seed, name, criterion):
    random = np.random.default_rng(seed)
    time = random.uniform(0.5, 2, 401).cumsum() + 99 * (np.arange(401) // 150)
    track = brownian(np.repeat(10 ** random.uniform(0, 2, 40), 10), seed, time, max_gap=9)
    solver = DbbmmSolver(track, model=name, location_error=0, criterion=criterion)
    *_, curve = solver.stability_curves((0.5, 60.0))
    expected = [solver.line_at(penalty).at(penalty) for penalty in curve.edges]
    assert curve.information_at(curve.edges) == pytest.approx(expected, abs=1e-6)


def test_curves_come_one_solve_apart_and_only_improve(monkeypatch):
    solver, solves = DbbmmSolver(changing(1), method="sampled"), []
    fill = solver.fill
    monkeypatch.setattr(solver, "fill", lambda penalty: solves.append(penalty) or fill(penalty))
    probes, heights = np.linspace(3, 300, 50), np.inf
    for number, curve in enumerate(solver.stability_curves((3.0, 300.0)), start=1):
        assert len(solves) == number
        assert (curve.information_at(probes) <= heights + 1e-9).all()
        heights = curve.information_at(probes)
    assert curve.is_complete
    assert len(solves) <= 2 * len(curve.counts)


@pytest.mark.parametrize("seed", range(8))
def test_stable_takes_the_broadest_bounded_step_without_finishing_the_diagram(seed):
    track = changing(seed)
    whole, result = penalty_stability(track), segment_dbbmm(track, "stable")
    assert result.penalty == pytest.approx(whole.most_stable.value)
    assert len(result) == whole.most_stable.segments > 1


@pytest.mark.parametrize("options", [{"max_segments": 10}, {"penalties": (1e-3, 200)}])
def test_steps_at_tiny_penalties_are_not_the_most_stable(options):
    tracks = [brownian(np.repeat([1.0, 8.0, 1.0], 20), seed) for seed in range(40)]
    assert [penalty_stability(t, **options).most_stable.segments for t in tracks].count(3) >= 34


def test_the_envelope_is_not_guessed_outside_its_range():
    with pytest.raises(ValueError, match="covers 10 to 20, not 500"):
        penalty_stability(changing(0), (10, 20)).information_at([15, 500])


def test_stable_finds_planted_segments():
    assert len(segment_dbbmm(brownian(np.repeat([1.0, 30.0] * 4, 200)), "stable")) == 8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalties": (5, 5)}, "low to high"),
        ({"penalties": 5}, "a pair"),
        ({"max_segments": 0}, "at least 1"),
        ({"penalties": (1, 2), "max_segments": 2}, "more than max_segments"),
    ],
)
def test_bad_ranges_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        penalty_stability(changing(0), **options)
