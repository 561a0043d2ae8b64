"""The exercises of lesson 2."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from ..classroom.checking import Case, CourseExercise, Exercise, Mistake, count_steps
from ._tables import uneven_labels


def _error_case(X: Any, centers: Any, sets: Any) -> Case:
    return {
        "X": np.array(X, float),
        "centers": np.array(centers, float),
        "sets": pd.Categorical(sets),
    }


def error_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    usual = ["train", "validation"]
    cases = [
        _error_case([[0], [1], [3]], [[1]], ["train", "train", "validation"]),
        _error_case([[0, 0], [4, 2], [1, 2], [7, 5]], [[0, 1], [5, 5]], usual[::-1] * 2),
        # A row on a centre, a row halfway between two centres, and a row that comes twice.
        _error_case(
            [[0, 0], [2, 1], [5, 1], [3, 3], [5, 1]], [[0, 0], [4, 0]], [*usual * 2, "train"]
        ),
    ]
    for n, d, k, names in [
        (6, 2, 3, usual),
        (9, 3, 2, usual),
        (12, 4, 4, [*usual, "test"]),
        (8, 2, 2, ["test", "train"]),
        (14, 3, 5, usual),
        (30, 5, 3, usual),
    ]:
        sets = rng.permutation(np.resize(names, n)).tolist()
        X = rng.integers(-9, 9, (n, d))
        centers = rng.integers(-9, 9, (k, d)) / 2
        cases.append(_error_case(X, centers, sets))
    # The last again, far apart: beyond any "large" starting value.
    return [*cases, _error_case(X * 1e6, centers * 1e6, sets)]


def _by_set(values: Any, sets: Any) -> pd.Series:
    return pd.Series(values).groupby(np.asarray(sets)).sum()


def _squares(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    return cdist(X, centers, "sqeuclidean")


def set_errors(X: np.ndarray, centers: np.ndarray, sets: Any) -> pd.Series:
    return _by_set(_squares(X, centers).min(axis=1), sets)


ERROR_MISTAKES = [
    Mistake(
        "This adds the distances to every centre. Each row counts only its nearest.",
        like=lambda X, centers, sets: _by_set(_squares(X, centers).sum(axis=1), sets),
    ),
    Mistake(
        "Every set gets the total of all rows. Each must add up only its own.",
        like=lambda X, c, sets: dict.fromkeys(sets, set_errors(X, c, sets).sum()),
    ),
    Mistake(
        "These are unsquared distances. The error adds up squared distances: take no root.",
        like=lambda X, centers, sets: _by_set(cdist(X, centers).min(axis=1), sets),
    ),
    Mistake(
        "This finds each centre's nearest row. You need each row's nearest centre.",
        like=lambda X, c, sets: {s: _squares(X[sets == s], c).min(axis=0).sum() for s in set(sets)},
    ),
    Mistake(
        "This takes a minimum for each feature. Add up the features first.",
        like=lambda X, c, sets: _by_set(((X[:, None] - c) ** 2).min(axis=1).sum(axis=1), sets),
    ),
    Mistake(
        "Only the last centre counts here. Keep the smallest distance over all of them.",
        like=lambda X, centers, sets: set_errors(X, centers[-1:], sets),
    ),
    Mistake(
        "This is each row's error. Now add them up by set.",
        like=lambda X, centers, sets: _squares(X, centers).min(axis=1),
    ),
    Mistake(
        "This takes the sum before the minimum, so one centre serves a whole set. Each row must "
        "first choose its own nearest centre.",
        like=lambda X, c, sets: {s: _squares(X[sets == s], c).sum(axis=0).min() for s in set(sets)},
    ),
    Mistake(
        "These are unsquared, absolute differences. Square each difference before adding.",
        like=lambda X, centers, sets: _by_set(cdist(X, centers, "cityblock").min(axis=1), sets),
    ),
    Mistake(
        "This adds the differences up, and then squares. Square each difference first.",
        like=lambda X, c, sets: _by_set(((X[:, None] - c).sum(axis=2) ** 2).min(axis=1), sets),
    ),
    Mistake(
        "This averages the distances to every centre. Each row counts only its nearest.",
        like=lambda X, centers, sets: _by_set(_squares(X, centers).mean(axis=1), sets),
    ),
]


def _loops_over_centres(answer: Any) -> str:
    def steps(n: int, k: int) -> int:
        X = np.random.default_rng(0).normal(size=(n, 2))
        return count_steps(answer, _error_case(X, X[:k], ["train", "validation"] * (n // 2)))

    few = steps(20, 3)
    asked = "The exercise asks for a loop over the centres"
    if steps(60, 3) - few >= 40:
        return f"The value is right, but your code loops over the rows. {asked} alone."
    if few and steps(20, 9) == few:
        return f"The value is right, but your code does not take the centres in turn. {asked}."
    return ""


def _center_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    sizes = [(4, 2, 2), (7, 2, 3), (9, 3, 2), (12, 4, 4), (30, 5, 3)]
    cases: list[Case] = [
        {"X": rng.integers(-9, 9, (n, d)) * 1.0, "labels": uneven_labels(n, k)} for n, d, k in sizes
    ]
    counts = np.array([[1, 0], [4, 2], [1, 0], [2, 5], [7, 3]])  # integers, and a row twice
    return [*cases, {"X": counts, "labels": np.array([0, 1, 0, 0, 1])}]


def per_cluster(X: np.ndarray, labels: np.ndarray, how: Any = np.mean) -> np.ndarray:
    return np.array([how(X[labels == k], axis=0) for k in np.unique(labels)])


def _typical_cases() -> list[Case]:
    runs = [
        {"train": (12.0, 3), "validation": (9.0, 1)},
        {"train": (18.0, 2), "validation": (20.0, 5)},
        {"test": (7.0, 2), "train": (30.0, 6), "validation": (11.0, 4)},
    ]
    cases: list[Case] = [
        {
            "errors": pd.Series({name: error for name, (error, _) in run.items()}),
            "sets": np.repeat(list(run), [size for _, size in run.values()])[::-1].copy(),
        }
        for run in runs
    ]
    # The sets' rows are mixed, and the errors are not in alphabetical order.
    errors = pd.Series({"train": 20.0, "test": 6.0, "validation": 3.0})
    sets = np.array(["test", "train", "train", "validation", "train", "test", "train"])
    return [*cases, {"errors": errors, "sets": sets}]


EXERCISES = {
    "cluster_means": Exercise(
        cases=_center_cases,
        reference=per_cluster,
        hints=[
            "`X[labels == k]` is the rows of cluster k. What is their centre?",
            "Average those rows along axis 0, which leaves one value for each feature. Do so for "
            "each k in order, and stack the results with `np.array`.",
        ],
        mistakes=[
            Mistake(
                "This is a sum where a mean is wanted.",
                like=lambda X, labels: per_cluster(X, labels, np.sum),
            ),
            Mistake(
                "This divides by all rows. Divide each cluster's sum by that cluster's own size.",
                like=lambda X, labels: per_cluster(X, labels, np.sum) / len(X),
            ),
            Mistake(
                "This is the mean of all rows, not of each cluster's.", like=lambda X, _: X.mean(0)
            ),
            Mistake(
                "The clusters come in the order in which they first appear. Row k must be cluster "
                "k.",
                like=lambda X, labels: per_cluster(X, pd.factorize(labels)[0]),
            ),
        ],
    ),
    "loop_cluster": CourseExercise(
        demand=_loops_over_centres,
        cases=error_cases,
        reference=set_errors,
        hints=[
            "One turn of the loop handles one centre and every row at once. What is the shape of "
            "`X - center`?",
            "`((X - center) ** 2).sum(axis=1)` is every row's squared distance from one centre. "
            "You need each row's smallest, over all the turns.",
            "Start `nearest` at `np.inf`, and update it with `np.minimum` in each turn. Then sum "
            "it by set, as the array method did.",
        ],
        mistakes=ERROR_MISTAKES,
    ),
    "nine_combinations": CourseExercise(
        cases=error_cases,
        reference=set_errors,
        parts=["loop_obs", "frames_obs", "groupby_obs", "frames_cluster", "groupby_cluster"],
        hints=[
            "For the three over rows, take the method over sets and rows with "
            "the same idiom, drop its outer level, and group by `sets` at the end.",
            "For the two over clusters, make a frame for each centre with the columns `obs` and "
            "`distance`. Once they are stacked, `groupby('obs')` finds each row's minimum.",
            "For the group-by over clusters, group `pd.Series(range(len(centers)))` by its own "
            "index, and `apply` a function that returns a Series of distances. The result has a "
            "two-level index, and `groupby(level=1).min()` finds each row's minimum.",
        ],
        mistakes=ERROR_MISTAKES,
    ),
    "typical_distances": Exercise(
        cases=_typical_cases,
        reference=lambda errors, sets: np.sqrt(errors / pd.Series(sets).value_counts()),
        hints=[
            "How many rows has each set? `sets` has an entry for every row.",
            "`pd.Series(sets).value_counts()` counts them, and dividing one Series by another "
            "pairs their entries by name. Then use `np.sqrt`.",
        ],
        mistakes=[
            Mistake(
                "This divides by all rows. Divide each set's error by that set's own size.",
                like=lambda errors, sets: np.sqrt(errors / len(sets)),
            ),
            Mistake(
                "This divides by the number of sets. Divide by each set's number of rows.",
                like=lambda errors, sets: np.sqrt(errors / len(errors)),
            ),
            Mistake(
                "This pairs errors and sizes by position, but their orders differ. Use the names.",
                like=lambda errors, sets: np.sqrt(errors / pd.Series(sets).value_counts().values),
            ),
            Mistake(
                "This pairs errors and sizes by position, but their orders differ. Use the names.",
                like=lambda errors, sets: np.sqrt(errors / np.unique(sets, return_counts=True)[1]),
            ),
            Mistake(
                "This takes the root before it divides. Divide first.",
                like=lambda errors, sets: np.sqrt(errors) / pd.Series(sets).value_counts(),
            ),
            Mistake(
                "This is the root of the sum. Divide by the set's number of rows first.",
                like=lambda errors, sets: np.sqrt(errors),
            ),
            Mistake(
                "This takes the sets to be of equal size. Count each set's rows.",
                like=lambda errors, sets: np.sqrt(errors / (len(sets) / len(errors))),
            ),
            Mistake(
                "This squares `errors`, which holds sums of squares already.",
                like=lambda errors, sets: np.sqrt(errors**2 / pd.Series(sets).value_counts()),
            ),
        ],
    ),
    "read_residuals": Exercise(
        reference=19,
        hints=[
            "Only the three hollow squares count.",
            "A line that goes 2 across and 1 up has a squared length of 2² + 1².",
        ],
        mistakes=[
            Mistake("That is the train error. The validation rows are the hollow squares.", like=4),
            Mistake("That adds both sets.", like=23),
            Mistake(
                "That adds the lines' lengths. Add their squared lengths.",
                like=2 + 5**0.5 + 10**0.5,
            ),
            Mistake("That adds the steps across and up without squaring them.", like=9),
            Mistake("Square the step across and the step up separately, then add.", like=29),
            Mistake("That is the mean. The error is the sum.", like=19 / 3),
        ],
    ),
}
