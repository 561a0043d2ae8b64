import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import HDBSCAN, AgglomerativeClustering
from sklearn.datasets import make_blobs, make_circles

import clusterlesson as cl
from benchmarks.separation import CLOUDS, many_groups, three_groups, two_groups
from clusterlesson.selection import count_clusters

THREE = make_blobs(90, centers=[[0, 9], [9, 0], [-7, -7]], random_state=0)[0]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_is_one_cluster(kind, rng):
    assert [count_clusters(CLOUDS[kind](rng, shape)) for shape in [(100, 2), (120, 5)]] == [1, 1]


@pytest.mark.slow
def test_the_flattest_cloud_is_seldom_divided(rng):
    counts = [count_clusters(CLOUDS["uniform bar"](rng, (100, 2))) for _ in range(60)]
    assert sum(count > 1 for count in counts) <= 3


@pytest.mark.slow
@pytest.mark.parametrize(("n_features", "least"), [(2, 27), (20, 21)])
def test_unequal_groups_are_usually_found_and_never_split(n_features, least, rng):
    counts = [count_clusters(three_groups(rng, n_features)) for _ in range(30)]
    assert counts.count(3) >= least and max(counts) == 3


def test_two_groups_among_nine_columns_of_noise(rng):
    assert [count_clusters(two_groups(rng, 9), [2, 3]) for _ in range(5)] == [2] * 5


def test_a_count_between_the_rungs_of_the_search(rng):
    assert count_clusters(many_groups(rng, 13, 2, 6, unequal=True)[::2]) == 13


def test_two_rings_are_two_groups_however_k_means_cuts_them():
    rings = make_circles(1000, noise=0.03, factor=0.4, random_state=0)[0]
    assert count_clusters(rings, [2, 3, 4, 6, 20]) == 2


@pytest.mark.parametrize("model", [None, cl.SphericalKMeans(n_init=2)])
def test_short_texts_on_three_topics(model, rng):
    words = [[f"topic{topic}word{at}" for at in range(12)] + ["the", "of"] for topic in range(3)]
    texts = [" ".join(rng.choice(words[at % 3], 8)) for at in range(120)]
    assert count_clusters(cl.make_lsi().fit_transform(texts), model=model) == 3


def test_copies_and_rows_of_one_subject_are_no_clusters(rng):
    subjects = np.repeat(np.arange(20), 15)
    copies = rng.normal(size=(20, 3))[subjects]
    assert count_clusters(copies) == 1
    assert count_clusters(rng.normal(copies, 0.01), groups=subjects) == 1


@pytest.mark.parametrize(
    ("X", "count"),
    [
        ([[1.0]], 1),
        (np.ones((50, 3)), 1),
        ([[x] for x in [*range(7), *range(35, 42)]], 2),
        (np.vstack([THREE, [[1e6, 0]]]), 3),
        (sparse.coo_matrix(THREE), 3),
        (THREE * 1e60, 3),
    ],
    ids=["one row", "equal rows", "fourteen rows", "a far row", "sparse", "huge units"],
)
def test_awkward_tables(X, count):
    assert count_clusters(X) == count


def test_the_model_and_the_range_are_used():
    assert count_clusters(THREE, model=AgglomerativeClustering()) == 3
    assert count_clusters(THREE, [1, 2]) == 2
    assert count_clusters(THREE, [1]) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"X": [1, 2, 3]}, "table of finite numbers"),
        ({"ks": 5}, "list each K"),
        ({"model": HDBSCAN()}, "K cannot be set"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        count_clusters(**{"X": THREE, **options})
