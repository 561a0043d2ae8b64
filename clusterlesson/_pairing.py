"""Rows are paired by position. Where pandas indexes say otherwise, the caller must choose."""

import reprlib
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ._data import Corpus, Table


def check_row_order(**arguments: Any) -> None:
    """Refuse any two pandas objects, given by name, whose indexes pair their rows another way.

    Lists and arrays have no index, and a difference in length is for the caller to report.

    >>> check_row_order(X=pd.Series([1, 2], ["p", "q"]), sets=pd.Series([2, 1], ["q", "p"]))
    Traceback (most recent call last):
    ValueError: The indexes of X and sets disagree: row 0 ... is 'p' in X and 'q' in sets...
    """
    indexes = {
        name: value.index
        for name, value in arguments.items()
        if isinstance(value, pd.Series | pd.DataFrame)
    }
    for (first, one), (second, other) in combinations(indexes.items(), 2):
        if len(one) != len(other) or not _disagree(one, other):
            continue
        if not (one.is_unique and other.is_unique):
            by_label = "give each row a label of its own, and sort both with .sort_index()"
        elif _reordered(one, other):
            by_label = f"pass {second}.loc[{first}.index]"
        else:
            by_label = f'keep the rows that both have: {first}.align({second}, "inner", axis=0)'
        raise _refusal(first, one, second, other, by_label)


def check_cluster_order(data: Table | Corpus, clusters: Any) -> None:
    """The same for a Series of clusters, and the rows of the Table or Corpus that it belongs to.

    Such rows go by several names, and the Series may be indexed by any of them.
    """
    if not isinstance(clusters, pd.Series) or len(clusters) != len(data.ids):
        return
    index, origin = clusters.index, data._origin
    namings = {}  # each with the way to put the clusters in its order
    in_frame = "pass clusters.loc[frame.index[data.ids]], where frame is the DataFrame you read"
    if origin and origin.index:
        namings[in_frame] = _read_like(index, [level[data.ids] for level in origin.index.values()])
    if not _is_default(index):
        for name, cells in _identifiers(data).items():
            remedy = f"use clusters.loc to put them in the order of the column {name!r}"
            namings[remedy] = _read_like(index, [cells])
        namings["pass clusters.loc[data.ids]"] = pd.Index(data.ids)
        namings["pass clusters.sort_index()"] = pd.RangeIndex(len(index))
    if any(np.array_equal(*_codes(rows, index)) for rows in namings.values()):
        return
    for remedy, rows in namings.items():
        if _disagree(rows, index) if remedy == in_frame else _reordered(rows, index):
            raise _refusal("data", rows, "clusters", index, remedy)


def _identifiers(data: Table | Corpus) -> dict[str, np.ndarray]:
    """The source's columns that name its rows."""
    if data._origin is None or not data._origin.identifiers:
        return {}
    cells = data._origin.cells()
    return {name: cells[name][data.ids] for name in data._origin.identifiers}


def _disagree(one: pd.Index, other: pd.Index) -> bool:
    """Whether two indexes of one length share some labels, and yet differ.

    The 0, 1, 2 that pandas gives by default may name nothing, as in `pd.Series(model.labels_)`
    beside a frame that has lost some rows. So it disagrees only with itself in another order.
    """
    if one.equals(other):
        return False
    if _is_default(one) or _is_default(other):
        return _reordered(one, other)
    first, second = _codes(one, other)
    return bool((first != second).any() and np.isin(first, second).any())


def _is_default(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _reordered(one: pd.Index, other: pd.Index) -> bool:
    """Whether they hold the same labels, in another order."""
    first, second = _codes(one, other)
    return bool((first != second).any() and np.array_equal(np.sort(first), np.sort(second)))


def _codes(one: pd.Index, other: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """A number for each label, the same in both. Unlike labels, these always sort and compare."""
    one, other = one.to_flat_index(), other.to_flat_index()
    if one.dtype != other.dtype:
        one, other = one.astype(object), other.astype(object)
    codes = one.append(other).factorize()[0]
    return codes[: len(one)], codes[len(one) :]


def _read_like(index: pd.Index, columns: list[np.ndarray]) -> pd.Index:
    """The rows' names, which the readers keep as text, with the types that `index` has."""
    levels = []
    for at, texts in enumerate(columns):
        level = pd.Index([text.strip() or None for text in texts], object)
        if at < index.nlevels:
            level = _converted(level, index.get_level_values(at))
        levels.append(level)
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def _converted(texts: pd.Index, like: pd.Index) -> pd.Index:
    """Each text as the label of `like` that is written so, or that has its value: 7 for "007"."""
    labels = {str(label).strip(): label for label in like}
    numbers = pd.to_numeric(texts, errors="coerce") if like.dtype.kind in "iuf" else texts
    found = [labels.get(text, number) for text, number in zip(texts, numbers, strict=True)]
    return pd.Index(found, object, tupleize_cols=False)


def _refusal(first: str, one: pd.Index, second: str, other: pd.Index, by_label: str) -> ValueError:
    row = int(np.argmax(np.not_equal(*_codes(one, other))))
    here, there = (reprlib.repr(index[row : row + 1].tolist()[0]) for index in (one, other))
    return ValueError(
        f"The indexes of {first} and {second} disagree: row {row:,} (counting from 0) is {here} in "
        f"{first} and {there} in {second}. To pair the rows by label, {by_label}. To pair them by "
        f"position, pass {second}.to_numpy()."
    )
