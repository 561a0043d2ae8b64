"""The checked parts of assignment 3."""

import numpy as np
import pandas as pd
from scipy.stats import zscore

from ..accuracy import clustering_accuracy
from ..classroom.checking import Case, Exercise, Mistake
from ._tables import GREEDY, OBLONG, greedy_pairs, hard_tables, labels_from
from .lesson10 import SAMPLE_SPREAD

_TABLES = [
    [[0, 2], [1, 5], [3, 40]],
    [[0.02, 300, 0], [0, 10, 4], [0.5, 70, 0], [0.1, 2000, 9]],
    [[1, 8, 0.3], [2, 3, 0.1], [9, 5, 7]],
]
_CLUSTERINGS = [
    ([0, 0, 0, 1, 1, 1], [1, 1, 0, 0, 0, 0]),
    ([0, 0, 1, 1, 2, 2], [1, 1, 2, 2, 0, 0]),
    ([0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2, 2]),
    ([0, 0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 1, 1, 0, 0, 1]),
]


def _standardised_logs(X: np.ndarray) -> np.ndarray:
    return zscore(np.log(X))


def _least(X: np.ndarray) -> np.ndarray:
    return np.where(X > 0, X, np.inf).min(axis=0)


def _shifted_only_with_zeros(X: np.ndarray) -> np.ndarray:
    has_zero = (X == 0).any(axis=0)
    return _standardised_logs(np.where(has_zero, X + _least(X), X))


def _moved_cases() -> list[Case]:
    counted = [labels_from(t).values() for t in [[[3, 2], [2, 0]], *OBLONG, *hard_tables()]]
    return [{"before": np.array(a), "after": np.array(b)} for a, b in [*_CLUSTERINGS, *counted]]


def _moved_by_greed(before: np.ndarray, after: np.ndarray) -> float:
    counts = pd.crosstab(before, after).to_numpy()
    return 1 - counts[greedy_pairs(counts)].sum() / len(before)


_EVERY_VALUE = "Add each column's smallest value above 0 to every one of its values, 0 or not."


EXERCISES = {
    "log_standardise": Exercise(
        cases=[{"X": np.array(table, float)} for table in _TABLES],
        reference=lambda X: _standardised_logs(X + _least(X)),
        forbidden=["sklearn", "scipy"],
        hints=[
            "There are three steps, and each treats every column by itself.",
            "`np.where(X > 0, X, np.inf).min(axis=0)` gives each column's smallest value above 0.",
        ],
        mistakes=[
            Mistake(
                "This adds 1, which swamps a column of small values. Add each column's own "
                "smallest value above 0.",
                like=lambda X: _standardised_logs(X + 1),
            ),
            Mistake(
                "This adds one value to the whole table, whose columns have different units. "
                "Find one for each column.",
                like=lambda X: _standardised_logs(X + X[X > 0].min()),
            ),
            Mistake(_EVERY_VALUE, like=lambda X: _standardised_logs(np.maximum(X, _least(X)))),
            Mistake(_EVERY_VALUE, like=_shifted_only_with_zeros),
            Mistake("The logarithm is missing.", like=zscore),
            Mistake(SAMPLE_SPREAD, like=lambda X: zscore(np.log(X + _least(X)), ddof=1)),
        ],
    ),
    "share_moved": Exercise(
        cases=_moved_cases,
        reference=lambda before, after: 1 - clustering_accuracy(before, after),
        hints=[
            "Start from the count table of `before` against `after`.",
            "The rows that stay are those in the cells that `linear_sum_assignment(table, "
            "maximize=True)` picks. All the others moved.",
        ],
        mistakes=[
            Mistake(
                "This counts a cluster that only changed its number as moved. Match them first.",
                like=lambda before, after: np.mean(before != after),
            ),
            Mistake(
                "This lets two new clusters match one old one, so a split moves nothing. The "
                "matching must be one to one.",
                like=lambda before, after: 1 - pd.crosstab(before, after).max().sum() / len(after),
            ),
            Mistake(GREEDY, like=_moved_by_greed),
            Mistake(
                "It fails only when the two clusterings have different numbers of clusters.",
                when=lambda before, after: len(set(before)) != len(set(after)),
            ),
        ],
    ),
    "supported_claims": Exercise(
        reference={"c", "d"},
        hints=[
            "Each of the three results answers a question of its own. Name the three questions.",
            "A large p-value is a lack of evidence, and no evidence of the opposite.",
        ],
        mistakes=[
            Mistake("Look again at (a). Only one result speaks of separation.", like="a"),
            Mistake("Look again at (b). Would two kinds that overlap leave a valley?", like="b"),
            Mistake("Look again at (c). What does stability measure?", like="c"),
            Mistake("Look again at (d). Hold the interval against the chance level.", like="d"),
        ],
    ),
}
