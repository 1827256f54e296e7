"""The panel that compares two segmentations of one track."""

from html import escape

import ipywidgets
import traitlets

from ...display.comparison import compare_segmentations
from ...segmentation import Segmentation
from ..link import Link
from ..view import Linked

ADVICE = "Press Pin to keep what is on screen. Then change a setting or the tab, and compare."


class Comparison(Linked, ipywidgets.HTML):
    """Compares two `pinned` segmentations, or the only one with the link's."""

    pinned = traitlets.Dict(traitlets.Instance(Segmentation))

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._worker = self.worker()
        self.add_class("ts-comparison")
        self.follow(self._refresh, "segmentation", "problem")
        self.observe(lambda _: self._refresh(), "pinned")

    def _refresh(self) -> None:
        result = None if self.link.problem else self.link.segmentation
        current = {"On screen": result} if result else {}
        pair = dict(list((self.pinned | current).items())[:2])
        if len(pair) < 2:
            self._worker.cancel()
            self.value = ADVICE
            return
        self._worker.submit(
            lambda: _report(pair),
            lambda report: setattr(self, "value", report),
            lambda error: setattr(self, "value", escape(str(error))),
        )


def _report(pair: dict[str, Segmentation]) -> str:
    sentences, fixes = compare_segmentations(pair)
    lines = "".join(f"<div>{escape(sentence)}</div>" for sentence in sentences)
    table = fixes.map("{:,}".format).to_html(border=0)
    return f"{lines}<div class='ts-help'>Fixes, by their label in each:</div>{table}"
