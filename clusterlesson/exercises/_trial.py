"""Run a learner's function on one case, and note all that it does."""

import copy
import io
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..timing import _peak_bytes
from ._exercise import Case


@dataclass
class Trial:
    case: Case
    got: Any = None
    error: BaseException | None = None
    changed: str | None = None  # the first argument that the function altered
    printed: str = ""
    peak_bytes: int = 0


def run_trial(function: Callable[..., Any], case: Case, *, trace_memory: bool = False) -> Trial:
    trial, given, printed = Trial(case), copy.deepcopy(case), io.StringIO()
    try:
        with redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            trial.got = function(*given.values())
            trial.printed = printed.getvalue()
            if trace_memory:  # in a second call, when imports and compilation are over
                trial.peak_bytes = _peak_bytes(partial(function, *copy.deepcopy(case).values()))
    except (Exception, SystemExit) as error:
        trial.error, trial.printed = error, printed.getvalue()
    trial.changed = next((name for name in case if _differs(case[name], given[name])), None)
    return trial


def _differs(before: Any, after: Any) -> bool:
    if isinstance(before, pd.DataFrame):
        return not before.equals(after)
    return not np.array_equal(before, after)


def describe_error(error: BaseException, function: Callable[..., Any]) -> str:
    """The exception, and the learner's own line that raised it, with no traceback."""
    source = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source]
    line = f"\nThe line was: {own[-1].line}" if own and own[-1].line else ""
    return f"{type(error).__name__}: {str(error)[:400]}{line}"


def describe_value(value: Any) -> str:
    """A short, plain form, the same on every version of NumPy and pandas."""
    if isinstance(value, pd.DataFrame):
        return "\n" + value.to_string(max_rows=12)
    if isinstance(value, pd.Series | dict):
        pairs = [f"{describe_value(key)}: {describe_value(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs[:12]) + ", ..." * (len(pairs) > 12) + "}"
    if isinstance(value, np.ndarray | np.generic | pd.Categorical):
        if np.size(value) > 60:
            return f"an array of shape {np.shape(value)}"
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(describe_value, value[:60])) + ", ..." * (len(value) > 60) + "]"
    if isinstance(value, float):
        return f"{value:.12g}" if abs(value) >= 1e5 else f"{value:.6g}"
    return repr(value)[:300]
