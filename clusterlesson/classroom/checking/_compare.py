"""Whether a result is the expected one: to rounding, to a tolerance, or up to a renaming."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..runner import Opaque

_RELATIVE_ROUNDING, _ABSOLUTE_ROUNDING = 1e-6, 1e-9  # what another order of sums can change


def as_mapping(frame: pd.DataFrame) -> Any:
    """A frame of one row, of names beside values, or of values alone."""
    if len(frame) == 1:
        return frame.iloc[0]
    return (frame.set_index(frame.columns[0]) if frame.shape[1] == 2 else frame).squeeze(axis=1)


def same_value(got: Any, expected: Any, tolerance: float = 0) -> bool:
    """Equal up to rounding, `tolerance` and container: a dict for a Series, a list for an array."""
    same = partial(same_value, tolerance=tolerance)
    try:
        if isinstance(expected, Mapping | pd.Series):
            got = as_mapping(got) if isinstance(got, pd.DataFrame) else got
            if not isinstance(got, Mapping | pd.Series) or len(got) != len(expected):
                return False
            got = dict(got.items())  # a defaultdict or Counter would make up a missing key
            return all(same(got[key], value) for key, value in expected.items())
        if isinstance(got, Mapping):  # keyed by class or cluster number
            got = [dict(got)[at] for at in range(len(got))]
        if isinstance(expected, list | tuple) and isinstance(got, list | tuple):
            return len(got) == len(expected) and all(map(same, got, expected))
        got, expected = np.asarray(got), np.asarray(expected)
        if expected.dtype.kind not in "biuf":
            return got.tolist() == expected.tolist() and object() not in got.ravel().tolist()
        if got.dtype.kind in "SU" or got.shape != expected.shape:
            return False
        slack = {"rtol": _RELATIVE_ROUNDING, "atol": _ABSOLUTE_ROUNDING + tolerance}
        return bool(np.allclose(got.astype(float), expected, equal_nan=True, **slack))
    except (KeyError, IndexError, OverflowError, TypeError, ValueError):
        return False


def same_up_to_renaming(got: Any, expected: Any) -> bool:
    """Whether two lists of labels put the same items together, whatever they call each set."""
    if np.ndim(expected) != 1:
        raise ValueError("`any_names` needs a result that is one list of labels.")
    if isinstance(got, str) or np.shape(got) != np.shape(expected):
        return False
    return np.array_equal(pd.factorize(pd.Series(got))[0], pd.factorize(pd.Series(expected))[0])


def opaque_part(value: Any) -> Opaque | None:
    """The first thing in a plain value that stands for an object."""
    parts = [value]
    for part in parts:
        if isinstance(part, Opaque):
            return part
        if isinstance(part, np.ndarray | pd.Series | pd.DataFrame):
            cells = np.asarray(part)
            parts += cells.ravel().tolist() if cells.dtype == object else []
        elif isinstance(part, list | tuple | set | dict):
            parts += part.values() if isinstance(part, dict) else part
    return None
