"""What one cell says: nothing, a number as people write it, or text."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import pandas as pd

# "None" or "-" can be a category, so in a column of text only these are gaps.
ALWAYS_MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"])
_SPELLINGS = r"""
- -- --- – — . .. ... … ? * na n/a n.a. <na> nan null none nil missing unknown \N k.a.
#n/a #nv #div/0! #value! #num! #ref! #name? #null! 결측 결측치 결측값 없음 미상
"""
MISSING = ALWAYS_MISSING.union(
    *(case(_SPELLINGS).split() for case in (str.lower, str.upper, str.title))
)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₩\\]|EUR|USD|GBP|CHF|JPY|KRW)"  # CP949's ₩ is \
_NUMBER = re.compile(
    rf"(?P<sign>[-+])? (?P<currency>{_CURRENCY})? \s* (?P<inner>-)?"
    r"""(?P<digits>[.,]?[0-9]+ (?:[.,][0-9]+ | [ '’][0-9]{3}(?![0-9]))* \.?)
    (?P<exponent>[eE][-+]?[0-9]+)? (?P<trailing>-)?
    (?P<unit> \s?[%‰$€£¥₩] | \s?°[CF]? | \s[^\W\d][\w/]{0,11} | [^\W\d]+/[^\W\d]\w*
            | [kcmμn]?[mgl] | m?[sL] | pp[mb] | (?!반|조|번|월$|학년)[가-힣]{1,2})?""",
    re.VERBOSE,
)
# Accountants write a loss as $ (12) or (12)%, and nothing as $ -.
_LOSS = re.compile(r"^(\D*)\((.+)\)(\D*)$")
_NOTHING = re.compile(rf"^{_CURRENCY}\s*-$|^-\s*€$")
_DIGITS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(({group}[0-9]{{2}})*{group}[0-9]{{3}})+)"
        rf"({re.escape(mark)}[0-9]*)?"
    )
    for mark, group in {".": "[, '’]", ",": "[. '’]"}.items()
}
# As a number, such a label would lose its leading zeros or its last digits.
CODE = re.compile(r"0[0-9]+|[0-9]{16,}|0[1-9]\.(19|20)[0-9]{2}")
# Cells that differ only in their non-zero digits are read alike.
SHAPE = str.maketrans("23456789", "11111111")
_PLAIN = {
    mark: re.compile(rf"(?!({CODE.pattern})$)[-+]?{part}[0-9]+([eE][-+]?[0-9]+)?")
    for mark, part in {".": r"([0-9]*\.)?", ",": "([0-9]*,)?", None: ""}.items()
}


class Number(NamedTuple):
    """A number's value under each decimal mark that makes sense of it, and its unit.

    "39,1" has one reading, and "3.750" has two that differ.
    """

    readings: dict[str, float]
    unit: str = ""

    @property
    def value(self) -> float:
        """One of the readings, for when a rough idea is enough."""
        return next(iter(self.readings.values()))


def as_text(cell: object) -> str:
    """The cell without padding, and with accents and Hangul in composed form."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip())
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if pd.isna(cell) is True else str(cell)


def is_missing(cell: object) -> bool:
    """Whether the cell is empty or spells "missing"."""
    return as_text(cell) in MISSING


def as_number(cell: object) -> Number | None:
    """The number that the cell holds, if it holds one."""
    if isinstance(cell, float):
        return Number(dict.fromkeys(".,", cell)) if abs(cell) < float("inf") else None
    text = unicodedata.normalize("NFKC", as_text(cell))
    text = text.replace("−", "-").replace("–", "-")
    if _NOTHING.match(text):
        return Number(dict.fromkeys(".,", 0.0))
    text, is_loss = _LOSS.subn(r"\1\2\3", text) if "(" in text else (text, 0)
    if (match := _NUMBER.fullmatch(text)) is None:
        return None
    negative = is_loss or "-" in match.group("sign", "inner", "trailing")
    readings = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(match["digits"]):
            digits = re.sub(f"[^0-9{mark}]", "", match["digits"]).replace(",", ".")
            size = float(digits + (match["exponent"] or ""))
            readings[mark] = -size if negative else size
    unit = (match["currency"] or "") + (match["unit"] or "").strip()
    return Number(readings, unit) if readings else None


def proven_marks(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks without which one of these numbers would make no sense."""
    return {mark for n in numbers if n and len(n.readings) == 1 for mark in n.readings}


def plain_numbers(
    cells: Iterable[Any], mark: str | None, gaps: Collection[str] = ()
) -> list[float] | None:
    """The values, if each cell is a gap or a number that needs no interpreting."""
    values, is_plain = [], _PLAIN[mark].fullmatch
    for cell in cells:
        if type(cell) is float or (type(cell) is int and abs(cell) < 10**15):
            values.append(cell)
        elif type(cell) is str and cell.strip() in gaps:
            values.append(float("nan"))
        elif type(cell) is str and is_plain(cell):
            values.append(float(cell.replace(",", ".")))
        else:
            return None
    return values
