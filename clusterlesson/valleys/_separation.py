"""Test every pair of neighbouring clusters that a method finds."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.decomposition import KernelPCA
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.extmath import row_norms
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._distance import distance_of
from .._fitting import fit_steps, precomputed, seeded_copy, steps_of
from .._noise import cluster_codes
from .._pairing import check_row_order
from ._graph import Graph, Pair
from ._groups import join
from ._hills import find_hills
from ._line import LEVEL, Valley, rows_of_each
from ._pieces import FEWEST_ROWS, straight_pieces
from ._rare import MOST_RARE, RARE, ball
from ._sample import MOST_ROWS, checked_rows, sample_of

# These count the columns in which two rows differ, and know of no place between two values.
_OF_CATEGORIES = {
    *("hamming", "matching", "jaccard", "dice", "yule", "russellrao", "rogerstanimoto"),
    *("sokalmichener", "sokalsneath"),
}
_OF_ANGLES = {"cosine", "correlation"}
_CANNOT_TEST = (
    "These clusters cannot be tested for valleys: their distances take only a few values, as those "
    "between categories do, so nothing can lie between two rows. Judge them by their stability."
)
_AS_GIVEN = (
    " The rows were tested as they are given. If only their directions matter, put Normalizer() "
    "before the clusterer in a pipeline."
)


@dataclass(frozen=True, eq=False)
class Separation:
    """The result of `separation`.

    `clusters` has the method's label for every row. `pairs` has a row for each pair of neighbouring
    clusters, `a` and `b`, with its `p`, and `separated` if that is under 0.05. `groups` lists the
    clusters that form each group, once neighbours with no valley between them are joined, and
    `n_groups` is their number. `verdict` says so in words. `tested` is false if the test does not
    apply. `valleys` holds what `plots.separation` draws for each pair.
    """

    clusters: np.ndarray = field(repr=False)
    pairs: pd.DataFrame = field(repr=False)
    groups: list[list[Any]]
    verdict: str
    valleys: list[Valley] = field(repr=False)
    tested: bool = True

    @property
    def n_groups(self) -> int:
        return max(1, len(self.groups))


def separation(X: Any, method: Any, *, groups: Any = None, random_state: int = 0) -> Separation:
    """Cluster X, and test each pair of neighbouring clusters for a valley between them.

    `method` is any scikit-learn clusterer or pipeline, which is copied and left unfitted. The
    p-values allow for the clusters having been found in these rows, and for the number of pairs.
    Rows must be independent: of those with one value in `groups`, such as a patient, one counts.

    >>> from sklearn.cluster import KMeans
    >>> separation([[x] for x in [*range(20), *range(50, 70)]], KMeans(2)).verdict
    'A valley separates the 2 clusters.'
    >>> separation([[x] for x in range(40)], KMeans(2)).n_groups
    1
    """
    seed = whole_number(random_state, "random_state", least=0)
    check_row_order(X=X, groups=groups)
    steps = steps_of(method)
    if len(steps) == 1:
        checked_rows(X)
    steps, X = _as_given(steps, X, seed)
    clusters = np.asarray(fit_steps(steps, X, seed)[1])
    return valleys_of(steps, X, clusters, groups=groups, random_state=seed)


def _as_given(steps: list[Any], X: Any, seed: int) -> tuple[list[Any], Any]:
    """Apply the first steps, and return the others with the rows that they are given.

    It stops at the clusterer, or at a map with no `transform`: t-SNE draws gaps of its own.
    """
    while len(steps) > 1 and hasattr(steps[0], "transform"):
        steps, X = steps[1:], seeded_copy(steps[0], seed).fit_transform(deepcopy(X))
    return steps, X


def valleys_of(
    steps: list[Any], X: Any, clusters: np.ndarray, *, groups: Any = None, random_state: int = 0
) -> Separation:
    """As `separation`, for the clusters that a method's `steps` already found in X."""
    steps, X = _as_given(steps, X, random_state)
    distance = distance_of(steps[0])
    metric = distance.metric if distance else None
    setting = precomputed(steps[0])
    if setting and (setting not in ("metric", "dissimilarity") or sparse.issparse(X)):
        raise ValueError("Valleys are looked for in features, or in a full table of distances.")
    if metric in _OF_CATEGORIES or (setting and _has_few_values(np.asarray(X))):
        names = cluster_codes(clusters, len(clusters))[1]
        return Separation(clusters, _table({}, names), [names.tolist()], _CANNOT_TEST, [], False)
    if setting:  # classical scaling: the rows that have about these distances
        X = KernelPCA(10, kernel="precomputed", random_state=0).fit_transform(-np.square(X) / 2)
    found = find_valleys(X, clusters, groups=groups, random_state=random_state)

    # The directions of one long cloud pile up at its two ends, so they would show a false valley.
    if metric in _OF_ANGLES and not found.pairs["separated"].all():
        lengths = row_norms(checked_rows(X))
        if not np.allclose(lengths[lengths > 0], lengths.max(), rtol=1e-3):
            return replace(found, verdict=found.verdict + _AS_GIVEN)
    return found


def _has_few_values(distances: np.ndarray) -> bool:
    """Whether a row's n distances have under the square root of n different values, on average."""
    some = distances[:: max(1, len(distances) // 50)]
    return bool(np.mean([len(np.unique(row.round(9))) for row in some]) < np.sqrt(len(distances)))


def find_valleys(
    X: Any, clusters: np.ndarray, *, groups: Any = None, random_state: int = 0
) -> Separation:
    """As `separation`, for clusters that were already found in the numeric rows X."""
    X = checked_rows(X)
    codes, names = cluster_codes(clusters, X.shape[0])
    with threadpool_limits(1):  # these are many small sums, which threads slow down
        rows, kept, _ = sample_of(X, groups, random_state)
        valleys = _valleys_in_any_size(rows, codes[kept], len(names))
    valleys |= {pair: Valley() for pair in _untestable(X, codes, valleys)}
    pairs = _table(valleys, names)

    joined = np.zeros((len(names), len(names)), bool)
    for pair, valley in valleys.items():
        joined[pair] = valley.p >= LEVEL
    n_groups, group_of = connected_components(joined, directed=False)
    members = [names[group_of == group].tolist() for group in range(n_groups)]
    drawn = [valleys[pair] for pair in sorted(valleys)]
    return Separation(clusters, pairs, members, _verdict(len(names), n_groups), drawn)


def _valleys_in_any_size(rows: np.ndarray, codes: np.ndarray, k: int) -> dict[Pair, Valley]:
    """The valleys in a sample of the rows, but for rare clusters, which are tested in full."""
    valleys = _valleys(rows[:MOST_ROWS], codes[:MOST_ROWS], min(len(rows), MOST_ROWS))
    if len(rows) > MOST_ROWS:
        sizes, in_sample = (np.bincount(c[c >= 0], minlength=k) for c in (codes, codes[:MOST_ROWS]))
        rare = [c for c in np.argsort(-sizes) if in_sample[c] < RARE and sizes[c] >= FEWEST_ROWS]
        for code in rare[:MOST_RARE]:
            near = ball(rows, rows[codes == code].mean(axis=0), sizes[code])
            close_up = _valleys(rows[near], codes[near], len(rows))
            valleys |= {pair: valley for pair, valley in close_up.items() if code in pair}
    return valleys


def _valleys(rows: np.ndarray, codes: np.ndarray, n_rows: int) -> dict[Pair, Valley]:
    """Two clusters are as well separated as the least separated of their neighbouring pieces."""
    if len(rows) < 2 * FEWEST_ROWS or codes.max() < 1:
        return {}
    graph = Graph(rows)
    pieces = straight_pieces(graph, codes)
    if pieces.max() < 1:
        return {}
    owners = np.array([codes[members[0]] for members in rows_of_each(pieces)])
    of_pieces = join(graph, pieces, n_rows, owners, find_hills(graph, n_rows)).valleys
    valleys = {}
    for (one, other), valley in sorted(of_pieces.items(), key=lambda item: item[1].p):
        a, b = int(owners[one]), int(owners[other])
        valleys[min(a, b), max(a, b)] = valley if a < b else valley.reversed()
    return valleys


def _untestable(X: Any, codes: np.ndarray, valleys: dict[Pair, Valley]) -> set[Pair]:
    """Each cluster that has too few rows, paired with the nearest one that has enough."""
    rows = np.flatnonzero(codes >= 0)
    if codes.max() < 1:
        return set()
    sizes = np.bincount(codes[rows])
    shares = sparse.csr_matrix(
        (1 / sizes[codes[rows]], (codes[rows], rows)), (len(sizes), len(codes))
    )
    centres = shares @ X
    large = np.unique(list(valleys)) if valleys else np.array([sizes.argmax()])
    small = np.setdiff1d(codes[rows], large)
    if not len(small):
        return set()
    nearest = large[pairwise_distances_argmin(centres[small], centres[large])]
    return {(min(pair), max(pair)) for pair in zip(small.tolist(), nearest.tolist(), strict=True)}


def _table(valleys: dict[Pair, Valley], names: np.ndarray) -> pd.DataFrame:
    order = sorted(valleys)
    pairs = pd.DataFrame([names[list(pair)].tolist() for pair in order], columns=["a", "b"])
    pairs["p"] = np.array([valleys[pair].p for pair in order], float)
    pairs["separated"] = pairs["p"] < LEVEL
    return pairs


def _verdict(k: int, n_groups: int) -> str:
    if k < 2:
        return "There are fewer than two clusters, so there is no valley to look for."
    if n_groups == k:
        return (
            "A valley separates the 2 clusters."
            if k == 2
            else f"Valleys separate all {k} clusters."
        )
    if n_groups == 1:
        found = f"No valley divides the {k} clusters: they may be cuts through one cloud."
    else:
        found = f"Valleys separate only {n_groups} groups among the {k} clusters."
    return f"{found} Groups that overlap, or have few rows, can be real and show no valley."
