from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.criteria.strategies import with_values
from trajseg_widgets import criteria as c

TRACK = with_values(np.random.default_rng(0).normal(size=400).cumsum())


def test_a_changed_parameter_recomputes_only_its_clause():
    cache, steady = c.MatrixCache(), c.Range("value", 3)
    first = c.segment(TRACK, c.Disk(2) | steady, cache=cache)
    kept = steady.matrix(TRACK, cache)
    second = c.segment(TRACK, c.Disk(40) | steady, cache=cache)
    assert steady.matrix(TRACK, cache) is kept
    assert len(second) == len(c.segment(TRACK, c.Disk(40) | steady)) < len(first)
    assert len(steady.matrix(TRACK[:9], cache)) == 9


def test_threads_share_a_cache_that_keeps_to_its_size():
    cache = c.MatrixCache(max_bytes=60_000)
    rules = [c.Range("value", width % 20) & c.MinPoints(2) for width in range(60)]
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda rule: len(c.segment(TRACK, rule, cache=cache)), rules))
    assert counts == [len(c.segment(TRACK, rule)) for rule in rules]
    assert 30_000 < cache.nbytes <= 60_000
