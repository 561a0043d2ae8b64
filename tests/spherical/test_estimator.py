import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_digits, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import cosine_distances
from sklearn.utils.estimator_checks import parametrize_with_checks

import clusterlesson as cl
from clusterlesson import SphericalKMeans
from clusterlesson.spherical import _estimator, _rows, _starts, _tuned, spherical_steps
from clusterlesson.timing import measure

DIGITS = load_digits().data
every_form = pytest.mark.parametrize("form", [np.array, np.float32, sparse.csr_matrix])
every_init = pytest.mark.parametrize("init", ["random-partition", "k-means++"])


@pytest.fixture(autouse=True)
def no_array_api_check(monkeypatch):
    """scikit-learn skips its array API check unless this is set."""
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")


@pytest.mark.filterwarnings("ignore:.*all zeros", "ignore:Only . of the")
@parametrize_with_checks([SphericalKMeans(3, n_init=2)])
def test_scikit_learn_conventions(estimator, check):
    if "sample_weight_equivalence" in check.func.__name__:
        # Random starts depend on the rows' number and order, in KMeans too. So give the start.
        estimator = clone(estimator).set_params(init=np.random.default_rng(0).random((3, 30)))
    check(estimator)


@every_form
def test_long_rows_pull_no_harder(form):
    model = SphericalKMeans(1).fit(form([[10, 0], [0, 1]]))
    np.testing.assert_allclose(model.cluster_centers_, [[0.5**0.5, 0.5**0.5]], rtol=1e-6)
    assert model.objective_ == pytest.approx(2**0.5)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@given(
    n=st.integers(40, 300), d=st.sampled_from([2, 3, 33, 257]), k=st.integers(1, 11),
    max_iter=st.sampled_from([1, 3, 300]), seed=st.integers(0, 999),
)  # fmt: skip
def test_tuned_takes_the_same_steps_as_readable(form, n, d, k, max_iter, seed):
    rng = np.random.default_rng(seed)
    X, start = rng.normal(0.5, size=(n, d)), rng.normal(size=(k, d))
    steps = list(spherical_steps(X, start, max_iter))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = SphericalKMeans(k, init=start, tol=0, max_iter=max_iter).fit(form(X))
    centers, labels, objective = steps[-1]
    assert model.labels_.tolist() == labels.tolist()
    np.testing.assert_allclose(model.cluster_centers_, centers, atol=1e-10)
    assert (model.objective_, model.n_iter_) == (pytest.approx(objective), len(steps) - 1)


def test_readable_matches_coclust(expected):
    unit = DIGITS / np.linalg.norm(DIGITS, axis=1, keepdims=True)
    *_, (_, labels, objective) = spherical_steps(
        DIGITS, np.array([unit[k::10].sum(axis=0) for k in range(10)])
    )
    assert "".join(map(str, labels)) == expected["coclust"]["runs"][0]["labels"]
    assert objective == pytest.approx(expected["coclust"]["runs"][0]["criterion"])


@every_form
def test_bounds_and_grouping_change_nothing(form, monkeypatch):
    usual = SphericalKMeans(13, random_state=0).fit(form(DIGITS))
    monkeypatch.setattr(_tuned, "_MOST_BOUNDS", 0)
    monkeypatch.setattr(_starts, "_GROUP_BYTES", 0)
    plain = SphericalKMeans(13, random_state=0).fit(form(DIGITS))
    assert np.array_equal(usual.labels_, plain.labels_)


@every_form
@every_init
def test_methods_agree_with_cosine_distances(form, init):
    X = form(DIGITS)
    model = SphericalKMeans(10, init=init, n_init=2, random_state=0).fit(X)
    distances = cosine_distances(DIGITS, model.cluster_centers_)
    assert model.cluster_centers_.dtype == model.transform(X).dtype == X.dtype
    np.testing.assert_allclose(model.transform(X), distances, atol=1e-5)
    assert model.labels_.tolist() == model.predict(X).tolist() == distances.argmin(1).tolist()
    assert model.objective_ == pytest.approx((1 - distances.min(axis=1)).sum())
    assert model.score(X) == pytest.approx(model.objective_)
    assert np.array_equal(X.toarray() if sparse.issparse(X) else X, DIGITS)


def planted(sizes, d, seed):
    rng = np.random.default_rng(seed)
    directions = rng.normal(size=(len(sizes), d))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    return directions[classes] + rng.normal(scale=0.01, size=(len(classes), d)), classes


@pytest.mark.parametrize(
    ("k", "d"), [(20, 50), (9, 3), pytest.param(50, 100, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("ends", [(50, 50), (3, 300)], ids=["equal", "unequal"])
def test_many_planted_directions_are_all_found(k, d, ends):
    for seed in range(10):
        X, classes = planted(np.geomspace(*ends, k).round().astype(int), d, seed)
        clusters = SphericalKMeans(k, random_state=seed).fit_predict(X)
        assert cl.clustering_accuracy(classes, clusters) == 1


@every_form
def test_a_single_start_keeps_its_local_optimum(form):
    X, classes = planted([20] * 20, 50, 0)
    for n_init in (1, 2):
        clusters = SphericalKMeans(20, n_init=n_init, random_state=0).fit_predict(form(X))
        assert (cl.clustering_accuracy(classes, clusters) == 1) == (n_init == 2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("offset", [100, 1e3, 1e4, 1e5])
def test_rows_far_from_the_origin(offset, dtype):
    X, classes = make_blobs(3000, 10, centers=8, center_box=(-3, 3), random_state=1)
    X = (X + offset).astype(dtype)
    model = SphericalKMeans(8, random_state=0).fit(X)
    assert cl.clustering_accuracy(classes, model.labels_) >= 0.99
    assert np.array_equal(model.predict(X), model.labels_)


def test_directions_too_close_for_any_precision_are_named():
    with pytest.warns(ConvergenceWarning, match="precision of float64.*subtract their mean"):
        SphericalKMeans(3, random_state=0).fit(DIGITS[:99] + 1e10)


@every_form
def test_a_weight_counts_as_that_many_rows(form):
    weights = np.random.default_rng(0).integers(4, size=len(DIGITS))
    *_, (centers, _, objective) = spherical_steps(DIGITS.repeat(weights, axis=0), DIGITS[:10])
    model = SphericalKMeans(10, init=DIGITS[:10], tol=0).fit(form(DIGITS), sample_weight=weights)
    np.testing.assert_allclose(model.cluster_centers_, centers, atol=1e-6)
    assert model.labels_.tolist() == (DIGITS @ centers.T).argmax(axis=1).tolist()
    assert model.objective_ == pytest.approx(objective)
    assert model.score(form(DIGITS), sample_weight=weights) == pytest.approx(objective)


@pytest.mark.parametrize("weights", [[1, 2], [1, -1, 1], [0, 0, 0], [1, np.nan, 1]])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        SphericalKMeans(2).fit(np.eye(3), sample_weight=weights)


def test_a_frame_of_centres_is_aligned_by_name():
    X = pd.DataFrame({"a": [1, 0], "b": [0, 1]})
    assert SphericalKMeans(2, init=X[["b", "a"]]).fit_predict(X).tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"init has the columns \['a', 'c'\]"):
        SphericalKMeans(2, init=X.rename(columns={"b": "c"})).fit(X)


def test_the_best_start_is_kept_and_moves_only_improve_it(monkeypatch):
    rows = DIGITS / np.linalg.norm(DIGITS, axis=1, keepdims=True)

    def objective(model):
        """From the labels alone, so that equal clusters tie however their sums were added up."""
        lengths = [np.linalg.norm(rows[model.labels_ == k].sum(axis=0)) for k in range(10)]
        assert model.objective_ == pytest.approx(sum(lengths), rel=1e-13)
        return sum(sorted(lengths))

    def objectives():
        models = [SphericalKMeans(10, n_init=n, random_state=1) for n in range(1, 9)]
        return [objective(model.fit(DIGITS)) for model in models]

    moved = objectives()
    monkeypatch.setattr(_estimator, "merge_and_split", lambda X, weights, best, *_, **__: best)
    best = objectives()
    assert best == sorted(best) and best[0] < best[-1]
    assert min(np.subtract(moved, best)) == 0 < max(np.subtract(moved, best))


@pytest.mark.parametrize("seed", range(5))
def test_moves_that_the_rough_rounds_miss_are_made_in_the_end(seed):
    """On a circle many rows lie along a centre's path, which is where rough bounds fail."""
    X = np.random.default_rng(seed).normal(size=(1000, 2))
    model = SphericalKMeans(7, random_state=seed).fit(X)
    assert model.labels_.tolist() == (X @ model.cluster_centers_.T).argmax(axis=1).tolist()


def test_a_finalist_ends_where_the_readable_run_from_its_start_ends():
    rows, weights = _rows.unit_rows(DIGITS)[0], np.ones(len(DIGITS))
    starts = [rows[seed : seed + 10] for seed in range(4)]
    waiting = list(starts)
    best = _starts.best_run(rows, weights, 10, lambda *_: waiting.pop(), np.arange(4), 300, 1e-3)

    def until_it_gains_little(start):
        path = [objective for _, _, objective in spherical_steps(rows, start)]
        small = np.diff(path) <= 1e-3 * (len(rows) - np.array(path[1:]))
        return path[: small.argmax() + 2]

    paths = [until_it_gains_little(start) for start in starts]
    assert best.objectives in [pytest.approx(path) for path in paths]


@every_form
def test_rows_of_zeros_are_set_aside_with_one_warning(form):
    X = np.insert(DIGITS[:200], [0, 50, 50], 0, axis=0)
    with pytest.warns(UserWarning, match="3 of the 203 rows") as caught:
        model = SphericalKMeans(4, random_state=0).fit(form(X))
    without = SphericalKMeans(4, random_state=0).fit(form(DIGITS[:200]))
    assert len(caught) == 1
    assert np.flatnonzero(model.labels_ == -1).tolist() == [0, 51, 52]
    assert np.array_equal(model.cluster_centers_, without.cluster_centers_)
    assert np.array_equal(model.predict(form(X)), model.labels_)


@every_form
@every_init
@pytest.mark.parametrize("directions", [[[1, 3, 7]], [[1, 3, 7], [-1, -3, -7]], np.eye(3)])
def test_fewer_directions_than_clusters(form, init, directions):
    X = np.concatenate([np.array(directions) * scale for scale in (1, 0.1, 3, 7, 1e3)])
    with pytest.warns(ConvergenceWarning, match=f"Only {len(directions)} of the 4"):
        model = SphericalKMeans(4, init=init, tol=0, random_state=0).fit(form(X))
    assert cl.clustering_accuracy(np.arange(len(X)) % len(directions), model.labels_) == 1
    np.testing.assert_allclose(np.linalg.norm(model.cluster_centers_, axis=1), 1, rtol=1e-6)
    assert model.n_iter_ < 20


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_rows_too_long_or_short_to_square(form):
    model = SphericalKMeans(1).fit(form([[1e200, 0], [0, 1e-200]]))
    np.testing.assert_allclose(model.cluster_centers_, [[0.5**0.5, 0.5**0.5]])


def test_opposite_rows_in_one_cluster():
    model = SphericalKMeans(1).fit([[1, 0], [-1, 0]])
    assert abs(model.cluster_centers_).tolist() == [[1, 0]]


def test_sparse_input_is_never_made_dense():
    X = sparse.eye_array(50_000, format="csr")
    fit = {"fit": lambda: SphericalKMeans(2, n_init=1, random_state=0).fit(X)}
    assert measure(fit, repeats=1).peak_mib[0] < 50


@pytest.mark.slow
def test_twenty_seeds_on_the_articles_data(five_groups, article_lsi):
    for seed in range(20):
        labels = SphericalKMeans(5, random_state=seed).fit_predict(article_lsi[1])
        assert cl.clustering_accuracy(five_groups.labels, labels) >= 0.86


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"n_clusters": 0}, np.eye(3), "n_clusters must be"),
        ({"n_clusters": 4}, np.eye(3), "fewer rows"),
        ({"n_init": 1.5}, np.eye(3), "n_init must be"),
        ({"tol": -1}, np.eye(3), "tol must be"),
        ({"init": "random"}, np.eye(3), "init must be one of"),
        ({"init": np.eye(2)}, np.eye(3), r"init has shape \(2, 2\)"),
        ({"init": np.zeros((2, 3))}, np.eye(3), "row of zeros"),
        ({}, np.zeros((3, 3)), "Every row of X is zero"),
        ({}, np.full((3, 3), np.nan), "NaN"),
    ],
)
def test_bad_input_is_named(options, X, message):
    with pytest.raises(ValueError, match=message):
        SphericalKMeans(**{"n_clusters": 2, **options}).fit(X)
