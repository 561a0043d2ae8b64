"""Values as JSON, which is safe to read whoever wrote it, and the same on every version of pandas.

What JSON lacks is an object of one entry: a kind, and the arguments that build it.
"""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

MOST_CELLS = 2**21  # in one array
_MOST_PADDED = 2**26  # characters, were all of a value's texts as long as its longest


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for what is not data. `kind` is "function", "generator" or the name of its type.

    It has those of the object's public attributes that are data, such as a model's `labels_`.
    """

    kind: str
    text: str
    attributes: dict[str, Any] = field(default_factory=dict, compare=False)

    def __repr__(self) -> str:
        return self.text

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("attributes", ()):
            raise AttributeError(f"This copy of an object holds only its data, and no `{name}`.")
        return self.attributes[name]


def to_json(value: Any, *, exact: bool = False) -> str:
    """A value of another type becomes the nearest plain one or, if `exact`, raises TypeError."""
    return json.dumps(_encoded(value, exact))


def from_json(text: str) -> Any:
    """Raises ValueError for any text but the JSON of a plain value."""
    try:
        return json.loads(text, object_hook=_built)
    except Exception as error:  # each builder refuses in its own way
        raise ValueError("This is not plain data.") from error


def require_modest(value: Any) -> None:
    """An array pads each text to the longest, so a short list can be made to fill the memory."""
    parts = [value]
    for part in parts:
        if isinstance(part, list | tuple | set | dict):
            parts += part.values() if isinstance(part, dict) else part
    longest = max((len(part) for part in parts if isinstance(part, str)), default=0)
    if len(parts) * longest > _MOST_PADDED:
        raise ValueError("This would fill the memory as an array.")


def _encoded(value: Any, exact: bool) -> Any:
    def built(kind: str, *arguments: Any) -> dict[str, Any]:
        return {kind: _encoded(list(arguments), exact)}

    match value:
        case np.floating():
            return float(value)
        case np.generic():
            return _encoded(value.item(), exact)
        case None | str() | int() | float():
            return value
        case complex():
            return built("complex", value.real, value.imag)
        case list():
            return [_encoded(item, exact) for item in value]
        case tuple():
            return built("tuple", list(value))
        case set() | frozenset():
            return built("set", list(value))
        case dict():
            return built("dict", list(value.items()))
        case np.ndarray():
            return {"array": [_cells(np.asarray(value), exact), value.dtype.str, value.shape]}
        case pd.Categorical():
            return built("categorical", list(value), list(value.categories), value.ordered)
        case pd.Series():
            return built("series", _column(value), list(value.index), value.name)
        case pd.DataFrame():
            columns = {at: _column(column) for at, (_, column) in enumerate(value.items())}
            return built("frame", columns, list(value.index), list(value.columns))
        case Opaque():
            return built("opaque", value.kind, value.text, value.attributes)
    if exact:
        raise TypeError(f"a {type(value).__name__}")
    return _encoded(_nearest(value), exact)


def _cells(array: np.ndarray, exact: bool) -> list[Any]:
    if array.size > MOST_CELLS:
        raise TypeError(f"an array of shape {array.shape}")
    if array.dtype.kind in "Mm":  # dates and durations
        array = array.astype(np.int64)
    cells = array.ravel().tolist()
    return cells if array.dtype.char in "?ilqfd" else _encoded(cells, exact)


def _column(series: pd.Series) -> Any:
    return series.array if series.dtype == "category" else series.to_numpy()


def _nearest(value: Any) -> Any:
    if callable(value):
        return Opaque("function", getattr(value, "__name__", "a function"))
    if isinstance(value, Iterator):
        return Opaque("generator", "a generator")
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return set(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes) and len(value) <= MOST_CELLS:
        return list(value)
    if hasattr(value, "__array__"):
        return np.asarray(value)
    if hasattr(value, "toarray"):
        return value.toarray()
    if hasattr(value, "__float__"):
        return float(value)
    return Opaque(type(value).__name__, repr(value)[:1000], _plain_attributes(value))


def _plain_attributes(value: Any) -> dict[str, Any]:
    attributes = {}
    for name, attribute in getattr(value, "__dict__", {}).items():
        if not name.startswith("_"):
            with suppress(TypeError, RecursionError):
                _encoded(attribute, exact=True)
                attributes[name] = attribute
    return attributes


def _built(entry: dict[str, Any]) -> Any:
    [(kind, arguments)] = entry.items()
    return _BUILDERS[kind](*arguments)


def _array(cells: list[Any], dtype: str, shape: list[int]) -> np.ndarray:
    kind = np.dtype(dtype).kind
    if math.prod(max(length, 1) for length in shape) > MOST_CELLS:
        raise ValueError("The array is too large.")
    if kind != "U":
        return np.fromiter(cells, dtype if kind in "biufcMm" else object).reshape(shape)
    require_modest(cells)
    return np.array(cells, str).reshape(shape)


def _frame(columns: dict[Any, Any], index: list[Any], names: list[Any] | None = None) -> Any:
    if len(columns) * len(index) > MOST_CELLS:
        raise ValueError("The frame is too large.")
    return pd.DataFrame(columns, index).set_axis(names or list(columns), axis=1)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "complex": complex,
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "array": _array,
    "categorical": pd.Categorical,
    "series": lambda values, index, name: pd.Series(values, index, name=name),
    "frame": _frame,
    "opaque": lambda kind, text, attributes=(): Opaque(str(kind), str(text), dict(attributes)),
}
