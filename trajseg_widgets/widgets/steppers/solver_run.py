"""ComputeSegmentation with its tree, step by step (Alewijnse §2.5 and §2.6)."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...criteria.dynamic_program import compute_segmentation, empty_opt, retrieve_segmentation
from ...criteria.tree import NONE, better_below, get_minimal_count, insert
from ...display.matrix import MatrixStudy
from ...trajectory.units import counted, format_number
from ..payloads import pack
from .run import Call, Panes, Run, says
from .tracing import Moment
from .tree_drawing import draw_tree, fixes_below


class SolverRun(Run):
    """A pass for each row of the matrix."""

    pass_name = "row"
    function = staticmethod(compute_segmentation)
    into = (get_minimal_count, insert, better_below)

    def __init__(self, study: MatrixStudy) -> None:
        self.study, self.states = study, list(study.graph.states)

    @property
    def passes(self) -> range:
        return range(len(self.study.track))

    def call(self, skipped: int) -> Call:
        finished = self.study.optima
        opt = empty_opt(finished.problem, finished.opt.trees.prefers_longest, remembers=False)
        compute_segmentation(finished.problem, opt, skipped)
        self.optima, self.leaves = replace(finished, opt=opt), int(opt.trees.leaves)
        # The last leaf of each state's tree, and the nodes that its insertion has yet to fill.
        self.inserted, self.unfilled = [skipped - 1] * len(self.states), set[int]()
        self._begin_row(skipped)
        return Call((finished.problem, opt, len(self.passes)))

    def _begin_row(self, stop: int) -> None:
        self.stop = self.start = stop
        self.is_settled = self.is_finished = False
        self._look_at(0, None)

    def _look_at(self, state: int, block: tuple[int, int] | None) -> None:
        self.state, self.block = state, block
        self.on_path: set[int] = set()
        self.covering: list[int] = []

    def cursor(self, moment: Moment) -> dict[str, Any]:
        cursor: dict[str, Any] = {"start": self.start, "stop": self.stop, "block": self.block}
        dead_end = self.study.optima.dead_end
        is_reached = self.is_settled and self.optima.opt.previous[-1, self.stop] != NONE
        if self.is_finished and is_reached and (dead_end is None or self.stop <= dead_end):
            cursor["path"] = pack(retrieve_segmentation(self.optima.opt, self.stop)[0], np.int32)
        return cursor | {"settled": self.is_settled}

    def panes(self, moment: Moment) -> Panes:
        name = f"The tree of “{self.states[self.state]}”. " if len(self.states) > 1 else ""
        caption = (
            "A leaf is a fix, with what a segment from there costs in all. A node has the least "
            "below it."
        )
        if self.block:
            caption = (
                "Blue: the search paths to the block's ends. Green: the nodes that cover it. "
                "A leaf's number includes the segment that starts there."
            )
        tree = draw_tree(
            self.leaves,
            len(self.passes),
            self.block or (max(min(self.start, self.stop - 1), 0), self.stop),
            on_path=self.on_path,
            covering=self.covering,
            describe=self._describe_node,
            caption=name + caption,
        )
        return {"Tree": tree}

    def _describe_node(self, node: int) -> tuple[str, str] | None:
        if fixes_below(node, self.leaves)[1] > self.inserted[self.state] or node in self.unfilled:
            return None
        best = int(self.optima.opt.trees.argmin[self.state, node])
        total = self._total(best, self.state)
        return "∞" if np.isnan(total) else format_number(total), f"offers {self._start(best)}"

    def _total(self, fix: int, state: int) -> float:
        return float(self.optima.totals(np.array(fix), state))

    def _cost(self, total: float) -> str:
        is_penalty = self.optima.penalty_unit is not None
        return f"a penalty of {format_number(total)}" if is_penalty else counted(total, "segment")

    def _start(self, fix: int) -> str:
        """Such as "fix 4, for 2 segments in all"."""
        if np.isnan(total := self._total(fix, self.state)):
            return f"fix {fix:,}, which no segmentation leads up to"
        return f"fix {fix:,}, for {self._cost(total)} in all"

    def _segment(self, state: int) -> str:
        return f"“{self.states[state]}” segment" if len(self.states) > 1 else "segment"

    def _fixes(self, first: int, last: int) -> str:
        return f"fix {first:,}" if first == last else f"fixes {first:,} to {last:,}"

    @says("for stop in")
    def next_row(self, moment: Moment) -> str | None:
        if not moment.is_entered:
            return None
        self._begin_row(moment["stop"])
        return (
            f"Which segmentation of the track up to fix {self.stop:,} is best? Its last segment "
            f"starts at a free cell of row {self.stop:,}, and what comes before is solved already."
        )

    @says("end = blocks.last")
    def next_block(self, moment: Moment) -> str:
        state, begin, end = moment["state"], int(moment["begin"]), int(moment["end"])
        self._look_at(state, (begin, end) if begin <= end else None)
        self.start = self.stop
        if begin > end:
            return "This block lies before a gap, which no segment may cross."
        return (
            f"A valid {self._segment(state)} can start at {self._fixes(begin, end)}. Such a run of "
            "starts is a block, and the tree finds its best start without trying each."
        )

    @says("left, right = trees.leaves")
    def begin_paths(self, moment: Moment) -> str:
        left, right = int(moment["left"]), int(moment["right"])
        self.block, self.on_path = (left - self.leaves, right - self.leaves), {left, right}
        if left == right:
            return f"Both search paths begin at the leaf of fix {self.block[0]:,}."
        return "The two search paths begin at the leaves of fixes {:,} and {:,}.".format(
            *self.block
        )

    @says("def better_below")
    def note_node(self, moment: Moment) -> None:
        self.covering.append(int(moment["node"]))

    @says("better_below(trees, state, left", "better_below(trees, state, right")
    def take_node(self, moment: Moment) -> str | None:
        node, self.start = self.covering[-1], int(moment["best"])
        if self.covering.count(node) > 1:
            return None
        below = self._fixes(*fixes_below(node, self.leaves))
        where = f"The block ends at {below}"
        if node not in self.on_path:
            where = f"The node beside the path covers {below}, inside the block"
        return f"{where}. The best start so far is {self._start(self.start)}."

    @says("left, right = left // 2")
    def climb(self, moment: Moment) -> str:
        self.on_path |= {int(moment["left"]), int(moment["right"])}
        return "The paths have not met yet, so both climb one level."

    @says("while left // 2")
    def meet(self, moment: Moment) -> str | None:
        if moment.is_entered or moment["left"] == moment["right"]:
            return None
        self.on_path.add(int(moment["left"]) // 2)
        first, last = self.block or (0, 0)
        nodes, starts = counted(len(self.covering), "node"), counted(last - first + 1, "start")
        return f"The paths meet in the next node up. Together, {nodes} have covered {starts}."

    @says("opt.last[state, stop] =")
    def choose(self, moment: Moment) -> str:
        state, last = moment["state"], int(moment["last"])
        if last == NONE:
            self._look_at(state, None)
            return f"No valid {self._segment(state)} ends at fix {self.stop:,}."
        self.start = last
        prefer = "longest" if self.optima.opt.trees.prefers_longest[state] else "shortest"
        return (
            f"The best start for a last {self._segment(state)} is {self._start(last)}. Of equally "
            f"good starts, the one that makes the segment {prefer} is taken."
        )

    @says("count_next_segment(")
    def count(self, moment: Moment) -> str:
        self._look_at(self.state, None)
        self.is_settled, self.start = True, self.stop
        state = int(self.optima.opt.previous[-1, self.stop])
        if state == NONE:
            self.outcome = f"No segmentation ends at fix {self.stop:,}."
        elif state == len(self.states):
            where = "follows a gap, so the count begins anew" if self.stop else "needs no segment"
            self.outcome = f"Fix {self.stop:,} {where}."
        else:
            self.start = int(self.optima.opt.last[state, self.stop])
            self.outcome = (
                f"The best way to fix {self.stop:,} ends with a {self._segment(state)} from fix "
                f"{self.start:,}: {self._cost(self._total(self.stop, -1))} in all."
            )
        return self.outcome

    @says("trees.argmin[state, node] = best")
    def fill_node(self, moment: Moment) -> str:
        node = int(moment["node"])
        if node >= self.leaves:
            self._look_at(moment["state"], None)
            self.inserted[self.state] = self.stop
            self.unfilled = {node >> up for up in range(1, node.bit_length())}
        self.on_path.add(node)
        self.unfilled.discard(node)
        self.covering.clear()
        best = self._start(int(moment["best"]))
        if node >= self.leaves:
            return (
                f"The tree gets a leaf, so that a later {self._segment(self.state)} can start at "
                f"{best}."
            )
        below = self._fixes(*fixes_below(node, self.leaves))
        return f"That completes the node over {below}. It keeps their best start: {best}."

    @says("insert(trees, state, stop)")
    def finish_row(self, moment: Moment) -> str | None:
        self.unfilled.clear()
        self.is_finished = moment["state"] == len(self.states) - 1
        return f"Row {self.stop:,} is done. {self.outcome}" if self.is_finished else None
