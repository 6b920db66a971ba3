"""The cells of a file, whatever its format, before they are read as numbers."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from .layout import Layout

MAX_BYTES = 500_000_000
ROW, COLUMN = "row in file", "column in file"  # what the index of a table counts


class Dialect(NamedTuple):
    """How the numbers are written, as far as the first rows show."""

    mark: str | None = None  # the decimal mark to read plain numbers by
    proven: bool = False  # whether a cell showed it
    usual: str | None = None  # the mark to assume if none does
    gaps: Collection[str] = ()  # the spellings that have been read as gaps


class Grid(NamedTuple):
    cells: pd.DataFrame  # the rows below the header, indexed by their number
    layout: Layout
    dialect: Dialect = Dialect()
    widths: pd.Series | None = None  # how many cells each line of a text file has
    spaced: bool = False  # whether white space separates them


def check_size(size: int) -> None:
    """Refuse more bytes than the limit."""
    if size > MAX_BYTES:
        raise ValueError(
            f"The table is over the limit of {MAX_BYTES // 10**6} MB. Take a sample of "
            "its rows, or pass an array to pca, as chapter 16 does."
        )
