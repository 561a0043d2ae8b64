"""Search the values of K for the most groups that valleys separate."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._pairing import check_row_order
from ..spherical import SphericalKMeans
from ..valleys import FEWEST_ROWS, checked_rows, count_groups, sample_of
from ._kmeans import SideBySideKMeans
from ._models import checked_ks, checked_model, labels_of, set_to

_LADDER = (*range(2, 11), 12, 15, 18, 22, 27, 33, 40, 50, 64, 80, 100, 128)


def count_clusters(
    X: Any,
    ks: Iterable[int] | None = None,
    *,
    model: Any = None,
    groups: Any = None,
    random_state: int = 0,
) -> int:
    """The number of groups in X that valleys separate; 1 if no split is supported.

    The rows are clustered for each K in `ks`, by default up to 128, and neighbouring clusters with
    no valley between them are joined. The most groups that remain is the count. Groups that
    overlap, or have few rows, can be real and yet be counted as one.

    `model` is as in `score_k`, by default k-means. `groups` is as in `separation`.

    >>> count_clusters([[x] for x in [*range(20), *range(50, 70), *range(100, 120)]])
    3
    """
    seed = whole_number(random_state, "random_state", least=0)
    check_row_order(X=X, groups=groups)
    X, rng = checked_rows(X), np.random.default_rng(seed)
    if model is not None and isinstance(checked_model(model), SphericalKMeans):
        X = normalize(X)
    rows, kept = sample_of(X, groups, rng)
    n = len(rows)
    to_try = [k for k in checked_ks(_LADDER if ks is None else ks) if 2 <= k <= n // FEWEST_ROWS]
    if not to_try:
        return 1

    # These are many small fits, which the libraries' own threads slow down.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a K too large for the rows is no fault
        if model is None:
            most = max(to_try[-1], min(n // FEWEST_ROWS, _LADDER[-1]))
            cluster = _kmeans_for_any_k(rows, most, seed)
        else:

            def cluster(k: int) -> np.ndarray:
                return labels_of(set_to(model, k, seed), X[kept])

        # Many groups may show no valley until K is nearly right. Another model's fits cost more.
        patience = max(12, min(n // 8, 22), n // 20 if model is None else 0)
        counts = [count_groups(rows, _best_cut_of_a_column(rows), rng, tries=rows.shape[1])]

        def best() -> int:
            return max(count.groups for count in counts)

        for k in to_try:
            if ks is not None or k <= max(patience, 2 * best()):
                counts.append(count_groups(rows, cluster(k), rng))
        if ks is None:  # the truth may lie between two rungs of the ladder, a little above the best
            for k in range(2, to_try[-1]):
                if k not in to_try and best() < k <= 1.25 * best() + 2:
                    counts.append(count_groups(rows, cluster(k), rng))
    return best() if any(count.divided for count in counts) else 1


def _kmeans_for_any_k(X: np.ndarray, most: int, seed: int) -> Callable[[int], np.ndarray]:
    """k-means that starts from `most` small clusters, merged by Ward's rule until K are left.

    Among dozens of groups, random starts nearly always split one and join two. This seldom does.
    """
    fit = KMeans(most, n_init=1, max_iter=10, random_state=seed).fit(X)
    centres, sizes = fit.cluster_centers_, np.bincount(fit.labels_, minlength=most).clip(1)
    starts = {most: centres}
    for k in range(most - 1, 1, -1):
        costs = cdist(centres, centres, "sqeuclidean") / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        pair = list(np.unravel_index(costs.argmin(), costs.shape))
        merged = np.average(centres[pair], axis=0, weights=sizes[pair])
        centres = starts[k] = np.vstack([np.delete(centres, pair, axis=0), merged])
        sizes = np.append(np.delete(sizes, pair), sizes[pair].sum())

    def cluster(k: int) -> np.ndarray:
        fit = KMeans(k, init=starts[k], n_init=1, max_iter=30).fit(X)
        if k <= 6:  # for a few clusters, random starts often do better
            other = SideBySideKMeans(k, random_state=seed).fit(X)
            if np.sum((X - other.cluster_centers_[other.labels_]) ** 2) < fit.inertia_:
                return other.labels_
        return fit.labels_

    return cluster


def _best_cut_of_a_column(X: np.ndarray) -> np.ndarray:
    """The two clusters that explain the largest share of one column's variance.

    Among many columns of noise, k-means can miss two groups that are plain in a single column.
    """
    n, centred = len(X), X - X.mean(axis=0)
    ordered, below = np.sort(centred, axis=0), np.arange(1, n)[:, np.newaxis]
    explained = ordered.cumsum(axis=0)[:-1] ** 2 / (below * (n - below))
    explained /= X.var(axis=0).clip(1e-300)
    explained[: n // 10] = explained[n - 1 - n // 10 :] = 0  # or an outlier would be the best cut
    row, column = np.unravel_index(explained.argmax(), explained.shape)
    return (centred[:, column] > ordered[row, column]).astype(int)
