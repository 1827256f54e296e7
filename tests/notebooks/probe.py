"""Imported into a notebook's kernel, to look between its cells at what a reader would see."""

import json
import re
import threading
from pathlib import Path

import ipywidgets

PROBLEM_NAMES = ("problem", "_matrix_problem", "_failure", "_message", "_refusal")

widgets = []
ipywidgets.Widget.on_widget_constructed(widgets.append)
known_problems = set()
moved = set()


def wait_for_workers():
    while workers := [t for t in threading.enumerate() if t.name == "trajseg-worker"]:
        workers[0].join()


def print_new_problems():
    wait_for_workers()
    shown = {
        (widget.model_id, f"{type(widget).__name__}: {text}")
        for widget in widgets
        for name in PROBLEM_NAMES
        if widget.comm is not None and (text := getattr(widget, name, ""))
    }
    print(json.dumps(sorted(text for _, text in shown - known_problems)))
    known_problems.update(shown)


def move_new_sliders():
    """Take each slider of an `interact` to both ends and back, with no Output to hide an error."""
    for panel in [w for w in widgets if isinstance(w, ipywidgets.interactive) and w not in moved]:
        moved.add(panel)
        controls = {control._kwarg: control for control in panel.kwargs_widgets}
        settings = {name: control.get_interact_value() for name, control in controls.items()}
        for name, control in controls.items():
            for value in extremes(control):
                panel.f(**settings | {name: value})
        panel.f(**settings)


def extremes(control):
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        return [control.min, control.max]
    values = getattr(control, "_options_values", ())
    return [values[0], values[-1]] if values else []


def print_peak_megabytes():
    """Linux only. getrusage won't do: a child inherits the peak of the process that starts it."""
    status = Path("/proc/self/status")
    peak = status.exists() and re.search(r"VmHWM:\s*(\d+) kB", status.read_text())
    print(json.dumps(round(int(peak[1]) * 1.024 / 1000) if peak else None))
