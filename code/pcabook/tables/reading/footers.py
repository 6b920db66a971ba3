"""Drop the rows that are no observations: footnotes, summaries and totals."""

import re
from functools import cache
from itertools import takewhile

import numpy as np
import pandas as pd

from ...engine.inputs import Array
from .cells import as_number, as_text
from .grid import COLUMN, ROW
from .layout import skipped
from .options import Question

_REMARK = re.compile(r"[*※†]|# |[^\W\d][^:=]{0,20}[:=](\s|$)")
_TOTAL = r"(sub-? ?)?total[es]?|sum|summe|somme|gesamt|[합총소]계|총합계?|계"
_WORDS = rf"{_TOTAL}|mean|average|avg|median|moyenne|mittelwert|평균|표준편차"
_SUMMARY = re.compile(
    rf"((grand|overall|column|전체) )?({_WORDS}|st(d|andard)?\.? ?dev(iation)?|lo[dq]"
    r"|detection limit)\.?( \(.*\)| ?±.*)?:?",
    re.IGNORECASE,
)
# On its own, Max is more likely a person, and SD a state.
_STATISTIC = re.compile(
    r"(min|max)(imum)?|(sd|std|sem)\b.*|se|n|count|var(iance)?|range|%?(cv|rsd)%?",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"(?i).*\b({_WORDS})\b.*")
_LIKE_A_SUMMARY = re.compile(rf"(?i).*\b({_WORDS})")
_END_ROWS = 8  # where a summary with no name may stand
_ENOUGH_COLUMNS, _ENOUGH_CELLS = 200, 1_000_000  # to tell a summary from data


def drop_footer(
    table: pd.DataFrame, count: int | None, notes: list[str]
) -> pd.DataFrame:
    """The cells less the asides at either end, or at the bottom `count` rows."""
    if count is not None and not 0 <= count < len(table):
        raise ValueError(f"footer must be from 0 to {len(table) - 1}, not {count}.")
    asides: dict[int, str] = {}
    for step in (-1, 1) if count != 0 else ():
        rows = range(len(table))[::step]
        kinds = list(takewhile(bool, (_aside(table, i) for i in rows)))
        if "a statistic" in kinds and "a summary" not in kinds:
            del kinds[kinds.index("a statistic") :]
        if count and step < 0:
            kinds = ["part of the footer"] * count
        asides |= zip(rows, kinds, strict=False)
    return _without(table, asides, notes) if len(asides) < len(table) else table


def _aside(table: pd.DataFrame, i: int) -> str:
    """What the row is by its words, if it is no observation."""
    row = table.iloc[i, :_ENOUGH_COLUMNS]
    cells = {name: cell for name, cell in row.items() if as_text(cell)}
    if not cells:
        return ""
    column = table[next(iter(cells))]
    label = as_text(column.iloc[i])
    # "Average" may also be a grade, but then other rows have it too.
    for kind, pattern in ("a summary", _SUMMARY), ("a statistic", _STATISTIC):
        if pattern.fullmatch(label) and (column == column.iloc[i]).sum() == 1:
            return kind
    has_numbers = any(map(as_number, table.iloc[i].dropna()))
    if i == 0 or (len(cells) > len(row) / 2 and (has_numbers or len(row) < 3)):
        return ""
    is_remark = _REMARK.match(label) and not _REMARK.match(as_text(column.iloc[0]))
    return "a footnote" if is_remark or not (has_numbers or len(cells) > 2) else ""


def drop_summaries(
    table: pd.DataFrame, notes: list[str], below: int | None = None
) -> pd.DataFrame:
    """The table without the rows that are statistics of other rows. `below` rows of
    the file follow the table; without it, no question is asked."""
    width = np.clip(_ENOUGH_CELLS // len(table), 10, _ENOUGH_COLUMNS)
    X = table.select_dtypes(float).iloc[:, :width].to_numpy()
    labels, N = table.select_dtypes(exclude=float), len(X)
    if N < 5 or X.shape[1] < 2:
        return table
    if table.index.dtype.kind == "O":
        labels = labels.assign(index=table.index)
    named, bare = _says(labels, _NAMED), labels.isna().all(axis=1).to_numpy()
    apart = named | (bare & (bare.sum() <= min(N / 3, _END_ROWS)))
    apart |= _says(labels, _STATISTIC) & (named.any() | (np.arange(N) >= N - _END_ROWS))
    if apart.mean() > 0.5:  # Such words are the table's subject.
        return table
    found = _summaries_of_groups(X, apart)
    is_file = table.index.name in (ROW, COLUMN)
    # The data ends at its own sum or mean, even if nothing sets that row apart.
    for order in range(N), range(N)[::-1]:
        for k, i in enumerate(order[: min(_END_ROWS, N - 4)]):
            rest = X[order[k + 1] :: order.step]
            if (is_file or i in found) and _ends_data(X[i], rest, i in found):
                found.update(order[: k + 1])
                break
    count = len(list(takewhile(bool, _says(labels[::-1][:3], _LIKE_A_SUMMARY))))
    if below is not None and set(range(N - count, N)) - found and named.sum() < 4:
        raise Question(
            f"The last row, {labels.iloc[-1].dropna().iloc[0]!r}, is named like a "
            "summary, but is not the sum or mean of the others.",
            {
                "it is a summary": {"footer": below + count},
                "it is an observation": {"footer": below},
            },
        )
    return _without(table, dict.fromkeys(found, "a summary of others"), notes)


def _says(labels: pd.DataFrame, pattern: re.Pattern) -> np.ndarray:
    words = pd.Series(labels.to_numpy().ravel()).dropna().unique()
    found = [word for word in words if pattern.fullmatch(str(word))]
    return labels.isin(found).any(axis=1).to_numpy(bool)


def _summaries_of_groups(X: Array, apart: np.ndarray) -> set[int]:
    """The rows set apart that sum up the run of other rows on one side, or all."""
    rows, plain = np.flatnonzero(apart), np.flatnonzero(~apart)
    runs = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1)
    groups, after = [*runs, plain], np.searchsorted([run[0] for run in runs], rows)
    statistics = cache(lambda k: _statistics(X[groups[k]]))
    return {
        int(i)
        for i, k in zip(rows, after, strict=True)
        for g in (k - 1, k, -1)
        if len(groups[g]) > 1 and _agrees(X[i], *statistics(g))
    }


def _without(
    table: pd.DataFrame, why: dict[int, str], notes: list[str]
) -> pd.DataFrame:
    notes += [skipped(table.index[i], table.iloc[i], why[i]) for i in sorted(why)]
    return table.iloc[np.delete(range(len(table)), list(why))] if why else table


def _statistics(rows: Array) -> tuple[Array, Array]:
    """All that a summary of the rows might give, and their deviations."""
    data = pd.DataFrame(rows)
    kinds = "sum", "mean", "median", "std", "var", "sem", "min", "max", "count"
    found = [getattr(data, kind)() for kind in kinds]
    return np.array([*found, data.std(ddof=0)]), data.std().to_numpy()


def _agrees(row: Array, statistics: Array, spread: Array, chance: float = 0.05) -> bool:
    """Whether the row is one of the statistics, rounded, in most of its cells, and a
    row of data would have less than this chance to be."""
    row = np.where(row == 0, np.nan, row)  # A sparse row agrees on zeros with anything.
    place = _last_place(row)
    same = np.abs(statistics - row) <= np.maximum(0.501 * place, 1e-6 * abs(row))
    with np.errstate(all="ignore"):
        chances = np.where(same, np.fmin(1, np.maximum(place / spread, 1e-3)), 1)
    # One cell may be an id, and a row that is set apart may have others of its own.
    misses = np.isfinite(row).sum() * (chance > 0.01) / 4
    is_most = same.sum(axis=1) >= max(2, np.isfinite(row).sum() - max(1, misses))
    return bool((is_most & (chances.prod(axis=1) < chance)).any())


def _ends_data(row: Array, rest: Array, is_summary: bool) -> bool:
    seen = np.isfinite(rest)
    sums = rest.sum(axis=0, where=seen)
    is_sum = np.isclose(row, sums, rtol=1e-3, atol=0) & (row != 0)
    # Where a column has few values, as in an experiment's design, one may be its mean.
    sample = np.sort(rest[:1000], axis=0)
    varied = (np.diff(sample, axis=0) > 0).sum(axis=0) >= 5
    spread = np.where(varied | is_summary, pd.DataFrame(sample).std(), 0)
    mean = sums[None] / np.maximum(seen.sum(axis=0), 1)
    is_mean = _agrees(row, mean, spread, 0.05 if is_summary else 1e-5)
    return is_mean or bool(is_sum.sum() >= max(2, len(row) / 2))


def _last_place(written: Array) -> Array:
    """The unit of each number's last decimal, down to a millionth."""
    places = 10.0 ** -np.arange(7)[:, None]
    fits = np.abs((written / places).round() * places - written) <= 1e-7 * abs(written)
    return np.where(fits, places, 1e-6).max(axis=0)
