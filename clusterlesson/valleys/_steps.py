"""Blur the steps in which values were recorded: the gap between answers 3 and 4 is no valley.

Two equal bells add up to one peak if they are at most two standard deviations apart. So noise with
a standard deviation of half a step is the least that closes every such gap.
"""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ._graph import NEAR

_ROWS_TO_SEE_A_GRID = 2000
_OFTEN = 0.03  # of the rows make one move on a grid; rounding alone repeats a move a few times


def blurred(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The rows, with noise added to the values that were recorded in steps."""
    noise = np.column_stack([_half_steps(column) for column in X.T])
    distinct = np.unique(X[:_ROWS_TO_SEE_A_GRID], axis=0)
    no_steps = [2 * len(np.unique(column)) > len(distinct) for column in distinct.T]
    if any(no_steps):
        noise[:, no_steps] = noise[:, no_steps].clip(_grid_step(distinct[:, no_steps], rng) / 2)
    return X + noise * rng.normal(size=X.shape)


def _half_steps(column: np.ndarray) -> np.ndarray:
    """For a value that rows share, half the way to the nearest that is at least half as common.

    Rarer values between do not shorten the step: ages that heap at 30 and 40 were rounded to tens.
    A heap that has no equal, such as blanks filled with the mean, is spread like the other values,
    so that a real gap between it and them stays open.
    """
    values, at, counts = np.unique(column, return_inverse=True, return_counts=True)
    noise = np.zeros(len(values))
    if len(values) == 1:
        return noise[at]
    second_most = np.sort(counts)[-2]
    for count in np.unique(counts[counts > 1]):
        peers = values[_is_peer(counts, min(count, second_most))]
        gaps = np.diff(peers, prepend=-np.inf, append=np.inf)
        position = np.searchsorted(peers, values[counts == count])
        noise[counts == count] = np.minimum(gaps[position], gaps[position + 1]) / 2
    if (heap := lone_heap(counts)) is not None:
        beside = np.argsort(np.abs(values - values[heap]))[1]
        noise[heap] = max(min(noise[heap], noise[beside]), column[at != heap].std())
    return noise[at]


def lone_heap(counts: np.ndarray) -> int | None:
    """The position of the largest count, if no other is half as large."""
    if len(counts) < 2 or _is_peer(np.sort(counts)[-2], counts.max()):
        return None
    return int(counts.argmax())


def _is_peer(counts: np.ndarray, count: int) -> np.ndarray:
    """Whether values are at least half as common as one with `count` rows, but for chance."""
    return 2 * counts >= count - 2 * np.sqrt(count)


def _grid_step(X: np.ndarray, rng: np.random.Generator) -> float:
    """The step of a grid that has been turned, as by PCA, so that no column shows it; or 0.

    On a grid, the very same move leads from many a row to one of its near rows.
    """
    n_moves = min(NEAR, 2 * X.shape[1], len(X) - 1)  # on a grid, two for each axis
    if not n_moves:
        return 0.0
    nearest = NearestNeighbors(n_neighbors=n_moves).fit(X).kneighbors(return_distance=False)
    moves = (X[nearest] - X[:, np.newaxis]).reshape(-1, X.shape[1])
    lengths = np.linalg.norm(moves, axis=1)
    prints = np.round(moves @ rng.random(X.shape[1]) / (np.median(lengths) or 1), 7)
    _, at, counts = np.unique(prints, return_inverse=True, return_counts=True)
    repeated = counts[at] > max(2, _OFTEN * len(X))
    return float(np.median(lengths[repeated])) if repeated.any() else 0.0
