import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator

import clusterlesson as cl
from clusterlesson.selection import count_clusters
from clusterlesson.valleys import _estimator, _rare, _separation, find_valleys
from clusterlesson.valleys._graph import Graph


def spirals():
    t = np.tile(np.linspace(2, 9, 150), 3)
    arm = np.repeat(np.arange(3), 150)
    angle = t + arm * 2 * np.pi / 3
    return np.c_[t * np.cos(angle), t * np.sin(angle)], arm


def bars_in_noise():
    """Class -1 is the background."""
    rng, classes = np.random.default_rng(0), np.repeat([0, 1, -1], [400, 400, 200])
    X = rng.uniform([0, 0], [8, 1], (1000, 2)) + np.outer(classes, [0, 3])
    X[classes < 0] = rng.uniform([-2, -2], [10, 6], (200, 2))
    return X, classes


PLAIN = {
    "blobs": make_blobs([120, 60, 30], 5, centers=12 * np.eye(3, 5), random_state=0),
    "moons": make_moons(300, noise=0.05, random_state=0),
    "rings": make_circles(500, noise=0.03, factor=0.4, random_state=0),
    "spirals": spirals(),
    "bars in noise": bars_in_noise(),
}


@pytest.mark.parametrize("name", PLAIN)
def test_plain_groups_are_returned_and_separation_agrees(name):
    X, classes = PLAIN[name]
    model = cl.ValleyClustering().fit(X)
    assert model.n_clusters_ == classes.max() + 1
    assert adjusted_rand_score(classes[classes >= 0], model.labels_[classes >= 0]) > 0.98
    assert find_valleys(X, model.labels_).n_groups == model.n_clusters_


def test_groups_are_numbered_by_size_and_new_rows_join_them():
    X, classes = PLAIN["blobs"]
    model = cl.ValleyClustering().fit(X)
    assert model.labels_.tolist() == classes.tolist() == model.predict(X).tolist()
    assert model.predict(13 * np.eye(3, 5)).tolist() == [0, 1, 2]
    assert count_clusters(X) == model.n_clusters_


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_the_rows_changes_nothing(seed):
    """The groups are on the edge of showing, and the values are rounded, so luck would show."""
    rng = np.random.default_rng(seed)
    X = rng.normal(np.outer(rng.integers(3, size=200), [4, 0])).round(seed)
    order = rng.permutation(len(X))
    labels = cl.ValleyClustering().fit_predict(X)
    assert cl.ValleyClustering().fit_predict(X[order]).tolist() == labels[order].tolist()


@pytest.mark.parametrize("form", [pd.DataFrame, sparse.csr_array, lambda X: 1e9 + 1e3 * X])
def test_the_form_and_the_units_change_nothing(form):
    X, classes = PLAIN["blobs"]
    assert cl.ValleyClustering().fit_predict(form(X)).tolist() == classes.tolist()


def test_a_group_that_the_sample_misses_is_found(monkeypatch):
    for module in _estimator, _rare, _separation:
        monkeypatch.setattr(module, "MOST_ROWS", 400)
    classes = np.repeat([0, 1], [20_000, 30])
    X = np.random.default_rng(0).normal(np.outer(classes, [40, 0, 0]))
    assert cl.ValleyClustering().fit_predict(X).tolist() == classes.tolist()
    assert find_valleys(X, classes).pairs["separated"].tolist() == [True]


def test_the_far_rows_of_a_heavy_tail_are_no_rare_group(monkeypatch):
    for module in _estimator, _rare:
        monkeypatch.setattr(module, "MOST_ROWS", 400)
    assert count_clusters(np.random.default_rng(0).standard_t(2, (20_000, 2))) == 1


@pytest.mark.parametrize("n_others", [0, 2])
@pytest.mark.parametrize(("shared", "count"), [(0, 2), (100, 1), (115, 1)])
def test_rows_that_share_a_value_are_a_group_only_beyond_a_gap(shared, count, n_others):
    X = np.random.default_rng(0).normal(100, 10, (260, 1 + n_others))
    X[:60, 0] = shared
    assert count_clusters(X) == count


def test_the_shortest_tree_is_as_short_as_scipys():
    X = np.random.default_rng(0).normal(size=(60, 3))
    distances = cdist(X, X)
    assert distances[*Graph(X).tree].sum() == pytest.approx(minimum_spanning_tree(distances).sum())


def test_scikit_learns_common_checks():
    check_estimator(cl.ValleyClustering(), on_skip=None)
