"""What a figure is of: one segmentation or a whole study."""

from collections.abc import Mapping

from ..analysis import Study
from ..checks import check_choice
from ..display.colouring import Band, colour_study
from ..segmentation import Segmentation
from ..trajectory.units import counted
from .colours import colour_groups

Results = Segmentation | Mapping[str, Segmentation]


def as_study(source: Results) -> Study:
    """A study of at least one individual."""
    if isinstance(source, Segmentation):
        return Study({source.track.name: source})
    if not isinstance(source, Mapping) or not all(
        isinstance(r, Segmentation) for r in source.values()
    ):
        raise TypeError(
            f"This figure takes a segmentation or a study, not {type(source).__name__}. "
            "segment_study makes a study of your tracks."
        )
    study = source if isinstance(source, Study) else Study(source)
    study.require_results()
    return study


def study_bands(study: Study, colour_by: str) -> list[Band]:
    """Each individual's colours: those of its states, or one of its own."""
    check_choice("For a study, colour_by", colour_by, ("auto", "state", "individual"))
    if colour_by == "individual":
        return colour_groups([result.track for result in study.values()], [*study], [*study])
    return colour_study(study.values())


def study_title(study: Study) -> str:
    """The only individual's name or their number, and how many are missing from the figure."""
    shown = next(iter(study)) if len(study) == 1 else counted(len(study), "individual")
    return f"{shown} ({len(study.failures):,} more failed)" if study.failures else shown
