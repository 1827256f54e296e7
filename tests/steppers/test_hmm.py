"""The HMM's steps are those of the library's own fit."""

from dataclasses import replace

import numpy as np
import pytest

import trajseg_widgets as ts
from tests.steppers.steps import all_steps, check_resuming, check_sent
from trajseg_widgets.similarity import Metric
from trajseg_widgets.similarity.hmm import fit_hmm
from trajseg_widgets.widgets import HmmStepper, SimilarityView
from trajseg_widgets.widgets.steppers.hmm_drawings import format_log

LESSON = ts.datasets.teaching_track().track
POINTS = np.column_stack([LESSON.x, LESSON.y])


def test_the_trellis_fills_a_box_at_a_time_and_ends_in_the_likelihood():
    steps = all_steps(HmmStepper(LESSON)._scene.runs["forward"])
    assert steps[-1].sentence.endswith(f"λ: {format_log(fit_hmm(POINTS, 3, 1).log_likelihood)}.")
    filled = [sum(bool(mark.note) for mark in step.panes["Trellis"].marks) for step in steps]
    assert filled[:7] == [0, 0, 1, 1, 2, 2, 3]


def test_training_shows_each_iteration_of_the_fit():
    fit = fit_hmm(POINTS, 2, 2, seed=1)
    view = HmmStepper(LESSON, mode="training", states=2, mixtures=2, seed=1, step=99)
    assert f"Training ends after {fit.iterations} iterations" in view.current_step.sentence
    assert view.current_step.panes["Likelihood"].marks[0].y == pytest.approx(fit.history)


@pytest.mark.parametrize("mode", ["forward", "backward", "training"])
def test_a_pass_is_the_same_after_compiled_ones(mode, monkeypatch):
    check_resuming(HmmStepper(LESSON, seed=0)._scene.runs[mode], monkeypatch)


@pytest.mark.parametrize("feature", ["position", "orientation", "speed"])
def test_each_feature_of_a_track_on_the_globe_can_be_shown(feature):
    view = HmmStepper(ts.datasets.simulate_goose(seed=0).track, feature=feature, step=300)
    for view.mode in ("forward", "backward", "training"):
        check_sent(view)
    view.close()


def test_it_follows_the_similarity_views_metric_and_segment():
    stages = ts.datasets.simulate_goose(n_fixes=400).truth
    view = SimilarityView(stages)
    stepper = HmmStepper(view)
    view.set_options(metric=Metric("hmm_speed", states=5, mixtures=1), query=stages.segment(2).name)
    assert f"5 states of 1 Gaussian, on speed, for {view.query}" in str(stepper)
    run = stepper._scene.runs["forward"]
    assert run.model.means == pytest.approx(view.explanation.a.own.model.means)
    assert run.observed.fixes[0] == stages.breakpoints[2]
    view.set_options(metric="hmm_mixed", pair_metric="hmm_orientation")
    assert "on orientation" in str(stepper)


@pytest.mark.parametrize("y_down", [False, True])
def test_a_cameras_track_is_drawn_with_its_rows_running_down(y_down):
    stepper = HmmStepper(replace(LESSON, y_down=y_down), mode="training")
    assert stepper.figure().axes[0].yaxis_inverted() == y_down


def test_what_cannot_be_fitted_is_explained():
    assert "needs two observations" in repr(HmmStepper(LESSON[:2], feature="speed"))
    assert "states" in HmmStepper(LESSON, states=0)._message
    with pytest.raises(ValueError, match="there is none yet"):
        HmmStepper().figure()
