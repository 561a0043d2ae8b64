"""The method built on a matrix product."""

import numpy as np
import pandas as pd


def matmul(X: np.ndarray, centers: np.ndarray, sets: np.ndarray) -> pd.Series:
    """Choose each row's centre by a matrix product, but measure its distance by subtracting."""
    squares = (centers**2).sum(axis=1)
    rounding = 4 * (X.shape[1] + 2) * np.finfo(float).eps
    nearest = np.empty(len(X))
    for start in range(0, len(X), 256):  # a block of rows stays in the cache
        block = X[start : start + 256]
        scores = squares - 2 * (block @ centers.T)  # the squared distance, less |x|²
        residuals = block - centers[scores.argmin(axis=1)]
        best = np.einsum("ij,ij->i", residuals, residuals)
        # Rounding grows with |x|² + |c|². Any centre that scores within it could be the nearest.
        doubt = rounding * (best + 3 * squares.max()) * 2
        ruled_out = scores > (scores.min(axis=1) + doubt)[:, np.newaxis]
        for row in np.flatnonzero((~ruled_out).sum(axis=1) > 1):
            best[row] = ((block[row] - centers) ** 2).sum(axis=1).min()
        nearest[start : start + 256] = best
    return pd.Series(nearest).groupby(sets).sum()
