"""Reading the explorer's controls without a browser."""


def notes(form, style=None):
    """The texts of the notes that a form sends to the browser, or of those in one style."""

    def walk(controls):
        for control in controls:
            if control["kind"] == "note" and style in (None, control["key"]):
                yield control["text"]
            yield from walk(control["parts"])

    return list(walk(form._controls))
