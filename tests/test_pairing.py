"""Every function that pairs rows refuses pandas objects whose indexes disagree."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import clusterlesson as cl
from clusterlesson import coclust, plots, selection

NAMES = list("pqrstuvw")
X = pd.DataFrame({"x": [1.5, 2.5, 1.2, 2.2, 9.5, 8.5, 9.2, 8.2], "y": [1.5, 2.5] * 4}, NAMES)
VALUES = pd.Series([1, 1, 1, 1, 2, 2, 2, 2], NAMES)
SUBJECTS = pd.Series([1, 1, 2, 2, 3, 3, 4, 4], NAMES)
SHUFFLE = [0, 4, 2, 6, 1, 5, 3, 7]
CENTRES = [[2, 2], [9, 2]]
METHODS = {"": KMeans(2)}

# Each passes one of its arguments through `form`.
CALLS = {
    "clustering_accuracy": lambda form: cl.clustering_accuracy(VALUES, form(VALUES)),
    "match_clusters": lambda form: cl.match_clusters(VALUES, form(VALUES)),
    "purity": lambda form: cl.purity(VALUES, form(VALUES)),
    "normalized": lambda form: cl.normalized_clustering_accuracy(VALUES, form(VALUES)),
    "coclust": lambda form: coclust.accuracy(VALUES, form(VALUES)),
    "compare": lambda form: cl.compare(METHODS, X, form(VALUES), n_resamples=2),
    "compare, groups": lambda form: cl.compare(METHODS, X, groups=form(SUBJECTS), n_resamples=2),
    "compare, an array": lambda form: cl.compare(
        METHODS, X.to_numpy(), VALUES, groups=form(SUBJECTS), n_resamples=2
    ),
    "describe_clusters": lambda form: cl.describe_clusters(cl.read_table(X), form(VALUES)),
    "write_clusters": lambda form: cl.write_clusters("out.csv", cl.read_table(X), form(VALUES)),
    "separation": lambda form: cl.separation(X, KMeans(2), groups=form(SUBJECTS)),
    "count_clusters": lambda form: selection.count_clusters(X, groups=form(SUBJECTS)),
    "kmeans_error": lambda form: cl.kmeans_error(X, CENTRES, form(VALUES)),
    "ERROR_METHODS": lambda form: cl.ERROR_METHODS["join"](X, CENTRES, form(VALUES)),
    "fit": lambda form: cl.SphericalKMeans(2).fit(X, sample_weight=form(VALUES)),
    "score": lambda form: cl.SphericalKMeans(2).fit(X).score(X, sample_weight=form(VALUES)),
    "cluster_map": lambda form: plots.cluster_map(X, form(VALUES)),
    "cluster_map, labels": lambda form: plots.cluster_map(X.to_numpy(), VALUES, form(VALUES)),
    "silhouettes": lambda form: plots.silhouettes(X, form(VALUES)),
    "residuals": lambda form: plots.residuals(X, CENTRES, form(VALUES)),
}

INDEXES = {
    "text": pd.Index(NAMES),
    "padded text": pd.Index([f" {name} " for name in NAMES]),
    "default": pd.RangeIndex(8),
    "from 1": pd.RangeIndex(1, 9),
    "shuffled numbers": pd.Index([3, 1, 0, 2, 7, 6, 5, 4]),
    "floats": pd.Index([1.0, 2.5, np.nan, 4.0, 1e-7, 1e22, 7.0, 8.0]),
    "dates": pd.date_range("2020", periods=8),
    "times": pd.date_range("2020", periods=8, freq="h", tz="UTC"),
    "categories": pd.CategoricalIndex([10, 20, 30, 40, 50, 60, 70, 80]),
    "mixed": pd.Index([1, "a", 2.5, (1, 2), "b", 6, 7, 8], tupleize_cols=False),
    "two levels": pd.MultiIndex.from_product([["a", "b"], range(4)]),
    "repeats": pd.Index([0, 1, 2, 3] * 2),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_another_order_is_refused_with_both_remedies(call, tmp_path):
    with pytest.raises(ValueError, match=r"row 1 .* 'q' .* 't' .*\.loc\[.*\.to_numpy\(\)"):
        call(lambda series: series.iloc[SHUFFLE])
    assert list(tmp_path.iterdir()) == []
    call(lambda series: series)


def test_the_two_remedies_give_the_two_readings():
    classes, clusters = pd.Series([*"aabb"], [*"pqrs"]), pd.Series([0, 1, 0, 1], [*"prqs"])
    with pytest.raises(ValueError, match=r"labels_pred\.loc\[labels_true\.index\]"):
        cl.clustering_accuracy(classes, clusters)
    assert cl.clustering_accuracy(classes, clusters.loc[classes.index]) == 1
    assert cl.clustering_accuracy(classes, clusters.to_numpy()) == 0.5


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_an_index_of_any_type_is_compared(index):
    values, table = VALUES.set_axis(index), cl.read_table(X.set_axis(index))
    assert cl.clustering_accuracy(values, values.copy()) == 1
    assert cl.describe_clusters(table, values)["size"].tolist() == [4, 4]
    with pytest.raises(ValueError, match="disagree"):
        cl.clustering_accuracy(values, values.iloc[SHUFFLE])
    with pytest.raises(ValueError, match="disagree"):
        cl.describe_clusters(table, values.iloc[SHUFFLE])


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(st.permutations(range(6)), st.permutations(range(6)))
def test_a_score_is_that_of_pairing_by_label_or_is_refused(one, other):
    # Each keeps five of six rows, under their own names.
    values = pd.Series([0, 0, 0, 1, 1, 1], [*"pqrstu"])
    first, second = values.iloc[one[:5]], values.iloc[other[:5]]
    if one[:5] == other[:5]:
        assert cl.clustering_accuracy(first, second) == 1
    else:
        with pytest.raises(ValueError, match="disagree"):
            cl.clustering_accuracy(first, second)
        assert cl.clustering_accuracy(*first.align(second, "inner", axis=0)) == 1


@pytest.mark.parametrize(
    "one, other",
    [
        ([0, 2, 3, 5], range(4)),  # a frame after dropna, and pd.Series(model.labels_)
        ([5, 0, 3, 2], range(4)),
        ([0, 1, 0, 1], range(4)),
        ([*"pqrs"], range(4)),
        ([*"pqrs"], [11, 12, 13, 14]),
        (pd.Index([3, 1, 2, 0], "Int64"), [3.0, 1.0, 2.0, 0.0]),
        (pd.CategoricalIndex([*"qprs"]), [*"qprs"]),
    ],
)
def test_where_position_is_the_only_reading_it_is_used(one, other):
    classes, clusters = pd.Series([*"aabb"], one), pd.Series([0, 0, 1, 1], other)
    assert cl.clustering_accuracy(classes, clusters) == 1
    assert cl.clustering_accuracy(clusters, classes) == 1


def test_a_difference_in_length_is_reported_as_one():
    with pytest.raises(ValueError, match="8 rows and labels_pred has 7"):
        cl.clustering_accuracy(VALUES, VALUES.iloc[:0:-1])


@pytest.mark.parametrize(
    "index",
    [[*"prs"], [3, 2, 0], [0, 2, 3], range(3)],
    ids=["by name", "by id", "by line", "by position"],
)
def test_the_rows_of_a_file_are_known_by_any_of_their_names(tmp_path, index):
    (tmp_path / "in.csv").write_text("name,id,x\np,03,1.5\nq,01,\nr,02,2.5\ns,00,9.5\n", "utf-8")
    with warnings.catch_warnings(action="ignore"):
        table = cl.read_table("in.csv", missing="drop")
    clusters = pd.Series([7, 8, 9], index)
    with pytest.raises(ValueError, match="disagree"):
        cl.write_clusters("out.csv", table, clusters.iloc[[1, 0, 2]])
    saved = pd.read_csv(cl.write_clusters("out.csv", table, clusters), index_col="name")
    assert saved["cluster"].dropna().to_dict() == {"p": 7, "r": 8, "s": 9}
