"""Where runs start, and the best of several."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._threads import cut, thread_count, thread_map
from ._rows import (
    cluster_sums,
    dense_rows,
    labels_for_all,
    row_products,
    rows_to_cluster,
    unit_rows,
    warn_of_zeros,
)
from ._tuned import Run, run_together

Start = Callable[[Any, np.ndarray, int, np.random.Generator], np.ndarray]
_GROUP_BYTES = 64 << 20
_FINALISTS = 2
_ROUGH = 30  # how many times `tol` a round must gain, until the finalists are known
_CAUTION = 0.4  # of the bounds until then; at 0.25 the worst of 100 seeds was less accurate


def partition_centers(X: Any, weights: np.ndarray, k: int, labels: np.ndarray) -> np.ndarray:
    """The direction of each cluster's sum; where there is none, that of some row."""
    centers, used = unit_rows(cluster_sums(X, labels, k, weights))
    if not used.all():
        centers[~used] = dense_rows(X, np.flatnonzero(~used) % len(labels))
    return centers


def random_partition(X: Any, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Deal the rows into k clusters of equal size."""
    return partition_centers(X, weights, k, rng.permutation(X.shape[0]) % k)


def plus_plus(X: Any, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Draw rows one by one, favouring those far from all drawn so far.

    For unit rows, 1 - cosine is half the squared distance, so this is k-means++.
    """
    n = X.shape[0]
    centers, far = np.empty((k, X.shape[1]), X.dtype), np.full(n, 2.0)
    for at in range(k):
        if at > 0:
            far = np.minimum(far, np.maximum(1 - row_products(X, centers[at - 1]), 0))
        odds = weights * far
        row = rng.choice(n, 1, p=odds / odds.sum() if odds.any() else None)
        centers[at] = dense_rows(X, row)[0]
    return centers


INITS = {"random-partition": random_partition, "k-means++": plus_plus}


def draw_seeds(random_state: int | np.random.RandomState | None, n: int) -> np.ndarray:
    return check_random_state(random_state).randint(2**31 - 1, size=n)


def leading_runs(
    X: Any, weights: np.ndarray, n_clusters: int, start: Start, seeds: np.ndarray, **stop: Any
) -> list[Run]:
    """A run for each seed, in groups that each take one thread. Returns the finalists, in order."""
    run_bytes = 16 * n_clusters * X.shape[1] + 4 * (n_clusters + 3) * X.shape[0]
    group_size = min(-(-len(seeds) // thread_count()), max(1, _GROUP_BYTES // run_bytes))
    leaders: dict[tuple[float, int], Run] = {}
    lock = Lock()

    def attempt(group: slice) -> None:
        starts = [
            start(X, weights, n_clusters, np.random.default_rng(seed)) for seed in seeds[group]
        ]
        for at, result in enumerate(run_together(X, weights, starts, **stop), group.start):
            with lock:  # keep only the leaders: centres of sparse text are large
                leaders[-result.objective, at] = result
                if len(leaders) > _FINALISTS:
                    del leaders[max(leaders)]

    thread_map(attempt, cut(len(seeds), group_size))
    return [leaders[rank] for rank in sorted(leaders)]


def best_run(
    X: Any, weights: np.ndarray, k: int, start: Start, seeds: np.ndarray, max_iter: int, tol: float
) -> Run:
    """Make every run roughly, until it gains little, and take the leaders on exactly to `tol`.

    A run's last rounds move a few rows each, and seldom change its rank.
    """
    if len(seeds) <= _FINALISTS:
        return leading_runs(X, weights, k, start, seeds, max_iter=max_iter, tol=tol)[0]

    def finish(run: Run) -> Run:
        earlier = run.objectives[:-1]  # the last round is made again
        (rest,) = run_together(X, weights, [run.centers], max_iter - len(earlier), tol)
        return Run(rest.centers, rest.labels, earlier + rest.objectives)

    rough = {"max_iter": max_iter, "tol": _ROUGH * tol, "caution": _CAUTION}
    leaders = leading_runs(X, weights, k, start, seeds, **rough)
    return max(thread_map(finish, leaders), key=lambda run: run.objective)


def best_partition(
    X: Any, k: int, given: np.ndarray | None, n_init: int, random_state: Any, **stop: Any
) -> Run:
    """The best plain run from the `given` labels, or from random ones. X is any rows of floats."""
    rows, used = rows_to_cluster(X, k)

    def start(rows: Any, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        if given is None:
            return random_partition(rows, weights, k, rng)
        return partition_centers(rows, weights, k, given[used])

    seeds = draw_seeds(random_state, n_init)
    best = merge_twins(leading_runs(rows, np.ones(used.sum()), k, start, seeds, **stop)[0])
    labels = labels_for_all(best.labels, used)
    warn_of_zeros(labels)
    return Run(best.centers[:, : X.shape[1]], labels, best.objectives)


def merge_twins(result: Run) -> Run:
    """Make centres that differ only by rounding equal, and give their rows to the first."""
    exact = unit_rows(result.centers.astype(np.float64))[0]
    first = np.array(
        [np.argmax(row_products(exact[: k + 1], row) > 1 - 1e-12) for k, row in enumerate(exact)]
    )
    return Run(result.centers[first], first[result.labels], result.objectives)
