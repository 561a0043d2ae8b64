"""Escape a local optimum: merge two clusters, split a third, and iterate again.

A round moves one row at a time, so it cannot free a centre that shares a group with another, to
serve two groups that share a centre. With many clusters, nearly every start ends like that.

A cluster adds the length of its rows' sum to the objective, so sums alone price both moves.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._threads import thread_map
from ._rows import cluster_sums, lengths_of, take_rows, unit_rows
from ._starts import plus_plus, random_partition
from ._tuned import Run, run_together

_SPLIT_ROUNDS = 3  # enough to price a split; the run that follows finishes it


class _Split(NamedTuple):
    gain: float
    centers: np.ndarray


def merge_and_split(
    X: Any, weights: np.ndarray, best: Run, seed: int, max_iter: int, tol: float
) -> Run:
    """Make moves for as long as the objective rises."""
    k, rng = len(best.centers), np.random.default_rng(seed)
    for _ in range(max_iter if k > 2 else 0):
        start = _moved_centers(X, weights, best, rng)
        if start is None:
            break
        (trial,) = run_together(X, weights, [start], max_iter, tol)
        gain, left = trial.objective - best.objective, weights.sum() - best.objective
        if gain <= max(tol * left, 1e-14 * weights.sum()):
            break
        best = trial
    return best


def _moved_centers(X: Any, weights: np.ndarray, run: Run, rng: np.random.Generator) -> Any:
    """Centres after every move that pays at once; failing those, after the most promising one."""
    k = len(run.centers)
    sums = cluster_sums(X, run.labels, k, weights).astype(np.float64)
    products, lengths = np.einsum("aj,bj->ab", sums, sums), lengths_of(sums)
    merged = np.sqrt(np.maximum(np.add.outer(lengths**2, lengths**2) + 2 * products, 0))
    costs = np.where(np.tri(k, dtype=bool), np.inf, np.add.outer(lengths, lengths) - merged)
    seeds = rng.integers(2**31, size=k)
    splits = thread_map(
        lambda c: _split(X, weights, np.flatnonzero(run.labels == c), lengths[c], seeds[c]),
        range(k),
    )

    centers, taken = run.centers.copy(), np.zeros(k, bool)
    for c in np.argsort([-split.gain for split in splits], kind="stable"):
        if taken[c]:
            continue
        first, taken[c] = not taken.any(), True
        costs[c] = costs[:, c] = np.inf
        a, b = np.unravel_index(costs.argmin(), costs.shape)
        if splits[c].gain <= (0 if first else max(costs[a, b], 0)):
            return None if first else centers
        if merged[a, b] > 0:
            centers[a] = unit_rows(sums[[a]] + sums[[b]])[0][0]
        centers[[b, c]] = splits[c].centers
        taken[[a, b]] = True
        costs[[a, b]] = costs[:, [a, b]] = np.inf
    return centers


def _split(X: Any, weights: np.ndarray, rows: np.ndarray, length: float, seed: int) -> _Split:
    """The better of two ways to halve a cluster. One suits text; the other finds small groups."""
    if len(rows) < 2:
        return _Split(0, np.empty(0))
    part, shares, rng = take_rows(X, rows), weights[rows], np.random.default_rng(seed)
    columns: Any = slice(None)
    if sparse.issparse(part):  # a cluster uses few of the terms
        columns = np.flatnonzero(np.bincount(part.indices))
        part = part[:, columns]
    starts = [start(part, shares, 2, rng) for start in (random_partition, plus_plus)]
    best = max(run_together(part, shares, starts, _SPLIT_ROUNDS), key=lambda run: run.objective)
    centers = np.zeros((2, X.shape[1]), X.dtype)
    centers[:, columns] = best.centers
    return _Split(best.objective - length, centers)
