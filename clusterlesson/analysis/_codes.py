"""Find repeated far values, such as 99 among answers from 1 to 5, which may mean "missing"."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

# How surveys and instruments write "no value": 9, 99, 999, the 98 and 97 beside them, 77 and 88,
# 99.9, and any of those or 1 with a minus sign.
_CODE = re.compile(r"-?(9*[7-9]|7+|8+|9+\.9+)|-1")
_MOST_CODES = 3  # at one end of a column: "refused", "does not know" and "not asked"


class FarValue(NamedTuple):
    column: str
    value: float
    count_of_rows: int
    is_code: bool  # whether it is written as codes are. If not, it may well be true

    @property
    def as_missing(self) -> str:
        """The argument that takes it as empty."""
        code = int(self.value) if self.value.is_integer() else self.value
        return f"missing={ {self.column: [code]} }"


def far_values(numbers: pd.DataFrame) -> list[FarValue]:
    """Each value that lies far beyond the rest of its column, and does so more than once."""
    found = [
        FarValue(name, value, int((column == value).sum()), _looks_like_a_code(value))
        for name, column in numbers.items()
        for sign in (1, -1)
        for value in _far_at_one_end(column.dropna().to_numpy(), sign)
    ]
    in_table: Counter[float] = Counter()
    for far in found:
        in_table[far.value] += far.count_of_rows
    # A code is one for the whole table, so a single 99 counts if another column has one too.
    return [far for far in found if (in_table[far.value] if far.is_code else far.count_of_rows) > 1]


def _looks_like_a_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.12g}"))


def _far_at_one_end(column: np.ndarray, sign: int) -> list[float]:
    """The greatest value (or with a sign of -1 the least) if it is far, or a few far codes."""
    values = np.unique(column)[::-sign]
    for count in range(min(_MOST_CODES, len(values) - 2), 0, -1):
        end = values[:count].tolist()
        may_be_together = count == 1 or all(map(_looks_like_a_code, end))
        if may_be_together and _is_far(end[-1], column[~np.isin(column, end)]):
            return end
    return []


def _is_far(value: float, others: np.ndarray) -> bool:
    """Whether it is further from the others than their middle half is wide, and not the next step.

    Beside amounts that are never negative, such as incomes, any value below zero is far enough.
    """
    gap = np.abs(others - value).min()
    if value < 0 <= others.min():
        return bool(gap > 1)
    step = np.median(np.diff(np.unique(others)))
    return bool(gap > max(np.ptp(np.quantile(others, [0.25, 0.75])), 2 * step))
