"""New cases for the course's exercises, made from the ones that anyone can read.

A case must stay one that the task allows: rows of length 1, labels with no gap, one best matching.
So nothing is invented. Rows are repeated, and counts and sizes are scaled.
"""

from collections import Counter
from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from ..runner import to_json
from ._exercise import Case, CourseExercise, Vary, WorkedCase, size_of
from ._trial import result_of

HOW_MANY = 12
MOST_MISSES = 2  # a new case can land on a tie, or an empty cluster, that the task does not settle
_MOST_CELLS = 1000  # a larger case is there to measure memory


def varied_cases(exercise: CourseExercise, vary: Vary, seed: Any) -> list[WorkedCase]:
    """Of many, those whose results are least like their original's and each other's."""
    rng = np.random.default_rng(seed)
    originals = [pair for pair in exercise.worked_cases if size_of(pair[0]) <= _MOST_CELLS]
    cases = [case for case, _ in originals]
    seen: Counter[str] = Counter()
    ranked: list[tuple[int, WorkedCase]] = []
    for case, old_result in islice(cycle(reversed(originals)), 3 * HOW_MANY):
        varied = vary(case, cases, rng)
        if (result := result_of(exercise.reference, varied)) is None:
            continue
        text = to_json(result)
        likeness = seen[text] + (text == to_json(old_result))
        seen[text] += 1
        ranked.append((likeness, (varied, result)))
        if sum(likeness <= 1 for likeness, _ in ranked) == HOW_MANY:
            break
    return [worked for _, worked in sorted(ranked, key=lambda pair: pair[0])[:HOW_MANY]]


def vary(case: Case, cases: list[Case], rng: np.random.Generator) -> Case:
    """The general rule. The other `cases` show which arguments belong together."""
    sized = [name for name, value in case.items() if _length(value)]
    if not sized:
        return {name: value * int(rng.integers(2, 10)) for name, value in case.items()}
    if all(_is_count_table(case[name]) for name in sized):
        return case | {name: _recounted(case[name], rng) for name in sized}
    lengths = {name: [_length(other[name]) for other in cases] for name in sized}
    longest = max(lengths.values(), key=sum)
    together = [name for name in sized if lengths[name] == longest]
    count = _length(case[together[0]])
    rows = np.sort(np.append(np.arange(count), rng.integers(count, size=rng.integers(1, 8))))
    return case | {name: _taken(case[name], rows) for name in together}


def _length(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") and not isinstance(value, str | dict) else 0


def _is_count_table(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind == "i"


def _recounted(table: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Less is added than the factor, so a sum of cells that was the larger stays the larger."""
    factor = int(rng.integers(3, 6))
    extra = rng.multinomial(factor - 1, np.full(table.size, 1 / table.size))
    return factor * table + extra.reshape(table.shape)


def _taken(value: Any, rows: np.ndarray) -> Any:
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.iloc[rows].reset_index(drop=True)
    return [value[row] for row in rows] if isinstance(value, list | tuple) else value[rows]
