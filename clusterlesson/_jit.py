"""How this package compiles a loop. Import it late: Numba takes a while to load.

A student waits for each kernel's first call. Numba compiles each NumPy function that a kernel uses
as well, which can take longer than the kernel: so prefer a plain loop, or do that step outside.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from ._folders import cache_folder, can_write

# Sums may be reordered, so that they use vector instructions. The rest of `fastmath` stays off:
# it would let the compiler assume that there is no NaN.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,  # nothing calls a kernel from C, and that entry takes time to compile
}
_CONFIG: Any = numba.config  # its settings are made at run time, where mypy cannot see them


@cache
def _code_cache() -> str:
    """A writable folder, or "". Numba's own search can hang on Windows; see `can_write`."""
    folders = [_CONFIG.CACHE_DIR, Path(__file__).parent / "__pycache__", cache_folder()]
    return next((str(folder) for folder in folders if folder and can_write(Path(folder))), "")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on the first call, and keep the result on disk if any cache folder is writable."""
    users_choice, folder = _CONFIG.CACHE_DIR, _code_cache()
    _CONFIG.CACHE_DIR = folder  # Numba reads it here, and not again for this function
    try:
        return numba.njit(cache=bool(folder), **_OPTIONS)(function)
    finally:
        _CONFIG.CACHE_DIR = users_choice


def inner_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that only kernels call. It is compiled with them, and kept on disk in them."""
    return register_jitable(**_OPTIONS)(function)


def read_only(array: np.ndarray, dtype: Any = None) -> np.ndarray:
    """A contiguous, read-only view or copy, so that one compiled version serves every input."""
    view = np.ascontiguousarray(array, dtype=dtype).view()
    view.flags.writeable = False
    return view
