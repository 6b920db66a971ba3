"""A figure keeps the variables that it saw, whatever later cells do to their names."""

from collections.abc import Callable
from types import FunctionType
from typing import Any


def with_globals_as_they_are_now(draw: Callable[..., Any]) -> Callable[..., Any]:
    """Copy `draw` and its notebook's helpers, so that later cells may reuse names."""
    if not isinstance(draw, FunctionType):
        return draw
    names = dict(draw.__globals__)

    def copy(function: FunctionType) -> FunctionType:
        twin = FunctionType(
            function.__code__, names, None, function.__defaults__, function.__closure__
        )
        twin.__kwdefaults__ = function.__kwdefaults__
        return twin

    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is draw.__globals__:
            names[name] = copy(value)
    return copy(draw)
