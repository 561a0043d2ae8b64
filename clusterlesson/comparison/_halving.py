"""Ask of some of the rows what a method's settings asked of all of them."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from sklearn.base import clone

# Settings that count rows. None falls below scikit-learn's default, given here, or chance clumps
# would pass for clusters. max_cluster_size has no default, and stays level with min_cluster_size.
_ROW_COUNTS = {
    "min_cluster_size": 5,
    "max_cluster_size": 5,
    "min_samples": 5,
    "min_bin_freq": 1,
    "n_neighbors": 10,
    "perplexity": 30,
}
_ONE_FOR_EACH_ROW = ("connectivity", "preference", "init")  # where they are as long as X


def for_rows(step: Any, rows: np.ndarray, n_rows: int) -> Any:
    """An unfitted copy of a step, with each setting that depends on the rows cut down to `rows`."""
    step, share = clone(step, safe=False), len(rows) / n_rows
    for name, floor in _ROW_COUNTS.items():
        count = getattr(step, name, None)
        if isinstance(count, Real) and float(count) > floor:
            setattr(step, name, max(round(float(count) * share), floor))
    for name in _ONE_FOR_EACH_ROW:
        value: Any = getattr(step, name, None)
        if np.shape(value)[:1] == (n_rows,):
            cut = _graph_among(value, rows) if name == "connectivity" else np.asarray(value)[rows]
            setattr(step, name, cut)
    if getattr(step, "linkage", None) == "ward" and getattr(step, "distance_threshold", None):
        step.distance_threshold *= share**0.5  # Ward's height is the root of a sum over rows
    preference = getattr(step, "preference", None)
    if preference is not None and getattr(step, "affinity", None) == "euclidean":
        step.preference = share * preference  # a cluster's price, set against a sum over rows
    return step


def _graph_among(graph: Any, rows: np.ndarray) -> sparse.csr_matrix:
    """The graph on `rows` alone. Each other row hands its links to the nearest of them.

    Dropping those rows would break the graph: half of a chain is many short chains.

    >>> chain = np.eye(4, k=1)
    >>> _graph_among(chain, np.array([3, 0])).toarray()
    array([[0., 0.],
           [1., 0.]])
    """
    graph = sparse.csr_matrix(sparse.csr_matrix(graph) != 0, dtype=float)
    *_, nearest = dijkstra(
        graph, directed=False, indices=rows, return_predecessors=True, min_only=True
    )
    place = np.zeros(len(nearest), int)
    place[rows] = np.arange(len(rows))
    one, other = (nearest[ends] for ends in graph.nonzero())
    between = one != other  # rows that reach none of `rows` all have the same mark, and drop out
    links = np.ones(between.sum(), bool), (place[one[between]], place[other[between]])
    return sparse.csr_matrix(links, shape=(len(rows), len(rows))).astype(float)
