"""The count table, from which every score derives."""

from typing import Any

import numpy as np
import pandas as pd

from .._checks import encode, one_per_row
from .._pairing import check_row_order
from .._threads import cut

MOST_CELLS = 25_000_000
_BLOCK = 1 << 16  # rows whose labels stay in the cache between passes
_SMALL = 256  # integer labels below this take the fast path


def count_table(labels_true: Any, labels_pred: Any, blanks: bool) -> pd.DataFrame:
    """How many rows each class (down) shares with each cluster (across), which may be blank."""
    check_row_order(labels_true=labels_true, labels_pred=labels_pred)
    true = one_per_row(labels_true, "labels_true")
    pred = one_per_row(labels_pred, "labels_pred")
    if len(true) != len(pred):
        raise ValueError(
            f"labels_true has {len(true)} rows and labels_pred has {len(pred)}. "
            "Pass one label of each kind for every row."
        )
    if len(true) == 0:
        raise ValueError("labels_true and labels_pred have no rows, so there is nothing to score.")
    table = _count_small_integers(true, pred)
    if table is None:
        table = _count_any_labels(true, pred, blanks)
    return table.rename_axis(index="class", columns="cluster")


def _encode_used(values: Any, name: str, blanks: bool) -> tuple[np.ndarray, pd.Index]:
    if isinstance(values, pd.Categorical):
        values = values.remove_unused_categories()
    return encode(values, name, blanks)


def _count_any_labels(true: Any, pred: Any, blanks: bool) -> pd.DataFrame:
    rows, classes = _encode_used(true, "labels_true", blanks=False)
    columns, clusters = _encode_used(pred, "labels_pred", blanks)
    cells = len(classes) * len(clusters)
    if cells > MOST_CELLS:
        raise ValueError(
            f"{len(classes):,} classes × {len(clusters):,} clusters make a table of {cells:,} "
            f"cells, and the limit is {MOST_CELLS:,}. Most likely these are row ids or "
            "measurements: pass labels instead."
        )
    counts = np.bincount(rows.astype(np.intp) * len(clusters) + columns, minlength=cells)
    return pd.DataFrame(counts.reshape(len(classes), -1), classes, clusters, copy=False)


def _count_small_integers(true: Any, pred: Any) -> pd.DataFrame | None:
    """The fast path: labels from -1 up are their own codes, so there is nothing to encode."""
    if not all(isinstance(side, np.ndarray) and side.dtype.kind in "iu" for side in (true, pred)):
        return None
    counts = np.zeros((_SMALL + 1, _SMALL + 1), np.int64)
    for block in cut(len(true), _BLOCK):
        rows, columns = true[block], pred[block]
        height, width = int(rows.max()) + 2, int(columns.max()) + 2
        if max(height, width) > len(counts) or min(rows.min(), columns.min()) < -1:
            return None
        cells = rows.astype(np.intp, copy=False) * width
        cells += columns.astype(np.intp, copy=False)
        cells += width + 1
        counts[:height, :width] += np.bincount(cells, minlength=height * width).reshape(-1, width)
    rows, columns = np.flatnonzero(counts.any(axis=1)), np.flatnonzero(counts.any(axis=0))
    return pd.DataFrame(counts[np.ix_(rows, columns)], rows - 1, columns - 1)
