"""Trajectories, their geometry on the ground and their derived attributes."""

from .attributes import DERIVED_ATTRIBUTES
from .durations import Duration, parse_duration
from .frame import LocalFrame
from .trajectory import Trajectory

__all__ = ["DERIVED_ATTRIBUTES", "Duration", "LocalFrame", "Trajectory", "parse_duration"]
