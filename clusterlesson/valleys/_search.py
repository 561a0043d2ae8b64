"""Cut the rows in many ways, and keep the cut that leaves the most groups."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.cluster import KMeans

from ._graph import Graph, with_nearest
from ._groups import join
from ._hills import find_hills
from ._line import rows_of_each
from ._pieces import FEWEST_ROWS, straight_pieces

# Every small K, and then steps of about the square root of 2. What a step misses is found when
# each group is searched by itself.
LADDER = (2, 3, 4, 5, 6, 8, 11, 16, 23, 32, 45, 64, 90)
_ROWS_FOR_A_CLUSTER = 10  # on average: smaller ones seldom show a valley
_FEW = 6  # up to this K, random starts often beat the start from Ward's tree


def find_groups(X: np.ndarray, n_rows: int, seed: int) -> np.ndarray:
    """Each row's group, numbered from 0. Each group that is found is searched again by itself.

    X is in random order, and is part of a search of `n_rows` rows.
    """
    groups = np.zeros(len(X), int)
    waiting = [np.arange(len(X))]
    while waiting:
        rows = waiting.pop()
        share = n_rows * len(rows) / len(X)
        found = _best_cut(X[rows] - np.median(X[rows], axis=0), share, seed)
        if found.max() > 0:
            groups[rows[found > 0]] = groups.max() + found[found > 0]
            waiting += [rows[at] for at in rows_of_each(found)]
    return groups


def _best_cut(X: np.ndarray, n_rows: float, seed: int) -> np.ndarray:
    best = np.zeros(len(X), int)
    if len(X) < 2 * FEWEST_ROWS:
        return best
    graph = Graph(X)
    uncut = np.zeros(len(X), int)  # which falls into the stretches that do not connect
    cuts = [(clusters, 1) for clusters in (uncut, *_kmeans_cuts(X, seed))]
    cuts.append((_best_cut_of_a_column(X), X.shape[1]))
    best_score = (0, 0.0)
    for clusters, tries in cuts:
        pieces = straight_pieces(graph, clusters)
        if pieces.max() >= max(1, best.max()):
            groups, valleys = join(graph, pieces, n_rows * tries)
            p_values = [valley.p for (a, b), valley in valleys.items() if groups[a] != groups[b]]
            score = (groups.max(), -max(p_values, default=0.0))  # a tie goes to the clearer valleys
            if score > best_score:
                best_score, best = score, np.where(pieces >= 0, groups[pieces], -1)
    hills = find_hills(graph, n_rows).labels
    return hills if hills.max() > best.max() else with_nearest(X, best)


def _kmeans_cuts(X: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """k-means for each K, from Ward's clusters: among many groups, random starts miss some."""
    tree = ward(X)
    for k in LADDER:
        if k <= max(2, len(X) / _ROWS_FOR_A_CLUSTER):
            members = rows_of_each(fcluster(tree, k, "maxclust") - 1)
            starts = np.array([X[rows].mean(axis=0) for rows in members])
            fits = [KMeans(len(starts), init=starts, n_init=1, max_iter=20).fit(X)]
            if k <= _FEW:
                fits.append(KMeans(k, n_init=2, max_iter=20, random_state=seed).fit(X))
            yield min(fits, key=lambda fit: fit.inertia_).labels_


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
