"""What an exercise is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Case = dict[str, Any]  # argument names and values, in order


def same_value(got: Any, expected: Any) -> bool:
    """Equal up to rounding and container: a dict for a Series, a list for an array."""
    try:
        if isinstance(expected, Mapping | pd.Series):
            if isinstance(got, pd.DataFrame):  # a frame of names and values, or of values alone
                got = got.set_index(got.columns[0]) if got.shape[1] == 2 else got
                got = got.squeeze(axis=1)
            if not isinstance(got, Mapping | pd.Series) or len(got) != len(expected):
                return False
            return all(same_value(got[key], value) for key, value in expected.items())
        got, expected = np.asarray(got), np.asarray(expected)
        if expected.dtype.kind not in "biuf":
            return got.tolist() == expected.tolist()
        if got.dtype.kind in "SU" or got.shape != expected.shape:
            return False
        return bool(np.allclose(got.astype(float), expected, rtol=1e-6, atol=1e-9, equal_nan=True))
    except (KeyError, IndexError, TypeError, ValueError):
        return False


@dataclass(frozen=True)
class Mistake:
    """A likely slip. Either `like` makes it, or it shows only in the cases where `when` holds."""

    advice: str
    like: Callable[..., Any] | None = None
    when: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Exercise:
    """`cases()` lists the arguments to try, smallest first, and `reference` gives right answers.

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
