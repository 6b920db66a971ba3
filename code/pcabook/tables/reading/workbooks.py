"""Get the cells out of a workbook."""

import io
import re
import zipfile
from collections.abc import Iterable

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .cells import as_text
from .grid import Grid, check_size
from .layout import Row, Rows, lay_out, survey, top_rows
from .options import Options, Question, some

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(content: bytes, options: Options, notes: list[str]) -> Grid:
    """The named sheet of a workbook, or else the only one with a table of numbers."""
    try:
        is_sparse = content.startswith(ZIP) and _is_sparse(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = SheetVisibleEnum.Visible
        names = [s.name for s in book.sheets_metadata if s.visible == visible]
        if options.sheet in book.sheet_names:
            names = [options.sheet]
        elif options.sheet is not None:
            raise _which(f"There is no sheet {options.sheet!r}.", book.sheet_names)
        sheets = {
            name: _filled(_streamed(content, name) if is_sparse else _whole(book, name))
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). Unzip it or remove "
            "its password, and save it as xlsx or CSV."
        ) from error
    widths = {
        name: survey(top_rows(rows, list).values())[0].shape[1]
        for name, rows in sheets.items()
    }
    if len(tables := [name for name, width in widths.items() if width > 1]) > 1:
        raise _which(f"The sheets {tables} all hold tables.", tables)
    chosen = max(widths, key=lambda name: (widths[name], len(sheets[name])))
    if others := [repr(name) for name in book.sheet_names if name != chosen]:
        notes.append(f"The table is on the sheet {chosen!r}. Skipped: {some(others)}.")
    layout = lay_out(sheets[chosen], list, options.header, notes)
    cells = pd.DataFrame(list(layout.body.values()), list(layout.body), dtype=object)
    return Grid(cells.mask(cells.isna() | (cells == "")).infer_objects(), layout)


def _which(doubt: str, names: list[str]) -> Question:
    return Question(doubt, {f"you want {name!r}": {"sheet": name} for name in names})


def _is_sparse(content: bytes) -> bool:
    """Whether a stray far-off cell makes a sheet span more cells than it has bytes."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(sum(part.file_size for part in archive.infolist()))
    for part in archive.infolist():
        with archive.open(part) as file:
            end = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)', file.read(2000))
        if end and 26 ** (len(end[1]) - 1) * int(end[2]) > part.file_size / 20:
            return True
    return False


def _whole(book: CalamineWorkbook, name: str) -> Iterable[Row]:
    """calamine is quick, but holds every cell up to the last, filled or not."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.to_python(skip_empty_area=False)


def _streamed(content: bytes, name: str) -> Iterable[Row]:
    from openpyxl import load_workbook

    sheet = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name]
    sheet.reset_dimensions()
    return sheet.values


def _filled(rows: Iterable[Row]) -> Rows:
    """The rows that hold something, each up to its last cell that does."""
    found = {}
    for number, row in enumerate(rows, 1):
        if row and any(map(as_text, row)):
            blank = next(j for j, cell in enumerate(reversed(row)) if as_text(cell))
            found[number] = row[: len(row) - blank]
    width = max(map(len, found.values()), default=0)
    return {n: [*row, *[""] * (width - len(row))] for n, row in found.items()}
