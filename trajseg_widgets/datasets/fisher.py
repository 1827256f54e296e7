"""A simulated fisher in its home range, moving exactly as the dBBMM assumes."""

import numpy as np

from ..arrays import Floats, Ints
from ..checks import check_count, check_non_negative
from ..trajectory import Trajectory
from .simulation import MAX_FIXES, Bouts, Simulation, along, dated, displaced

STATE_NAMES = ("resting", "foraging", "travelling")
RESTING, FORAGING, TRAVELLING = range(3)
VARIANCES = np.array([0.02, 2.0, 40.0])  # m²/s
BRIDGES_PER_BOUT = np.array([(35, 70), (20, 45), (12, 24)])
DAILY_ROUND = np.array([RESTING, TRAVELLING, FORAGING, TRAVELLING])

HOME = np.array([-73.89, 42.74])  # woods near Albany, New York
HOME_RANGE_SPREAD = np.array([1_300.0, 900.0])
FIX_INTERVAL = 300.0
LONGEST_FIX_DELAY = 40


def simulate_fisher(seed: int = 0, n_fixes: int = 1501, location_error: float = 0.0) -> Simulation:
    """Simulate a fisher that rests in a den, travels to a patch, forages, and travels on.

    Each bout is a Brownian bridge whose variance is 0.02 m²/s when "resting", 2 when "foraging" and
    40 when "travelling". The `true_variance` attribute holds it. Bouts change at even fixes, where
    the dBBMM can find them.

    Args:
        seed: The same seed gives the same track. The default is 0.
        n_fixes: The number of fixes, about five minutes apart. The default is 1,501.
        location_error: The standard deviation, in metres, of noise added to each coordinate. The
            default is 0.

    Returns:
        A `Simulation`, with the `track` and its `truth`.

    Example:
        >>> ts.datasets.simulate_fisher(seed=1).truth.state_names
        ('resting', 'foraging', 'travelling')
    """
    check_count("n_fixes", n_fixes, 2, MAX_FIXES)
    check_non_negative("location_error", location_error)
    generator = np.random.default_rng(seed)
    bouts = _draw_bouts(generator, n_fixes - 1)
    time = np.arange(n_fixes) * FIX_INTERVAL + generator.integers(0, LONGEST_FIX_DELAY, n_fixes)
    variances = VARIANCES[bouts.fix_codes]

    steps = generator.normal(size=(n_fixes - 1, 2))
    steps *= np.sqrt(variances[:-1] * np.diff(time))[:, None]
    walk = np.vstack([np.zeros(2), np.cumsum(steps, axis=0)])
    # A Brownian motion less its own chord is a Brownian bridge, here between two sites.
    ends = bouts.breakpoints
    metres = walk + along(time, time[ends], _bout_ends(generator, bouts.state_codes) - walk[ends])
    metres += generator.normal(0.0, location_error, metres.shape)

    longitude, latitude = displaced(HOME, metres).T
    track = Trajectory.from_lonlat(
        longitude,
        latitude,
        dated("2024-02-10T12:00", time),
        attributes={"true_state": bouts.labels, "true_variance": variances},
        name="simulated fisher",
        simulated=True,
    )
    return bouts.acted_by(track)


def _draw_bouts(generator: np.random.Generator, n_steps: int) -> Bouts:
    """Repeat the daily round until the steps are used up; the last bout is cut short."""
    enough_bouts = n_steps // (2 * BRIDGES_PER_BOUT.min()) + 1
    codes = np.resize(DAILY_ROUND, enough_bouts)
    ends = np.cumsum(2 * generator.integers(*BRIDGES_PER_BOUT[codes].T))
    breakpoints = np.concatenate([[0], ends[ends < n_steps], [n_steps]])
    return Bouts(breakpoints, codes[: len(breakpoints) - 1], STATE_NAMES)


def _bout_ends(generator: np.random.Generator, codes: Ints) -> Floats:
    """Where each bout starts and the last one ends: only travel changes the site."""
    dens = generator.normal(0.0, HOME_RANGE_SPREAD, (7, 2))
    journeys = np.append(0, np.cumsum(codes == TRAVELLING))
    sites = generator.normal(0.0, HOME_RANGE_SPREAD, (journeys[-1] + 1, 2))
    sites[0::2] = generator.choice(dens, len(sites[0::2]))
    return sites[journeys]
