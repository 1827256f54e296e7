"""Simulated pedestrians crossing a lobby, as a ceiling camera would track them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..trajectory import Trajectory
from .simulation import along, wander


class Route(NamedTuple):
    """Waypoints in a 384 by 288 pixel picture, and the one where people stand a while."""

    waypoints: tuple[tuple[int, int], ...]
    halt: int | None = None


ROUTES = {
    "door to stairs": Route(((40, 250), (130, 190), (240, 110), (320, 35))),
    "stairs to door": Route(((335, 45), (255, 125), (145, 205), (55, 262))),
    "door to corridor": Route(((45, 255), (150, 235), (260, 225), (360, 180))),
    "corridor to lifts": Route(((360, 165), (260, 150), (160, 95), (95, 30))),
    "door to desk and lifts": Route(((35, 245), (75, 190), (45, 130), (85, 85), (85, 28)), 2),
    "stairs to display and corridor": Route(
        ((325, 40), (260, 70), (205, 150), (275, 185), (358, 172)), 2
    ),
}
WALKERS_PER_ROUTE = 6
PIXELS_PER_FRAME = (0.9, 2.2)
HALT_FRAMES = (70, 160)


def simulate_lobby(seed: int = 0) -> dict[str, Trajectory]:
    """Simulate 36 people on six routes through a lobby, in pixels and frames.

    They differ in pace and stray from their route, so the tracks have unequal lengths. Two of
    the routes are one path in opposite directions, and two include a halt. Each fix has the
    attributes `route` and `true_state` (`"walking"` or `"standing"`).

    Args:
        seed: The same seed gives the same tracks. The default is 0.

    Returns:
        The trajectories by name.

    Example:
        >>> len(ts.datasets.simulate_lobby())
        36
    """
    generator = np.random.default_rng(seed)
    tracks = {}
    for number, route_name in enumerate(list(ROUTES) * WALKERS_PER_ROUTE, start=1):
        name = f"simulated walker {number:02d}"
        tracks[name] = _walker(generator, name, route_name, first_frame=120 * (number - 1))
    return tracks


def _walker(
    generator: np.random.Generator, name: str, route_name: str, first_frame: int
) -> Trajectory:
    route = ROUTES[route_name]
    waypoints = route.waypoints + generator.normal(0.0, 6.0, (len(route.waypoints), 2))
    pace = generator.uniform(*PIXELS_PER_FRAME)
    legs = [waypoints]
    if route.halt is not None:
        legs = [waypoints[: route.halt + 1], waypoints[route.halt :]]
    bouts = [_stroll(generator, leg, pace) for leg in legs]
    if route.halt is not None:
        halt_frames = int(generator.integers(*HALT_FRAMES))
        bouts.insert(1, np.tile(waypoints[route.halt], (halt_frames, 1)))

    pixels = np.vstack(bouts)
    frames = first_frame + np.arange(len(pixels), dtype=float)
    pixels += 0.7 * wander(generator, frames, 20.0) + generator.normal(0.0, 0.15, pixels.shape)
    codes = np.repeat(np.arange(len(bouts)) % 2, [len(bout) for bout in bouts])
    states = pd.Categorical.from_codes(codes, pd.Index(["walking", "standing"]))
    return Trajectory.from_xy(
        pixels[:, 0],
        pixels[:, 1],
        frames,
        attributes={"true_state": states, "route": [route_name] * len(frames)},
        name=name,
        length_unit="px",
        time_unit="frame",
        y_down=True,
        simulated=True,
    )


def _stroll(generator: np.random.Generator, waypoints: Floats, pace: float) -> Floats:
    """A position per frame past the waypoints, at a pace that drifts."""
    path = _round_corners(waypoints)
    distances = np.append(0.0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
    frames = np.arange(round(distances[-1] / pace), dtype=float)
    progress = np.cumsum(np.exp(0.15 * wander(generator, frames, 40.0)[:, 0]))
    return along(progress / progress[-1] * distances[-1], distances, path)


def _round_corners(path: Floats) -> Floats:
    """Chaikin's corner cutting, which keeps both ends in place."""
    for _ in range(4):
        cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], 1)
        path = np.vstack([path[0], cuts.reshape(-1, 2), path[-1]])
    return path
