"""The cross-fitness distances m8, m9 and m10 (Porikli 2004, §4).

`cross_fitness_distance` is Eq. 11 for two tracks. `cross_fitness_matrix.py` gives the same numbers
for many tracks at once.
"""

from .track_model import TrackModel


def cross_fitness_distance(a: TrackModel, b: TrackModel, per_observation: bool = True) -> float:
    """Eq. 11: how much likelihood two tracks lose when they swap models.

        m(Tᵃ, Tᵇ) = |L(Tᵃ; λᵃ) + L(Tᵇ; λᵇ) - L(Tᵃ; λᵇ) - L(Tᵇ; λᵃ)|

    Args:
        a, b: Each track's observations T and its model λ, as `fit_track` returns them.
        per_observation: Whether each log-likelihood is divided by its track's number of
            observations. The default is True. The paper takes totals.

    Returns:
        The distance, in nats.

    Example:
        >>> pair = ts.datasets.pattern_pairs()["crossing"]
        >>> a, b = (ts.similarity.fit_track(track, as_printed=True) for track in pair)
        >>> m8 = ts.similarity.cross_fitness_distance(a, b, per_observation=False)
        >>> m8 == ts.distance(*pair, as_printed=True)
        True
    """

    def likelihood(track: TrackModel, under: TrackModel) -> float:
        """The paper's L(T; λ), as a logarithm."""
        total = under.model.log_likelihood(track.observations)
        return total / len(track.observations) if per_observation else total

    own = likelihood(a, under=a) + likelihood(b, under=b)
    swapped = likelihood(a, under=b) + likelihood(b, under=a)
    return abs(own - swapped)
