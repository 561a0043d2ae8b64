"""The k-means error and clustering accuracy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from genieclust.compare_partitions import normalized_pivoted_accuracy
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix

import clusterlesson as cl
from clusterlesson import datasets

from .race import Line, faster, race, within


def error() -> Iterator[Line]:
    digits = datasets.load_zip_train().X
    narrow = np.random.default_rng(0).normal(size=(1_000_000, 4))
    for name, X, k, target in [
        ("zip.train", digits, 5, 3),
        ("zip.train", digits, 50, 1),
        ("1,000,000 × 4", narrow, 3, 2),
    ]:
        model = KMeans(k, random_state=0).fit(X)
        ours = partial(cl.kmeans_error, X, model.cluster_centers_, cl.split_sets(len(X)))
        np.testing.assert_allclose(ours().sum(), -model.score(X))
        times = race(ours, partial(model.score, X), calls=20)
        yield faster(f"`kmeans_error`, {name}, K = {k}", "`KMeans.score`", times, target)

    X = np.tile(digits, (10, 1))
    flat, ours = X.ravel(), partial(cl.kmeans_error, X, digits[:5], cl.split_sets(len(X)))
    times = race(ours, lambda: flat @ flat, calls=20)
    yield within("`kmeans_error`, zip.train × 10, K = 5", "one threaded read", times, 2)


def accuracy() -> Iterator[Line]:
    rng, n = np.random.default_rng(0), 10_000_000
    true = rng.integers(20, size=n)
    pred = rng.permutation(20)[np.where(rng.random(n) < 0.8, true, rng.integers(20, size=n))]

    def with_scipy() -> float:
        table = confusion_matrix(true, pred)
        return table[linear_sum_assignment(table, maximize=True)].sum() / n

    ours = partial(cl.clustering_accuracy, true, pred)
    np.testing.assert_allclose(ours(), with_scipy())
    mine, scipy, genie = race(ours, with_scipy, partial(normalized_pivoted_accuracy, true, pred))
    work = "`clustering_accuracy`, 10 million labels, K = 20"
    yield faster(work, "`confusion_matrix` and SciPy", [mine, scipy], 10)
    yield faster("the same", "genieclust", [mine, genie], 1)
