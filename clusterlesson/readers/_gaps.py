"""Rows with a missing value: refuse them, or drop them and say so."""

from functools import reduce

import numpy as np

from ._columns import display_names
from ._layout import Layout
from ._messages import counted, listing, shown


def complete_rows(
    layout: Layout,
    gaps: dict[int, np.ndarray],
    labels: np.ndarray | None,
    missing: str,
    notes: list[str],
) -> tuple[np.ndarray, dict[int, str]]:
    """The ids of the rows to keep, and the labels of the others. `gaps` has a mask a column."""
    incomplete = reduce(np.logical_or, gaps.values())
    lost = np.flatnonzero(incomplete)
    if len(lost):
        names = display_names(layout.header)
        affected = listing([names[i] for i in sorted(gaps) if gaps[i].any()])
        if missing != "drop":
            column = min(i for i in gaps if gaps[i][lost[0]])
            raise ValueError(
                f"row {layout.row_number(int(lost[0])):,}, column {shown(names[column])} has no "
                f"value: it is empty, infinite, or a mark such as ? or n/a. Values are missing in "
                f"{counted(len(lost), 'row')} of {len(incomplete):,}, under {affected}. Fill them "
                'in, or pass missing="drop" to leave those rows out.'
            )
        if incomplete.all():
            raise ValueError(
                f"every row has a missing value, under {affected}. Fill them in, or do without "
                "the emptiest of those columns by changing columns= or label=."
            )
        notes.append(
            f"dropped {counted(len(lost), 'row')} of {len(incomplete):,} for missing values "
            f"under {affected}."
        )
    dropped = {i: "" if labels is None else labels[i] for i in lost.tolist()}
    return np.flatnonzero(~incomplete), dropped
