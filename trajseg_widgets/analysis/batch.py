"""One setting applied to every individual."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from functools import partial

from ..criteria import Criterion, StateGraph
from ..parallel import Progress, map_jobs
from ..segmentation import Segmentation
from ..trajectory import Trajectory
from .settings import Settings
from .study import Study

Solver = Callable[[Trajectory], Segmentation]

log = logging.getLogger(__name__)


def segment_study(
    tracks: Mapping[str, Trajectory] | Trajectory,
    settings: Settings | Criterion | StateGraph | Solver,
    *,
    executor: Executor | None = None,
    progress: Progress = True,
) -> Study:
    """Segment every track alike.

    An individual that fails is logged and listed in the study's `failures`, and the others go on.

    Args:
        tracks: The trajectories by name, as `read_tracks` gives them, or a single one.
        settings: Rules as for `segment`, `Settings`, or a function from a track to its
            segmentation, such as `segment_dbbmm`.
        executor: Any `concurrent.futures` executor, such as Dask's `client.get_executor()`. The
            default is a thread for each core.
        progress: True (the default) shows a bar once the work takes a while, and False shows none.
            A function is called with the number of tracks done and their total.

    Returns:
        A `Study`, which has each individual's segmentation and the tables of all.

    Example:
        >>> tracks = {f"goose {k}": ts.datasets.simulate_goose(k).track for k in range(2)}
        >>> study = ts.segment_study(tracks, ts.suggest_rules(tracks))
        >>> list(study)
        ['goose 0', 'goose 1']
    """
    if isinstance(tracks, Trajectory):
        tracks = {tracks.name: tracks}
    if not isinstance(tracks, Mapping):
        raise TypeError(f"tracks must map names to trajectories, not be {type(tracks).__name__}.")
    if isinstance(settings, Criterion | StateGraph):
        settings = Settings(settings)
    solver = settings.apply if isinstance(settings, Settings) else settings
    if not callable(solver):
        raise TypeError(f"settings must be Settings, criteria or a function, not {settings!r}.")

    # The longest go first, so that no core is left with a long track at the end.
    names = sorted(tracks, key=lambda name: -len(tracks[name]))
    outcomes = map_jobs(
        partial(_attempt, solver),
        [tracks[name] for name in names],
        executor=executor,
        progress=progress,
        description="Segmenting",
    )
    by_name = dict(zip(names, outcomes, strict=True))
    ordered = [(name, by_name[name]) for name in tracks]
    study = Study(
        {name: outcome for name, outcome in ordered if not isinstance(outcome, str)},
        {name: outcome for name, outcome in ordered if isinstance(outcome, str)},
    )
    # A caller that follows the progress itself also shows the failures itself.
    if study.failures and not callable(progress):
        log.warning(study.describe_failures())
    return study


def _attempt(solver: Solver, track: Trajectory) -> Segmentation | str:
    """The segmentation, or why there is none; as text, since not every error can be pickled."""
    try:
        result = solver(track)
    except ValueError as error:
        return str(error)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    if not isinstance(result, Segmentation):
        return f"The function gave {type(result).__name__}, not a segmentation."
    return result
