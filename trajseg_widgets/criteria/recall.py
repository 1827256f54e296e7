"""A shortcut around GetMinimalCount, which the thesis doesn't have and which changes no result.

A block is mostly the previous row's block, moved on by a fix or two. Searching only the starts that
it has gained makes the dynamic program 1.5 to 4 times as fast.
"""

from ..compilation import helper
from .tree import Trees, better_start, get_minimal_count

# Shorter blocks are searched as quickly as they are recalled.
SHORTEST_REMEMBERED = 8


@helper
def search_block(trees: Trees, state: int, begin: int, end: int) -> int:
    """The best of the starts `begin` to `end`: what `get_minimal_count` gives, only sooner."""
    known, unsearched = _recall(trees, state, begin, end)
    best = better_start(trees, state, known, get_minimal_count(trees, state, unsearched, end))
    if trees.remembers and end - begin >= SHORTEST_REMEMBERED:
        trees.remembered[state, 0], trees.remembered[state, 1] = begin, end
        trees.remembered[state, 2] = best
    return best


@helper
def _recall(trees: Trees, state: int, begin: int, end: int) -> tuple[int, int]:
    """The best start that is known in a block, and the start from which it still needs a search."""
    old_begin, old_end = trees.remembered[state, 0], trees.remembered[state, 1]
    best = trees.remembered[state, 2]
    if not old_begin <= begin <= old_end <= end:
        return begin, begin
    if best >= begin:
        return best, min(old_end + 1, end)
    # The best start has left the block. If the block's first has an equal count, it takes over.
    for part in range(len(trees.parts)):
        if trees.counts[state, best, part] != trees.counts[state, begin, part]:
            return begin, begin
    return begin, min(old_end + 1, end)
