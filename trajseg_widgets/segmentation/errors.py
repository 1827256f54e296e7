"""The errors that a caller may want to tell apart from other bad input."""


class NoSegmentation(ValueError):
    """The error for rules that no segmentation of the track meets. It is a `ValueError`.

    Args:
        message: Which clause fails, and where.
        furthest_fix: The last fix that valid segments reach.

    Example:
        >>> track = ts.Trajectory.from_xy([0, 1, 2, 900], [0] * 4, range(4))
        >>> try:
        ...     ts.segment(track, ts.criteria.Disk(10))
        ... except ts.NoSegmentation as error:
        ...     print(error.furthest_fix)
        2
    """

    def __init__(self, message: str, furthest_fix: int) -> None:
        # Both go to the base class, so that the error survives the trip from another process.
        super().__init__(message, furthest_fix)
        self.furthest_fix = furthest_fix

    def __str__(self) -> str:
        return self.args[0]


class TooMuchWork(ValueError):
    """The error for sound rules whose solution would pass a stated limit. It is a `ValueError`.

    The message says what to change, which is usually to give a fraction of outliers a `tolerance`.

    Example:
        >>> issubclass(ts.criteria.TooMuchWork, ValueError)
        True
    """
