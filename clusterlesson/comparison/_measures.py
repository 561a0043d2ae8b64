"""Measures of one clustering. They take cluster codes: 0, 1, 2 and so on, with -1 for noise."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.exceptions import DataConversionWarning
from sklearn.metrics import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    pairwise_distances,
    silhouette_samples,
)
from sklearn.utils import check_array

MOST_ROWS = 5000  # for work that grows with the square of the rows
_FEWEST_ROWS = 20  # of each cluster, in such a sample
_SHUFFLES = 100
_ROUNDING = 1e-5  # of the largest distance: float32 keeps seven digits, and a sum loses two


def sample_rows(codes: np.ndarray, seed: int = 0) -> np.ndarray:
    """The positions of all rows, or of `MOST_ROWS` random ones, with some from every cluster."""
    rows = np.random.default_rng(seed).permutation(len(codes))
    place_in_cluster = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
    reserved = min(_FEWEST_ROWS, MOST_ROWS // len(np.unique(codes)))
    reserved_first = np.argsort(place_in_cluster >= reserved, kind="stable")
    return np.sort(rows[reserved_first[:MOST_ROWS]])


def silhouettes(
    X: Any, codes: np.ndarray, seed: int = 0, metric: Any = "euclidean", **options: Any
) -> tuple[np.ndarray, np.ndarray, float]:
    """The codes and silhouettes of a sample's rows, less noise, and the mean for all the rows.

    `metric` and `options` are scikit-learn's. Where there is no silhouette, a ValueError says why.
    """
    rows = sample_rows(codes, seed)
    rows = rows[codes[rows] >= 0]
    sampled = codes[rows]
    if not 2 <= len(np.unique(sampled)) < len(rows):
        raise ValueError(
            "Silhouettes need two clusters or more, and fewer clusters than rows. Noise apart, "
            f"there are {np.count_nonzero(codes >= 0):,} rows in {codes.max() + 1:,}."
        )
    # Gaps are for the metric to judge: they may all lie in noise, or be part of its definition.
    X = check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False, input_name="X")
    given = metric == "precomputed"
    distances = _given_distances(X, rows) if given else _distances(X[rows], metric, options)
    np.fill_diagonal(distances, 0)  # a row's distance from itself plays no part
    values = silhouette_samples(distances, sampled, metric="precomputed")
    stands_for = np.bincount(codes[codes >= 0])[sampled] / np.bincount(sampled)[sampled]
    return sampled, values, float(np.average(values, weights=stands_for))


def _distances(X: Any, metric: Any, options: dict[str, Any]) -> np.ndarray:
    X = X.astype(np.float64)
    if metric in ("euclidean", "nan_euclidean") and not sparse.issparse(X):
        X -= np.nanmean(X, axis=0)  # scikit-learn's distances cancel far from the origin
    with warnings.catch_warnings(action="ignore", category=DataConversionWarning):  # to booleans
        return pairwise_distances(X, metric=metric, **options)


def _given_distances(table: Any, rows: np.ndarray) -> np.ndarray:
    """Those rows and columns of a table of distances, with what rounding took below 0 put back."""
    if sparse.issparse(table) or table.shape[0] != table.shape[1]:
        raise ValueError("Silhouettes need the distance between every two rows, in a dense table.")
    table = table[np.ix_(rows, rows)].astype(np.float64, copy=False)
    if table.min() < -_ROUNDING * table.max():
        raise ValueError(f"Distances cannot be negative, and one is {table.min():.3g}.")
    return table.clip(0, out=table)


def best_jaccard(codes: np.ndarray, refit: np.ndarray, n_clusters: int) -> np.ndarray:
    """Each cluster's overlap with the refit's most similar one; NaN if it has no row here.

    >>> best_jaccard(np.array([0, 0, 0, 1]), np.array([1, 1, 0, 0]), 3).round(2)
    array([0.67, 0.5 ,  nan])
    """
    sizes = np.bincount(codes[codes >= 0], minlength=n_clusters)
    refit_sizes = np.bincount(refit[refit >= 0])
    both, width = (codes >= 0) & (refit >= 0), max(len(refit_sizes), 1)
    pairs, shared = np.unique(codes[both] * width + refit[both], return_counts=True)
    old, new = np.divmod(pairs, width)
    best = np.zeros(n_clusters)
    np.maximum.at(best, old, shared / (sizes[old] + refit_sizes[new] - shared))
    return np.where(sizes > 0, best, np.nan)


def accuracy_of_codes(classes: np.ndarray, codes: np.ndarray) -> float:
    """`clustering_accuracy` without its checks and labels, for the many shuffles and refits."""
    width = codes.max() + 2  # noise takes the first column
    cells = np.bincount(classes * width + codes + 1, minlength=(classes.max() + 1) * width)
    counts = cells.reshape(-1, width)[:, 1:]
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(codes))


def against_classes(classes: np.ndarray, codes: np.ndarray, seed: int) -> dict[str, float]:
    """The chance level of accuracy, ARI and AMI."""
    rng = np.random.default_rng(seed)
    shuffles = (rng.permutation(codes) for _ in range(_SHUFFLES))
    # Each noise row stands alone, so that calling a whole class noise earns nothing.
    apart = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    return {
        "chance": float(np.mean([accuracy_of_codes(classes, s) for s in shuffles])),
        "ari": adjusted_rand_score(classes, apart),
        "ami": adjusted_mutual_info_score(classes, apart),
    }
