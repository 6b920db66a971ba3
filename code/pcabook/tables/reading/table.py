"""Read a CSV, TSV or Excel file as people save it."""

from collections.abc import Collection
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

import pandas as pd

from .cells import as_text
from .footers import drop_footer, drop_totals
from .formats import MAX_BYTES, check_size, read_grid
from .layout import unique_names
from .numbers import convert_columns
from .options import Header, Options

Source = str | PathLike[str] | IO[bytes]


def read_table(
    path: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: Header = None,
    footer: int | None = None,
    decimal: str | None = None,
    missing: Collection[str | float] = (),
    genuine: Collection[float] = (),
    text: Collection[str] = (),
    numeric: Collection[str] | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file into columns of float64 or text (chapter 15).

    Titles, units rows, totals, footnotes and empty rows are skipped, and
    `attrs["notes"]` of the result says what was decided. The options are needed only
    when an error asks for one, or to overrule a decision.

    Args:
        path: A file's path, or a file opened in binary mode. At most 500 MB (for a
            workbook, once unpacked) and 20,000 columns.
        sheet: The name of a workbook's sheet.
        encoding: Such as `"cp1251"`. UTF-8, UTF-16, Western and Korean are detected.
        separator: The character between cells. Comma, semicolon, tab and bar are
            detected.
        header: The row of names, counted from 1 as a spreadsheet does, or `False`.
        footer: How many filled rows to skip at the end. With 0, totals are kept.
        decimal: `"."` or `","`; the other then marks thousands.
        missing: Further spellings or codes of "missing", such as `["n.d.", -999]`.
        genuine: Numbers that look like such codes but are measurements.
        text: Columns to keep as text.
        numeric: Columns that must be numbers. If given, a spoiled cell in any other
            column leaves that column as text, with a note.

    Raises:
        ValueError: If the file is ambiguous, or a cell spoils a column of numbers.
            The message names the cell and the option that settles it.
    """
    layout = sheet, encoding, separator, header, footer
    options = Options(*layout, decimal, missing, genuine, text, numeric)
    return read_numbered(path, options).reset_index(drop=True)


def read_numbered(path: Source, options: Options) -> pd.DataFrame:
    """As `read_table`, but indexed by the row numbers that a spreadsheet shows."""
    if isinstance(path, str | PathLike):
        source = Path(path).expanduser()
        check_size(source.stat().st_size)
        with source.open("rb") as file:
            return read_numbered(file, options)
    if not (hasattr(path, "read") and isinstance(path.read(0), bytes)):
        raise TypeError("Give a file's path, or a file opened in binary mode.")
    notes: list[str] = []
    # Asking for the whole limit at once would reserve that much memory.
    pieces = islice(iter(partial(path.read, MAX_BYTES // 10), b""), 11)
    grid = read_grid(b"".join(pieces), options, notes)
    cells = drop_footer(_drop_empty_rows(grid.cells), options.footer, notes)
    table = _name_columns(cells, grid.names)
    table = convert_columns(table, options, notes, grid.marks, grid.usual_mark)
    if options.footer is None:
        table = drop_totals(table, notes)
    name = getattr(path, "name", None)
    table.attrs = {
        "notes": notes,
        "source": str(Path(name).resolve()) if isinstance(name, str) else None,
        "text": options.text,  # so that analyze respects these two
        "genuine": options.genuine,
    }
    return table


def _drop_empty_rows(cells: pd.DataFrame) -> pd.DataFrame:
    empty = cells.select_dtypes("number").isna().all(axis=1).to_numpy(copy=True)
    for _, column in cells.select_dtypes(exclude="number").items():
        empty[empty] = [not as_text(cell) for cell in column[empty]]
    if empty.all():
        raise ValueError("The file has no rows of data.")
    return cells[~empty] if empty.any() else cells


def _name_columns(cells: pd.DataFrame, names: list[str] | None) -> pd.DataFrame:
    """Attach the names, and drop the columns that have neither name nor value."""
    given = dict(enumerate(names or []))
    kept = [j for j in cells if given.get(j) or any(map(as_text, cells[j]))]
    if names is None:
        labels = [f"column {place}" for place in range(1, len(kept) + 1)]
    elif kept[-1] < len(names):
        labels = unique_names(names[j] for j in kept)
    elif kept[-1] == len(names) and cells[kept[-1]].notna().mean() > 0.5:
        # R's write.table gives the row names no heading.
        labels = unique_names(["", *names][j] for j in kept)
    else:
        raise ValueError(
            f"Row {cells[kept[-1]].first_valid_index()} has more cells than the header "
            "has names. Put quotes round any cell that contains the separator, or "
            "pass separator= or header=."
        )
    return cells[kept].set_axis(labels, axis=1)
