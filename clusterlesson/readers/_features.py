"""Which columns are features, when the caller does not say."""

import re
from collections import defaultdict

import numpy as np

from ._columns import display_names, is_unnamed
from ._layout import Layout
from ._messages import listing
from ._numbers import distinct, is_missing, mostly_numbers

_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*)|.*[a-z]I[Dd]")
_COUNTER_NAME = re.compile(r"(?i:index|idx|row|obs|n[or]\.?|#|s\.? ?no\.?|number|level_0)|X")


def holds_numbers(column: np.ndarray) -> bool:
    if column.dtype != object:
        return not (np.isnan(column[0]) and np.isnan(column).all())
    spread = column[:: max(1, len(column) // 2000)]
    return mostly_numbers(cell.strip() for cell in spread) or (
        all(is_missing(cell.strip()) for cell in spread) and mostly_numbers(distinct(column)[1])
    )


def _is_empty(column: np.ndarray) -> bool:
    if column.dtype != object:
        return bool(np.isnan(column).all())
    return all(is_missing(cell.strip()) for cell in column)


def _counts_rows(column: np.ndarray) -> bool:
    """Whether a column is 1, 2, 3... or 0, 1, 2..."""
    return bool(column[0] in (0, 1) and (np.diff(column) == 1).all())


def _is_row_names(layout: Layout, position: int) -> bool:
    """Whether a column stands where R and pandas write their row names."""
    return any(layout.header) and all(map(is_unnamed, layout.header[: position + 1]))


def _is_identifier(name: str, column: np.ndarray) -> bool:
    if _ID_NAME.fullmatch(name):
        return bool((column[np.isfinite(column)] % 1 == 0).all())
    # Under another name, a short run of 1, 2, 3 may well be a measurement.
    return (len(column) >= 10 or bool(_COUNTER_NAME.fullmatch(name))) and _counts_rows(column)


def select(
    layout: Layout, cells: dict[int, np.ndarray], numbers: dict[int, np.ndarray], notes: list[str]
) -> dict[int, np.ndarray]:
    """The columns of `numbers` that are features, with a note of what else `cells` had."""
    names = display_names(layout.header)
    features, left_out = {}, defaultdict(list)
    for i, column in cells.items():
        if i not in numbers:
            if not _is_empty(column):
                left_out["text or dates"].append(names[i])
            elif layout.header[i]:
                left_out["empty"].append(names[i])
        elif _is_row_names(layout, i):
            if (numbers[i] % 1 != 0).any() or len(np.unique(numbers[i])) < len(column):
                left_out["row names"].append(names[i])
        elif _is_identifier(layout.header[i], numbers[i]):
            left_out["identifiers"].append(names[i])
        else:
            features[i] = numbers[i]
    summary = "; ".join(f"{listing(group)} ({reason})" for reason, group in left_out.items())
    if not features:
        raise ValueError(
            f"no column of numbers is left to cluster{': it has ' if summary else ''}{summary}. "
            "Choose features with columns=, pass sep= if the columns were split wrongly, or use "
            "read_corpus for documents."
        )
    if summary:
        notes.append(
            f"left out {summary}. Pass columns= to choose the features, or label= to name a "
            "column of classes."
        )
    return features
