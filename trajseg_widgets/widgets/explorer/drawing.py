"""The Draw panel: a sketchpad whose drawing can take the place of the tracks."""

from collections.abc import Iterator

import ipywidgets

from ..sketchpad import Sketchpad
from ..view import Owner
from .form import Control, Form, button, note, row
from .session import NamedTracks, Session


def drawn_tracks(pad: Sketchpad) -> NamedTracks:
    """The pad's drawing, as the only individual."""
    if pad.track is None:
        raise ValueError("The sketchpad has no track yet. Draw at least two fixes.")
    return {"drawing": pad.track}


class DrawPanel(Owner, ipywidgets.VBox):
    """`pad` has a link of its own, so the tracks stay as they are until `form`'s button is used."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.pad = session, Sketchpad()
        self.form = Form(self.pad.link, session, "drawing", self._controls)
        self.children = [self.pad, self.form]
        self.add_class("ts-draw")
        self.pad.observe(lambda _: self.form.redraw(), "track")
        self.form.redraw()

    def _controls(self) -> Iterator[Control]:
        yield row(
            "buttons",
            button(
                "Explore this drawing",
                lambda: self._session.open(drawn_tracks(self.pad)),
                enabled=self.pad.track is not None,
            ),
            note("help", "It takes the place of the tracks on screen."),
        )
