"""The exercises of lesson 8."""

from itertools import groupby

import numpy as np
import pandas as pd

from ..classroom.checking import Case, Exercise, Mistake
from ._tables import best_pairs


def _margin(correct: np.ndarray) -> float:
    return 1.96 * correct.std() / np.sqrt(len(correct))


def _booleans(marks: str) -> np.ndarray:
    return np.array(list(marks)) == "1"


def _error_cases() -> list[Case]:
    rows = [
        ([*"aaab"], "0111"),
        ([*"abbbbb"], "000111"),
        ([*"xyzzyzxz"], "10110111"),
        ([*"ba"], "01"),
        # One name lies inside the other, and no run of neighbours has its category's rate.
        (["male", "female", "female", "male", "male", "female", "male"], "0101110"),
    ]
    return [{"categories": np.array(names), "correct": _booleans(marks)} for names, marks in rows]


def _errors(categories: np.ndarray, correct: np.ndarray) -> pd.Series:
    return pd.Series(~correct).groupby(categories).sum()


def _error_rates(categories: np.ndarray, correct: np.ndarray) -> dict[str, float]:
    return {
        str(name): float(np.mean(~correct[categories == name])) for name in np.unique(categories)
    }


def _rates_of_last_runs(categories: np.ndarray, correct: np.ndarray) -> dict[str, float]:
    runs = groupby(range(len(categories)), key=lambda row: str(categories[row]))
    return {name: float(np.mean(~correct[list(rows)])) for name, rows in runs}


def _jaccard(table: np.ndarray) -> np.ndarray:
    return table / (np.add.outer(table.sum(axis=1), table.sum(axis=0)) - table)


def _overlaps_by_larger_cluster(table: np.ndarray) -> np.ndarray:
    partners = (table / np.maximum.outer(table.sum(axis=1), table.sum(axis=0))).argmax(axis=1)
    return _jaccard(table)[np.arange(len(table)), partners]


_OVERLAP_TABLES = [
    [[3, 1], [0, 2]],
    [[4, 0, 4], [0, 5, 1]],
    [[6, 5], [30, 0]],  # the first cluster's largest cell is not its best overlap
    [[4, 5], [5, 7]],  # a cell over the larger of its clusters' sizes picks the wrong partner
    [[1, 0, 9], [0, 5, 2]],
    [[2, 1], [0, 6], [7, 1]],
    [[0, 9, 1], [0, 7, 0], [8, 0, 2]],
]

EXERCISES = {
    "accuracy_margin": Exercise(
        cases=[
            {"correct": _booleans(marks)}
            for marks in ["1100", "1110111111", "0010010001100000100010010", "11111", "000001000"]
        ],
        reference=_margin,
        hints=[
            "The accuracy is the mean of `correct`, and n is its length.",
            "With `a = correct.mean()`, the part under the root is `a * (1 - a) / len(correct)`.",
        ],
        mistakes=[
            Mistake(
                "This is the interval's whole width. The margin is the half on one side.",
                like=lambda correct: 2 * _margin(correct),
            ),
            Mistake(
                "This is one standard error, which covers about 68%. Multiply it by 1.96.",
                like=lambda correct: _margin(correct) / 1.96,
            ),
            Mistake(
                "The margin must shrink as the rows grow in number: divide by n under the root.",
                like=lambda correct: 1.96 * correct.std(),
            ),
            Mistake(
                "This takes n to be the number of correct rows. It is the number of all the rows.",
                like=lambda correct: 1.96 * correct.std() / np.sqrt(correct.sum()),
            ),
            Mistake(
                "This divides by n outside the square root. The root covers the whole fraction.",
                like=lambda correct: 1.96 * correct.std() / len(correct),
            ),
            Mistake(
                "The square root is missing. It covers the whole fraction.",
                like=lambda correct: 1.96 * correct.var() / len(correct),
            ),
        ],
    ),
    "read_comparison": Exercise(
        reference={"a", "d"},
        hints=[
            "For a claim about two methods, use the interval of their difference. For a claim "
            "about one, use its own row.",
            "An interval that holds 0 supports neither a difference nor a tie.",
        ],
        mistakes=[
            Mistake(
                "Look again at (a). Two methods' own intervals may overlap, though one wins on "
                "nearly every resample. The paired difference decides.",
                like="a",
            ),
            Mistake(
                "Look again at (b). Winning on most halves is not enough: does the interval of "
                "that difference leave out 0?",
                like="b",
            ),
            Mistake(
                "Look again at (c). Finding no difference is not finding that there is none: how "
                "large a difference does the interval allow?",
                like="c",
            ),
            Mistake(
                "Look again at (d). Hold the low end of the method's interval against its own "
                "chance level.",
                like="d",
            ),
            Mistake(
                "Look again at (e). A high accuracy means little by itself: is the low end of its "
                "interval above that method's own chance level?",
                like="e",
            ),
        ],
    ),
    "error_rates": Exercise(
        cases=_error_cases,
        reference=_error_rates,
        hints=[
            "For each category, pick out its rows, and ask what share of them are not correct.",
            "`~correct` marks the misplaced rows, and the mean of booleans is a share. Loop over "
            "`np.unique(categories)`, or use `groupby`.",
        ],
        mistakes=[
            Mistake(
                "These are counts. Divide each by the size of its category.",
                like=_errors,
            ),
            Mistake(
                "This is each category's share of the errors. Divide by the category's size.",
                like=lambda categories, correct: pd.Series(categories[~correct]).value_counts(True),
            ),
            Mistake(
                "This divides by all the rows. Divide by the rows of that category alone.",
                like=lambda categories, correct: _errors(categories, correct) / len(correct),
            ),
            Mistake(
                "A category's rows need not be next to each other. This counts only its last run.",
                like=_rates_of_last_runs,
            ),
            Mistake(
                "A category with no misplaced row is missing. Its rate is 0.",
                like=lambda categories, correct: {
                    name: rate for name, rate in _error_rates(categories, correct).items() if rate
                },
            ),
            Mistake(
                "This is each category's share of the errors. Divide by the category's size.",
                like=lambda categories, correct: _errors(categories, correct) / np.sum(~correct),
            ),
        ],
    ),
    "best_overlaps": Exercise(
        cases=[{"table": np.array(table)} for table in _OVERLAP_TABLES],
        reference=lambda table: _jaccard(table).max(axis=1),
        hints=[
            "A cell counts the rows in both clusters. The rows in either are the two clusters' "
            "sizes added up, less that cell.",
            "The sizes are `table.sum(axis=1, keepdims=True)` and `table.sum(axis=0)`. Work out "
            "the overlap of every cell, and only then take the maximum along axis 1.",
        ],
        mistakes=[
            Mistake(
                "This divides by the first cluster's size alone, so a cluster that is swallowed by "
                "a larger one scores 1. Divide by the rows in either.",
                like=lambda table: table.max(axis=1) / table.sum(axis=1),
            ),
            Mistake(
                "Adding the two sizes counts the shared rows twice. Subtract them once.",
                like=lambda table: (_jaccard(table) / (1 + _jaccard(table))).max(axis=1),
            ),
            Mistake(
                "The largest cell need not give the best overlap. Work out every overlap first.",
                like=lambda table: _jaccard(table)[np.arange(len(table)), table.argmax(axis=1)],
            ),
            Mistake(
                "This chooses the partner by its share of the larger cluster. Choose by the "
                "overlap itself.",
                like=_overlaps_by_larger_cluster,
            ),
            Mistake(
                "This matches the clusters one to one. Here two may share their best partner.",
                like=lambda table: _jaccard(table)[best_pairs(_jaccard(table))],
            ),
        ],
    ),
}
