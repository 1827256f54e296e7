from .questions import ReaderQuestion as ReaderQuestion
from .read import read_track as read_track
from .read import read_tracks as read_tracks
from .settings import Settings as Settings
from .tracks import Report as Report
from .tracks import Tracks as Tracks
