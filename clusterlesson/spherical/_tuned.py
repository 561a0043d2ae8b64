"""Runs of spherical k-means on unit rows: the steps of `spherical_steps`, with less work.

Several runs advance together, so that each round reads the rows from memory once for all of
them. They share nothing else: a run gives the same result in any company.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ._rows import aligned_zeros, dense_rows, row_products

_MOST_BOUNDS = 1 << 25  # for one run; beyond this, do without bounds rather than fill the memory
_NOTHING = 1e-9  # a sum this short is an empty cluster's rounding error


class Run(NamedTuple):
    centers: np.ndarray
    labels: np.ndarray
    objectives: list[float]  # the sum of cosines, after each assignment

    @property
    def objective(self) -> float:
        return self.objectives[-1]


def run_together(
    X: Any,
    weights: np.ndarray,
    starts: list[np.ndarray],
    max_iter: int,
    tol: float = 0,
    atol: float = 0,
    caution: float = 1,
) -> list[Run]:
    """Assign rows to each set of unit centres in `starts`, then improve both.

    A run stops when no row moves, or when a round gains no more than `atol`, plus the share `tol`
    of what is left to gain: the objective's distance from a cosine of 1 for every row.

    With a `caution` under 1, the bounds allow for only that share of each centre's travel. Few rows
    lie along its path, so few moves are missed, but the labels need no longer be the nearest.
    """
    from . import _kernels

    n, (k, d), n_runs = X.shape[0], starts[0].shape, len(starts)
    by_term = sparse.issparse(X)
    shape = (n_runs, d, k) if by_term else (n_runs, k, d)
    stored = aligned_zeros(shape, X.dtype), aligned_zeros(shape, np.float64)
    centers, sums = (array.swapaxes(1, 2) if by_term else array for array in stored)
    rows = (X.data, X.indices, X.indptr) if by_term else X
    reassign = _kernels.reassign_sparse if by_term else _kernels.reassign_dense
    for r, start in enumerate(starts):
        centers[r] = start
    labels, travelled = np.full((n_runs, n), -1, np.intp), np.zeros((n_runs, k))
    keep_bounds = max_iter > 0 and n * k <= _MOST_BOUNDS
    bounds = np.zeros((n_runs, n if keep_bounds else _kernels.BLOCK, k + 1), np.float32)
    results = [Run(centers[r], labels[r], []) for r in range(n_runs)]
    active, perfect = list(range(n_runs)), float(weights.sum())
    while active:
        # The margin covers rounding in the cosines and the bounds, so that near ties are measured.
        margins = (1e-4 if keep_bounds else np.inf) + 1e-6 * travelled.max(axis=1)
        moved, which = np.zeros(n_runs, np.intp), np.array(active)
        reassign(rows, weights, which, *stored, caution * travelled, bounds, margins, labels, moved)
        for r in active.copy():
            targets, objectives = sums[r], results[r].objectives
            total, lengths, shortest = _kernels.appraise(targets, centers[r])
            gain = total - objectives[-1] if objectives else np.inf
            objectives.append(total)
            enough = 0 if shortest < _NOTHING else atol + tol * max(perfect - total, 0)
            if moved[r] == 0 or gain <= enough or len(objectives) > max_iter:
                active.remove(r)
                continue
            if shortest < _NOTHING:
                targets, lengths = _restart(X, labels[r], targets, lengths)
            _kernels.recenter(targets, lengths, centers[r], travelled[r])
    return results


def _restart(
    X: Any, labels: np.ndarray, sums: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The sums and lengths, each empty one replaced by a row that its own cluster fits worst."""
    fit = np.empty(len(labels))
    for k in np.unique(labels):
        members = np.flatnonzero(labels == k)
        fit[members] = row_products(X[members], sums[k]) / max(lengths[k], _NOTHING)
    empty = lengths < _NOTHING
    targets = sums.copy("K")
    targets[empty] = dense_rows(X, np.resize(np.argsort(fit, kind="stable"), empty.sum()))
    return targets, np.where(empty, 1, lengths)
