"""Printing: numbers that read the same on every machine, and answers kept folded."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from html import escape
from io import StringIO

import numpy as np
from numpy.typing import ArrayLike


def show(label: str, value: ArrayLike, digits: int = 4) -> None:
    """Print a labelled number, vector or matrix to `digits` decimals, never as −0."""
    array = np.asarray(value)
    write = f"{{:z.{digits}f}}".format if array.dtype.kind == "f" else str
    if array.ndim < 2:
        print(f"{label}: {', '.join(map(write, array.ravel()))}")
        return
    width = max(len(write(entry)) for entry in array.ravel())
    print(f"{label}:")
    for row in array:
        print("".join(write(entry).rjust(width + 2) for entry in row))


@contextmanager
def spoiler() -> Iterator[None]:
    """In Jupyter, fold what a `with` block prints, so that Run All shows no answer."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        yield
        return
    with redirect_stdout(StringIO()) as printed:
        yield
    text = printed.getvalue()
    look = "display: list-item; cursor: pointer"  # JupyterLab drops the triangle
    summary = f'<summary style="{look}">Show what the solution prints</summary>'
    html = f"<details>{summary}<pre>{escape(text)}</pre></details>"
    shell.display_pub.publish({"text/plain": text, "text/html": html})
