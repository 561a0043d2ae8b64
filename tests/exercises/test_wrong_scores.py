"""Wrong answers to lessons 5 and 6, as students write them."""

from functools import partial
from itertools import permutations, product

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances, silhouette_score


def best_sum(table):
    table = table.T if len(table) > table.shape[1] else table
    rows = range(len(table))
    return max(table[rows, order].sum() for order in permutations(range(table.shape[1]), len(rows)))


def test_p_value(assert_diagnosed):
    slips = [
        (lambda seen, scores: len(scores[scores >= seen]) / len(scores), "add 1"),
        (lambda seen, scores: (np.count_nonzero(scores > seen) + 1) / (scores.size + 1), "ties"),
    ]
    assert_diagnosed("p_value", slips)


def test_one_cluster_accuracy(assert_diagnosed):
    slips = [
        (lambda labels: 1 / np.unique(labels).size, "equal size"),
        (lambda labels: pd.Series(labels).value_counts().iloc[0], "Divide it"),
    ]
    assert_diagnosed("one_cluster_accuracy", slips)


def test_purity(assert_diagnosed):
    slips = [
        (lambda true, pred: pd.crosstab(true, pred).max(axis=1).sum() / len(true), "wrong axis"),
        (lambda true, pred: best_sum(pd.crosstab(true, pred).values) / len(true), "is accuracy"),
    ]
    assert_diagnosed("purity", slips)


def test_normalized_accuracy(assert_diagnosed):
    def recalls(table):
        return np.array([row / row.sum() for row in table])

    def on_counts(table):
        rows = range(len(table))
        order = max(permutations(rows), key=lambda order: table[rows, order].sum())
        return (recalls(table)[rows, order].sum() - 1) / (len(table) - 1)

    slips = [
        (on_counts, "matches on the counts"),
        (lambda t: (best_sum(t / t.sum(axis=0)) - 1) / (len(t) - 1), "wrong axis"),
        (lambda t: (best_sum(t / t.sum(axis=1)) - 1) / (len(t) - 1), "keepdims"),
        (lambda t: best_sum(recalls(t)) / len(t), "mean recall"),
        (lambda t: (np.trace(recalls(t)) - 1) / (len(t) - 1), "no matching"),
    ]
    assert_diagnosed("normalized_accuracy", slips)


def test_gap_choice(assert_diagnosed):
    def position(gap, error):
        return next(i for i in range(len(gap)) if gap[i] >= gap[i + 1] - error[i + 1])

    def own_error(gap, error):
        for k in range(1, len(gap)):
            if gap[k - 1] + error[k - 1] >= gap[k]:
                return k
        return len(gap)

    def no_error(gap, error):
        for k in range(1, len(gap)):
            if gap[k - 1] >= gap[k]:
                return k

    slips = [
        (position, "K counts from 1"),
        (lambda gap, error: list(gap).index(max(gap)) + 1, "highest gap"),
        (own_error, "error of the next gap"),
        (lambda gap, error: list(np.diff(gap) < error[1:]).index(True) + 1, "A tie"),
        (no_error, "ignores the error"),
    ]
    assert_diagnosed("gap_choice", slips)


def silhouettes(X, labels, metric="euclidean", less=1, pooled=False):
    scores = []
    for row, own in zip(pairwise_distances(X, metric=metric), labels, strict=True):
        a = row[labels == own].sum() / (sum(labels == own) - less)
        others = [labels != own] if pooled else [labels == k for k in set(labels) - {own}]
        b = min(row[other].mean() for other in others)
        scores.append((b - a) / max(a, b))
    return scores


def test_silhouettes(assert_diagnosed):
    slips = [
        (partial(silhouettes, less=0), "distance from itself"),
        (partial(silhouettes, metric="sqeuclidean"), "are squared"),
        (partial(silhouettes, pooled=True), "only the nearest"),
        (silhouette_score, "one silhouette for each row"),
    ]
    assert_diagnosed("silhouettes", slips)


def shares(own, predicted, pairs=permutations):
    return [np.mean([a == b for a, b in pairs(predicted[own == k], 2)]) for k in set(own)]


def test_prediction_strength(assert_diagnosed):
    slips = [
        (lambda own, predicted: np.mean(shares(own, predicted)), "weakest"),
        (lambda own, p: min(shares(own, p, lambda rows, _: product(rows, rows))), "with itself"),
        (lambda own, predicted: min(shares(predicted, own)), "wrong axis"),
    ]
    assert_diagnosed("prediction_strength", slips)
