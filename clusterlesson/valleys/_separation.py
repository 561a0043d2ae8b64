"""Test every pair of neighbouring clusters that a method finds."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import KernelPCA
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin
from sklearn.preprocessing import normalize

from .._checks import whole_number
from .._fitting import fit_steps, precomputed, seeded_copy, steps_of
from .._noise import cluster_codes
from .._pairing import check_row_order
from ..spherical import SphericalKMeans
from ._groups import LEVEL, groups_left, large_clusters
from ._line import Lines, Valley, centres_of
from ._sample import checked_rows, sample_of

_PIECES = (8, 16, 32)  # into how many pieces curved clusters are cut, all together


@dataclass(frozen=True, eq=False)
class Separation:
    """The result of `separation`.

    `clusters` has the method's label for every row. `pairs` has a row for each pair of neighbouring
    clusters, `a` and `b`, with its `p`, and `separated` if that is under 0.05. `n_groups` is how
    many groups remain once neighbours with no valley between them are joined, and `verdict` says
    so in words. `valleys` holds what `plots.separation` draws for each pair.
    """

    clusters: np.ndarray = field(repr=False)
    pairs: pd.DataFrame = field(repr=False)
    n_groups: int
    verdict: str
    valleys: list[Valley] = field(repr=False)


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
    if setting := precomputed(steps[0]):
        if setting not in ("metric", "dissimilarity") or sparse.issparse(X):
            raise ValueError("Valleys are looked for in features, or in a full table of distances.")
        X = KernelPCA(10, kernel="precomputed", random_state=0).fit_transform(-np.square(X) / 2)
    elif isinstance(steps[0], SphericalKMeans) or getattr(steps[0], "metric", "") == "cosine":
        X = normalize(checked_rows(X))
    return find_valleys(X, clusters, groups=groups, random_state=random_state)


def find_valleys(
    X: Any, clusters: np.ndarray, *, groups: Any = None, random_state: int = 0
) -> Separation:
    """As `separation`, for clusters that were already found in the numeric rows X."""
    X, rng = checked_rows(X), np.random.default_rng(random_state)
    all_codes, names = cluster_codes(clusters, X.shape[0])
    rows, kept = sample_of(X, groups, rng)
    large, codes = large_clusters(all_codes[kept])
    n_groups, valleys = 1, {}
    if len(large) > 1:
        tests = [_test(rows, codes, codes, rng)]
        bent = any(valley.bent for valley in tests[0].valleys.values())
        if tests[0].n_groups < len(large) and (bent or _curved(rows, codes)):
            tests += [_test(rows, codes, _pieces(rows, codes, n), rng) for n in _PIECES]
        n_groups, found = max(tests, key=lambda test: test.n_groups)
        valleys = {(large[a], large[b]): valley for (a, b), valley in found.items()}
    if len(names) > max(len(large), 1):
        valleys |= {pair: Valley() for pair in _untestable(X, all_codes, large)}
    order = sorted(valleys)
    pairs = pd.DataFrame([names[list(pair)].tolist() for pair in order], columns=["a", "b"])
    pairs["p"] = np.array([valleys[pair].p for pair in order], float)
    pairs["separated"] = pairs["p"] < LEVEL
    verdict = _verdict(len(names), n_groups)
    return Separation(clusters, pairs, n_groups, verdict, [valleys[pair] for pair in order])


class _Test(NamedTuple):
    n_groups: int
    valleys: dict[tuple[int, int], Valley]


def _test(X: np.ndarray, codes: np.ndarray, pieces: np.ndarray, rng: np.random.Generator) -> _Test:
    """Two clusters are as well separated as the least separated of their neighbouring pieces."""
    _, pieces = large_clusters(pieces)
    owners = [int(codes[pieces == piece][0]) for piece in range(pieces.max() + 1)]
    k = codes.max() + 1
    if len(set(owners)) < k:
        return _Test(0, {})
    lines, p, valleys = Lines(X, pieces, rng), np.zeros((k, k)), {}
    for one, other in lines.neighbours():  # pieces are numbered in the order of their clusters
        pair = owners[one], owners[other]
        if pair[0] != pair[1] and (valley := lines.valley(one, other)).p >= p[pair]:
            p[pair], valleys[pair] = valley.p, valley

    # K clusters have K - 1 chances of a valley, and rows left as noise count as further clusters.
    # With a power of 1 this is Benjamini and Hochberg's allowance, which is too small on a flat
    # cloud: a method puts its borders where chance has thinned the rows.
    chances = k / np.mean(codes >= 0) - 1
    for count in range(k, 1, -1):
        allowance = (chances / (count - 1)) ** 1.5
        if groups_left(p * allowance >= LEVEL) >= count:
            break
    allowed = {pair: v._replace(p=min(1.0, v.p * allowance)) for pair, v in valleys.items()}
    return _Test(groups_left(p * allowance >= LEVEL), allowed)


def _curved(X: np.ndarray, codes: np.ndarray) -> bool:
    """Whether many rows are nearer to another cluster's centre, as in two arcs or nested rings."""
    nearest = pairwise_distances_argmin(X, centres_of(X, codes))
    return bool(np.mean((nearest != codes)[codes >= 0]) > 0.08)


def _pieces(X: np.ndarray, codes: np.ndarray, n_pieces: int) -> np.ndarray:
    """Each cluster cut into its share of the pieces, which are short enough to be straight."""
    pieces = np.full(len(X), -1)
    for code in range(codes.max() + 1):
        inside = codes == code
        k = max(1, min(round(n_pieces * inside.mean()), inside.sum() // 10))
        fit = KMeans(k, n_init=1, random_state=0).fit(X[inside])
        pieces[inside] = fit.labels_ + pieces.max() + 1
    return pieces


def _untestable(X: Any, codes: np.ndarray, large: np.ndarray) -> set[tuple[int, int]]:
    """Each cluster that has too few rows, paired with the nearest other one."""
    rows = np.flatnonzero(codes >= 0)
    shares = 1 / np.bincount(codes[rows])[codes[rows]]
    centres = sparse.csr_matrix((shares, (codes[rows], rows)), (codes.max() + 1, len(codes))) @ X
    pairs = set()
    for small in np.setdiff1d(codes[rows], large):
        distances = pairwise_distances(centres[small : small + 1], centres)[0]
        distances[small] = np.inf
        pairs.add((min(small, distances.argmin()), max(small, distances.argmin())))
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
