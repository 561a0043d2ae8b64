"""Plausible wrong methods, which are right on most data, fail on some case of their exercise.

Those that the course has advice for are its `Mistake`s, which test_advice.py tries.
"""

import re
from functools import partial
from itertools import combinations, groupby

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.classroom.checking._trial import is_right, result_of
from clusterlesson.course import COURSE
from clusterlesson.exercises._tables import best_pairs, greedy_pairs

EXERCISES = course_exercises(COURSE)


def counts(a, b):
    return pd.crosstab(a, b).to_numpy()


def greedy_then_swaps(table):
    rows, columns = greedy_pairs(table)
    for i, j in list(combinations(range(len(rows)), 2)) * len(rows):
        swapped = columns.copy()
        swapped[[i, j]] = columns[[j, i]]
        if table[rows, swapped].sum() > table[rows, columns].sum():
            columns = swapped
    return rows, columns


def best_of_two_greeds(table):
    both = [greedy_pairs(table), greedy_pairs(table, by_row=True)]
    return max(both, key=lambda pairs: table[pairs].sum())


MATCHERS = {
    "greed": greedy_pairs,
    "greed, then swaps": greedy_then_swaps,
    "the better of two greeds": best_of_two_greeds,
    "shares of each cluster": lambda t: best_pairs(t / t.sum(axis=0)),
    "Jaccard overlaps": lambda t: best_pairs(t / (t.sum(0) + t.sum(1, keepdims=True) - t)),
    "reciprocals as costs": lambda t: linear_sum_assignment(1 / (t + 1)),
    "squared counts": lambda t: best_pairs(t**2),
}


def accuracy(match, a, b):
    return counts(a, b)[match(counts(a, b))].sum() / len(a)


def normalized(match, table):
    recalls = normalize(table, "l1")
    return (recalls[match(recalls)].sum() - 1) / (len(table) - 1)


BY_MATCHING = {
    "clustering_accuracy": accuracy,
    "share_moved": lambda match, a, b: 1 - accuracy(match, a, b),
    "rename_clusters": lambda match, a, b: np.argsort(match(counts(a, b))[1])[b],
    "reorder_table": lambda match, table: table[:, match(table)[1]],
    "normalized_accuracy": normalized,
}

# Each takes the squared distances, rows by centres, and the rows.
NEAREST = {
    "a tie counts twice": lambda d, X: (d * (d == d.min(axis=1, keepdims=True))).sum(axis=1),
    "a distance of 0 is skipped": lambda d, X: np.where(d > 0, d, np.inf).min(axis=1),
    "equal rows count once": lambda d, X: d.min(axis=1) * ~pd.DataFrame(X).duplicated().values,
}


def nearest(pick, X, centers):
    return pick(cdist(X, centers, "sqeuclidean"), X)


def errors(pick, X, centers, sets):
    return pd.Series(nearest(pick, X, centers)).groupby(np.asarray(sets)).sum()


BY_NEAREST = {"nearest_by_row": nearest, "loop_cluster": errors, "blocked_error": errors}


def spherical(X, centers, stop=np.array_equal, most_rounds=100):
    before = np.full(len(X), len(centers))
    for _ in range(most_rounds):
        labels = (X @ normalize(centers).T).argmax(axis=1)
        if stop(labels, before):
            break
        before, centers = labels, np.eye(len(centers))[labels].T @ normalize(X)
    return labels


def textbook(X):
    return (X**2).sum() - len(X) * (X.mean(axis=0) ** 2).sum()


def against_the_quickest_run(timings):
    seconds = timings.groupby("method")["seconds"]
    return seconds.median() / seconds.median()[seconds.min().idxmin()]


def by_neighbouring_runs(timings):
    runs = groupby(timings.itertuples(), lambda run: run.method)
    medians = pd.Series({name: np.median([run.seconds for run in same]) for name, same in runs})
    return medians / medians.min()


def first_k(gap, allowance):
    return np.argmax(np.diff(gap) <= allowance) + 1


def strength(own, predicted, pick):
    table = counts(own, predicted)
    sizes = table.sum(axis=1)
    return pick((table * (table - 1)).sum(axis=1) / (sizes * (sizes - 1)), table)


def absolute_cosines(X, labels):
    centers = normalize(np.eye(labels.max() + 1)[labels].T @ X)
    return abs((X * centers[labels]).sum(axis=1)).sum()


def naming(holds):
    return lambda texts, names: np.mean([bool(hit) for hit in map(holds, names, texts)])


def lower_half_only(cost, u, v, columns):
    reduced = cost - u[:, np.newaxis] - v
    return np.tril(reduced).min() >= 0 and not reduced[np.arange(len(u)), columns].any()


OTHERS = {
    "class_recalls: drops empty cells": lambda t: (np.diag(t) / t.sum(axis=1))[np.diag(t) > 0],
    "clustering_accuracy: clusters are numbers": lambda a, b: accuracy(best_pairs, a, b - b.min()),
    "typical_distances: a set's rows are neighbours": lambda errors, sets: np.sqrt(
        errors / pd.Series({name: len(list(rows)) for name, rows in groupby(sets)})
    ),
    "cluster_means: keeps the type of X": lambda X, labels: (
        pd.DataFrame(X).groupby(labels).mean().astype(X.dtype)
    ),
    "slowdowns: against the method with the quickest run": against_the_quickest_run,
    "slowdowns: a method's runs are neighbours": by_neighbouring_runs,
    "total_squares: one shift for all features": lambda X: textbook(X - X.min()),
    "proves_optimal: half of the table": lower_half_only,
    "spherical_kmeans: ten rounds": partial(spherical, most_rounds=10),
    "spherical_kmeans: twenty rounds": partial(spherical, most_rounds=20),
    "spherical_kmeans: until the sizes stay": partial(
        spherical, stop=lambda a, b: np.array_equal(np.sort(a), np.sort(b))
    ),
    "spherical_kmeans: a start of its own": lambda X, centers: spherical(X, X[: len(centers)]),
    "p_value: both tails": lambda o, s: (1 + sum(abs(s) >= abs(o))) / (1 + len(s)),
    "p_value: rounded scores": lambda o, s: (1 + sum(s.round(2) >= round(o, 2))) / (1 + len(s)),
    "one_cluster_accuracy: the median class": lambda t: np.mean(t == np.sort(t)[len(t) // 2]),
    "one_cluster_accuracy: counts in text": lambda t: max(map("".join(t).count, t)) / len(t),
    "gap_choice: both errors": lambda gap, e: first_k(gap, e[1:] + e[:-1]),
    "gap_choice: the larger error": lambda gap, e: first_k(gap, np.maximum(e[1:], e[:-1])),
    "prediction_strength: skips a 0": partial(strength, pick=lambda s, _: s[s > 0].min()),
    "prediction_strength: the weakest by rows": partial(
        strength, pick=lambda s, table: s[(table.max(axis=1) / table.sum(axis=1)).argmin()]
    ),
    "shared_distance: shared where they differ": lambda a, b: (
        np.nansum((a - b) ** 2) * len(a) / np.count_nonzero(np.nan_to_num(a - b))
    ),
    "together_shares: equal choices count once": lambda results: np.mean(
        [np.equal.outer(line, line) for line in np.unique(results, axis=0)], axis=0
    ),
    "cosine_objective: absolute cosines": absolute_cosines,
    "naming_share: only at a word's start": naming(lambda name, t: re.search(rf"\b{name}", t)),
    "naming_share: the name as a pattern": naming(re.search),
    "naming_share: the name in small letters": naming(lambda name, text: name.lower() in text),
}
WRONG = OTHERS | {
    f"{exercise}: {label}": partial(method, part)
    for methods, parts in [(BY_MATCHING, MATCHERS), (BY_NEAREST, NEAREST)]
    for exercise, method in methods.items()
    for label, part in parts.items()
}


@pytest.mark.parametrize("label", WRONG)
def test_it_is_right_on_some_cases_and_wrong_on_another(label):
    exercise = EXERCISES[label.partition(":")[0]]
    verdicts = {
        is_right(exercise, case, expected, result_of(WRONG[label], case))
        for case, expected in exercise.worked_cases
    }
    assert verdicts == {True, False}
