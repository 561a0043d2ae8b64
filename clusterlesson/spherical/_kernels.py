"""The compiled halves of a round of spherical k-means.

When a centre moves a distance m, no unit row's cosine with it changes by more than m. So a cosine
measured once, plus all that its centre has travelled since, bounds today's cosine from above. A
row is compared only with the centres whose bound reaches its own cosine, which late in a run is
few or none. This is Elkan's idea, for cosines. The result is that of comparing everything.

In run r, bounds[r, i, k] + travelled[r, k] is at least row i's cosine with centre k, and
bounds[r, i, -1] - travelled[r, own] is at most that with its own. A new row's label is -1.
Indices in the inner loops are unsigned, which spares the test for negative ones.
"""

import math

import numpy as np

from .._jit import inner_kernel, kernel

BLOCK = 256  # rows that stay in the cache while every run takes its turn on them
TILE = 5  # centres that `_measure` takes at once


@kernel
def reassign_dense(
    X: np.ndarray,
    weights: np.ndarray,
    runs: np.ndarray,
    centers: np.ndarray,
    sums: np.ndarray,
    travelled: np.ndarray,
    bounds: np.ndarray,
    margins: np.ndarray,
    labels: np.ndarray,
    moved: np.ndarray,
) -> None:
    """In each run, give every row its nearest centre, and carry it from sum to sum if it moves.

    A block goes through three separate loops, so that no unforeseeable branch stalls the products.
    """
    most = BLOCK * (centers.shape[1] // TILE + 2)
    whose, which = np.empty(most, np.uint32), np.empty(most * TILE, np.uint32)
    cosines, nearest = np.empty(most * TILE, X.dtype), np.empty(BLOCK, np.intp)
    for first in range(0, len(X), BLOCK):
        rows, kept = X[first : first + BLOCK], first if bounds.shape[1] == len(X) else 0
        for r in runs:
            own, known = labels[r, first : first + BLOCK], bounds[r, kept : kept + BLOCK]
            tiles = whose[: _list_doubts(own, known, travelled[r], margins[r], whose, which)]
            _measure(rows, centers[r], tiles, which, cosines)
            for i in range(len(rows)):
                nearest[i] = own[i]
            _choose(tiles, which, cosines, travelled[r], known, nearest)
            for i in range(len(rows)):
                if nearest[i] != own[i]:
                    weight = weights[first + i]
                    for k, share in ((nearest[i], weight), (own[i], -weight)):
                        for j in range(X.shape[1] if k >= 0 else 0):
                            sums[r, k, j] += share * rows[i, j]
                    own[i] = nearest[i]
                    moved[r] += 1


@inner_kernel
def _list_doubts(
    labels: np.ndarray,
    bounds: np.ndarray,
    travelled: np.ndarray,
    margin: float,
    whose: np.ndarray,
    which: np.ndarray,
) -> int:
    """List the centres that might win each row, and count the tiles that they fill.

    Tile t is the row whose[t] and the next five centres in `which`, padded with the last centre.
    """
    n_centers, n_tiles, slack = len(travelled), 0, travelled.astype(np.float32)
    for i in range(len(labels)):
        floor, at, count = bounds[i, n_centers] - travelled[labels[i]] - margin, TILE * n_tiles, 0
        for k in range(n_centers):
            which[np.uintp(at + count)] = k
            count += bounds[i, k] + slack[k] >= np.float32(floor)
        for spare in range(TILE - 1):
            which[np.uintp(at + count + spare)] = n_centers - 1
        for tile in range(n_centers // TILE + 1):
            whose[np.uintp(n_tiles + tile)] = i
        n_tiles += (count + TILE - 1) // TILE * ((count > 1) | (labels[i] < 0))
    return n_tiles


@inner_kernel
def _measure(
    X: np.ndarray, centers: np.ndarray, whose: np.ndarray, which: np.ndarray, cosines: np.ndarray
) -> None:
    """The cosines of each tile. Its centres share each load of the row."""
    for tile in range(len(whose)):
        i, at = whose[tile], TILE * tile
        a, b, c, d, e = which[at], which[at + 1], which[at + 2], which[at + 3], which[at + 4]
        xa = xb = xc = xd = xe = X.dtype.type(0)
        for j in range(X.shape[1]):
            x = X[i, j]
            xa, xb, xc = xa + x * centers[a, j], xb + x * centers[b, j], xc + x * centers[c, j]
            xd, xe = xd + x * centers[d, j], xe + x * centers[e, j]
        cosines[at], cosines[at + 1], cosines[at + 2] = xa, xb, xc
        cosines[at + 3], cosines[at + 4] = xd, xe


@inner_kernel
def _choose(
    whose: np.ndarray,
    which: np.ndarray,
    cosines: np.ndarray,
    travelled: np.ndarray,
    bounds: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """Note the nearest centre of each listed row, the first of any tie, and renew its bounds."""
    best, label, previous = -np.inf, np.uint32(0), -1
    for tile in range(len(whose)):
        i = whose[tile]
        best, previous = best if i == previous else -np.inf, i
        for slot in range(TILE):
            k, cosine = which[TILE * tile + slot], cosines[TILE * tile + slot]
            bounds[i, k] = cosine - travelled[k]
            label, best = k if cosine > best else label, max(best, cosine)
        nearest[i], bounds[i, len(travelled)] = label, best + travelled[label]


@kernel
def reassign_sparse(
    X: tuple[np.ndarray, np.ndarray, np.ndarray],
    weights: np.ndarray,
    runs: np.ndarray,
    centers: np.ndarray,
    sums: np.ndarray,
    travelled: np.ndarray,
    bounds: np.ndarray,
    margins: np.ndarray,
    labels: np.ndarray,
    moved: np.ndarray,
) -> None:
    """As `reassign_dense`, for CSR rows, with centres and sums stored by term: [run, term, k].

    A term's weights in all the centres then lie together, and cost one trip to memory.
    """
    (values, columns, starts), n, n_centers = X, labels.shape[1], centers.shape[2]
    cosines = np.empty(n_centers, values.dtype)
    for r in runs:
        for i in range(n):
            own, kept, count = labels[r, i], i if bounds.shape[1] == n else 0, 0
            floor = bounds[r, kept, n_centers] - travelled[r, own] - margins[r]
            for k in range(n_centers):
                count += bounds[r, kept, k] + travelled[r, k] >= floor
                cosines[k] = 0
            if count == 1 and own >= 0:
                continue

            row, terms = values[starts[i] : starts[i + 1]], columns[starts[i] : starts[i + 1]]
            spare = len(row) % 4
            for at in range(spare):
                for k in range(n_centers):
                    cosines[k] += row[at] * centers[r, np.uintp(terms[at]), k]
            for at in range(spare, len(row), 4):  # four terms at once, so that their trips overlap
                a, b = np.uintp(terms[at]), np.uintp(terms[at + 1])
                c, d = np.uintp(terms[at + 2]), np.uintp(terms[at + 3])
                xa, xb, xc, xd = row[at], row[at + 1], row[at + 2], row[at + 3]
                for k in range(n_centers):
                    cosines[k] += xa * centers[r, a, k] + xb * centers[r, b, k]
                    cosines[k] += xc * centers[r, c, k] + xd * centers[r, d, k]
            label = 0
            for k in range(n_centers):
                bounds[r, kept, k] = cosines[k] - travelled[r, k]
                label = k if cosines[k] > cosines[label] else label
            bounds[r, kept, n_centers] = cosines[label] + travelled[r, label]

            if label != own:
                labels[r, i] = label
                moved[r] += 1
                for k, share in ((label, weights[i]), (own, -weights[i])):
                    for at in range(len(row) if k >= 0 else 0):
                        sums[r, terms[at], k] += share * row[at]


@kernel
def appraise(sums: np.ndarray, centers: np.ndarray) -> tuple[float, np.ndarray, float]:
    """One run's sum of cosines, the length of each cluster's sum, and the least of those."""
    products, squares, lengths = np.empty(len(sums)), np.empty(len(sums)), np.empty(len(sums))
    for k in range(len(sums)):
        products[k] = squares[k] = 0
    for j in range(sums.shape[1]):  # the order in which a sparse run's many columns are stored
        for k in range(len(sums)):
            products[k] += sums[k, j] * centers[k, j]
            squares[k] += sums[k, j] * sums[k, j]
    total, shortest = 0.0, np.inf
    for k in range(len(sums)):
        total += products[k]
        lengths[k] = math.sqrt(squares[k])
        shortest = lengths[k] if lengths[k] < shortest else shortest
    return total, lengths, shortest


@kernel
def recenter(
    sums: np.ndarray, lengths: np.ndarray, centers: np.ndarray, travelled: np.ndarray
) -> None:
    """Turn each centre of one run towards its sum, and log how far it went."""
    scales, steps = np.empty(len(sums)), np.empty(len(sums))
    for k in range(len(sums)):
        scales[k], steps[k] = 1 / lengths[k], 0
    for j in range(sums.shape[1]):
        for k in range(len(sums)):
            before = centers[k, j]
            centers[k, j] = sums[k, j] * scales[k]
            steps[k] += (centers[k, j] - before) * (centers[k, j] - before)
    for k in range(len(sums)):
        travelled[k] += math.sqrt(steps[k])
