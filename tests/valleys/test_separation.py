import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import binomtest
from sklearn.base import BaseEstimator
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris, make_blobs, make_circles, make_moons
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

import clusterlesson as cl
from clusterlesson.valleys import find_valleys

THREE, CLASSES = make_blobs(150, centers=[[0, 9], [9, 0], [-7, -7]], random_state=0)
METHODS = [
    KMeans(3, n_init=3),
    AgglomerativeClustering(3),
    GaussianMixture(3),
    DBSCAN(eps=1.2),
    HDBSCAN(min_cluster_size=10, copy=True),
    make_pipeline(StandardScaler(), KMeans(3, n_init=3)),
    cl.SphericalKMeans(3),
]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: type(method).__name__)
def test_any_method_has_its_real_clusters_confirmed(method):
    result = cl.separation(pd.DataFrame(THREE), method)
    assert list(result.pairs) == ["a", "b", "p", "separated"]
    assert len(result.pairs) >= 2 and (result.pairs["p"] < 1e-6).all()
    assert result.verdict == "Valleys separate all 3 clusters."
    assert cl.clustering_accuracy(CLASSES, result.clusters) > 0.9
    assert not hasattr(method, "labels_")


def test_two_of_the_irises_overlap():
    result = cl.separation(load_iris().data, KMeans(3, n_init=5))
    setosa = result.clusters[0]
    with_setosa = (result.pairs[["a", "b"]] == setosa).any(axis=1)
    assert result.pairs["separated"].tolist() == with_setosa.tolist()
    assert result.n_groups == 2 and "overlap" in result.verdict


def test_the_p_value_is_a_binomial_test_times_the_places_for_such_a_valley():
    X = np.random.default_rng(0).normal(np.repeat([0, 4.5], 80))[:, np.newaxis]
    result = cl.separation(X, KMeans(2))
    valley = result.valleys[0]
    counts, widths = np.histogram(valley.places, valley.edges)[0], np.diff(valley.edges)
    tests = [
        binomtest(counts[1], counts[1] + counts[end], widths[1] / (widths[1] + widths[end]), "less")
        for end in (0, 2)
    ]
    expected = max(test.pvalue for test in tests) * 160 / (counts[1] + 1)
    assert result.pairs["p"].item() == pytest.approx(expected) and expected < 0.05


def test_the_result_says_which_clusters_form_each_group():
    X = np.concatenate([np.arange(80), np.arange(200, 240)])[:, np.newaxis]
    result = find_valleys(X, np.repeat(["a", "c", "b"], 40))
    assert result.groups == [["a", "c"], ["b"]] and result.n_groups == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "shape"),
    [
        (KMeans(2), (100, 1)),
        (KMeans(2), (40, 300)),
        (AgglomerativeClustering(4), (150, 2)),
        (DBSCAN(eps=0.07), (200, 2)),
    ],
    ids=str,
)
def test_a_flat_cloud_raises_few_false_alarms(method, shape):
    rng = np.random.default_rng(0)
    results = [cl.separation(rng.random(shape), method) for _ in range(20)]
    assert all(len(result.pairs) for result in results)
    assert sum(result.n_groups > 1 for result in results) <= 1


@pytest.mark.parametrize(
    ("method", "scales"),
    [
        (cl.SphericalKMeans(2, n_init=1), [3, 1]),
        (AgglomerativeClustering(2, linkage="single"), [1]),
    ],
    ids=["by direction", "at the widest gap"],
)
def test_a_method_that_seeks_gaps_finds_no_valley_in_one_cloud(method, scales):
    rng = np.random.default_rng(0)
    clouds = [rng.uniform(-1, 1, (200, len(scales))) * scales for _ in range(20)]
    assert sum(cl.separation(X, method).n_groups > 1 for X in clouds) <= 1


def test_directions_are_tested_when_the_pipeline_makes_them():
    rng, rays = np.random.default_rng(0), np.repeat(np.eye(3), 60, axis=0)
    X = rng.normal(rays, 0.05) * rng.exponential(size=(180, 1))
    assert "Normalizer()" in cl.separation(X, cl.SphericalKMeans(3)).verdict
    assert cl.separation(X, make_pipeline(Normalizer(), cl.SphericalKMeans(3))).n_groups == 3


@pytest.mark.parametrize("metric", ["hamming", "precomputed"])
def test_distances_between_categories_cannot_be_tested(metric):
    X = np.random.default_rng(0).integers(3, size=(150, 5))
    X = cdist(X, X, "hamming") if metric == "precomputed" else X
    method = AgglomerativeClustering(3, metric=metric, linkage="average")
    result = cl.separation(X, method)
    assert not result.tested and result.pairs.empty and "cannot be tested" in result.verdict
    comparison = cl.compare({"m": method}, X, n_resamples=4, progress=False)
    assert f"'m': {result.verdict}" in comparison.notes


def test_equal_answers_are_no_clusters():
    answers = np.random.default_rng(0).integers(1, 6, (500, 2))
    result = cl.separation(answers, HDBSCAN(copy=True))
    assert result.clusters.max() > 20 and result.n_groups == 1


@pytest.mark.parametrize(
    "data",
    [
        make_moons(300, noise=0.05, random_state=0),
        make_circles(400, noise=0.04, factor=0.5, random_state=0),
        (THREE[CLASSES < 2] @ [[21, 19], [19, 21]], CLASSES[CLASSES < 2]),
    ],
    ids=["moons", "rings", "stripes"],
)
def test_curved_and_long_clusters(data):
    X, classes = data
    assert find_valleys(X, classes).pairs["separated"].tolist() == [True]


def test_a_cut_through_a_ring_is_no_valley():
    X, classes = make_circles(1000, noise=0.03, random_state=0)
    assert [cl.separation(X[classes == 0], KMeans(k)).n_groups for k in (2, 3)] == [1, 1]


def test_many_far_clusters_keep_out_of_each_others_strips():
    X, classes = make_blobs(600, 20, centers=20, random_state=0)
    assert find_valleys(X, classes).n_groups == 20


def test_a_far_row_is_listed_and_not_separated():
    result = find_valleys(np.vstack([THREE, [[500, 0]]]), np.append(CLASSES, 3))
    assert result.pairs.iloc[-1].tolist() == [1, 3, 1.0, False]
    assert result.n_groups == 3


@pytest.mark.parametrize("eps", [1e-6, 100])
def test_one_cluster_or_none_has_no_pairs(eps):
    result = cl.separation(THREE, DBSCAN(eps=eps))
    assert result.pairs.empty and result.n_groups == 1 and "fewer than two" in result.verdict


def test_rows_of_one_subject_count_once():
    rng, subjects = np.random.default_rng(0), np.repeat(np.arange(12), 25)
    X = rng.normal(rng.normal(size=(12, 2))[subjects], 0.01)
    assert cl.separation(X, KMeans(12)).n_groups == 12
    result = cl.separation(X, KMeans(12), groups=subjects)
    assert result.n_groups == 1 and len(result.clusters) == 300


@pytest.mark.parametrize(
    ("X", "method"),
    [
        (sparse.csr_array(THREE), KMeans(3)),
        (sparse.hstack([THREE, sparse.random(150, 900, random_state=0)]), KMeans(3, n_init=3)),
        (THREE * 1e-9 + 1, AgglomerativeClustering(3)),
        (cdist(THREE, THREE), DBSCAN(eps=1.2, metric="precomputed")),
    ],
    ids=["sparse", "sparse and wide", "tiny and far off", "distances"],
)
def test_other_forms_of_the_rows(X, method):
    assert cl.separation(X, method).n_groups == 3


class Tear(BaseEstimator):
    """Like t-SNE, it cannot place a new row, and it opens gaps."""

    def fit_transform(self, X, y=None):
        return X + 9 * np.sign(X)


def test_gaps_that_a_map_opens_are_not_believed():
    X = np.random.default_rng(0).normal(size=(200, 1))
    assert cl.separation(Tear().fit_transform(X), KMeans(2)).n_groups == 2
    assert cl.separation(X, make_pipeline(Tear(), KMeans(2))).n_groups == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"X": [[1, 2], [np.nan, 3]]}, "NaN.*Fill or drop"),
        ({"X": ["some", "texts"]}, "turn text into numbers"),
        ({"method": KMeans}, "Call it"),
        ({"method": StandardScaler()}, "no fit_predict"),
        ({"groups": [1, 2]}, "groups has 2 entries"),
        ({"random_state": None}, "random_state"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        cl.separation(**{"X": THREE, "method": KMeans(2), **options})
