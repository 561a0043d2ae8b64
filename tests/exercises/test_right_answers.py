"""A right answer passes whatever holds it, and however it breaks a tie or numbers its clusters."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import normalize

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.course import COURSE
from clusterlesson.exercises import check

EXERCISES = course_exercises(COURSE)


def last_best_renaming(true, pred):
    orders = list(permutations(range(max(pred) + 1)))[::-1]
    best = max(orders, key=lambda order: sum(np.array(order)[pred] == true))
    return [best[cluster] for cluster in pred]


def first_best_renaming(true, pred):
    renamings = [np.array(order, float)[pred] for order in permutations(range(max(pred) + 1))]
    return pd.Series(max(renamings, key=lambda renamed: sum(renamed == true)))


def brute_force(true, pred):
    pairs, clusters = Counter(zip(true, pred, strict=True)), list(set(pred))
    classes = list(set(true)) + [None] * len(clusters)
    orders = set(permutations(classes, len(clusters)))
    best = max(sum(pairs[pair] for pair in zip(o, clusters, strict=True)) for o in orders)
    return Fraction(best, len(true))


def padded(true, pred):
    table = confusion_matrix(pd.factorize(true)[0], np.unique(pred, return_inverse=True)[1])
    return np.float32(table[linear_sum_assignment(table.max() - table)].sum() / len(true))


def frame_of_shares(true, pred):
    table = pd.crosstab(pd.Series(true), pd.Series(pred), normalize=True)
    return np.trace(table.iloc[linear_sum_assignment(-table)])


def plain_loops(X, centers, sets):
    errors = defaultdict(float)
    for x, name in zip(X, sets, strict=True):
        errors[name] += min(sum((x - center) ** 2) for center in centers)
    return errors


def distances(X, centers, sets):
    by_centre = pd.concat([pd.Series(cdist(X, [c])[:, 0] ** 2) for c in centers], axis=1)
    frame = pd.DataFrame({"set": sets, "error": by_centre.min(axis=1)})
    return frame.groupby("set", observed=True)


def reduce_a_copy(cost):
    cost = cost.astype(float)
    for line in [*cost, *cost.T]:
        line -= line.min()
    return cost.tolist()


def by_duality(cost, u, v, columns):
    total = sum(cost[i][j] for i, j in enumerate(columns))
    return int((np.add.outer(u, v) <= cost).all() and total == sum(u) + sum(v))


def directions(X, labels):
    return normalize(pd.get_dummies(labels).to_numpy(float).T @ normalize(X))


def other_numbers(X, centers):
    for _ in range(50):
        labels = np.argmax(normalize(X) @ normalize(centers).T, axis=1)
        centers = directions(X, labels)
    return (10 - labels).tolist()


def silhouettes(X, labels):
    sums, sizes = pd.DataFrame(cdist(X, X)).groupby(labels).sum().values, np.bincount(labels)
    a = sums[labels, range(len(X))] / (sizes[labels] - 1)
    b = [np.delete(column / sizes, k).min() for column, k in zip(sums.T, labels, strict=True)]
    return tuple((b - a) / np.maximum(a, b))


PARTS = ["loop_obs", "frames_obs", "groupby_obs", "frames_cluster", "groupby_cluster"]
RIGHT = {
    "class_recalls": [
        lambda table: [row[i] / sum(row) for i, row in enumerate(table)],
        lambda table: {i: row[i] / sum(row) for i, row in enumerate(table)},
        lambda table: pd.Series(np.diag(normalize(table, "l1"))),
    ],
    "rename_clusters": [first_best_renaming, last_best_renaming],
    "clustering_accuracy": [brute_force, padded, frame_of_shares],
    "cluster_means": [
        lambda X, labels: pd.DataFrame(X).groupby(labels).mean(),
        lambda X, labels: {k: X[labels == k].mean(axis=0) for k in labels},
    ],
    "loop_cluster": [
        lambda *case: distances(*case)["error"].apply(lambda errors: sum(errors)),
        lambda *case: distances(*case).sum(),
        lambda *case: distances(*case).sum().reset_index(),
        lambda *case: distances(*case)["error"].sum().iloc[::-1],
        lambda *case: distances(*case).sum().T,
    ],
    "nine_combinations": [dict.fromkeys(PARTS, plain_loops)],
    "reduce_costs": [reduce_a_copy],
    "proves_optimal": [by_duality],
    "spherical_centers": [directions],
    "spherical_kmeans": [other_numbers],
    "silhouettes": [silhouettes],
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass(name):
    for answer in RIGHT[name]:
        result = check(name, answer)
        assert result.passed, result.message
        assert result.message.startswith("Passed: ")


def test_the_two_renamings_above_do_differ_on_some_case():
    cases = [tuple(case.values()) for case in EXERCISES["rename_clusters"].cases()]
    assert any(list(first_best_renaming(*case)) != last_best_renaming(*case) for case in cases)


def test_brute_force_up_to_the_largest_label_ends_with_a_diagnosis():
    def every_order(true, pred):
        k = max(true.max(), pred.max()) + 1
        assert k <= 7, "too many orders to try"
        return (np.array(list(permutations(range(k))))[:, pred] == true).mean(axis=1).max()

    cases = [case.values() for case in EXERCISES["clustering_accuracy"].cases()]
    assert max(pred.max() for _, pred in cases if pred.dtype.kind == "i") < 7
    assert "may be strings" in check("clustering_accuracy", every_order).message
