"""The ten pairs of patterns on which Porikli (2004, §5 and Figure 5) compares the metrics.

The paper gives no coordinates, so each pair is the plainest drawing of its description.
"""

import numpy as np

from ..arrays import Floats
from ..checks import check_non_negative
from ..trajectory import Trajectory

POINTS = 100
WAITING_FRAMES = 20
LOOP_FRAMES = 30


def pattern_pairs(seed: int = 0, noise: float = 0.25) -> dict[str, tuple[Trajectory, Trajectory]]:
    """Simulate the pairs of shapes in Porikli's Table 1: six of equal duration, and four unequal.

    A pattern is about 100 px across, and has 100 points unless its pair needs another number.

    Args:
        seed: The same seed gives the same noise. The default is 0.
        noise: The standard deviation of white noise on each coordinate. The default is 0.25 px.

    Returns:
        Two trajectories for each pair's name.

    Example:
        >>> len(ts.datasets.pattern_pairs())
        10
    """
    generator, noise = np.random.default_rng(seed), check_non_negative("noise", noise)

    def track(name: str, path: Floats) -> Trajectory:
        x, y = (path + generator.normal(0.0, noise, path.shape)).T
        frames = np.arange(len(path))
        return Trajectory.from_xy(
            x, y, frames, name=name, length_unit="px", time_unit="frames", simulated=True
        )

    return {
        name: (track(f"{name} a", first), track(f"{name} b", second))
        for name, (first, second) in _paths().items()
    }


def _paths() -> dict[str, tuple[Floats, Floats]]:
    along, middle = np.linspace(0.0, 100.0, POINTS), POINTS // 2
    diagonal = np.column_stack([along, along])
    circle = 50 + 30 * _round(np.linspace(0.0, 2 * np.pi, POINTS))
    ripple = 2 * np.sin(along * 2 * np.pi / 20)[:, None] * np.array([-1.0, 1.0])
    wave, later_wave = (
        np.column_stack([x, 50 + 20 * np.sin(x * 2 * np.pi / 50)]) for x in (along, along + 10)
    )
    waiting = np.repeat(diagonal[middle : middle + 1], WAITING_FRAMES, axis=0)
    turn = np.linspace(0.0, 2 * np.pi, LOOP_FRAMES, endpoint=False) - np.pi / 4
    loop = diagonal[middle] + 20 * (_round(turn) - _round(turn[:1]))
    return {
        "opposite": (diagonal, diagonal[::-1]),
        "translation": (diagonal, diagonal + np.array([15.0, -15.0])),
        "crossing": (diagonal, np.column_stack([along, 2 * along[middle] - along])),
        "circling": (circle, circle[::-1]),
        "perturbation": (diagonal, diagonal + ripple),
        "phase shift": (wave, later_wave),
        "wait": (diagonal, np.insert(diagonal, middle, waiting, axis=0)),
        "loop": (diagonal, np.insert(diagonal, middle, loop, axis=0)),
        "speed up": (diagonal, np.linspace(diagonal[0], diagonal[-1], middle)),
        "partial": (diagonal, diagonal[:middle]),
    }


def _round(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
