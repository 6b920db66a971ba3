"""Turn columns of cells into columns of numbers or of text, or say what is wrong."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable

import numpy as np
import pandas as pd

from ...engine.inputs import Array
from .cells import ALWAYS_MISSING, Number, as_number, as_text, is_missing
from .options import Options

_MISSING_CODE = re.compile(r"-9|-?9{2,7}(\.9+)?|-?888+|-32768")
_SURVEY_CODES = (-9, -8, -7, -2, -1, 9, 97, 98, 99)
_INEXACT = re.compile(r"[<>≤≥~] ?\d+[.,]\d|.*\d ?±")
# As a number, such a label would lose its leading zeros or its last digits.
CODE = re.compile(r"0[0-9]+|[0-9]{16,}")


def proven_marks(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks without which one of these numbers would make no sense."""
    return {mark for n in numbers if n and len(n.readings) == 1 for mark in n.readings}


def require_columns(names: Iterable[Hashable], table: pd.DataFrame) -> None:
    """Refuse a name that is not one of the table's."""
    for name in names:
        if name not in table.columns:
            known = ", ".join(map(repr, table.columns[:30]))
            raise ValueError(f"There is no column {name!r}. The columns are {known}.")


class _Column:
    """A column of mixed cells, each distinct one parsed once."""

    def __init__(self, cells: pd.Series, missing: Collection[str | float]) -> None:
        self.name, self.rows = cells.name, cells.index
        self.places, distinct = pd.factorize(cells)
        spellings = set(map(as_text, missing))
        kept = ["" if as_text(c) in spellings else c for c in distinct.tolist()]
        self.texts = list(map(as_text, kept))
        self.numbers = {i: n for i, n in enumerate(map(as_number, kept)) if n}
        self.strays = [
            i
            for i, text in enumerate(self.texts)
            if i not in self.numbers and not is_missing(text)
        ]
        self.units = Counter(n.unit for n in self.numbers.values() if n.unit)
        self.unit = max(self.units, key=self.units.__getitem__, default="")

    def holds_numbers(self) -> bool:
        """Whether the column is meant as numbers, even if some cells spoil it."""
        texts = [self.texts[i] for i in self.numbers]
        is_code = all(map(str.isdigit, texts)) and any(map(CODE.fullmatch, texts))
        if is_code or len(self.units) > 4:  # "5 May" and "12 Elm" have no real units.
            return False
        # A lab may report "ND" or "<0.1" more often than it reports a value.
        words = [i for i in self.strays if not _INEXACT.match(self.texts[i])]
        if not words or len(self.numbers) >= 3 * len(words):
            return True
        counts = np.bincount(self.places[self.places >= 0])
        return counts[words].sum() < counts[[*self.numbers, *self.strays]].sum() / 2

    def cell(self, i: int) -> str:
        row = self.rows[np.argmax(self.places == i)]
        return f"Column {self.name!r} has {self.texts[i][:60]!r} in row {row}"

    def spread(self, values: list, dtype: type) -> pd.Series:
        """One value a row, from one value a distinct cell."""
        padded: np.ndarray = np.array([*values, np.nan], dtype)
        return pd.Series(padded[self.places], self.rows, name=self.name)

    def to_text(self) -> pd.Series:
        gaps = ALWAYS_MISSING
        if all(len(text) == 2 and text.isupper() for text in self.texts if text):
            gaps -= {"NA"}  # Namibia, or North America
        return self.spread([np.nan if t in gaps else t for t in self.texts], object)

    def to_numbers(self, decimal: str | None, likely: str | None) -> pd.Series:
        """Read by `decimal`, else by the column's own evidence, else by `likely`."""
        if self.strays:
            first, others = self.strays[0], len(self.strays) - 1
            raise ValueError(
                f"{self.cell(first)}, which is not a number"
                + (f" (nor are {others} other entries)" if others else "")
                + f". Correct it, or pass missing=[{self.texts[first][:60]!r}] to make "
                f"it a gap, or text=[{self.name!r}] to keep the column as text."
            )
        votes = Counter(m for n in self.numbers.values() for m in proven_marks([n]))
        mark = decimal or (votes.most_common(1)[0][0] if votes else likely)
        unit, values = self.unit, [np.nan] * len(self.texts)
        for i, number in self.numbers.items():
            if mark is None and len(set(number.readings.values())) > 1:
                point, comma = number.readings.values()
                raise ValueError(
                    f"{self.cell(i)}, which could be {point:g} or {comma:g}. Pass "
                    'decimal="." for the first or decimal="," for the second.'
                )
            if mark and mark not in number.readings:
                raise ValueError(
                    f"{self.cell(i)}, but its decimal mark is {mark!r}. Correct the "
                    "cell, or the option decimal=."
                )
            values[i] = number.readings[mark or "."]
            # A bare 39 among millimetres is clear; a bare 0.5 among percentages is not.
            if number.unit != unit and (number.unit or (unit == "%" and values[i])):
                raise ValueError(
                    f"{self.cell(i)}, but other cells are in {unit!r}. Use one unit, "
                    f"or pass text=[{self.name!r}] to keep the column as text."
                )
        return self.spread(values, float)


def _is_code(extreme: float, values: Array) -> bool:
    """Whether a column's least or greatest value seems to stand for "missing"."""
    if extreme in _SURVEY_CODES:
        answers = values[~np.isnan(values) & ~np.isin(values, _SURVEY_CODES)]
        if len(answers) >= 20 and np.isin(answers, range(1, 8)).all():
            return bool(extreme < 0 or extreme > answers.max() + 2)
    if not _MISSING_CODE.fullmatch(f"{extreme:.12g}"):
        return False
    rest = values[~np.isnan(values) & (values != extreme)]
    return len(rest) >= 3 and bool(
        extreme < 0 <= rest.min()
        or (extreme != -9 and np.abs(rest - extreme).min() > 1.5 * np.ptp(rest))
    )


def _check_extremes(column: pd.Series, genuine: Collection[float]) -> None:
    """Refuse infinity, and a code such as −999 that lies far from the real values."""
    values = column.to_numpy()
    for extreme in np.fmin.reduce(values), np.fmax.reduce(values):
        code = f"{extreme:.12g}"
        if np.isinf(extreme):
            problem = f'which PCA cannot use. Correct it, or pass missing=["{code}"]'
        elif extreme not in genuine and _is_code(extreme, values):
            problem = (
                f'which looks like a code for "missing". Pass missing=[{code}] if it '
                f"is one, or genuine=[{code}] if it is a measurement"
            )
        else:
            continue
        row = column.index[np.argmax(values == extreme)]
        raise ValueError(f"Column {column.name!r} has {code} in row {row}, {problem}.")


def convert_columns(
    table: pd.DataFrame,
    options: Options,
    notes: list[str],
    marks: Collection[str] = (),
    usual_mark: str | None = None,
) -> pd.DataFrame:
    """Make each column float64 or text. Errors name rows by the table's index.

    `marks` are the decimal marks of the columns that are numbers already, and
    `usual_mark` is the one to assume where no cell settles it.
    """
    require_columns([*options.text, *(options.numeric or ())], table)
    mixed = {
        name: _Column(cells, options.missing)
        for name, cells in table.items()
        if cells.dtype.kind not in "fiu"
        or name in options.text
        or (cells.dtype.kind != "f" and (cells >= 10**15).any())
    }
    numeric = {
        name: column
        for name, column in mixed.items()
        if name not in options.text
        and (name in (options.numeric or ()) or column.holds_numbers())
    }
    numbers = (n for column in numeric.values() for n in column.numbers.values())
    marks = {*marks, *proven_marks(numbers)}
    likely = None if len(marks) > 1 else next(iter(marks), usual_mark)
    if (options.decimal or likely) == ",":
        notes.append("The decimal mark is a comma.")
    codes = [n.value for n in map(as_number, options.missing) if n]
    codes += [float(code) for code in options.missing if str(code) in ("inf", "-inf")]

    converted = {}
    for name, cells in table.items():
        if name in mixed and name not in numeric:
            converted[name] = mixed[name].to_text()
            continue
        try:
            if name in numeric:
                cells = numeric[name].to_numbers(options.decimal, likely)
                if unit := numeric[name].unit:
                    notes.append(f"Column {name!r} is in {unit}.")
            values = cells.astype(float)
            converted[name] = values.mask(values.isin(codes)) if codes else values
            _check_extremes(converted[name], options.genuine)
        except ValueError as error:
            if options.numeric is None or name in options.numeric:
                raise
            converted[name] = _Column(table[name], options.missing).to_text()
            notes.append(f"Kept as text: {error}")
    return pd.DataFrame(converted, copy=False)
