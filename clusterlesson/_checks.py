"""Checks on arguments that several entry points share."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd


def whole_number(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def list_rows(rows: np.ndarray | list[int]) -> str:
    """The first few positions, for an error message."""
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    shown = ", ".join(str(row) for row in rows[:5])
    return f"row{'s' * (len(rows) > 1)} {shown}{more} (counting from 0)"


def one_per_row(values: Any, name: str) -> Any:
    """A one-dimensional array, in which 1 and "1" stay apart."""
    if isinstance(values, str | bytes | dict | set | frozenset) or not hasattr(values, "__len__"):
        raise ValueError(
            f"{name} must be a list, array or Series with one label for each row, "
            f"not {type(values).__name__}."
        )
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(
            f"{name} must hold one label for each row, but has shape {values.shape}. "
            "Pass a single column, for instance with .ravel() or frame['column']."
        )
    if type(values) is np.ndarray or isinstance(values, pd.Categorical):
        return values
    series = pd.Series(values)
    return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array


def encode(values: Any, name: str) -> tuple[np.ndarray, pd.Index]:
    """Codes from 0, and the sorted labels that they stand for. No label may be missing."""
    if isinstance(values, pd.Categorical):
        codes, labels = values.codes, values.categories
    else:
        if isinstance(values, np.ndarray) and not values.dtype.isnative:
            values = values.astype(values.dtype.newbyteorder())
        try:
            codes, labels = pd.factorize(values)
        except TypeError as error:
            raise ValueError(
                f"{name} must hold one label, such as a number or a string, for each row: {error}."
            ) from None
        codes, labels = _sort(codes, pd.Index(labels.tolist(), tupleize_cols=False))
    if codes.min(initial=0) < 0:
        raise ValueError(
            f"{name} has missing values, in {list_rows(np.flatnonzero(codes < 0))}. "
            "Drop those rows, or give them a label of their own."
        )
    return codes, labels


def _sort(codes: np.ndarray, labels: pd.Index) -> tuple[np.ndarray, pd.Index]:
    try:
        order = labels.argsort()
    except TypeError:  # labels of mixed types stay in order of appearance
        return codes, labels
    rank = np.append(np.argsort(order), -1).astype(np.min_scalar_type(-len(labels) - 1))
    return rank[codes], labels[order]
