"""Where runs start, and the best of several."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_random_state

from .._threads import cut, thread_count, thread_map
from ._rows import dense_rows, row_products, unit_rows
from ._tuned import Run, run_together

_GROUP_BYTES = 64 << 20


def partition_centers(X: Any, labels: np.ndarray, k: int) -> np.ndarray:
    """The direction of each cluster's sum; where there is none, that of some row."""
    n = len(labels)
    sums = sparse.csc_array((np.ones(n, X.dtype), labels, np.arange(n + 1)), (k, n)) @ X
    centers, used = unit_rows(dense_rows(sums, slice(None)))
    if not used.all():
        centers[~used] = dense_rows(X, np.flatnonzero(~used) % n)
    return centers


def random_partition(X: Any, k: int, rng: np.random.Generator) -> np.ndarray:
    """Deal the rows into k clusters of equal size."""
    return partition_centers(X, rng.permutation(X.shape[0]) % k, k)


def plus_plus(X: Any, k: int, rng: np.random.Generator) -> np.ndarray:
    """Draw rows one by one, favouring those far from all drawn so far.

    For unit rows, 1 - cosine is half the squared distance, so this is k-means++.
    """
    n = X.shape[0]
    centers, far = np.empty((k, X.shape[1]), X.dtype), np.full(n, 2.0)
    for center in centers:
        center[:] = dense_rows(X, rng.choice(n, 1, p=far / far.sum() if far.any() else None))[0]
        far = np.minimum(far, np.maximum(1 - row_products(X, center), 0))
    return centers


INITS = {"random-partition": random_partition, "k-means++": plus_plus}


def best_run(
    X: Any,
    n_clusters: int,
    start: Callable[[np.random.Generator], np.ndarray],
    n_init: int,
    random_state: int | np.random.RandomState | None,
    **stop: Any,
) -> Run:
    """`n_init` seeded runs, in groups that each take one thread. The earliest best run wins."""
    seeds = check_random_state(random_state).randint(2**31 - 1, size=n_init)
    run_bytes = 16 * n_clusters * X.shape[1] + 4 * (n_clusters + 3) * X.shape[0]
    group_size = min(-(-len(seeds) // thread_count()), max(1, _GROUP_BYTES // run_bytes))
    best: dict[tuple[float, int], Run] = {}
    lock = Lock()

    def attempt(group: slice) -> None:
        starts = [start(np.random.default_rng(seed)) for seed in seeds[group]]
        for at, result in enumerate(run_together(X, starts, **stop), group.start):
            with lock:  # keep only the leader: centres of sparse text are large
                best[-result.objectives[-1], at] = result
                if len(best) > 1:
                    del best[max(best)]

    thread_map(attempt, cut(len(seeds), group_size))
    return _merge_twins(*best.values())


def _merge_twins(result: Run) -> Run:
    """Make centres that differ only by rounding equal, and give their rows to the first."""
    exact = unit_rows(result.centers.astype(np.float64))[0]
    first = np.array(
        [np.argmax(row_products(exact[: k + 1], row) > 1 - 1e-12) for k, row in enumerate(exact)]
    )
    return Run(result.centers[first], first[result.labels], result.objectives)
