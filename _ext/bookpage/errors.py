"""Errors and warnings as a reader needs them: their own lines, and no library's."""

import sys
from itertools import groupby
from traceback import FrameSummary, TracebackException
from typing import Any

from .data import Unavailable

MAX_FRAMES = 6
MAX_CHARACTERS = 2_000


def file_name(cell_id: str) -> str:
    return f"{cell_id}.cell"  # Python finds no source line for a name in <brackets>.


def describe(error: BaseException, here: str, visible: set[str]) -> dict[str, Any]:
    """The error's text, and the line to mark in the cell whose file is `here`."""
    report = TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if frame.filename in visible]
    *details, message = report.format_exception_only()
    if isinstance(error, SyntaxError) and error.filename == here:
        frames = [FrameSummary(here, error.lineno, "<module>", line=error.text)]
    else:
        message = "".join([*details, message])
    if isinstance(error, Unavailable):
        message = str(error)
    elif isinstance(error, ModuleNotFoundError):
        message += (
            "This page's Python has NumPy, pcabook and the standard library. "
            "The chapter's notebook has the other libraries."
        )
    places = [place for place, _ in groupby(_place(frame, here) for frame in frames)]
    own = [frame.lineno for frame in frames if frame.filename == here]
    return {
        "text": "".join([*places[-MAX_FRAMES:], message[:MAX_CHARACTERS]]).rstrip(),
        "line": own[-1] if own else None,
    }


def _place(frame: FrameSummary, here: str) -> str:
    cell = "" if frame.filename == here else " of an earlier cell"
    function = "" if frame.name.startswith("<") else f", in {frame.name}"
    return f"Line {frame.lineno}{cell}{function}:\n    {(frame.line or '')[:200]}\n"


def print_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: object = None,
) -> None:
    """In place of `warnings.showwarning`."""
    place = f"Line {lineno}: " if filename.endswith(file_name("")) else ""
    print(f"{place}{category.__name__}: {message}", file=sys.stderr)
