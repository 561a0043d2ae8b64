"""Values, errors and printed output, in a few lines each."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..runner import Failure


def cut_short(text: str, characters: int = 600, lines: int = 14) -> str:
    kept = "\n".join(text[:characters].split("\n")[:lines])
    return text if kept == text else f"{kept} ... (cut short)"


def describe_value(value: Any) -> str:
    """A short, plain form, the same on every version of NumPy and pandas."""
    return cut_short(_plain(value, depth=4))


def _plain(value: Any, depth: int) -> str:
    if depth == 0:  # a list can hold itself
        return "..."
    if isinstance(value, pd.DataFrame):
        return "\n" + value.to_string(max_rows=10, max_cols=8)
    if isinstance(value, pd.Series | dict):
        first = islice(value.items(), 12)
        pairs = [f"{_plain(key, depth - 1)}: {_plain(item, depth - 1)}" for key, item in first]
        return "{" + ", ".join(pairs) + ", ..." * (len(value) > 12) + "}"
    if isinstance(value, np.ndarray | np.generic | pd.Categorical):
        if np.size(value) > 60:
            start = _plain(np.asarray(value).flat[:6], 2)[1:-1]
            return f"an array of shape {np.shape(value)}, starting {start}, ..."
        value = value.tolist()
    if isinstance(value, list | tuple):
        items = [_plain(item, depth - 1) for item in value[:60]]
        return "[" + ", ".join(items) + ", ..." * (len(value) > 60) + "]"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(_plain(item, depth - 1) for item in islice(value, 60))) + "}"
    if isinstance(value, float):
        return f"{value:.12g}" if abs(value) >= 1e5 else f"{value:.6g}"
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a number of over 300 digits"
    return repr(value)


def describe_case(case: dict[str, Any]) -> str:
    arguments = [f"  {key} = {describe_value(value)}" for key, value in case.items()]
    return "\n".join(["The smallest case that shows it:", *arguments])


def describe_error(error: Failure) -> str:
    """The exception, and the learner's own line that raised it, with no traceback."""
    line = f"\nThe line was: {cut_short(error.line)}" if error.line else ""
    detail = f": {cut_short(error.text, 400, 4)}" if error.text else ""
    return f"Your code stopped with {error.kind}{detail}{line}"
