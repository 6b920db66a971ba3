"""The parts of a `playground`: panels to draw on, and controls for the reader.

A control takes its first value `start`, a `label`, a `color`, and the number of the
`panel` that holds it, from 0.
"""

from .canvas import Canvas
from .controls import Handle, Pixels, Points, Turn
from .panels import Panel, Space

__all__ = ["Canvas", "Handle", "Panel", "Pixels", "Points", "Space", "Turn"]
