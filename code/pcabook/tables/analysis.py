"""From a table to its PCA, with every choice on record."""

from collections.abc import Collection, Hashable
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..engine.inputs import component_count
from .columns import group_column, label_column, why_not, why_unusable
from .estimate import estimate
from .reading.layout import unique_names
from .reading.numbers import convert_columns, require_columns
from .reading.options import CELL_OPTIONS, FILE_OPTIONS, Options, listed
from .reading.table import Source, read_numbered
from .result import Analysis


def analyze(
    path_or_frame: Source | pd.DataFrame,
    n_components: int | None = None,
    *,
    columns: Collection[Hashable] | None = None,
    exclude: Collection[Hashable] = (),
    supplementary: Collection[Hashable] = (),
    label: Hashable | None = None,
    color: Hashable | None = None,
    standardize: bool = True,
    gaps: Literal["em", "drop"] = "em",
    **reading: Any,
) -> Analysis:
    """Run PCA on the measurements in a file or DataFrame, and report (chapter 15).

    Row numbers, ids, dates, constants, text and mostly empty columns are left out, and
    rows with no measurement are dropped. The result lists each such choice, and shows
    its report as the last line of a notebook cell.

    Args:
        path_or_frame: What `read_table` takes, or a DataFrame or array.
        n_components: M. With `None`, `pca` and `scores` hold every component, and
            the report chooses how many to show.
        columns: Exactly the columns to use, in place of the automatic choice.
        exclude: Columns to leave out.
        supplementary: Columns to relate to the components without shaping them.
        label: The column that names the rows. By default the first id, row number
            or text with no repeat; `False` for the index or the row in the file.
        color: The column that colours the scores. By default the first text with 2
            to 10 values; `False` for none.
        standardize: Whether to give each column variance 1.
        gaps: `"em"` decomposes EM's estimate of the covariance, and fills gaps only
            for the scores. `"drop"` drops every row that has a gap.
        **reading: Options of `read_table`.
    """
    if gaps not in ("em", "drop"):
        raise ValueError(f'gaps must be "em" or "drop", not {gaps!r}.')
    exclude, supplementary = listed(exclude), listed(supplementary)
    is_file = not isinstance(path_or_frame, pd.DataFrame | np.ndarray | list)
    known = CELL_OPTIONS + FILE_OPTIONS if is_file else CELL_OPTIONS
    if unknown := reading.keys() - known:
        raise TypeError(f"{min(unknown)!r} is not among the reading options {known}.")
    options = Options(**reading)
    if columns is not None:
        options.numeric = columns = listed(columns)
    named = [name for name in (label, color) if name is not None and name is not False]
    measured = [*(columns or ()), *supplementary]
    unread = [name for name in [*exclude, *named] if name not in measured]
    options.text = [*options.text, *unread]
    read: Any = read_numbered if is_file else _cleaned
    table: pd.DataFrame = read(path_or_frame, options)
    require_columns([*supplementary, *named], table)
    notes, source = table.attrs["notes"], table.attrs.get("source")
    table.attrs = {}  # or pandas would copy them at every step

    chosen = dict.fromkeys(exclude, "excluded by you")
    chosen |= dict.fromkeys(supplementary, "supplementary")
    left_out = _left_out(table, columns, chosen)
    table, used = _measured_rows(table, left_out, gaps, notes)
    if label is None:
        label = label_column(table, left_out)
    if color is None:
        color = group_column(table, left_out)
    if label is not None and label is not False:
        table = table.set_axis(_labels(table[label]))

    X = table[used].to_numpy()
    found = estimate(X, used, standardize)
    if n_components is not None:
        n_components = component_count(n_components, min(len(X) - 1, len(used)))
    return Analysis(
        columns=used,
        left_out={name: left_out[name] for name in table if name in left_out},
        notes=notes + found.notes,
        standardized=standardize,
        table=table,
        estimate=found,
        requested=n_components,
        color=None if color is False else color,
        source=source,
    )


def _cleaned(source: Any, options: Options) -> pd.DataFrame:
    """A DataFrame or an array, with its columns converted as a file's are."""
    frame = pd.DataFrame(source)
    if frame.empty:
        raise ValueError("The table is empty.")
    if not frame.columns.is_unique or frame.columns.nlevels > 1:
        frame = frame.set_axis(unique_names(frame.columns), axis=1)
    attrs = getattr(source, "attrs", {})
    text = [*frame.select_dtypes("category"), *attrs.get("text", ())]
    text = [n for n in text if n in frame and n not in (options.numeric or ())]
    options.text = [*options.text, *text]
    options.genuine = [*options.genuine, *attrs.get("genuine", ())]
    notes = list(attrs.get("notes", ()))
    table = convert_columns(frame, options, notes)
    table.attrs = {"notes": notes, "source": attrs.get("source")}
    return table


def _left_out(
    table: pd.DataFrame, columns: list[Hashable] | None, chosen: dict[Hashable, str]
) -> dict[Hashable, str]:
    """The reason for each column that is not used."""
    reasons = {}
    for place, (name, column) in enumerate(table.items()):
        if name in chosen:
            reasons[name] = chosen[name]
        elif columns is None or name not in columns:
            reason = why_not(column, is_first=place == 0)
            if reason or columns is not None:
                reasons[name] = reason or "not chosen by you"
        elif reason := why_unusable(column):
            raise ValueError(f"Column {name!r} is {reason}. Take it out of columns=.")
    return reasons


def _measured_rows(
    table: pd.DataFrame,
    left_out: dict[Hashable, str],
    gaps: str,
    notes: list[str],
) -> tuple[pd.DataFrame, list[Hashable]]:
    """The rows and the names of the columns that go into the PCA."""
    used = [name for name in table if name not in left_out]
    if len(used) < 2:
        why = "; ".join(f"{n!r} is {r}" for n, r in list(left_out.items())[:10])
        hint = "separator=" if table.shape[1] == 1 else "columns="
        raise ValueError(
            f"PCA needs two columns of measurements, and the table has {len(used)}"
            f"{why and f' ({why})'}. If that is a mistake, pass {hint}."
        )
    missing = table[used].isna()
    dropped = missing.any(axis=1) if gaps == "drop" else missing.all(axis=1)
    if dropped.any():
        lack = "a gap" if gaps == "drop" else "no measurement"
        notes.append(f"Rows dropped for having {lack}: {dropped.sum():,}.")
        table = table[~dropped.to_numpy()]
    if len(table) < 3:
        raise ValueError(f"PCA needs three rows of data, and {len(table)} are usable.")
    if gaps == "drop":  # That can leave a column with one value.
        for name in used:
            if why_unusable(table[name]):
                raise ValueError(
                    f"Column {name!r} is constant in the rows without gaps. Pass "
                    f'exclude=[{name!r}], or gaps="em".'
                )
    return table, used


def _labels(column: pd.Series) -> pd.Index:
    if column.dtype == float and (column % 1 == 0).all():
        return pd.Index(column.astype("int64"))
    return pd.Index(column.fillna(""))
