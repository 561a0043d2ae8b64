"""Measures of how well K clusters suit X. `fit(X, k)` returns a fitted clustering model."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.mixture import GaussianMixture

from ..error import kmeans_error, split_sets

Fit = Callable[[np.ndarray, int], Any]
_REFERENCES = 10
_SPLITS = 5
_MOST_FOR_FULL_COVARIANCE = 30  # features; beyond this a mixture has too many parameters to fit


def error(X: np.ndarray, k: int, fit: Fit, seed: int) -> dict[str, float]:
    """Mean squared distance to the nearest centre, for centres fitted on half of the rows."""
    sets = split_sets(len(X), random_state=seed)
    centers = fit(X[sets == "train"], k).cluster_centers_
    return (kmeans_error(X, centers, sets) / sets.value_counts()).to_dict()


def _log_error(X: np.ndarray, k: int, fit: Fit) -> float:
    total = kmeans_error(X, fit(X, k).cluster_centers_, np.zeros(len(X), int)).sum()
    return np.log(max(total, np.finfo(float).tiny))


def gap(X: np.ndarray, k: int, fit: Fit, seed: int) -> dict[str, float]:
    """How far the log error falls below that of data with no clusters (Tibshirani et al., 2001).

    The references are uniform in the box round X along its principal axes.
    """
    mean, rng = X.mean(axis=0), np.random.default_rng(seed)
    axes = np.linalg.svd(X - mean, full_matrices=False).Vh
    axes *= np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, np.newaxis]
    turned = (X - mean) @ axes.T
    boxes = (rng.uniform(turned.min(0), turned.max(0), turned.shape) for _ in range(_REFERENCES))
    expected = np.array([_log_error(box @ axes + mean, k, fit) for box in boxes])
    return {
        "gap": expected.mean() - _log_error(X, k, fit),
        "gap_error": expected.std() * np.sqrt(1 + 1 / _REFERENCES),
    }


def silhouette(X: np.ndarray, k: int, fit: Fit, seed: int) -> dict[str, float]:
    """The mean silhouette, which needs two clusters or more."""
    labels = fit(X, k).labels_
    return {"silhouette": metrics.silhouette_score(X, labels) if len(set(labels)) > 1 else np.nan}


def weakest_cluster(own: np.ndarray, predicted: np.ndarray) -> float:
    """The least share, over the `own` clusters, of pairs that `predicted` also keeps together."""
    counts = metrics.cluster.contingency_matrix(own, predicted)
    sizes = counts.sum(axis=1)
    pairs, kept = sizes * (sizes - 1), (counts * (counts - 1)).sum(axis=1)
    return float((kept[pairs > 0] / pairs[pairs > 0]).min()) if pairs.any() else 0.0


def _train_halves(n: int, seed: int) -> Iterator[np.ndarray]:
    return (split_sets(n, random_state=seed + split) == "train" for split in range(_SPLITS))


def strength(X: np.ndarray, k: int, fit: Fit, seed: int) -> dict[str, float]:
    """How well one half's clusters predict the other's (Tibshirani and Walther, 2005)."""
    shares = []
    for train in _train_halves(len(X), seed):
        own = fit(X[~train], k).labels_
        found = len(set(own)) == k  # with too few distinct rows, there are not k clusters at all
        shares.append(weakest_cluster(own, fit(X[train], k).predict(X[~train])) if found else 0)
    return {"strength": float(np.mean(shares))}


def likelihood(X: np.ndarray, k: int, fit: Fit, seed: int) -> dict[str, float]:
    """A Gaussian mixture's mean log-likelihood on held-out halves."""
    mixture = GaussianMixture(
        k,
        covariance_type="full" if X.shape[1] <= _MOST_FOR_FULL_COVARIANCE else "diag",
        reg_covar=1e-3 * (X.var(axis=0).mean() or 1),  # or rounded data makes spikes
        random_state=seed,
    )
    halves = _train_halves(len(X), seed)
    return {"likelihood": pd.Series(mixture.fit(X[half]).score(X[~half]) for half in halves).mean()}


MEASURES = {measure.__name__: measure for measure in (error, gap, silhouette, strength, likelihood)}
