"""The checked parts of assignment 2."""

import numpy as np

from ..classroom.checking import Case, Exercise, Mistake


def _cases() -> list[Case]:
    cases: list[Case] = [
        {"X": np.array([[0.0, 0], [1, 2], [5, 5]]), "centers": np.array([[0.0, 2], [3, 4]])}
    ]
    # A row on a centre, a row halfway between two centres, and a row that comes twice.
    X = np.array([[0.0, 0], [2, 1], [5, 1], [5, 1]])
    cases.append({"X": X, "centers": np.array([[0.0, 0], [4, 0]])})
    rng = np.random.default_rng(0)
    for rows, features, k in ((4, 3, 1), (4, 4, 4), (12, 2, 5), (30, 6, 3)):
        X, centers = (rng.normal(size=(n, features)).round(2) for n in (rows, k))
        cases.append({"X": X, "centers": centers})
    return [*cases, {"X": X * 1e6, "centers": centers * 1e6}]  # beyond any "large" starting value


def _squares(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    return ((X[:, np.newaxis] - centers) ** 2).sum(axis=2)


def _nearest(*hints: str) -> Exercise:
    return Exercise(
        reference=lambda X, centers: _squares(X, centers).min(axis=1),
        cases=_cases,
        forbidden=["sklearn", "scipy"],
        hints=hints,
        mistakes=[
            Mistake(
                "This says which centre is nearest. Return the squared distance to it.",
                like=lambda X, centers: _squares(X, centers).argmin(axis=1),
            ),
            Mistake(
                "This is each centre's nearest row. You need each row's nearest centre.",
                like=lambda X, centers: _squares(X, centers).min(axis=0),
            ),
        ],
    )


_SIZE = 1797 * 64 * 10

EXERCISES = {
    "nearest_by_array": _nearest(
        "Subtract every centre from every row at once. What shape should the result have?",
        "`X[:, np.newaxis] - centers` has the axes row, centre, feature. Square it, sum over the "
        "features, and take the minimum over the centres.",
    ),
    "nearest_by_row": _nearest(
        "Each turn of the loop gives one number of the result.",
        "`row - centers` has a line for each centre. Square it, sum each line, and keep the least.",
    ),
    "nearest_by_centre": _nearest(
        "Keep each row's least squared distance so far. What should that start as?",
        "Start from `np.inf`, and update with `np.minimum` after each centre.",
    ),
    "array_bytes": Exercise(
        reference=_SIZE * 8,
        hints=[
            "The array has one number for each combination of row, centre and feature.",
            "There are 1,797 rows, 10 centres and 64 features, and a float64 takes 8 bytes.",
        ],
        mistakes=[
            Mistake("These are bits. A byte holds 8 of them.", like=_SIZE * 64),
            Mistake("4 bytes is the size of a float32. These are float64.", like=_SIZE * 4),
            Mistake(
                "This is X alone. The array holds that much for each centre.", like=1797 * 64 * 8
            ),
            Mistake("These are MiB. Give the bytes.", like=_SIZE * 8 / 2**20),
            Mistake("This is how many numbers it holds. Each takes 8 bytes.", like=_SIZE),
            Mistake(
                "This is the table of distances, after the sum over features. The array before "
                "that sum has a third axis.",
                like=1797 * 10 * 8,
            ),
            Mistake("This is for the train set alone. The task takes all rows.", like=1200 * 5120),
        ],
    ),
}
