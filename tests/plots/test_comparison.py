"""The data behind the plots of methods and of their clusters."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_samples

from clusterlesson import plots
from clusterlesson.comparison import compare

X, CLASSES = make_blobs(60, centers=[[0, 0], [4, 0], [0, 4]], random_state=0)


def drawn(ax):
    return [np.asarray(points.get_offsets()) for points in ax.collections]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def compared(labels):
    methods = {"$2$": KMeans(2), "bad": KMeans(99), "three": KMeans(3), "noise": DBSCAN(1e-9)}
    with pytest.warns(UserWarning, match="'bad' failed"):
        return compare(methods, X, labels, n_resamples=5, progress=False)


def test_methods_have_their_accuracy_interval_and_chance(saved_text):
    result = compared(CLASSES)
    ax, scores = plots.comparison(result), result.scores.dropna(subset="accuracy")
    accuracy, chance = (points[[0, 2, 3]] for points in drawn(ax)[::2])
    np.testing.assert_allclose(accuracy, np.column_stack([scores["accuracy"], [0, 2, 3]]))
    np.testing.assert_allclose(chance[:, 0], scores["chance"])
    ends = [line[:, 0] for line in ax.collections[1].get_segments() if len(line)]
    np.testing.assert_allclose(ends, scores[["low", "high"]])
    assert {"$2$", "bad (failed)", "three", "noise"} <= saved_text(ax.figure)


def test_without_classes_methods_have_their_stability():
    result = compared(None)
    each = drawn(plots.comparison(result))[0]
    np.testing.assert_allclose(each, np.column_stack([result.stability, [0, 0, 2, 2, 2]]))


def test_stable_cuts_through_one_cloud_are_not_shown_as_clusters():
    rows = np.random.default_rng(0).normal(size=(300, 2)) * [3, 1]
    rows[:100, 1] += 30
    names = []
    for part, k in [(rows[100:], 2), (rows, 3), (rows, 2)]:
        result = compare({"k": KMeans(k, n_init=3)}, part, n_resamples=2)
        names.append(plots.comparison(result).get_yticklabels()[0].get_text())
    assert names == ["k\n(no valley)", "k\n(2 separate groups)", "k"]


def test_the_map_rings_misplaced_rows_and_noise(saved_text):
    frame = pd.DataFrame({"$a$": range(6), "b": [0, 1, 0, 1, 0, 1]})
    ax = plots.cluster_map(frame, [5, 5, 7, 7, 7, -1], ["$x$"] * 3 + ["y"] * 3)
    assert [points[:, 0].tolist() for points in drawn(ax)] == [[0, 1], [2, 3, 4], [5], [2, 5]]
    assert legend(ax) == ["5: $x$", "7: y", "noise", "misplaced (2)"]
    assert {"$a$", "5: $x$"} <= saved_text(ax.figure)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_map_keeps_the_distances_of_rows_that_lie_in_a_plane(form):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 2)))[0]
    ax = plots.cluster_map(form(X @ turn.T + 3), np.zeros(60, int))
    np.testing.assert_allclose(pdist(drawn(ax)[0]), pdist(X), atol=1e-9)
    assert legend(ax) == ["cluster 0"]


@pytest.mark.parametrize("rows", [X[:, :1], np.ones((4, 3)), np.eye(3)[:1], sparse.eye(4, 2)])
@pytest.mark.filterwarnings("error")
def test_the_map_draws_degenerate_rows(rows):
    points = drawn(plots.cluster_map(rows, np.zeros(rows.shape[0])))[0]
    assert points.shape == (rows.shape[0], 2) and np.isfinite(points).all()


def test_many_clusters_are_named_on_the_map_and_only_some_beside_the_silhouettes():
    ax = plots.cluster_map(X, np.arange(60) % 20)
    assert [text.get_text() for text in ax.texts] == [str(at) for at in range(20)]
    rows = np.random.default_rng(0).normal(size=(600, 2))
    ax = plots.silhouettes(rows, np.arange(600) % 150)
    ax.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert len(boxes) > 20 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_silhouettes_are_scikit_learns_without_the_noise():
    clusters = np.where(np.arange(60) < 5, -1, CLASSES)
    ax, expected = plots.silhouettes(X, clusters), silhouette_samples(X[5:], CLASSES[5:])
    for cluster, blade in zip(range(3), ax.patches, strict=True):
        own = np.sort(expected[CLASSES[5:] == cluster])[::-1]
        np.testing.assert_allclose(blade.get_data().values, own)
    assert ax.lines[0].get_xdata()[0] == pytest.approx(expected.mean())


@pytest.mark.parametrize("plot", [plots.cluster_map, plots.silhouettes])
def test_a_large_table_is_sampled_and_the_title_says_so(plot):
    ax = plot(*make_blobs(100_000, random_state=0))
    assert "a random 5,000 of 100,000 rows" in ax.get_title()
    blades = [blade.get_data().values for blade in ax.patches]
    assert sum(map(len, drawn(ax) + blades)) == 5000


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="two clusters or more"):
        plots.silhouettes(X, np.zeros(60))
    with pytest.raises(ValueError, match="labels has 2 entries"):
        plots.cluster_map(X, CLASSES, [0, 1])
    with pytest.raises(ValueError, match="result of compare"):
        plots.comparison(pd.DataFrame())


def test_silhouettes_are_drawn_by_the_distance_asked_for():
    ax = plots.silhouettes(X, CLASSES, metric="cosine")
    expected = silhouette_samples(X, CLASSES, metric="cosine").mean()
    assert ax.lines[0].get_xdata()[0] == pytest.approx(expected) and "cosine" in ax.get_xlabel()
