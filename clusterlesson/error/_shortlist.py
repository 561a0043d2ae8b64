"""The nearest of many centres: shortlist them cheaply, then measure the shortlist exactly.

A dot product in float32 is a quarter of the work of a squared difference in float64. It is too
rough to report, but its error has a bound, so it can rule out every centre that is clearly not the
nearest. That usually leaves one to subtract from. NaN rules nothing out, and is never the nearest.
"""

import numpy as np

from .._jit import kernel

_ROUNDING, _UNDERFLOW, _LARGE = 2 * float(np.finfo(np.float32).eps), 1e-25, 1e30


def sketch(centers: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centres' mean; their offsets from it in float32, padded to fives; their squares."""
    rough = np.zeros((-(-len(centers) // 5) * 5, centers.shape[1]), np.float32)
    with np.errstate(all="ignore"):  # the kernel does not trust what overflows
        origin = centers.mean(axis=0)
        rough[: len(centers)] = shifted = centers - origin
        return origin, rough, np.einsum("ij,ij->i", shifted, shifted)


@kernel
def add_shortlisted(
    origin: np.ndarray,
    rough: np.ndarray,
    squares: np.ndarray,
    X: np.ndarray,
    centers: np.ndarray,
    codes: np.ndarray,
    totals: np.ndarray,
) -> None:
    """As `add_wide`, given a `sketch`. Two rows meet five centres at once, to share loads."""
    (n, width), largest = X.shape, 0.0
    for k in range(len(centers)):
        largest = squares[k] if squares[k] > largest else largest
    pair, products = np.empty((2, width), np.float32), np.empty((2, len(rough)), np.float32)
    half, zero = (n + 1) // 2, np.float32(0)
    for first in range(half):
        second = first + half if first + half < n else first  # two streams for memory to fetch
        xx = yy = zero
        for j in range(width):
            x, y = np.float32(X[first, j] - origin[j]), np.float32(X[second, j] - origin[j])
            pair[0, j], pair[1, j], xx, yy = x, y, xx + x * x, yy + y * y
        for k in range(0, len(rough), 5):
            xa = xb = xc = xd = xe = ya = yb = yc = yd = ye = zero
            for j in range(width):
                x, y = pair[0, j], pair[1, j]
                xa, ya = xa + x * rough[k, j], ya + y * rough[k, j]
                xb, yb = xb + x * rough[k + 1, j], yb + y * rough[k + 1, j]
                xc, yc = xc + x * rough[k + 2, j], yc + y * rough[k + 2, j]
                xd, yd = xd + x * rough[k + 3, j], yd + y * rough[k + 3, j]
                xe, ye = xe + x * rough[k + 4, j], ye + y * rough[k + 4, j]
            of_x, of_y = (xa, xb, xc, xd, xe), (ya, yb, yc, yd, ye)
            for slot in range(5):
                products[0, k + slot], products[1, k + slot] = of_x[slot], of_y[slot]

        for side in range(1 + (second != first)):
            i, reach = (second, yy + largest) if side else (first, xx + largest)
            best = nearest = np.inf
            for k in range(len(centers)):
                score = squares[k] - 2 * products[side, k]  # the squared distance, less |x|²
                best = score if score < best else best
            # Rounding moves two scores apart by less than this. Near overflow, rule nothing out.
            doubt = (width + 4) * _ROUNDING * reach + _UNDERFLOW
            limit = best + doubt if reach < _LARGE else np.inf
            for k in range(len(centers)):
                if not squares[k] - 2 * products[side, k] > limit:
                    distance = 0.0
                    for j in range(width):
                        distance += (X[i, j] - centers[k, j]) ** 2
                    nearest = distance if distance < nearest else nearest
            totals[codes[i]] += nearest
