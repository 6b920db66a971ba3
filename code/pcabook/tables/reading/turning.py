"""Tables that keep each observation in a column, as genes and spectra often do."""

import re

import numpy as np
import pandas as pd

from ..columns import CATEGORY_NAME, words
from .cells import as_number, as_text, is_missing
from .grid import COLUMN
from .layout import Row, Rows, unique_names
from .options import Options, Question, some

OBSERVATION = "observation"  # the column that takes the names of the observations
_FEATURE = re.compile(
    r"\b(gene|probe|probeset|transcript|protein|peptide|snp|metabolite|lipid|mi ?rna"
    r"|analyte|otu|asv|taxon|feature|variable|hugo|유전자)(s|id)?\b|^id ref$"
)
_FEATURE_ID = re.compile(r"ENS[A-Z]*[GTP]\d{11}.*|\d+(_[a-z])?_at|ILMN_\d+|cg\d{8}")
_AXIS = re.compile(
    r"wave ?(length|number)|wellen|shift|^(m ?z|2 ?(theta|θ)|λ|lambda|ppm|nm|cm 1)\b"
    r"|파장"
)
# A table may also be sorted by one of these, but then its columns are not numbered.
_QUANTITY = re.compile(r"^(mass|frequency|energy|rt|retention time)\b")
_ANNOTATION = re.compile(
    rf"\b({CATEGORY_NAME.pattern}|study|tissue|dose|time ?point)\b"
)
_DESCRIPTION = re.compile(
    r"(.* )?id|start|end|length|pos(ition)?|chr(om)?|(row )?(m ?z|rt|retention time)"
)
_ROWS_TO_JUDGE = 50


def ask_orientation(table: pd.DataFrame, headings: Rows) -> None:
    """Stop if the table shows signs of having its variables in rows."""
    if table.shape[1] < 4 or len(table) < 2:
        return
    top = table.iloc[:_ROWS_TO_JUDGE]
    if (np.diff(_numbers(top.iloc[:, 0])) == 1).all() and _is_text(top.iloc[:, 1]):
        top = top.iloc[:, 1:]  # past R's row numbers
    corner, labels, evidence = top.columns[0], top.iloc[:, 0], None
    numbered = all(re.search(r"\d", str(name)) for name in top.columns[-3:])
    is_axis = _AXIS.search(name := words(corner)) or (
        numbered and _QUANTITY.match(name)
    )
    found = [row[0] for row in headings.values() if _annotates(row, by_name=True)]
    if _is_text(labels) and not _is_text(table.iloc[-1, 1:_ROWS_TO_JUDGE]):
        found += [row[0] for row in top[:5].to_numpy(object) if _annotates(row)]
    if is_axis and _is_ordered(_numbers(labels)):
        evidence = f"The first column, {corner!r}, looks like an axis"
    elif _names_features(corner, labels):
        evidence = f"The first column names features ({corner}: {some(labels, 2)})"
    elif found:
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
    if _FEATURE.search(name) and are_names:
        return len(set(texts)) > len(texts) / 2
    return all(map(_FEATURE_ID.fullmatch, texts[-3:]))


def _annotates(row: Row, by_name: bool = False) -> bool:
    """Whether a labelled row puts each column in one of a few groups. Units and
    small counts repeat too, so a heading or a row of numbers needs a telling name."""
    label, *cells = map(as_text, row)
    cells = [cell for cell in cells if not is_missing(cell)]
    groups = set(cells)
    if not (
        label and len(cells) > 0.7 * len(row) and 1 < len(groups) <= len(cells) / 2
    ):
        return False
    is_words = not (by_name or any(map(as_number, groups)))
    return is_words or bool(_ANNOTATION.search(words(label)))


def turn(
    table: pd.DataFrame,
    headings: Rows,
    options: Options,
    notes: list[str],
    is_labelled: bool,
) -> pd.DataFrame:
    """The table with its observations in rows. Headings that annotate the columns are
    taken from `headings` into it, and columns that describe the variables skipped.
    `is_labelled` says that the first column is known to name the variables."""
    names, last = table.columns, table.iloc[-_ROWS_TO_JUDGE:]
    is_text = np.array([dtype.kind not in "fiu" for dtype in table.dtypes])
    is_text[is_text] = [_is_text(cells) for _, cells in last.loc[:, is_text].items()]
    describes = is_text | [bool(_DESCRIPTION.fullmatch(words(name))) for name in names]
    first = _numbers(last.iloc[:, 0])
    describes[0] |= is_labelled or (isinstance(names[0], str) and _is_ordered(first))
    is_counter = not is_labelled and (np.diff(first) == 1).all() and is_text[1:2].any()
    place = 1 if is_counter else int(describes.argmax()) if describes.any() else None
    # The reader may name columns of the file, as well as variables.
    describes |= names.isin([*options.text, *options.unread])
    options.text = [name for name in options.text if name not in names]
    options.unread = options.unread - set(names) | {OBSERVATION}
    full = [n for n, row in headings.items() if _filled(row) > 0.7 * len(names)]
    if full := [n for n in full if len(headings[n]) == len(names)]:
        rows = pd.DataFrame([headings.pop(n) for n in full], full, names, dtype=object)
        table = pd.concat([rows, table])
    variables = [f"row {number}" for number in table.index]
    if place is not None:
        variables = table.iloc[:, place].tolist()
        notes.append(f"Column {names[place]!r} names the variables.")
    if others := [repr(names[j]) for j in np.flatnonzero(describes) if j != place]:
        notes.append(f"Columns skipped as no observations: {some(others, 20)}.")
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
