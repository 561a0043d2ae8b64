"""Measure the time and memory of function calls."""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from tqdm import tqdm

from ._checks import whole_number

__all__ = ["measure"]


def measure(
    calls: Mapping[Any, Callable[[], object]],
    *,
    names: Sequence[str] = ("method",),
    repeats: int = 3,
    memory: bool = True,
    progress: bool = False,
) -> pd.DataFrame:
    """Time each call, and return one row for each call and repeat.

    The keys of `calls` fill the columns `names`, so with several names each key is a tuple. The
    other columns are `repeat`, `seconds` and, with `memory`, `peak_mib`. The calls take turns, so
    that a busy moment does not fall on one of them alone.

    Memory is traced in one more run, because tracing slows Python down. It counts what Python,
    NumPy and pandas allocate beyond what was there before, and misses private buffers in C code.
    """
    whole_number(repeats, "repeats")
    labels = {key: key if len(names) > 1 else (key,) for key in calls}
    for key, call in calls.items():
        if not callable(call):
            raise TypeError(f"calls[{key!r}] is not a function. Write lambda: f(x), not f(x).")
        if not isinstance(labels[key], tuple) or len(labels[key]) != len(names):
            raise ValueError(f"Each key must be a tuple with a value for each of {names}: {key!r}.")

    seconds: dict[Any, list[float]] = {key: [] for key in calls}
    peaks = {}
    turns = [(turn, key) for turn in range(repeats + memory) for key in calls]
    for turn, key in tqdm(turns, "measuring", disable=not progress, file=sys.stdout, ncols=80):
        if turn < repeats:
            seconds[key].append(_seconds(calls[key]))
        else:
            peaks[key] = _peak_bytes(calls[key]) / 2**20
    rows = [
        (*labels[key], repeat, took, *([peaks[key]] if memory else []))
        for key in calls
        for repeat, took in enumerate(seconds[key])
    ]
    return pd.DataFrame(rows, columns=[*names, "repeat", "seconds", *["peak_mib"] * memory])


def _seconds(call: Callable[[], object]) -> float:
    gc.collect(1)  # the last call's rubbish is not this call's cost
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def _peak_bytes(call: Callable[[], object]) -> int:
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        before = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        call()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
