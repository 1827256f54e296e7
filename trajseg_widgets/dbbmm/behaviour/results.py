"""The segmentations of one or many animals, in any of the forms that users have them in."""

from collections.abc import Iterable, Mapping

from ..result import DbbmmSegmentation

Results = DbbmmSegmentation | Mapping[str, DbbmmSegmentation] | Iterable[DbbmmSegmentation]


def by_name(results: Results) -> dict[str, DbbmmSegmentation]:
    """The results by their tracks' names, if they can share classes."""
    if isinstance(results, Mapping):
        given = list(results.values())
    else:
        given = list(results) if isinstance(results, Iterable) else [results]
    if not given or not all(isinstance(result, DbbmmSegmentation) for result in given):
        raise TypeError("Classes need one or more results of segment_dbbmm.")
    if len(units := {result.variance_unit for result in given}) > 1:
        raise ValueError(f"Variances in {' and '.join(sorted(units))} can't share classes.")
    if len(models := {result.model for result in given}) > 1:
        raise ValueError(f"The models {' and '.join(sorted(models))} can't share classes.")
    names = list(results) if isinstance(results, Mapping) else [r.track.name for r in given]
    if len(set(names)) < len(names):
        names = [f"{name} #{number}".strip() for number, name in enumerate(names)]
    return dict(zip(names, given, strict=True))
