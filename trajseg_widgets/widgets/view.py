"""What all views share: a link to follow, and a clean end."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from ..segmentation import Segmentation
from ..trajectory import Trajectory
from .link import Link
from .worker import LockedWidget, Worker, delivery_lock, pause

STATIC = Path(__file__).parent / "static"

Source = Link | Segmentation | Trajectory | None

# Work that can wait starts once a result has stood for so many seconds.
STILLNESS = 0.4


def submit_when_still(
    worker: Worker,
    job: Callable[[], Any],
    deliver: Callable[[Any], None],
    fail: Callable[[Exception], None],
) -> None:
    """As `worker.submit`, but after a pause. A newer request during the pause saves the work."""

    def outcomes() -> Iterator[list[Any]]:
        pause(STILLNESS)
        yield []
        yield [job()]

    def deliver_any(found: list[Any]) -> None:
        if found:
            deliver(*found)

    worker.cancel()
    worker.stream(outcomes, deliver_any, fail)


class Owner(LockedWidget):
    """A widget that closes its parts with it. ipywidgets keeps every widget until it is closed."""

    def __init__(self, **traits: Any) -> None:
        self._endings: list[Callable[[], object]] = []
        self._check_options(traits)
        super().__init__(**traits)

    def _check_options(self, traits: dict[str, Any]) -> None:
        if unknown := [name for name in traits if not self.has_trait(name)]:
            raise TypeError(f"{type(self).__name__} has no option {', '.join(unknown)}.")

    def set_options(self, **traits: Any) -> None:
        """Set several traits; unlike assignment, this refuses a misspelt name."""
        self._check_options(traits)
        for name, value in traits.items():
            setattr(self, name, value)

    def when_closed(self, ending: Callable[[], object]) -> None:
        self._endings.append(ending)

    def worker(self, report: Callable[[str], None] = lambda activity: None) -> Worker:
        """A worker that stops when this widget closes."""
        worker = Worker(report)
        self.when_closed(worker.cancel)
        return worker

    def close(self) -> None:
        """Free this widget and those inside it."""
        while self._endings:
            self._endings.pop()()
        if self.comm is not None:
            close_parts(self)
        super().close()


def close_parts(widget: ipywidgets.Widget) -> None:
    """Close the widgets in `widget`'s synced traits, but for a link, which may be shared."""
    for name in widget.keys:
        value = getattr(widget, name)
        items = value.values() if isinstance(value, dict) else value
        for part in items if isinstance(value, dict | list | tuple) else [value]:
            if isinstance(part, ipywidgets.Widget) and not isinstance(part, Link):
                close_tree(part)


def close_tree(widget: ipywidgets.Widget) -> None:
    """Close any widget with all its parts."""
    if widget.comm is not None and not isinstance(widget, Owner):
        close_parts(widget)
    widget.close()


class Linked(Owner):
    """A widget that follows a `Link`: the one given, or its own for a track or a segmentation.

    The explorer turns `active` off while the widget is hidden, so that it costs nothing then.
    """

    link = traitlets.Instance(Link).tag(sync=True, **ipywidgets.widget_serialization)
    active = traitlets.Bool(True)

    def __init__(self, source: Source = None, **traits: Any) -> None:
        link = source if isinstance(source, Link) else Link(source)
        self._followers: list[Callable[[], None]] = []
        self._missed: dict[Callable[[], None], None] = {}
        super().__init__(link=link, **traits)
        if link is not source:
            self.when_closed(link.close)

    def follow(
        self, refresh: Callable[[], None], *names: str, release: Callable[[], None] = lambda: None
    ) -> None:
        """Call `refresh` now, and whenever one of the link's traits `names` changes.

        A hidden widget catches up later. Until then, `release` lets go of what is outdated.
        """

        def changed(change: Any = None) -> None:
            # A result that brings a new track is announced right after it, so once is enough.
            has_result = "segmentation" in names and self.link.segmentation is not None
            if change and change.name == "track" and has_result:
                return
            if self.active:
                refresh()
            else:
                self._missed[refresh] = None
                release()

        with delivery_lock:  # Another view's worker may be about to change the link.
            self._followers.append(changed)
            self.link.observe(changed, names)
            self.when_closed(lambda: self.link.unobserve(changed, names))
            changed()

    def refresh(self) -> None:
        """Bring the widget up to date after a change that the link knows nothing of."""
        for changed in self._followers:
            changed()

    @traitlets.observe("active")
    def _catch_up(self, change: Any) -> None:
        if self.active:
            missed, self._missed = self._missed, {}
            for refresh in missed:
                refresh()


class Bundled(anywidget.AnyWidget):
    """A widget drawn by js/views/NAME.ts, which a subclass names as `bundle="NAME"`."""

    def __init_subclass__(cls, bundle: str | None = None, **options: Any) -> None:
        if bundle:
            cls._esm = (STATIC / f"{bundle}.js").read_text(encoding="utf-8")
            cls._css = (STATIC / f"{bundle}.css").read_text(encoding="utf-8")
        super().__init_subclass__(**options)


class CustomView(Linked, Bundled):
    """A linked view that is all our own drawing."""


class Overlay(Bundled):
    """Our part of an ipyleaflet map or a bqplot chart, from the traits of the box of both."""

    host = traitlets.Unicode().tag(sync=True)
