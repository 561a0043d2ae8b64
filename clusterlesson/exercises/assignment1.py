"""The checked parts of assignment 1."""

from functools import partial

import numpy as np
import pandas as pd

from ..classroom.checking import Case, Exercise, Mistake
from ._tables import GREEDY, RESCALED, best_pairs, greedy_pairs, hard_tables, pairs_by_share


def _objective_cases() -> list[Case]:
    cases: list[Case] = [
        {"X": np.array([[1, 0], [0.6, 0.8], [0.6, -0.8]]), "labels": np.array([1, 0, 0])}
    ]
    rng = np.random.default_rng(0)
    for rows, features, k in ((5, 3, 2), (9, 2, 3), (30, 6, 4)):
        X = rng.normal(size=(rows, features)) + 1
        X /= np.linalg.norm(X, axis=1, keepdims=True)
        cases.append({"X": X, "labels": rng.permutation(np.arange(rows) % k)})
    # The last row points away from its own centre, so its cosine is negative.
    X = np.array([[1, 0], [0.8, 0.6], [0, 1], [0.8, -0.6], [-1, 0]])
    return [*cases, {"X": X, "labels": np.array([0, 0, 1, 0, 0])}]


def _cosines(X: np.ndarray, labels: np.ndarray, *, unit: bool = True) -> np.ndarray:
    centers = np.array([X[labels == k].mean(axis=0) for k in range(labels.max() + 1)])
    if unit:
        centers /= np.linalg.norm(centers, axis=1, keepdims=True)
    return X @ centers.T


def _objective(X: np.ndarray, labels: np.ndarray, *, unit: bool = True) -> float:
    return _cosines(X, labels, unit=unit)[np.arange(len(X)), labels].sum()


_TABLES = [  # each has one best matching
    [[1, 5], [4, 0]],
    [[5, 4], [4, 0]],
    [[0, 7, 1], [2, 1, 6], [8, 0, 3]],
    [[9, 8, 0], [7, 1, 2], [1, 0, 4]],
    [[1, 0, 9, 8], [7, 1, 0, 2], [0, 2, 8, 1], [3, 6, 1, 0]],
]
_NAMED = [
    (["a cat and a cat", "a dog", "a bird"], ["cat", "cat", "bird"]),
    (["rain", "sun and rain", "sunny", "snow"], ["sun", "sun", "sun", "rain"]),
    (["an owl", "an elk", "a yak"], ["owl", "yak", "elk"]),
    (["red, red, red", "blue and red, blue"], ["red", "blue"]),
    (["Oak", "oak.leaf", "elm", "ash, oak", "fir"], ["oak", "oak", "ash", "ash", "elm"]),
    (["a bobcat", "an act", "a Dog", "a dog"], ["cat", "cat", "Dog", "Owl"]),
    (["see below", "see below", "sci space", "a sci.space"], ["low", "high", *["sci.space"] * 2]),
    (["in rome", "in Rome", "in oslo"], ["Rome", "Rome", "Oslo"]),
]
_ANY_CLASS = "This counts a document that names any class. Look only for its own."

EXERCISES = {
    "cosine_objective": Exercise(
        reference=_objective,
        cases=_objective_cases,
        hints=[
            "Take one cluster at a time: find its centre, then its rows' cosines with that centre.",
            "The cosine of two vectors of length 1 is their dot product. The mean of a cluster's "
            "rows is shorter than 1, so divide it by `np.linalg.norm` of itself first.",
        ],
        mistakes=[
            Mistake(
                "These are dot products with the plain mean, which is shorter than 1. Scale each "
                "centre to length 1, and they become cosines.",
                like=partial(_objective, unit=False),
            ),
            Mistake(
                "These are cosine distances, which are 1 less the cosines. Add up the cosines.",
                like=lambda X, labels: len(X) - _objective(X, labels),
            ),
            Mistake(
                "This gives each row its nearest centre. Use the cluster that `labels` gives it.",
                like=lambda X, labels: _cosines(X, labels).max(axis=1).sum(),
            ),
        ],
    ),
    "reorder_table": Exercise(
        reference=lambda table: table[:, best_pairs(table)[1]],
        cases=lambda: [{"table": np.array(table)} for table in _TABLES + hard_tables()],
        hints=[
            "The classes stay where they are. Each class's cluster must move to the same place.",
            "`linear_sum_assignment` gives each class's column, and `table[:, columns]` puts "
            "columns in a given order.",
        ],
        mistakes=[
            Mistake(
                "This moves the classes. Leave them in their order, and move the columns.",
                like=lambda table: table[np.argsort(best_pairs(table)[1])],
            ),
            Mistake(
                "This is the inverse permutation: it moves column i to place `columns[i]`. Place i "
                "should get column `columns[i]`.",
                like=lambda table: table[:, np.argsort(best_pairs(table)[1])],
            ),
            Mistake(
                "This gives each class its largest cluster, so a column can be taken twice. A "
                "matching is one to one.",
                like=lambda table: table[:, table.argmax(axis=1)],
            ),
            Mistake(
                "These are the costs, reordered. Return the counts.",
                like=lambda table: table.max() - table[:, best_pairs(table)[1]],
            ),
            Mistake(GREEDY, like=lambda table: table[:, greedy_pairs(table)[1]]),
            Mistake(GREEDY, like=lambda table: table[:, greedy_pairs(table, by_row=True)[1]]),
            Mistake(RESCALED, like=lambda table: table[:, pairs_by_share(table)[1]]),
        ],
    ),
    "read_baselines": Exercise(
        reference="c",
        hints=[
            "What is the accuracy of a clustering that puts all 100 rows in one cluster?",
            "That cluster is matched with the largest class. Compare 0.62 with both baselines.",
        ],
        mistakes=[
            Mistake("It beats the shuffles. Now score one cluster that holds every row.", like="a"),
            Mistake(
                "Shuffling keeps the clusters' sizes and destroys all else, and it never came "
                "near 0.62. So the clusters do say something about the classes.",
                like="b",
            ),
            Mistake("A third is no baseline here: even the shuffles score more.", like="d"),
        ],
    ),
    "naming_share": Exercise(
        reference=lambda texts, labels: np.mean(list(map(str.__contains__, texts, labels))),
        cases=[{"documents": texts, "labels": labels} for texts, labels in _NAMED],
        hints=[
            "Go through the documents and their labels together, with `zip`.",
            "`label in document` is True or False, and the mean of such values is a share.",
        ],
        mistakes=[
            Mistake(
                _ANY_CLASS,
                like=lambda texts, labels: np.mean([any(n in t for n in labels) for t in texts]),
            ),
            Mistake(
                _ANY_CLASS,
                like=lambda texts, labels: pd.Series(texts).str.contains("|".join(labels)).mean(),
            ),
            Mistake(
                "This counts every mention. A document counts once, however often it has the name.",
                like=lambda texts, labels: np.mean(list(map(str.count, texts, labels))),
            ),
        ],
    ),
}
