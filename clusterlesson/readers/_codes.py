"""Values that a user declares to mean "no answer", such as 99, -999 or "refused"."""

from collections.abc import Iterable, Mapping
from numbers import Real

import numpy as np
import pandas as pd

from ._numbers import is_number, to_float

Code = float | str
Codes = float | Iterable[Code] | Mapping[str | int, Code | Iterable[Code]]


def as_codes(given: object) -> list[Code]:
    """One code or several, as a list."""
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    codes: list = [*given] if several else [given]  # type: ignore[misc]
    for code in codes:
        if isinstance(code, bool) or not isinstance(code, Real | str):
            raise ValueError(
                'missing must be "error", "drop" or "keep", or else numbers or texts that mean '
                f'"no answer", as in [99, -999] or {{"age": [-1]}}; got {code!r:.40}.'
            )
    return codes


def find_codes(column: np.ndarray, codes: list[Code]) -> np.ndarray:
    """Which cells hold a code. A number matches however it is written, and a text in any case."""
    texts = {code.strip().casefold() for code in codes if isinstance(code, str)}
    numbers = {float(code) for code in codes if not isinstance(code, str)}
    numbers |= {_value(text) for text in texts if is_number(text)}
    if column.dtype != object:
        return np.isin(column, [*numbers])
    positions, distinct = pd.factorize(column)
    cells = [cell.strip().casefold() for cell in distinct]
    return np.array([cell in texts or _value(cell) in numbers for cell in cells])[positions]


def _value(cell: str) -> float:
    """The number in a cell, before the file's decimal mark is known, or NaN."""
    with_point = to_float(cell, ".")
    return to_float(cell, ",") if np.isnan(with_point) else with_point
