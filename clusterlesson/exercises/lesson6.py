"""The exercises of lesson 6."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import comb
from sklearn.metrics import rand_score, silhouette_samples
from sklearn.metrics.cluster import contingency_matrix

from ..classroom.checking import Case, Exercise, Mistake
from ._tables import labels_from, uneven_labels
from .lesson2 import per_cluster


def _gap_cases() -> list[Case]:
    curves = [
        ([1, 5, 4], [1, 1, 1]),
        ([5, 4, 8], [1, 1, 1]),
        ([1, 5, 7, 3], [1, 1, 2, 1]),  # an exact tie: eighths lose nothing to rounding
        ([1, 4, 7, 8, 9], [1, 4, 1, 2, 1]),
        ([1, 3, 6, 10, 11, 15], [0.5, 0.5, 0.5, 0.5, 2, 0.5]),
        ([2, 6, 7, 12, 11, 10, 14], [1, 1, 3, 1, 1, 1, 1]),
        ([1, 4, 9, 8.5, 7], [1, 1, 1, 1, 1]),
        ([1, 9, 3, 3.5], [1, 1, 1, 1]),  # a steep fall
        ([-4, -1, 1, 1.5], [4, 1, 1, 1]),  # negative gaps, and a large error that plays no part
    ]
    return [{"gap": np.array(gap) / 8, "gap_error": np.array(error) / 8} for gap, error in curves]


def _first_k(gap: np.ndarray, allowance: Any) -> int:
    stops = np.flatnonzero(gap[:-1] >= gap[1:] - allowance)
    return int(stops[0]) + 1 if len(stops) else len(gap)


def _silhouette_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    first = {"X": np.array([[0.0], [1], [4], [6]]), "labels": np.array([0, 0, 1, 1])}
    twins = {"X": np.array([[0.0], [0], [3], [7], [9]]), "labels": np.array([0, 0, 0, 1, 1])}
    return [first, twins] + [
        {"X": rng.integers(0, 20, (n, d)) * 1.0, "labels": uneven_labels(n, k)}
        for n, d, k in [(6, 2, 3), (11, 2, 3), (25, 4, 4), (14, 3, 2)]
    ]


def _faulty_silhouettes(X: np.ndarray, labels: np.ndarray, fault: str) -> list[float]:
    centers = per_cluster(X, labels)
    silhouettes = []
    for row, own in zip(X, labels, strict=True):
        distances = np.linalg.norm(X - row, axis=1)
        if fault == "absolute":
            distances = np.abs(X - row).sum(axis=1)
        if fault == "squared":
            distances **= 2
        means = per_cluster(distances, labels)
        a = distances[labels == own].sum() / (np.sum(labels == own) - 1)
        if fault == "zeros":
            a = distances[(labels == own) & (distances > 0)].mean()
        if fault in {"centres", "nearest centre"}:
            means = np.linalg.norm(centers - row, axis=1)
        if fault in {"self", "centres"}:
            a = means[own]
        b = means.min() if fault == "own too" else np.delete(means, own).min()
        if fault == "nearest row":
            b = distances[labels != own].min()
        if fault == "all others":
            b = distances[labels != own].mean()
        below = {"over a": a, "over b": b, "over sum": a + b, "over 1": 1}.get(fault, max(a, b))
        silhouettes.append((b - a) / below)
    return silhouettes


_SILHOUETTE_FAULTS = {
    "self": "a includes the row's distance from itself. Divide by the size less 1.",
    "zeros": "a leaves out every distance of 0. Leave out only the row itself: another row may "
    "be equal to it.",
    "centres": "These are distances from the centres. Take the mean over a cluster's rows.",
    "nearest row": "b is the distance from one nearest row. Take each other cluster's mean.",
    "own too": "The row's own cluster is among those tried for b. Leave it out.",
    "squared": "These distances are squared. The silhouette uses plain ones.",
    "nearest centre": "b is the distance from a centre. Take the mean over that cluster's rows.",
    "over a": "The difference of b and a must be divided by the larger of the two.",
    "over b": "The difference of b and a must be divided by the larger of the two.",
    "over sum": "The difference of b and a must be divided by the larger of the two.",
    "over 1": "The difference of b and a must be divided by the larger of the two.",
    "absolute": "These add up absolute differences. The silhouette uses Euclidean distances.",
    "all others": "b averages over all other clusters. Use only the nearest one.",
}


def _strength_cases() -> list[Case]:
    tables = [[[0, 2], [2, 0]], [[2, 1], [0, 2]], [[3, 0], [2, 2]]]
    tables += [[[4, 1, 0], [0, 3, 3], [0, 0, 2]]]
    tables += [[[1, 7, 2], [5, 0, 1], [0, 6, 0]], [[5, 1], [2, 2], [3, 4]], [[3, 2, 2], [0, 5, 1]]]
    # A cluster that loses every pair; and one that is weaker by its pairs than by its rows.
    tables += [[[1, 1], [3, 1]], [[4, 4, 0], [3, 1, 1]]]
    return [dict(zip(("own", "predicted"), labels_from(t).values(), strict=True)) for t in tables]


def _pair_shares(own: np.ndarray, predicted: np.ndarray, less: int = 1) -> np.ndarray:
    counts = contingency_matrix(own, predicted)
    sizes = counts.sum(axis=1)
    return (counts * (counts - less)).sum(axis=1) / (sizes * (sizes - less))


def _pooled_share(own: np.ndarray, predicted: np.ndarray) -> float:
    sizes = np.bincount(own)
    return np.average(_pair_shares(own, predicted), weights=sizes * (sizes - 1))


def _largest_piece(own: np.ndarray, predicted: np.ndarray, together: int) -> float:
    """Its share of single rows, or of pairs."""
    counts = contingency_matrix(own, predicted)
    return (comb(counts.max(axis=1), together) / comb(counts.sum(axis=1), together)).min()


EXERCISES = {
    "gap_choice": Exercise(
        cases=_gap_cases,
        reference=lambda gap, error: _first_k(gap, error[1:]),
        hints=[
            "Walk up from K = 1, and stop as soon as the next K is not clearly better.",
            "Position `i` holds K = i + 1. Return that at the first `i` where "
            "`gap[i] >= gap[i + 1] - gap_error[i + 1]`.",
        ],
        mistakes=[
            Mistake(
                "This is the gap at the chosen K. Return K itself.",
                like=lambda gap, error: gap[_first_k(gap, error[1:]) - 1],
            ),
            Mistake(
                "This takes the first K within an error of the highest gap. Compare with the next.",
                like=lambda gap, error: np.argmax(gap >= (gap - error)[gap.argmax()]) + 1,
            ),
            Mistake(
                "This is the highest gap. The rule takes the first K that is good enough.",
                like=lambda gap, error: gap.argmax() + 1,
            ),
            Mistake(
                "This ignores the error. The next K must be better by more than its gap_error.",
                like=lambda gap, error: _first_k(gap, 0),
            ),
            Mistake(
                "Allow for the error of the next gap, gap_error[i + 1], and not this one's.",
                like=lambda gap, error: _first_k(gap, error[:-1]),
            ),
            Mistake(
                "This stops only where the next gap is close. A next gap that is far lower does "
                "not beat this one either.",
                like=lambda gap, error: np.argmax(abs(np.diff(gap)) <= error[1:]) + 1,
            ),
            Mistake(
                "This is the last K that meets the rule. Stop at the first.",
                like=lambda gap, error: np.flatnonzero(gap[:-1] >= gap[1:] - error[1:])[-1] + 1,
            ),
            Mistake(
                "This is the position. K counts from 1, so add 1.",
                like=lambda gap, error: _first_k(gap, error[1:]) - 1,
            ),
            Mistake(
                "This takes position K to hold K. Position 0 holds K = 1: start there, and add 1.",
                like=lambda gap, error: _first_k(gap[1:], error[2:]),
            ),
            Mistake(
                "This is the K after the one that the rule picks.",
                like=lambda gap, error: _first_k(gap, error[1:]) + 1,
            ),
        ],
    ),
    "silhouettes": Exercise(
        forbidden=["sklearn"],
        cases=_silhouette_cases,
        reference=silhouette_samples,
        hints=[
            "Take one row at a time, and begin with its distance from every row.",
            "`np.linalg.norm(X - X[i], axis=1)` gives those. For a, sum them over the row's own "
            "cluster and divide by its size less one. For b, average them over each other "
            "cluster, and keep the smallest.",
        ],
        mistakes=[
            Mistake(advice, like=partial(_faulty_silhouettes, fault=fault))
            for fault, advice in _SILHOUETTE_FAULTS.items()
        ],
    ),
    "prediction_strength": Exercise(
        cases=_strength_cases,
        reference=lambda own, predicted: _pair_shares(own, predicted).min(),
        hints=[
            "A group of m rows has m(m - 1)/2 pairs. The count table has every m you need.",
            "With `own` down and `predicted` across, each row of the table is an own cluster. Sum "
            "m(m - 1)/2 over its cells, divide by the same for its total, and take the least.",
        ],
        mistakes=[
            Mistake("These are all the clusters' shares. Return the least.", like=_pair_shares),
            Mistake(
                "This is the mean over the clusters. Take the weakest one.",
                like=lambda own, predicted: _pair_shares(own, predicted).mean(),
            ),
            Mistake(
                "This pairs each row with itself. m rows make m(m - 1)/2 pairs, not m²/2.",
                like=lambda own, predicted: _pair_shares(own, predicted, less=0).min(),
            ),
            Mistake(
                "This is the wrong axis: go through the clusters of `own`, not of `predicted`.",
                like=lambda own, predicted: np.nanmin(_pair_shares(predicted, own)),
            ),
            Mistake(
                "This counts rows, and not pairs: it is the share of rows in the largest piece.",
                like=partial(_largest_piece, together=1),
            ),
            Mistake(
                "This counts the largest piece's pairs alone. Every piece keeps its own together.",
                like=partial(_largest_piece, together=2),
            ),
            Mistake(
                "This compares each row's two labels, but cluster numbers mean nothing.",
                like=lambda own, predicted: np.mean(own == predicted),
            ),
            Mistake(
                "This pools the pairs of all the clusters. Take a share for each, and then the "
                "least.",
                like=_pooled_share,
            ),
            Mistake(
                "This compares the two labels of each row, but cluster numbers mean nothing. "
                "Compare pairs.",
                like=lambda own, predicted: min(
                    np.mean(predicted[own == k] == k) for k in set(own)
                ),
            ),
            Mistake(
                "This is the Rand index, over all pairs. Take the pairs inside each own cluster.",
                like=rand_score,
            ),
        ],
    ),
    "read_curves": Exercise(
        reference={"b", "d"},
        hints=[
            "Take one claim at a time, and find the column that it rests on.",
            "Two of the claims only apply a rule to a column. For each of the others, ask "
            "whether one cloud could show the same thing, or whether the rest of the column "
            "says otherwise.",
        ],
        mistakes=[
            Mistake(
                "Claim a: the validation error is least at the last K, but with few features it "
                "falls whether or not there are clusters.",
                like="a",
            ),
            Mistake(
                "Claim b: apply the gap's rule from K = 1. Is the gap at 2 higher by more than "
                "its error?",
                like="b",
            ),
            Mistake(
                "Claim c: the gap's rule stops at the first level step. Read the rest of the "
                "gap column before you say that there are no clusters.",
                like="c",
            ),
            Mistake(
                "Claim d: find the largest K whose strength is at least 0.8. Dips before it do "
                "not count.",
                like="d",
            ),
            Mistake(
                "Claim e: the silhouette is blank at K = 1 because it is not defined there. "
                "That is no evidence against one cluster.",
                like="e",
            ),
        ],
    ),
}
