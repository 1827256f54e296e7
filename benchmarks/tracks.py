"""Making tracks, and what every segmentation offers."""

from functools import partial

import trajseg_widgets as ts
from trajseg_widgets import Trajectory
from trajseg_widgets.trajectory import LocalFrame

from .harness import Operation, Work, fresh
from .views import of_stops


def _making(track: Trajectory) -> Work:
    make = Trajectory.from_lonlat if track.is_geographic else Trajectory.from_xy
    return partial(make, track.x, track.y, track.time)


def _there_and_back(track: Trajectory) -> object:
    frame = LocalFrame.around([track])
    return frame.unproject(*frame.project(track))


OPERATIONS = [
    Operation("Trajectory.from_xy and from_lonlat", _making),
    Operation("Trajectory.to_dataframe", lambda track: lambda: fresh(track).to_dataframe()),
    Operation("Trajectory, shown in a notebook", lambda track: lambda: fresh(track)._repr_html_()),
    Operation("LocalFrame, there and back", lambda track: lambda: _there_and_back(fresh(track))),
    Operation("Segmentation.to_dataframe", of_stops(ts.Segmentation.to_dataframe)),
    Operation("Segmentation.agreement", of_stops(lambda stops: stops.agreement(stops.labels))),
    Operation("Segmentation.segments", of_stops(ts.Segmentation.segments), largest=100_000),
]
