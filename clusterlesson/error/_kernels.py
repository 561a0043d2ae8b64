"""Compiled loops that add each row's squared distance from its nearest centre to its set's total.

The dense ones subtract directly, so nothing cancels. NaN is never less than the best distance so
far, which starts at infinity: a row with NaN or infinity makes its total infinite.
"""

import numpy as np

from .._jit import kernel

LANES = 256


@kernel
def add_wide(X: np.ndarray, centers: np.ndarray, codes: np.ndarray, totals: np.ndarray) -> None:
    """For long rows: three rows meet two centres at once, so each load serves several sums.

    More sums would overflow AVX2's registers. A short last tile repeats a row or centre.
    """
    n, last = len(X), len(centers) - 1
    third = (n + 2) // 3  # rows far apart make three streams for the memory to fetch ahead
    for first in range(third):
        second, final = min(first + third, n - 1), min(first + 2 * third, n - 1)
        near_x = near_y = near_z = np.inf
        for a in range(0, last + 1, 2):
            b = min(a + 1, last)
            xa = xb = ya = yb = za = zb = 0.0
            for j in range(X.shape[1]):
                x, y, z = X[first, j], X[second, j], X[final, j]
                xa, xb = xa + (x - centers[a, j]) ** 2, xb + (x - centers[b, j]) ** 2
                ya, yb = ya + (y - centers[a, j]) ** 2, yb + (y - centers[b, j]) ** 2
                za, zb = za + (z - centers[a, j]) ** 2, zb + (z - centers[b, j]) ** 2
            near_x, near_y, near_z = min(near_x, xa, xb), min(near_y, ya, yb), min(near_z, za, zb)
        totals[codes[first]] += near_x
        if first + third < n:
            totals[codes[second]] += near_y
        if first + 2 * third < n:
            totals[codes[final]] += near_z


@kernel
def add_narrow(X: np.ndarray, centers: np.ndarray, codes: np.ndarray, totals: np.ndarray) -> None:
    """For short rows: turn a block on its side, so that vector instructions run across rows."""
    n, d = X.shape
    block, distance, nearest = np.empty((d, LANES)), np.empty(LANES), np.empty(LANES)
    for start in range(0, n, LANES):
        rows, sets = X[start : start + LANES], codes[start : start + LANES]
        size = len(rows)
        for j in range(d):
            for i in range(size):
                block[j, i] = rows[i, j]
        for i in range(size):
            nearest[i], distance[i] = np.inf, 0.0
        for k in range(len(centers)):
            for j in range(d):
                center = centers[k, j]
                for i in range(size):
                    distance[i] += (block[j, i] - center) ** 2
            for i in range(size):
                nearest[i] = distance[i] if distance[i] < nearest[i] else nearest[i]
                distance[i] = 0.0
        for i in range(size):
            totals[sets[i]] += nearest[i]


@kernel
def add_sparse(
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
    centers: np.ndarray,
    squares: np.ndarray,
    codes: np.ndarray,
    totals: np.ndarray,
) -> None:
    """For CSR rows with sorted indices. `squares` holds each centre's squared length.

    The columns that a row leaves out add |c|², less the part that the row covers. Where that
    difference has lost too many digits, they are summed one by one instead.
    """
    for i in range(len(codes)):
        values, columns = data[indptr[i] : indptr[i + 1]], indices[indptr[i] : indptr[i + 1]]
        nearest = np.inf
        for k in range(len(centers)):
            center, stored, covered = centers[k], 0.0, 0.0
            for at in range(len(values)):
                stored += (values[at] - center[columns[at]]) ** 2
                covered += center[columns[at]] ** 2
            rest = squares[k] - covered
            if stored < nearest and not stored + rest > 1e-4 * squares[k]:
                rest, at = 0.0, 0
                for j in range(len(center)):
                    if at < len(columns) and columns[at] == j:
                        at += 1
                    else:
                        rest += center[j] ** 2
            if stored < nearest and stored + rest < nearest:
                nearest = stored + rest
        totals[codes[i]] += nearest
