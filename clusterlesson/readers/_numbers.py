"""Numbers as people and spreadsheets write them: decimal marks, thousands, signs and units."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from .._data import is_missing

_GROUPS = r"[1-9]\d{0,2}([%s \xa0\u202f\u2009'’]\d{3})+"  # thousands, as in 1,234 or 1 234
_LAKHS = r"[1-9]\d?(,\d\d)+,\d{3}"
_NUMBERS = {  # by decimal mark
    ".": re.compile(rf"(?a)[-+−]?((\d+|{_GROUPS % ','}|{_LAKHS})(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(rf"(?a)[-+−]?((\d+|{_GROUPS % '.'})(,\d+)?|,\d+)([eE][-+]?\d+)?"),
}
MONEY = r"[A-Z]{0,3}[$£¥\u20a0-\u20bf฿￥]|USD|EUR|GBP|CHF|JPY|CNY|INR|[CA][AU]D|kr\.?|Rs\.?|zł"
_WITH_UNIT = re.compile(
    rf"""(?x) ([-+−(]?) \s*+ (?P<money>{MONEY})? \s*+ ([-+−(]?) \s*+
    (?P<digits> [.,]?\d (?:[\d.,'’\s]*\d)? | - ) (\)?) \s*+
    (?!(?:st|nd|rd|th|[ap]m|[AP]M)$)  # ranks and hours have no unit
    (?P<unit> {MONEY} | (?:sq\.?\ )? (?:[^\W\d_]|[°%‰/]|(?<=m)[23]){{1,12}} \.? )? ([-)]?)"""
)
_SIGNS = {"": "", "+": "", "-": "-", "−": "-", "()": "-"}
_CHOICES = re.compile(r"(1\d|[1-9]),(1\d|[1-9])")  # a survey's answers 1 and 3, in rising order
_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0")
PADDED = re.compile(r"0\d\d+")  # a code; two digits may well be a month or an hour


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBERS.values())


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that hold anything hold a number."""
    found = [is_number(cell) for cell in cells if not is_missing(cell)]
    return bool(found) and 2 * sum(found) >= len(found)


def split_unit(cell: str) -> tuple[str, str]:
    """The number that a cell shows, and its unit. Any other cell comes back whole, with no unit.

    >>> [split_unit(cell) for cell in ("($1,200.50)", "5 kg", "$ -", "A1")]
    [('-1,200.50', '$'), ('5', 'kg'), ('0', '$'), ('A1', '')]
    """
    found = None if is_number(cell) else _WITH_UNIT.fullmatch(cell)
    if not found:
        return cell, ""
    signs = "".join(found.group(1, 3, 5, 7))
    unit = (found["money"] or "") + (found["unit"] or "")
    digits = found["digits"]
    if digits == "-" and re.fullmatch(MONEY, unit):  # how accountants write nothing
        digits = "0"
    if signs not in _SIGNS or not is_number(digits):
        return cell, ""
    return _SIGNS[signs] + digits, re.sub(r"(?<=\w{3})s$", "", unit)  # 1 year, 2 years


def to_float(cell: str, mark: str) -> float:
    """The number in a cell, or NaN."""
    if not _NUMBERS[mark].fullmatch(cell):
        return np.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", cell.replace("−", "-")).replace(",", "."))


def marks_shown(cells: Collection[str], sep: str) -> dict[str, str]:
    """The decimal marks that a column proves, each with the first cell that does so.

    Under "?" stands the first cell that reads in two ways.

    >>> marks_shown(["950", "1.200", "2,50"], ";")
    {'?': '1.200', ',': '2,50'}
    """
    # Programs that separate by commas or spaces write points, but not 1.200 beside a bare 950.
    looks_grouped = any(map(str.isdecimal, cells)) and any(map(_ROUND_THOUSANDS.fullmatch, cells))
    trusts_points = sep in (",", " ") and not looks_grouped
    shown: dict[str, str] = {}
    for cell in (cell for cell in cells if "." in cell or "," in cell):
        if mark := _mark_shown(*split_unit(cell), sep, trusts_points):
            shown.setdefault(mark, cell)
    return shown


def _mark_shown(number: str, unit: str, sep: str, trusts_points: bool) -> str | None:
    fits = [mark for mark in ".," if _NUMBERS[mark].fullmatch(number)]
    if not fits or ("." not in number and "," not in number):
        return None
    pair = None if unit or sep == ";" else _CHOICES.fullmatch(number)
    if pair and int(pair[1]) < int(pair[2]):
        return "?"
    if len(fits) == 1:
        return fits[0]
    # What is left is like 1.234 or 1,234.
    if unit in ("$", "£", "¥", "₹") and sep != ";":
        return "."
    return "." if "." in number and trusts_points and not re.fullmatch(MONEY, unit) else "?"
