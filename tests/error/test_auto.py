"""The tuned path on large and unusual layouts, with a readable method as the oracle."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import clusterlesson as cl
from clusterlesson.timing import measure


def assert_exact(X, centers, sets):
    dense = X.toarray() if sparse.issparse(X) else X
    oracle = cl.kmeans_error(dense, centers, sets, method="loop_cluster")
    assert cl.kmeans_error(X, centers, sets).to_dict() == pytest.approx(oracle.to_dict(), rel=1e-10)


def peak_mib(X, centers, sets):
    return measure({"auto": lambda: cl.kmeans_error(X, centers, sets)}, repeats=1).peak_mib[0]


@pytest.mark.parametrize("d", [3, 77])
@pytest.mark.parametrize(
    "layout",
    [np.asarray, np.asfortranarray, np.float32, np.float16, lambda X: X[::-1], sparse.csc_matrix],
)
def test_many_pieces_in_any_layout(layout, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1_000_003 // d, d)) + 100
    assert_exact(layout(X), X[:7], cl.split_sets(len(X), {"a": 1, "b": 2, "c": 3}))


@given(seed=st.integers(0, 999), offset=st.sampled_from([0, 1e3, 1.7e9]))
def test_sparse_rows_with_a_column_far_from_zero(seed, offset):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(20, 9)) * (rng.random((20, 9)) < 0.3)
    X[:, 4] += offset
    assert_exact(sparse.csr_array(X), X[:3] + 0.01, cl.split_sets(20))


def test_sparse_duplicates_are_summed_and_the_input_left_alone():
    X = sparse.csr_array(([1.0, 5.0, 2.0], [1, 0, 1], [0, 3]), shape=(1, 2))
    assert cl.kmeans_error(X, [[5, 1]], ["a"]).tolist() == [4]
    assert X.data.tolist() == [1, 5, 2]


def test_a_set_for_every_row():
    X = np.arange(300.0).reshape(-1, 1)
    assert cl.kmeans_error(X, [[0]], np.arange(300)).tolist() == (X[:, 0] ** 2).tolist()


def test_a_memory_map_is_never_copied(tmp_path):
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", np.float32, (400_000, 100))
    X[:, 0] = 2
    X.flush()
    X, centers = np.load(tmp_path / "X.npy", mmap_mode="r"), np.zeros((3, 100))
    assert cl.kmeans_error(X, centers, cl.split_sets(len(X))).tolist() == [800_000, 800_000]
    assert peak_mib(X, centers, cl.split_sets(len(X))) < 64


def test_sparse_input_is_never_made_dense():
    X, centers = sparse.eye_array(100_000, format="csr"), np.zeros((2, 100_000))
    assert cl.kmeans_error(X, centers, cl.split_sets(100_000)).tolist() == [50_000, 50_000]
    assert peak_mib(X, centers, cl.split_sets(100_000)) < 64


@given(
    seed=st.integers(0, 999),
    n=st.integers(1, 9),
    k=st.integers(1, 23),
    scale=st.sampled_from([1e-140, 1e-22, 1e-10, 1, 1e14, 1e19, 1e140]),
    apart=st.sampled_from([0, 1e2, 1e4, 1e9]),
)
def test_long_rows_in_tight_groups_at_any_scale(seed, n, k, scale, apart):
    rng = np.random.default_rng(seed)
    groups = apart * rng.normal(size=(3, 41))
    X, centers = (scale * (groups[np.arange(m) % 3] + rng.normal(size=(m, 41))) for m in (n, k))
    nearest = ((X[:, np.newaxis] - centers) ** 2).sum(axis=2).min(axis=1)
    np.testing.assert_allclose(cl.kmeans_error(X, centers, np.arange(n)), nearest, rtol=1e-12)


def test_a_huge_centre_does_not_hide_the_nearest():
    centers = np.outer([1e30, -1e30, *range(12)], np.ones(30))
    assert cl.kmeans_error(np.full((1, 30), 1e10 + 11), centers, ["a"]).item() == pytest.approx(
        30e20
    )


@pytest.mark.parametrize("k", [3, 20])
@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize(("value", "name"), [(np.nan, "NaN"), (np.inf, "infinity")])
def test_long_rows_report_what_is_not_finite(k, row, value, name):
    X = np.ones((4, 30))
    X[row, 29] = value
    with pytest.raises(ValueError, match=f"{name}, first in row {row}"):
        cl.kmeans_error(X, np.eye(30)[:k], ["a"] * 4)
