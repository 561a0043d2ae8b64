"""Three ways to pick one cell in each row of a wide table, no two in a column, for the most."""

from collections import deque
from collections.abc import Callable
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

from ._hungarian import hungarian_steps

MOST_FOR_BRUTE_FORCE = 9


def _scipy(counts: np.ndarray) -> np.ndarray:
    return linear_sum_assignment(counts, maximize=True)[1]


def _hungarian(counts: np.ndarray) -> np.ndarray:
    *_, owner = deque(hungarian_steps(counts.max() - counts), maxlen=1)[0]
    return np.argsort(owner)[-len(counts) :]


def _brute_force(counts: np.ndarray) -> np.ndarray:
    n_rows, n_columns = counts.shape
    if n_columns > MOST_FOR_BRUTE_FORCE:
        raise ValueError(
            f"Brute force tries every matching, which is too slow beyond {MOST_FOR_BRUTE_FORCE} "
            f"classes or clusters, and here there are {n_columns:,}. Use solver='scipy'."
        )
    choices = np.array(list(permutations(range(n_columns), n_rows)))
    return choices[counts[np.arange(n_rows), choices].sum(axis=1).argmax()]


SOLVERS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "scipy": _scipy,
    "hungarian": _hungarian,
    "brute_force": _brute_force,
}


def best_pairs(counts: np.ndarray, solver: str = "scipy") -> tuple[np.ndarray, np.ndarray]:
    """Rows, in order, and their columns, for a table of any shape."""
    if counts.size == 0:
        return np.array([], int), np.array([], int)
    if counts.shape[0] <= counts.shape[1]:
        return np.arange(len(counts)), SOLVERS[solver](counts)
    rows = SOLVERS[solver](counts.T)
    return np.sort(rows), np.argsort(rows)
