"""Tables that keep each observation in a column, as genes and spectra often do."""

import re

import numpy as np
import pandas as pd

from ..columns import CATEGORY_NAME, words
from .cells import as_number, as_text, is_missing
from .grid import COLUMN
from .layout import Row, Rows, unique_names
from .options import Question, some

OBSERVATION = "observation"  # the column that takes the names of the observations
_FEATURE = re.compile(
    r"((ensembl|entrez|hgnc) )?(gene|probe|probe ?set|transcript|protein|peptide|snp"
    r"|metabolite|analyte|otu|asv|taxon|feature|variable|유전자)s? ?(id|name|symbol)?s?"
    r"|id ref"
)
_FEATURE_ID = re.compile(r"ENS[A-Z]*[GTP]\d{11}.*|\d+(_[a-z])?_at|ILMN_\d+|cg\d{8}")
_AXIS = re.compile(
    r"(wave ?(length|number)s?|mass|m ?z|(raman|chemical) shift|frequency|energy"
    r"|2 ?theta|ppm|nm|cm 1|파장)( (nm|um|µm|cm 1|1 cm|u|da|amu|k?hz|k?ev|ppm|deg))?"
)
_DESCRIPTION = re.compile(
    r"(.* )?id|start|end|length|pos(ition)?|chr(om)?|(row )?(m ?z|rt|retention time)"
)
_ROWS_TO_JUDGE = 50


def ask_orientation(table: pd.DataFrame, headings: Rows) -> None:
    """Stop if the table shows signs of having its variables in rows."""
    if table.shape[1] < 4 or len(table) < 2:
        return
    corner, labels = table.columns[0], table.iloc[:_ROWS_TO_JUDGE, 0]
    numbers, evidence = _numbers(labels), None
    if _AXIS.fullmatch(words(corner)) and _is_ordered(numbers):
        evidence = f"The first column, {corner!r}, looks like an axis"
    elif _names_features(corner, labels):
        evidence = f"The first column names features ({corner}: {some(labels, 2)})"
    elif np.isnan(numbers).all() and not _is_text(table.iloc[-1, 1:_ROWS_TO_JUDGE]):
        top = table.iloc[:5].to_numpy(object).tolist()
        if found := [row[0] for row in [*headings.values(), *top] if _annotates(row)]:
            evidence = f"The row {found[0]!r} seems to sort the columns into groups"
    if evidence:
        rows, columns = some(labels.iloc[-2:]), some(table.columns[-2:])
        raise Question(
            f"{evidence}, so the observations may be in columns.",
            {
                f"they are the columns ({columns})": {"observations": "columns"},
                f"they are the rows ({rows})": {"observations": "rows"},
            },
        )


def _names_features(corner: object, labels: pd.Series) -> bool:
    """A column of amounts under "protein" is a measurement, but ids never repeat."""
    texts, name = list(map(as_text, labels)), words(corner)
    are_names = not any(map(as_number, texts[-3:])) or name.endswith(("id", "ref"))
    if _FEATURE.fullmatch(name) and are_names:
        return len(set(texts)) > len(texts) / 2
    return all(map(_FEATURE_ID.fullmatch, texts[-3:]))


def _annotates(row: Row) -> bool:
    """Whether a labelled row puts each column in one of a few groups."""
    label, *cells = map(as_text, row)
    cells = [cell for cell in cells if not is_missing(cell)]
    groups = set(cells)
    if not (
        label and len(cells) > 0.7 * len(row) and 1 < len(groups) <= len(cells) / 2
    ):
        return False
    if any(map(as_number, groups)):
        return bool(CATEGORY_NAME.fullmatch(words(label)))
    return words(label) not in ("unit", "units") and not all(
        as_number(f"1{group}") for group in groups
    )


def turn(table: pd.DataFrame, headings: Rows, notes: list[str]) -> pd.DataFrame:
    """The table with its observations in rows. Headings that annotate the columns are
    taken from `headings` into it, and columns that describe the variables skipped."""
    names, last = table.columns, table.iloc[-_ROWS_TO_JUDGE:]
    is_text = np.array([dtype.kind not in "fiu" for dtype in table.dtypes])
    is_text[is_text] = [_is_text(cells) for _, cells in last.loc[:, is_text].items()]
    describes = is_text | [
        bool(_DESCRIPTION.fullmatch(name) or _AXIS.fullmatch(name))
        for name in map(words, names)
    ]
    if not describes[0]:
        is_axis = len(last) >= 10 and _is_ordered(_numbers(last.iloc[:, 0]))
        describes[0] = is_axis or _names_features(names[0], last.iloc[:, 0])
    full = [n for n, row in headings.items() if _filled(row) > 0.7 * len(names)]
    if full := [n for n in full if len(headings[n]) == len(names)]:
        rows = pd.DataFrame([headings.pop(n) for n in full], full, names, dtype=object)
        table = pd.concat([rows, table])
    variables = [f"row {number}" for number in table.index]
    if describes.any():
        place = int(describes.argmax())
        variables = table.iloc[:, place].tolist()
        notes.append(f"Column {names[place]!r} names the variables.")
        if others := list(map(repr, names[describes][1:])):
            notes.append(f"Skipped as describing the variables: {some(others, 20)}.")
    index = pd.Index(np.flatnonzero(~describes) + 1, name=COLUMN)
    variables = unique_names([OBSERVATION, *variables])[1:]
    cells = table.loc[:, ~describes].to_numpy().T
    turned = pd.DataFrame(cells, index, variables, dtype=cells.dtype, copy=False)
    turned.insert(0, OBSERVATION, list(map(as_text, names[~describes])))
    return turned


def _filled(row: Row) -> int:
    return sum(bool(as_text(cell)) for cell in row)


def _numbers(cells: pd.Series) -> np.ndarray:
    return np.array([n.value if n else np.nan for n in map(as_number, cells)])


def _is_text(cells: pd.Series) -> bool:
    numbers = np.isfinite(_numbers(cells)).sum()
    return bool(numbers < sum(not is_missing(cell) for cell in cells) / 2)


def _is_ordered(values: np.ndarray) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 3 and bool((steps > 0).all() or (steps < 0).all())
