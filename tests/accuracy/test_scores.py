from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.metrics.cluster import contingency_matrix

import clusterlesson as cl
from clusterlesson.accuracy import hungarian_steps

SOLVERS = ["scipy", "hungarian", "brute_force"]
tables = arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(0, 9))


def labels(table):
    table = np.array(table)
    return np.divmod(np.repeat(np.arange(table.size), table.ravel()), table.shape[1])


def best_total(table):
    table = table if table.shape[0] <= table.shape[1] else table.T
    orders = permutations(range(table.shape[1]), table.shape[0])
    return max(sum(table[i, j] for i, j in enumerate(order)) for order in orders)


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series, pd.Categorical, pd.array])
@pytest.mark.parametrize(
    ("true", "pred", "accuracy"),
    [
        ([0, 1, 1, 2, 2], [0, 0, 0, 1, 1], 0.8),
        ([0, 0, 1, 1], [0, 1, 2, 3], 0.5),
        ([1, 1, 2, 2], [-2, -2, 1, 1], 1),
        (["a", "a", "b"], [1, 1, 0], 1),
        ([0, 0, 1, 1], [-1, -1, 1, 1], 1),
        ([True, False, False], [0.5, 0.5, 7.0], 2 / 3),
        ([2**62, 2**62 + 1], [255, 256], 1),
    ],
)
def test_cases_worked_on_paper(container, true, pred, accuracy):
    assert cl.clustering_accuracy(container(true), container(pred)) == pytest.approx(accuracy)


def test_labels_of_mixed_types_stay_apart():
    assert cl.clustering_accuracy([1, "1", (1, 2), (1, 2)], [0, 1, 2, 2]) == 1


def test_a_series_and_a_list_are_paired_by_position():
    assert cl.clustering_accuracy(pd.Series([0, 0, 1], [2, 1, 0]), [5, 5, 6]) == 1


@pytest.mark.parametrize("dtype", ["i1", "u1", "i4", "u8", ">i4", "f4", object])
def test_counts_match_scikit_learn_over_several_blocks(dtype):
    true, pred = np.random.default_rng(0).integers(0, 128, (2, 150_000))
    true[:70_000] %= 3
    table = cl.match_clusters(true.astype(dtype), pred.astype(dtype)).table
    assert np.array_equal(table, contingency_matrix(true, pred))
    assert table.index.tolist() == list(range(128))


def test_a_large_label_late_in_the_input_is_counted():
    true = np.zeros(100_000, int)
    true[-1] = 1000
    assert cl.match_clusters(true, true).table.to_numpy().tolist() == [[99_999, 0], [0, 1]]


@pytest.mark.parametrize("solver", SOLVERS)
@given(table=tables.filter(np.any))
def test_solvers_find_the_best_total(solver, table):
    matching = cl.match_clusters(*labels(table), solver=solver)
    total = sum(table[label, cluster] for cluster, label in matching.mapping.items())
    assert total == best_total(table) == np.trace(matching.reordered)
    assert matching.accuracy == pytest.approx(total / table.sum())
    assert len(set(matching.mapping.values())) == len(matching.mapping) == min(matching.table.shape)


@given(cost=tables.map(lambda table: table if len(table) <= table.shape[1] else table.T))
def test_every_hungarian_step_keeps_its_promise(cost):
    for _, u, v, owner in hungarian_steps(cost):
        reduced = cost - u[:, None] - v
        assert reduced.min() >= 0
        assert not reduced[owner[owner >= 0], np.flatnonzero(owner >= 0)].any()
    assert sorted(owner[owner >= 0]) == list(range(len(cost)))


def test_hungarian_agrees_with_scipy_on_a_large_table():
    true, pred = np.random.default_rng(0).integers(0, 70, (2, 20_000))
    ours = cl.match_clusters(true, pred, solver="hungarian")
    assert ours.accuracy == cl.clustering_accuracy(true, pred)


def test_unmatched_clusters_stand_last_and_noise_after_them():
    matching = cl.match_clusters(list("aaaaabbbb"), [7, 7, 0, -1, -1, 3, 3, -1, -1], noise=-1)
    assert matching.mapping == {7: "a", 3: "b"}
    assert matching.reordered.columns.tolist() == [7, 3, 0, -1]
    assert matching.reordered.to_numpy().tolist() == [[2, 0, 1, 2], [0, 2, 0, 2]]
    assert matching.accuracy == 4 / 9


@pytest.mark.parametrize("solver", SOLVERS)
def test_noise_is_never_matched(solver):
    assert cl.match_clusters([0, 0, 1, 1], [-1, -1, 1, 1], noise=-1, solver=solver).accuracy == 0.5
    assert cl.match_clusters([0, 1], [-1, -1], noise=-1, solver=solver).mapping == {}


def test_unused_categories_are_not_classes():
    true = pd.Categorical(["b", "a"], categories=["z", "b", "a"])
    assert cl.match_clusters(true, [0, 1]).table.index.tolist() == ["b", "a"]


def test_normalised_accuracy_has_its_own_matching():
    assert cl.clustering_accuracy(*labels([[60, 30], [9, 1]])) == 0.61
    assert cl.normalized_clustering_accuracy(*labels([[60, 30], [9, 1]])) == pytest.approx(7 / 30)


def test_noise_counts_against_recall_and_purity():
    true, pred = [0, 0, 0, 0, 1, 1], [5, 5, 5, -1, 6, 6]
    assert cl.normalized_clustering_accuracy(true, pred, noise=-1) == 0.75
    assert cl.purity(true, pred, noise=-1) == 5 / 6


def test_too_few_clusters_is_not_blamed_on_noise():
    with pytest.raises(ValueError, match=r"3 classes and 2 clusters, besides the noise\. Use"):
        cl.normalized_clustering_accuracy([0, 1, 2], [0, 1, -1], noise=-1)


@pytest.mark.parametrize("unit", ["s", "ns"])
def test_dates_stay_dates(unit):
    dates = np.array(["2020-01-01", "2021-06-30"], f"datetime64[{unit}]")
    mapping = cl.match_clusters(dates, [1, 0]).mapping
    assert mapping == {1: pd.Timestamp(2020, 1, 1), 0: pd.Timestamp(2021, 6, 30)}


@pytest.mark.parametrize("classes", [["a", "b"], [3, 4], [True, False], [1, "1"]])
def test_rows_give_each_verdict_under_the_labels_own_index(classes):
    a, b = classes
    true, pred = pd.Series([a, a, a, b, b, b, b], list("tuvwxyz")), np.array([7, 7, 8, 8, 8, 9, -1])
    matching = cl.match_clusters(true, pred, noise=-1)
    pred[:] = 0  # the matching has its own copy
    rows = matching.rows
    assert rows.index[~rows["correct"]].tolist() == ["v", "y", "z"]
    assert rows["label"].tolist() == true.tolist()
    assert rows["cluster"].tolist() == [7, 7, 8, 8, 8, 9, -1]
    assert rows["matched"].dropna().to_dict() == {"t": a, "u": a, "v": b, "w": b, "x": b}


def test_purity_lets_clusters_share_a_class():
    assert cl.purity(*labels([[3, 2], [2, 0]])) == 5 / 7


@pytest.mark.parametrize("table", [[[1, 2, 3], [3, 2, 1]], [[4]]])
def test_normalised_accuracy_needs_a_square_table(table):
    with pytest.raises(ValueError, match="as many clusters as classes"):
        cl.normalized_clustering_accuracy(*labels(table))


@pytest.mark.parametrize(
    ("true", "pred", "options", "message"),
    [
        ([0, None, 1], [0, 1, 1], {}, "labels_true has missing values, in row 1 "),
        (
            [0, 1, 1],
            [np.nan, 1, np.nan],
            {"noise": None},
            "labels_pred has missing values, in rows 0, 2 ",
        ),
        (pd.array(["a", pd.NA]), [0, 1], {}, "row 1 "),
        (np.ma.array([0, 1], mask=[1, 0]), [0, 1], {}, "row 0 "),
        ([0, 1, 1], [0, 1], {}, "3 rows and labels_pred has 2"),
        ([], [], {}, "no rows"),
        (np.zeros((2, 1)), [0, 1], {}, r"shape \(2, 1\)"),
        ([[0], [1]], [0, 1], {}, "one label"),
        (None, [0, 1], {}, "not NoneType"),
        (range(6000), range(6000), {}, "36,000,000 cells.*row ids"),
        (range(10), [0] * 10, {"solver": "brute_force"}, "there are 10"),
        ([0], [0], {"solver": "greedy"}, "Unknown solver 'greedy'"),
        ([0], [0], {"noise": [-1]}, "single cluster label"),
    ],
)
def test_bad_input_is_named(true, pred, options, message):
    with pytest.raises(ValueError, match=message):
        cl.match_clusters(true, pred, **options)
