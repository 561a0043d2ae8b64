"""The exercises of lesson 11."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score

from ..classroom.checking import Exercise, Mistake

_OUTCOMES = [
    ([0, 0, 1, 1], [1, 3, 5, 7]),
    ([1, 0, 1, 1, 0], [2, 9, 3, 10, 6]),
    ([0, 2, 1, 2, 0, 2, 2], [4, 1, 8, 0, 7, 9, 3]),  # one segment has a single row
    ([3, 1, 3, 1, 1, 6, 6, 1], [5, 2, 8, 2, 11, -4, 1, 0]),  # the numbers have gaps
]
_TABLES = [
    ([[2, 2], [-2, -2], [1, -1], [-1, 1]], 1),
    ([[1, 10], [2, 14], [4, 13], [7, 23], [3, 19]], 1),
    ([[1, 0, 12], [4, 4, 10], [0, 3, 17], [9, 1, 11], [5, 8, 15], [8, 0, 13]], 2),
    ([[3, 1, 0, 7, 2], [0, 5, 2, 1, 1], [6, 2, 9, 4, 0], [1, 1, 3, 8, 6]], 2),  # a wide one
    ([[2, 0, 1, 5], [7, 3, 0, 1], [1, 8, 2, 2], [4, 4, 9, 0], [0, 1, 6, 7], [5, 9, 3, 8]], 3),
]
_SCATTERS = [
    [[0], [1], [4]],
    [[9], [2], [5], [0]],
    [[3], [8], [3], [0], [10]],  # two equal rows
    [[0, 0], [3, 4], [1, 1], [7, 2], [2, 6]],
    [[1, 0, 2], [4, 4, 0], [0, 3, 9], [2, 1, 7]],
]


def _guesses(segments: np.ndarray, outcome: np.ndarray, by: str = "mean") -> np.ndarray:
    return pd.Series(outcome).groupby(segments).transform(by).to_numpy()


def _segment_r2(segments: np.ndarray, outcome: np.ndarray, by: str = "mean") -> float:
    return r2_score(outcome, _guesses(segments, outcome, by))


def _unsquared_r2(segments: np.ndarray, outcome: np.ndarray) -> float:
    errors = abs(outcome - _guesses(segments, outcome))
    return 1 - errors.sum() / abs(outcome - outcome.mean()).sum()


def _unweighted_r2(segments: np.ndarray, outcome: np.ndarray) -> float:
    return 1 - pd.Series(outcome).groupby(segments).var(ddof=0).mean() / outcome.var()


def _unweighted_between(segments: np.ndarray, outcome: np.ndarray) -> float:
    return pd.Series(outcome).groupby(segments).mean().var(ddof=0) / outcome.var()


def _r2_from_mean_of_means(segments: np.ndarray, outcome: np.ndarray) -> float:
    overall = pd.Series(outcome).groupby(segments).mean().mean()
    errors = outcome - _guesses(segments, outcome)
    return 1 - (errors**2).sum() / ((outcome - overall) ** 2).sum()


def _r2_without_gaps(segments: np.ndarray, outcome: np.ndarray) -> float:
    is_seen = segments < len(set(segments))
    return r2_score(outcome, np.where(is_seen, _guesses(segments, outcome), outcome))


def _rebuilt_rows(rows: np.ndarray, n: int) -> np.ndarray:
    pca = PCA(n, svd_solver="full")
    rebuilt = pca.inverse_transform(pca.fit_transform(rows))
    return np.where(np.isclose(rebuilt, 0), 0, rebuilt)  # or feedback would quote 4.4e-16


def _rebuilt_uncentred(rows: np.ndarray, n: int) -> np.ndarray:
    kept = np.linalg.svd(rows)[2][:n]
    return rows @ kept.T @ kept


def _rebuilt_along(pick: Callable[[np.ndarray, int], np.ndarray]) -> Callable[..., np.ndarray]:
    """An answer that keeps `pick(directions, n)`, of all the components' directions."""

    def rebuilt(rows: np.ndarray, n: int) -> np.ndarray:
        means = rows.mean(axis=0)
        kept = pick(np.linalg.svd(rows - means)[2], n)
        return (rows - means) @ kept.T @ kept + means

    return rebuilt


def _rebuilt_from_columns(rows: np.ndarray, n: int) -> np.ndarray | None:
    """None for a wide table, whose last directions differ from one processor to another."""
    if len(rows) <= rows.shape[1]:
        return None
    return _rebuilt_along(lambda directions, n: directions.T[:n])(rows, n)


def _near(rows: np.ndarray, p: int = 2) -> np.ndarray:
    return KDTree(rows).query(rows, [2], p=p)[0].ravel()


def _far(rows: np.ndarray, p: int = 2) -> np.ndarray:
    return cdist(rows, rows, "minkowski", p=p).max(axis=1)


_SIZES = "This gives every segment the same say, whatever its size. Add up over the rows."

EXERCISES = {
    "segment_r2": Exercise(
        cases=[{"segments": np.array(s), "outcome": np.array(o, float)} for s, o in _OUTCOMES],
        reference=_segment_r2,
        forbidden=["sklearn"],
        hints=[
            "First make an array of guesses, with one for each row: the mean outcome of the rows "
            "in its segment.",
            "For each `s` in `np.unique(segments)`, the guess is `outcome[segments == s].mean()`. "
            "Then put the two sums of squares in the formula.",
        ],
        mistakes=[
            Mistake(
                "This is the share that the segments leave unexplained. Take it from 1.",
                like=lambda segments, outcome: 1 - _segment_r2(segments, outcome),
            ),
            Mistake("Square the errors, in both of the sums.", like=_unsquared_r2),
            Mistake(_SIZES, like=_unweighted_r2),
            Mistake(_SIZES, like=_unweighted_between),
            Mistake(
                "The overall mean is the mean of all the rows. The mean of the segments' means is "
                "another number, when the segments differ in size.",
                like=_r2_from_mean_of_means,
            ),
            Mistake(
                "This misses some segments. Their numbers may have gaps, so take them from "
                "`np.unique(segments)`, and not from a range.",
                like=_r2_without_gaps,
            ),
            Mistake(
                "This guesses each segment's median. Guess its mean.",
                like=partial(_segment_r2, by="median"),
            ),
            Mistake(
                "This treats the segments' numbers as amounts, but they are only names. Guess "
                "each segment's mean outcome.",
                like=lambda segments, outcome: np.corrcoef(segments, outcome)[0, 1] ** 2,
            ),
        ],
    ),
    "rebuilt_rows": Exercise(
        cases=[{"rows": np.array(rows, float), "n": n} for rows, n in _TABLES],
        reference=_rebuilt_rows,
        forbidden=["sklearn"],
        hints=[
            "Begin as `principal_components` does, and keep the first `n` lines of `directions`.",
            "With `kept = directions[:n]`, the places are `centred @ kept.T`. Multiplying those by "
            "`kept` takes them back to the features. Then add the means.",
        ],
        mistakes=[
            Mistake(
                "The means were subtracted, and must be added back at the end.",
                like=lambda rows, n: _rebuilt_rows(rows, n) - rows.mean(axis=0),
            ),
            Mistake(
                "Subtract each feature's mean first. Without that, the first direction points "
                "towards the mean, and not along the spread.",
                like=_rebuilt_uncentred,
            ),
            Mistake(
                "This keeps the directions of least spread. `np.linalg.eigh` puts those first, "
                "and `np.linalg.svd` puts them last.",
                like=_rebuilt_along(lambda directions, n: directions[-n:]),
            ),
            Mistake(
                "This keeps only the first component. Keep the first `n`.",
                like=_rebuilt_along(lambda directions, n: directions[:1]),
            ),
            Mistake(
                "Each direction is a line of what `np.linalg.svd` returns, and not a column.",
                like=_rebuilt_from_columns,
            ),
            Mistake(
                "This also divides each feature by its spread, which changes the components. Only "
                "subtract the means.",
                like=lambda rows, n: _rebuilt_rows(rows / rows.std(axis=0), n) * rows.std(axis=0),
            ),
            Mistake(
                "These are the rows as they came. Drop all but the first `n` components.",
                like=lambda rows, n: rows,
            ),
        ],
    ),
    "near_over_far": Exercise(
        cases=[{"rows": np.array(rows, float)} for rows in _SCATTERS],
        reference=lambda rows: np.mean(_near(rows) / _far(rows)),
        hints=[
            "Each line of `cdist(rows, rows)` holds one row's distances, and one of them is its "
            "distance from itself.",
            "Sort each line. The nearest other row is then at position 1, and the furthest is "
            "last. Divide, and take the mean of the ratios.",
        ],
        mistakes=[
            Mistake(
                "This divides one mean by another. Work out each row's ratio first.",
                like=lambda rows: _near(rows).mean() / _far(rows).mean(),
            ),
            Mistake(
                "This divides by the largest distance in the whole table. Each row has its own "
                "furthest row.",
                like=lambda rows: _near(rows).mean() / _far(rows).max(),
            ),
            Mistake(
                "This compares the closest pair with the furthest pair. Work out a ratio for each "
                "row, and take their mean.",
                like=lambda rows: _near(rows).min() / _far(rows).max(),
            ),
            Mistake(
                "These are ratios of squared distances. Use the distances themselves.",
                like=lambda rows: np.mean((_near(rows) / _far(rows)) ** 2),
            ),
            Mistake(
                "This adds up the differences in the features. Use the straight-line distance.",
                like=lambda rows: np.mean(_near(rows, p=1) / _far(rows, p=1)),
            ),
            Mistake(
                "This drops every distance of 0. Drop only each row's distance from itself: "
                "another row may have the same values.",
                like=lambda rows: np.mean([d[d > 0].min() / d.max() for d in cdist(rows, rows)]),
            ),
            Mistake(
                "Every ratio comes out as 0. Either a row counts as its own nearest row, or its "
                "distance from itself was made infinite, and so counts as the furthest.",
                like=lambda rows: 0.0,
            ),
        ],
    ),
    "read_segments": Exercise(
        reference={"a", "d"},
        hints=[
            "Keep two questions apart: are the segments natural, and do they predict anything?",
            "Ask of each result whether one cloud with correlated features would have given it.",
        ],
        mistakes=[
            Mistake("Look again at (a). What R² would useless segments get?", like="a"),
            Mistake("Look again at (b). What else does shuffling destroy?", like="b"),
            Mistake("Look again at (c). How did the map of the twin look?", like="c"),
            Mistake("Look again at (d). Compare the last two values of R².", like="d"),
            Mistake("Look again at (e). Must a division be natural to be of use?", like="e"),
        ],
    ),
}
