"""The product that the SVD repeats, compiled."""

import numpy as np

from .._jit import kernel


@kernel
def gram_product(
    values: np.ndarray, columns: np.ndarray, starts: np.ndarray, block: np.ndarray, out: np.ndarray
) -> None:
    """Add A.T @ (A @ block) to `out`, for a CSR matrix A, without storing A @ block."""
    row = np.empty(block.shape[1])
    for i in range(len(starts) - 1):
        for v in range(len(row)):
            row[v] = 0
        for at in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            value, j = values[at], np.uintp(columns[at])
            for v in range(len(row)):
                row[v] += value * block[j, v]
        for at in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
            value, j = values[at], np.uintp(columns[at])
            for v in range(len(row)):
                out[j, v] += value * row[v]
