"""The parts of a `playground`: panels to draw on, and controls for the reader."""

from .canvas import Canvas
from .controls import Handle, Pixels, Points, Turn
from .panels import Panel, Space

__all__ = ["Canvas", "Handle", "Panel", "Pixels", "Points", "Space", "Turn"]
