"""Each method is measured by its own distance, and asked of a half what it was asked of all."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import (
    DBSCAN,
    HDBSCAN,
    OPTICS,
    AffinityPropagation,
    AgglomerativeClustering,
    KMeans,
    MeanShift,
    SpectralClustering,
)
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize

import clusterlesson as cl
from clusterlesson.comparison._halving import for_rows

compare = partial(cl.compare, n_resamples=4, progress=False)
linkage = partial(AgglomerativeClustering, 3, linkage="average")
X, CLASSES = make_blobs(90, centers=[[9, 0], [9, 9], [0, 9]], cluster_std=0.7, random_state=0)
V = np.array([[2, 0.5], [0.5, 1]])


def city_blocks(a, b):
    return np.abs(a - b).sum()


@pytest.mark.parametrize(
    "method, name, scipys",
    [
        (KMeans(3), "euclidean", {}),
        (OPTICS(min_samples=20), "euclidean", {}),
        (SpectralClustering(3), "euclidean", {}),
        (cl.SphericalKMeans(3), "cosine", {"metric": "cosine"}),
        (
            SpectralClustering(2, affinity="cosine", eigen_solver="lobpcg", eigen_tol=1e-3),
            "cosine",
            {"metric": "cosine"},
        ),
        (
            make_pipeline(FunctionTransformer(), linkage(metric="cosine")),
            "cosine",
            {"metric": "cos"},
        ),
        (linkage(metric="l1"), "manhattan", {"metric": "cityblock"}),
        (DBSCAN(2, metric="minkowski", p=1), "manhattan", {"metric": "cityblock"}),
        (DBSCAN(2, metric=city_blocks), "city_blocks", {"metric": "cityblock"}),
        (HDBSCAN(metric="infinity", copy=True), "chebyshev", {"metric": "chebyshev"}),
        (
            HDBSCAN(metric="minkowski", metric_params={"p": 3}, copy=True),
            "minkowski (p=3)",
            {"metric": "minkowski", "p": 3},
        ),
        (
            DBSCAN(2, metric="mahalanobis", metric_params={"V": V}, algorithm="ball_tree"),
            "mahalanobis",
            {"metric": "mahalanobis", "VI": np.linalg.inv(V)},
        ),
    ],
)
def test_the_silhouette_uses_the_methods_distance_and_names_it(method, name, scipys):
    result = compare({"m": method}, X, n_resamples=2)
    clusters = result.clusters["m"].to_numpy()
    rows = X[clusters >= 0]
    distances = cdist(rows, rows, **scipys)
    expected = silhouette_score(distances, clusters[clusters >= 0], metric="precomputed")
    assert result.scores["silhouette"].item() == pytest.approx(expected)
    assert result.distances["m"] == name
    assert (f"{name} for 'm'" in repr(result)) == (name != "euclidean")


def test_perfect_directions_outscore_cuts_by_length():
    rays = X * np.random.default_rng(0).lognormal(sigma=0.8, size=(90, 1))
    result = compare({"cosine": cl.SphericalKMeans(3), "k-means": KMeans(3)}, rays, CLASSES)
    cosine, k_means = result.scores["silhouette"]
    assert result.scores["accuracy"]["cosine"] == 1 and cosine > 0.9 > k_means
    assert "Compare only those that use the same" in repr(result)


def test_rounding_in_a_table_of_distances_does_no_harm():
    unit = normalize(np.vstack([X, X])).astype(np.float32)
    rounded = 1 - unit @ unit.T
    assert rounded.min() < 0 < rounded.diagonal().max()
    result = compare({"": linkage(metric="precomputed")}, rounded)
    expected = silhouette_score(np.vstack([X, X]), np.tile(CLASSES, 2), metric="cosine")
    assert result.scores["silhouette"].item() == pytest.approx(expected, abs=1e-5)


def test_gaps_in_rows_that_are_noise_leave_the_silhouette_of_the_others():
    result = compare({"": HDBSCAN(15, copy=True)}, np.vstack([X, [np.nan, 0]]))
    assert result.scores["silhouette"].item() == pytest.approx(silhouette_score(X, CLASSES))


@pytest.mark.parametrize(
    "method, rows, why",
    [
        (KMeans(1), X, "two clusters or more"),
        (linkage(metric="precomputed"), cdist(X, X) - 5, "cannot be negative"),
        (DBSCAN(2, metric="precomputed"), radius_neighbors_graph(X, 2, mode="distance"), "dense"),
    ],
)
def test_every_missing_score_has_a_note(method, rows, why):
    result = compare({"": method}, rows)
    row = result.scores.iloc[0]
    assert np.isnan(row["silhouette"]) and why in repr(result)
    assert np.isnan(row["separated"]) == ("no test for valleys" in repr(result))


@pytest.mark.filterwarnings("ignore:.*connected")
@pytest.mark.parametrize(
    "method",
    [
        AgglomerativeClustering(3, connectivity=kneighbors_graph(X, 35)),
        AgglomerativeClustering(3, connectivity=kneighbors_graph(X, 5).toarray().tolist()),
        AgglomerativeClustering(3, connectivity=partial(kneighbors_graph, n_neighbors=5)),
        AgglomerativeClustering(None, distance_threshold=40),  # the last merges are near 49
        AffinityPropagation(preference=np.full(90, -100), damping=0.7),
        AffinityPropagation(preference=-900, damping=0.7),  # too dear for a half, unless halved
        MeanShift(bandwidth=3, bin_seeding=True, min_bin_freq=20),
        SpectralClustering(3, affinity="nearest_neighbors", n_neighbors=28),
    ],
)
def test_a_perfect_clustering_is_stable_whatever_its_settings(method):
    row = compare({"": method}, X, CLASSES).scores.iloc[0]
    assert row["accuracy"] == 1 and row["stability"] > 0.95


def test_halves_keep_the_constraint_of_a_chain():
    # A signal goes low, high, low. Only the chain of time tells the two low stretches apart.
    stretch = np.repeat([0, 1, 2], 40)
    signal = np.random.default_rng(0).normal(stretch % 2 * 9)[:, None]
    ward = AgglomerativeClustering(3, connectivity=sparse.eye(120, k=1))
    row = compare({"": ward}, signal, stretch).scores.iloc[0]
    assert row[["accuracy", "stability"]].tolist() == [1, 1]


@pytest.mark.parametrize("seed", range(10))
def test_rows_of_a_half_are_connected_just_where_they_were(seed):
    rng = np.random.default_rng(seed)
    graph, rows = rng.random((40, 40)) < 0.02, rng.permutation(40)[:20]
    half = for_rows(AgglomerativeClustering(connectivity=graph), rows, 40).connectivity
    before = connected_components(graph, directed=False)[1][rows]
    after = connected_components(half, directed=False)[1]
    np.testing.assert_array_equal(before[:, None] == before, after[:, None] == after)


def test_counts_of_rows_are_halved_but_not_below_their_defaults():
    half = for_rows(HDBSCAN(40, min_samples=8, max_cluster_size=60), np.arange(45), 90)
    assert (half.min_cluster_size, half.min_samples, half.max_cluster_size) == (20, 5, 30)
    assert for_rows(OPTICS(min_samples=0.1), np.arange(45), 90).min_samples == 0.1
