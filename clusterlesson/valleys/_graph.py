"""Which rows lie next to which, and so which pieces are neighbours."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors

from ._line import rows_of_each

NEAR = 6  # a row's near rows: enough to hold a cloud together, too few to leap between two curves
CROWD = 20  # a row's crowd: enough rows for their radius to measure the density to about a fifth

Pair = tuple[int, int]


class Graph:
    """The links between rows. Each set of links is an array with a column (from, to) for each.

    `crowd` and `near` link each row to its nearest rows. `firm` keeps the near links that run both
    ways, and each row's shortest two. `tree` is the minimum spanning tree, shortest link first.
    `spacing` is the radius of each row's crowd.
    """

    def __init__(self, X: np.ndarray) -> None:
        search = NearestNeighbors(n_neighbors=min(CROWD, len(X) - 1)).fit(X)
        distances, nearest = search.kneighbors()
        self.X, self.spacing = X, distances[:, -1]
        links = np.stack(np.broadcast_arrays(np.arange(len(X))[:, np.newaxis], nearest))
        self.crowd, self.near = links.reshape(2, -1), links[..., :NEAR].reshape(2, -1)
        near = nearest[:, :NEAR]
        is_firm = (near[near] == links[0, :, :NEAR, np.newaxis]).any(axis=2)
        is_firm[:, :2] = True
        self.firm = self.near[:, is_firm.ravel()]
        self.tree = _shortest_tree(X)

    def stretches(self, parts: np.ndarray) -> np.ndarray:
        """A number for each set of rows that firm links connect without leaving their part."""
        start, end = self.firm[:, parts[self.firm[0]] == parts[self.firm[1]]]
        links = sparse.csr_array((np.ones(len(start)), (start, end)), (len(parts), len(parts)))
        return connected_components(links, directed=False)[1]

    def neighbours(self, pieces: np.ndarray, owners: np.ndarray) -> dict[Pair, np.ndarray]:
        """The pairs of pieces to test, each with the rows at which they touch, if they do.

        Pieces with a firm link, or near links both ways, are neighbours unless a third lies between
        them. Each piece keeps in any case the two with the most links, as it would on a curve.
        Pieces on the two sides of a gap are neighbours if the shortest tree crosses it there.
        `owners` gives the rows that are in no piece to the nearest.
        """
        centres = np.array([self.X[rows].mean(axis=0) for rows in rows_of_each(pieces)])
        between, k = cdist(centres, centres), len(centres)

        near, firm = (
            np.bincount(k * owners[start] + owners[end], minlength=k * k).reshape(k, k)
            for start, end in (self.near, self.firm)
        )
        links = np.where((np.minimum(near, near.T) + firm + firm.T) > 0, near + near.T, 0)
        np.fill_diagonal(links, 0)
        a, b = np.nonzero(np.triu(links))
        direct = np.maximum(between[a], between[b]).min(axis=1) >= between[a, b]
        second_most = np.sort(links, axis=1)[:, -2]
        kept = direct | (links[a, b] >= np.minimum(second_most[a], second_most[b]))
        pairs = list(zip(a[kept].tolist(), b[kept].tolist(), strict=True))
        pairs.sort(key=lambda pair: -links[pair])  # the likeliest joins first, which saves tests

        islands = DisjointSet(range(k))
        for pair in pairs:
            islands.merge(*pair)
        gaps = np.sort(owners[self.tree], axis=0)
        for one, other in dict.fromkeys(map(tuple, gaps[:, gaps[0] != gaps[1]].T.tolist())):
            if islands.merge(one, other) or not links[one, other]:
                pairs.append((one, other))

        crossing = self.crowd[:, owners[self.crowd[0]] != owners[self.crowd[1]]]
        low, high = np.sort(owners[crossing], axis=0)
        crossed = np.where((near + near.T)[low, high] > 0, k * low + high, -1)
        return {(a, b): crossing[:, crossed == k * a + b].ravel() for a, b in pairs}


def with_nearest(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The labels, with each -1 replaced by the label of the nearest row that has one."""
    known, filled = labels >= 0, labels.copy()
    filled[~known] = labels[known][cdist(X[~known], X[known], "sqeuclidean").argmin(axis=1)]
    return filled


def _shortest_tree(X: np.ndarray) -> np.ndarray:
    """The minimum spanning tree, by Prim's algorithm. SciPy's would need a table of distances."""
    squares = (X**2).sum(axis=1)
    to_tree, nearest_in_tree = np.full(len(X), np.inf), np.zeros(len(X), int)
    row, links, lengths = 0, [], []
    for _ in range(len(X) - 1):
        distances = squares - 2 * (X @ X[row]) + squares[row]
        squares[row] = to_tree[row] = distances[row] = np.inf  # it is in the tree now
        nearest_in_tree[distances < to_tree] = row
        np.minimum(to_tree, distances, out=to_tree)
        row = int(to_tree.argmin())
        links.append((row, nearest_in_tree[row]))
        lengths.append(to_tree[row])
    return np.array(links)[np.argsort(lengths)].T
