"""Spherical k-means, written to be read and stepped through."""

from collections.abc import Iterator

import numpy as np


def spherical_steps(
    X: np.ndarray, centers: np.ndarray, max_iter: int = 300
) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """Yield (centres, labels, sum of cosines) after each round, until no row changes cluster.

    X is dense and has no row of zeros. `SphericalKMeans` takes the same steps, faster.
    """
    X = X / np.linalg.norm(X, axis=1, keepdims=True)
    labels = np.full(len(X), -1)
    for _ in range(max_iter + 1):
        centers = centers / np.linalg.norm(centers, axis=1, keepdims=True)
        cosines = X @ centers.T
        previous, labels = labels, cosines.argmax(axis=1)  # each row joins its nearest centre
        yield centers, labels, float(cosines.max(axis=1).sum())
        if (labels == previous).all():
            return
        # Each centre turns towards the sum of its rows; one with none restarts at an outlier.
        centers = np.array([X[labels == k].sum(axis=0) for k in range(len(centers))])
        lengths = np.linalg.norm(centers, axis=1)
        fit = (X * centers[labels]).sum(axis=1) / np.maximum(lengths[labels], 1e-9)
        empty = np.flatnonzero(lengths < 1e-9)
        centers[empty] = X[np.resize(np.argsort(fit, kind="stable"), len(empty))]
