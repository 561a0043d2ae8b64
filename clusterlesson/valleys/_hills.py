"""The valleys that no one line can show: the three bins are balls, at two summits and their pass.

Between two shapes in a background of stray rows, a chain of pieces can lead down one slope and up
the other, with no valley between any two of them.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse.csgraph import minimum_spanning_tree

from ._graph import CROWD, Graph
from ._line import LEVEL, valley_p


class Hills(NamedTuple):
    """Each row's hill, numbered from 0, and the largest p-value of the passes between them."""

    labels: np.ndarray
    p: float


def find_hills(graph: Graph, n_rows: float) -> Hills:
    """Let the water fall, and join the islands that meet, unless their pass is a valley.

    The pass could have been at any of `n_rows` rows, so its p-value is multiplied by that.
    """
    X, spacing = graph.X, graph.spacing
    islands, weakest = DisjointSet(range(len(X))), 0.0
    for link in _ridge_links(graph).T.tolist():
        if min(islands.subset_size(row) for row in link) > CROWD:
            sides = [np.sort(np.fromiter(islands.subset(row), int)) for row in link]
            if (p := _pass_p(graph, sides, spacing[link].max()) * n_rows) < LEVEL:
                weakest = max(weakest, p)
                continue
        islands.merge(*link)
    labels = np.unique([islands[row] for row in range(len(X))], return_inverse=True)[1]
    return Hills(labels, weakest)


def _pass_p(graph: Graph, sides: list[np.ndarray], radius: float) -> float:
    """The ball at the pass holds one crowd of rows. Count those in equal balls at the summits.

    A summit is a quarter of the way down its island's rows, and at least a crowd down, since the
    very densest rows owe most to luck.
    """
    ends = []
    for rows in sides:
        densest_first = rows[np.argsort(graph.spacing[rows], kind="stable")]
        summit = graph.X[densest_first[max(CROWD, len(rows) // 4)]]
        ends.append(np.sum(np.linalg.norm(graph.X[rows] - summit, axis=1) <= radius) - 1)
    return valley_p(np.array([ends[0], CROWD, ends[1]]), np.ones(3))


def _ridge_links(graph: Graph) -> np.ndarray:
    """The links that connect the rows by the densest ways, in the order in which they surface."""
    start, end = links = np.unique(np.hstack([graph.firm, graph.tree]), axis=1)
    lengths = np.linalg.norm(graph.X[start] - graph.X[end], axis=1)
    order = np.lexsort((lengths, np.maximum(lengths, graph.spacing[links].max(axis=0))))
    ranks = sparse.csr_matrix((order.argsort() + 1.0, (start, end)), (len(graph.X),) * 2)
    return links[:, order[np.sort(minimum_spanning_tree(ranks).data).astype(int) - 1]]
