"""What an exercise is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Case = dict[str, Any]  # argument names and values, in order


def _as_mapping(frame: pd.DataFrame) -> Any:
    """A frame of one row, of names beside values, or of values alone."""
    if len(frame) == 1:
        return frame.iloc[0]
    return (frame.set_index(frame.columns[0]) if frame.shape[1] == 2 else frame).squeeze(axis=1)


def same_value(got: Any, expected: Any) -> bool:
    """Equal up to rounding and container: a dict for a Series, a list for an array."""
    try:
        if isinstance(expected, Mapping | pd.Series):
            got = _as_mapping(got) if isinstance(got, pd.DataFrame) else got
            if not isinstance(got, Mapping | pd.Series) or len(got) != len(expected):
                return False
            got = dict(got.items())  # a defaultdict or Counter would make up a missing key
            return all(same_value(got[key], value) for key, value in expected.items())
        if isinstance(got, Mapping):  # keyed by class or cluster number
            got = [dict(got)[at] for at in range(len(got))]
        got, expected = np.asarray(got), np.asarray(expected)
        if expected.dtype.kind not in "biuf":
            return got.tolist() == expected.tolist()
        if got.dtype.kind in "SU" or got.shape != expected.shape:
            return False
        return bool(np.allclose(got.astype(float), expected, rtol=1e-6, atol=1e-9, equal_nan=True))
    except (KeyError, IndexError, OverflowError, TypeError, ValueError):
        return False


@dataclass(frozen=True)
class Mistake:
    """A likely slip. Either `like` makes it, or it shows only in the cases where `when` holds."""

    advice: str
    like: Callable[..., Any] | None = None
    when: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Exercise:
    """`cases()` lists the arguments to try, and `reference` gives right answers.

    Where several answers are right, `accepts(got, *arguments)` decides instead of `same`.
    `parts` names the functions of an answer that is a dict of them.
    """

    cases: Callable[[], list[Case]]
    reference: Callable[..., Any]
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = field(default_factory=tuple)
    same: Callable[[Any, Any], bool] = same_value
    accepts: Callable[..., bool] | None = None
    parts: Sequence[str] = ()
    most_bytes: int | None = None
