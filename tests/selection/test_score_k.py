import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_wine, make_blobs
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

from clusterlesson import SphericalKMeans, _threads, split_sets
from clusterlesson.selection import _scores, choose_k, score_k, weakest_cluster

PLANTED = make_blobs(150, centers=[[0, 9], [9, 0], [-7, -7]], random_state=0)[0]
WINE = scale(load_wine().data)
WARD = AgglomerativeClustering()
BY_LABELS = ["gap", "silhouette", "calinski_harabasz"]


@pytest.fixture(autouse=True)
def no_count(monkeypatch):
    """These tests are of the measures. The count that comes with the gap has its own."""
    monkeypatch.setattr("clusterlesson.selection._scores.count_clusters", lambda *_, **__: None)


def test_every_measure_finds_planted_clusters():
    scores = score_k(PLANTED, range(1, 6))
    assert choose_k(scores).to_dict() == {"gap": 3, "silhouette": 3, "strength": 3, "likelihood": 3}
    # Unit variance in two dimensions: the mean error is 2, and the density 1 / (3 · 2πe).
    assert scores.loc[3, "validation"] == pytest.approx(2, abs=0.5)
    assert scores.loc[3, "likelihood"] == pytest.approx(-np.log(6 * np.pi * np.e), abs=0.3)


def test_one_cloud_is_one_cluster():
    cloud = np.random.default_rng(0).normal(size=(200, 3))
    picks = choose_k(score_k(cloud, range(1, 5), measures=["gap", "strength", "likelihood"]))
    assert picks.tolist() == [1, 1, 1]


def test_the_gap_of_two_points_on_a_line():
    """Half of the rows at each end have variance 1/4, and uniform rows have 1/12."""
    scores = score_k(np.resize([0.0, 1.0], (200, 1)), [1], measures="gap", n_references=100)
    assert scores.loc[1, "gap"] == pytest.approx(np.log(1 / 3), abs=0.03)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=4, max_size=20))
def test_prediction_strength_against_listing_the_pairs(rows):
    groups = [[p for o, p in rows if o == own] for own in range(3)]
    shares = [np.mean([a == b for a, b in combinations(g, 2)]) for g in groups if len(g) > 1]
    assert weakest_cluster(*np.array(rows).T) == pytest.approx(min(shares))


def test_another_model_and_a_sample_that_is_announced():
    with pytest.warns(UserWarning, match="sample of 60 of the 150 rows"):
        scores = score_k(
            PLANTED, [2, 3, 4], model=SphericalKMeans(), max_rows=60, measures="strength"
        )
    assert choose_k(scores).tolist() == [3]


def test_the_default_range_shrinks_to_fit_few_rows():
    assert score_k(PLANTED[:10], n_references=2).index.tolist() == [1, 2, 3, 4]


def test_the_silhouette_never_holds_all_the_distances():
    X = np.random.default_rng(0).normal(size=(4000, 2))
    tracemalloc.start()
    score_k(X, [2], measures="silhouette", max_rows=4000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 / 2


def test_fewer_distinct_rows_than_clusters():
    X = np.resize([0.1, 0.7], (40, 1))
    assert choose_k(score_k(X, range(1, 5), measures=[*BY_LABELS, "strength"])).tolist() == [2] * 4


def test_k_means_on_the_wines_agrees_with_r():
    """R 4.5.3: cluster 2.1.8's clusGap (B = 300, d.power = 2) and silhouette, and fpc 2.2.14's
    calinhara and prediction.strength (M = 200), with kmeans."""
    scores = score_k(
        WINE, range(1, 5), measures=[*BY_LABELS, "strength"], n_references=80, n_splits=80
    )
    assert scores["gap"].tolist() == pytest.approx([0.937, 1.058, 1.198, 1.194], abs=0.01)
    assert scores["gap_error"].tolist() == pytest.approx([0.026, 0.025, 0.023, 0.023], abs=0.005)
    assert scores["strength"].tolist() == pytest.approx([1, 0.610, 0.845, 0.450], abs=0.04)
    assert scores.loc[3, BY_LABELS[1:]].tolist() == pytest.approx([0.28485892, 70.940008])


def test_ward_on_the_wines_agrees_with_r():
    """The same functions, with hclust(method = "ward.D2")."""
    scores = score_k(WINE, [2, 3, 4], measures=BY_LABELS, model=WARD, n_references=80)
    assert scores["gap"].tolist() == pytest.approx([1.076, 1.228, 1.209], abs=0.01)
    assert scores["silhouette"].tolist() == pytest.approx([0.26701318, 0.27744398, 0.22583666])
    assert scores["calinski_harabasz"].tolist() == pytest.approx([65.360838, 67.647468, 51.464146])


def test_the_short_cuts_for_the_default_k_means_leave_the_gap_as_it_is():
    """Both models find the planted groups, so only their fits to the references can differ."""
    X = make_blobs(300, 40, centers=6, cluster_std=2, random_state=0)[0]
    ours, plain = (score_k(X, [6], measures="gap", model=m) for m in (None, KMeans(n_init=5)))
    assert (abs(ours["gap"] - plain["gap"]) < plain["gap_error"] / 2).all()


def test_the_default_k_means_finds_many_small_groups():
    X, classes = make_blobs(600, 5, centers=30, cluster_std=0.3, random_state=0)
    within = ((X - pd.DataFrame(X).groupby(classes).transform("mean")) ** 2).sum().sum()
    between = 600 * X.var(axis=0).sum() - within
    for seed in range(5):
        found = score_k(X, [30], measures="calinski_harabasz", random_state=seed)
        assert found.iloc[0, 0] == pytest.approx((between / 29) / (within / 570))


def test_one_split_gives_the_errors_and_likelihood_of_that_split():
    train, held_out = (PLANTED[split_sets(150) == name] for name in ("train", "validation"))
    errors = score_k(PLANTED, [1], measures="error").loc[1]
    assert errors["train"] == pytest.approx(train.var(axis=0).sum())
    assert errors["validation"] == pytest.approx(2 * ((held_out - train.mean(axis=0)) ** 2).mean())
    mixture = GaussianMixture(covariance_type="spherical")
    found = score_k(PLANTED, [1], measures="likelihood", model=mixture, n_splits=1)
    assert found.iloc[0, 0] == pytest.approx(mixture.fit(train).score(held_out))


@pytest.mark.parametrize(
    ("model", "measures"),
    [
        (None, [*BY_LABELS, "error", "strength", "likelihood"]),
        (KMeans(), ["strength", "likelihood"]),
        (GaussianMixture(covariance_type="diag"), ["strength", "likelihood"]),
        (WARD, BY_LABELS),
    ],
)
def test_the_origin_does_not_matter(model, measures):
    near, far = (
        score_k(X, [2, 3], measures=measures, model=model) for X in (PLANTED, PLANTED + 1e9)
    )
    pd.testing.assert_frame_equal(near, far, rtol=1e-4)


@pytest.mark.parametrize("unit", [1e-60, 1e60])
def test_the_unit_does_not_matter_to_the_gap(unit):
    plain, scaled = (score_k(X, [2, 3], measures="gap") for X in (PLANTED, PLANTED * unit))
    pd.testing.assert_frame_equal(plain, scaled, rtol=1e-4)


@pytest.mark.parametrize("model", [None, KMeans(), SphericalKMeans(n_init=2)])
def test_the_number_of_threads_does_not_matter(model, monkeypatch):
    monkeypatch.setattr(_scores, "_WORTH_THREADS", 0)
    found = []
    for count in (1, 3):
        monkeypatch.setattr(_threads, "thread_count", lambda count=count: count)
        found.append(score_k(WINE, range(2, 5), model=model, n_references=3, n_splits=2))
    pd.testing.assert_frame_equal(*found, check_exact=True)


def test_sparse_rows_score_as_dense_ones_unless_there_are_too_many_features():
    pd.testing.assert_frame_equal(score_k(sparse.coo_matrix(PLANTED), [3]), score_k(PLANTED, [3]))
    with pytest.raises(ValueError, match=r"100,000 features.*TruncatedSVD"):
        score_k(sparse.eye_array(200, 100_000))


def test_spherical_k_means_is_judged_by_direction_alone():
    stretched = PLANTED * np.random.default_rng(0).lognormal(size=(150, 1))
    with_zeros = sparse.csr_matrix(np.vstack([np.zeros((9, 2)), stretched]))
    model = SphericalKMeans(n_init=2)
    plain, other = (score_k(X, [2, 3, 4], model=model) for X in (PLANTED, with_zeros))
    pd.testing.assert_frame_equal(plain, other, rtol=1e-3)
    assert choose_k(plain.drop(columns="likelihood")).tolist() == [3, 3, 3]


def test_a_mixture_is_scored_as_itself_and_finds_stripes():
    stripes = np.random.default_rng(0).normal(size=(400, 2)) * [1.2, 0.15]
    stripes[200:, 1] += 1.5
    model = GaussianMixture(n_init=3, init_params="k-means++")
    with pytest.warns(UserWarning, match='"error" does not suit GaussianMixture.*nearest centre'):
        scores = score_k(stripes, [1, 2, 3], model=model, n_references=2, n_splits=2)
    assert list(scores) == ["gap", "gap_error", "silhouette", "strength", "likelihood"]
    assert scores["likelihood"].idxmax() == 2
    assert not hasattr(model, "means_")


def test_ward_gets_the_default_measures_that_suit_it():
    with pytest.warns(UserWarning, match='"error".*"likelihood".*density.*"strength".*new row'):
        scores = score_k(PLANTED, range(1, 6), model=WARD)
    assert choose_k(scores).to_dict() == {"gap": 3, "silhouette": 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": [0]}, "each K"),
        ({"ks": [80]}, "from 1 to 74"),
        ({"ks": 5}, r"range\(1, 6\) or \[5\]"),
        ({"measures": ["elbow"]}, "elbow"),
        ({"n_references": 1}, "n_references"),
        ({"n_splits": 0}, "n_splits"),
        ({"model": KMeans}, "such as KMeans"),
        ({"model": HDBSCAN()}, "K cannot be set on HDBSCAN"),
        ({"model": WARD, "measures": "strength"}, "new row.*Choose measures from .'gap'"),
        ({"X": np.zeros((30, 2)), "model": SphericalKMeans()}, "Every row of X is zero"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        score_k(**{"X": PLANTED, **options})


def test_neighbouring_seeds_share_no_split(monkeypatch):
    used = []

    def recorded(n, random_state):
        used.append(random_state)
        return split_sets(n, random_state=random_state)

    monkeypatch.setattr("clusterlesson.selection._scores.split_sets", recorded)
    for seed in range(3):
        score_k(PLANTED, [2], measures="strength", random_state=seed)
    assert len(set(used)) == 15
