"""Columns that name rows, or sort them into kinds, and so measure nothing."""

import re

import numpy as np
import pandas as pd

from .._data import is_missing
from ._numbers import PADDED, is_number

ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*)|.*[a-z]I[Dd]")
_NUMBERING = re.compile(
    r"(?i:.*[\W_](n[or]|num|number)\.?|s\.?no\.?|.*#|sku)|.*[a-z]N(o|r|um|umber)"
)
_CODE = re.compile(r"\d+([,;|] ?\d+)*|\d+[a-z]|(?=.*\d)[\dA-Z]+")
_COUNTED_ROWS = 10  # fewer measurements may well happen to count up in ones,
_RISING_ROWS = 5  # fewer than these to be in order (five are, once in 120 times),
_MANY_ROWS = 20  # and fewer than these not to repeat
_SERIAL_DIGITS = 4  # ages, heights and scores are shorter


def holds_codes(column: np.ndarray) -> bool:
    """Whether a column's digits are no amounts: 007; or 01, 02, 2A; or a list of choices, 1,2,5."""
    if column.dtype != object:
        return False
    cells = set()
    for cell in map(str.strip, column):
        if cell in cells or is_missing(cell):
            continue
        if not _CODE.fullmatch(cell):
            return False
        cells.add(cell)
    digits = {cell for cell in cells if cell.isdecimal()}
    others = {cell for cell in cells if not is_number(cell)}
    if digits == cells:
        return any(map(PADDED.fullmatch, cells))
    if any(cell.count(",") > 1 for cell in others):
        return True
    if not digits - {"0"} or not others:  # 0, 5V and 12V are amounts
        return False
    return len(others) > 1 or any(re.match(r"0\d", cell) for cell in digits)  # one may be a slip


def names_rows(name: str, column: np.ndarray, is_first: bool) -> bool:
    """Whether a column is an identifier beyond reasonable doubt."""
    if column.dtype == object:
        may_name = is_first or _NUMBERING.fullmatch(name) or holds_codes(column)
        return bool(ID_NAME.fullmatch(name) or (may_name and len({*column}) == len(column)))
    values = _whole_numbers(column)
    if not len(values):
        return False
    if ID_NAME.fullmatch(name):
        return True
    if _NUMBERING.fullmatch(name):  # it may start again in each group, but seldom repeats
        return 3 * len(np.unique(values)) > len(values)
    if len(values) < _COUNTED_ROWS:
        return False
    in_order = np.sort(values) if is_first else values  # further right, a shuffle may be a ranking
    return bool((np.diff(in_order) == 1).all())


def may_name_rows(column: np.ndarray) -> bool:
    """Whether a column holds whole numbers that never repeat.

    In a short table that is often chance, so they must also rise, or be long and of one length.
    Their spread is no guide: salaries can lie just as customer numbers do.
    """
    values = _whole_numbers(column)
    if len(values) < 3 or values.min() < 0 or len(pd.unique(values)) < len(values):
        return False
    rise = len(values) >= _RISING_ROWS and bool((np.diff(values) > 0).all())
    one_length = len(f"{values.min():.0f}") == len(f"{values.max():.0f}") >= _SERIAL_DIGITS
    return len(values) >= _MANY_ROWS or rise or one_length


def _whole_numbers(column: np.ndarray) -> np.ndarray:
    """A column without its gaps, or nothing if it holds a fraction."""
    if column.dtype.kind in "iu":
        return column
    if (column[:100][np.isfinite(column[:100])] % 1).any():  # which settles most columns
        return column[:0]
    known = column[np.isfinite(column)]
    return known[:0] if (known % 1).any() else known


def holds_dates(name: str, column: np.ndarray) -> bool:
    """Whether numbers are dates: 20240102 under any name, or Excel's 45293 under a date's."""
    days = _whole_numbers(column)
    if len(days) and days.min() > 19_000_000 and days.max() < 21_000_000:
        written = np.unique(days).astype(int).astype(str)
        return bool(pd.to_datetime(written, format="%Y%m%d", errors="coerce").notna().all())
    if not re.search(r"(?i:(?<![a-z])(date|datum|fecha)(?![a-z])|^day$)|[a-z]Date", name):
        return False
    return bool(np.nanmin(column) > 1000 and np.nanmax(column) < 73_000)  # from 1902 to 2099
