"""How this package compiles a loop. Import it late: Numba takes a while to load."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

# Sums may be reordered, so that they use vector instructions. The rest of `fastmath` stays off:
# it would let the compiler assume that there is no NaN.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on the first call, and keep the result on disk if any cache folder is writable."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(**_OPTIONS)(function)


def read_only(array: np.ndarray, dtype: Any = None) -> np.ndarray:
    """A contiguous, read-only view or copy, so that one compiled version serves every input."""
    view = np.ascontiguousarray(array, dtype=dtype).view()
    view.flags.writeable = False
    return view
