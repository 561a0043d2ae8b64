"""The exercises of lesson 10."""

import numpy as np

from ..classroom.checking import Case, Exercise, Mistake

_PAIRS = [
    ([1, np.nan, 5], [2, 7, 3]),
    ([0, 3], [4, 6]),
    ([np.nan, 2, np.nan, 1, 4], [3, np.nan, np.nan, -2, 0]),
    ([2, -1, np.nan, 5], [2, 3, 1, 4]),  # a shared feature may differ by 0
    ([3, 1, 8], [np.nan, 4, np.nan]),
]
_RESULTS = [
    [[0, 0, 1], [1, 0, 0]],
    [[0, 0, 1, 1], [1, 1, 0, 0], [2, 0, 0, 1]],
    [[0, 1, 2, 0, 1]],
    [[0, 1, 2, 3, 3], [0, 0, 1, 1, 2], [0, 0, 1, 1, 2]],  # two choices may agree
]


def _shared_sum(a: np.ndarray, b: np.ndarray) -> float:
    return np.nansum((a - b) ** 2)


def _times_together(results: np.ndarray) -> np.ndarray:
    return (results[:, :, np.newaxis] == results[:, np.newaxis]).sum(axis=0)


def _shares(results: np.ndarray) -> np.ndarray:
    return _times_together(results) / len(results)


def _old_and_new() -> list[Case]:
    rng = np.random.default_rng(0)
    shapes = [((4, 2), (2, 2)), ((5, 3), (3, 3)), ((6, 2), (6, 2))]
    return [
        {"old": rng.normal(5, 2, old).round(1), "new": rng.normal(8, 3, new).round(1)}
        for old, new in shapes
    ]


def _standardised(rows: np.ndarray, by: np.ndarray, ddof: int = 0) -> np.ndarray:
    return (rows - by.mean(axis=0)) / by.std(axis=0, ddof=ddof)


SAMPLE_SPREAD = "This spread divides by n - 1, as pandas' `std` does. NumPy's divides by n."


EXERCISES = {
    "shared_distance": Exercise(
        cases=[{"a": np.array(a, float), "b": np.array(b, float)} for a, b in _PAIRS],
        reference=lambda a, b: np.nanmean((a - b) ** 2) * len(a),
        forbidden=["sklearn"],
        hints=[
            "First mark the features that are empty in neither row.",
            "With `shared = ~np.isnan(a) & ~np.isnan(b)`, take the differences of `a[shared]` and "
            "`b[shared]`. There are `shared.sum()` of them.",
        ],
        mistakes=[
            Mistake(
                "This sum is not scaled up, so a row with many empty cells seems near to all.",
                like=_shared_sum,
            ),
            Mistake(
                "This takes an empty cell for a 0. Skip that feature in both rows.",
                like=lambda a, b: _shared_sum(np.nan_to_num(a), np.nan_to_num(b)),
            ),
            Mistake(
                "This looks for empty cells in `a` alone. A feature is shared if neither is empty.",
                like=lambda a, b: _shared_sum(a, b) / np.mean(~np.isnan(a)),
            ),
        ],
    ),
    "clusters_at_cut": Exercise(
        reference=4,
        hints=[
            "At height 0 each row is a cluster. What does one merge do to their number?",
            "Only the merges below the cut have happened.",
        ],
        mistakes=[
            Mistake("This counts merges. Start from seven clusters, and merge from there.", like=3),
        ],
    ),
    "together_shares": Exercise(
        cases=[{"results": np.array(results)} for results in _RESULTS],
        reference=_shares,
        hints=[
            "Start with one choice: which pairs of rows have the same cluster?",
            "`clusters[:, np.newaxis] == clusters` answers that for all pairs. Take the mean of "
            "these arrays over the choices.",
        ],
        mistakes=[
            Mistake(
                "This compares the choices with each other. Compare rows, within each choice.",
                like=lambda results: _times_together(results.T) / results.shape[1],
            ),
            Mistake(
                "This divides by the number of rows. Divide by the number of choices.",
                like=lambda results: _times_together(results) / results.shape[1],
            ),
            Mistake(
                "The diagonal is left at 0, but a row always shares a cluster with itself.",
                like=lambda results: _shares(results) - np.eye(results.shape[1]),
            ),
            Mistake(
                "Only the upper half is filled. Cell [j, i] needs the same share as cell [i, j].",
                like=lambda results: np.triu(_shares(results)),
            ),
            Mistake(
                "Only the last choice counts. Add each one to a total.",
                like=lambda results: _times_together(results[-1:]) / len(results),
            ),
        ],
    ),
    "standardise_new": Exercise(
        cases=_old_and_new,
        reference=lambda old, new: _standardised(new, by=old),
        forbidden=["sklearn"],
        hints=[
            "The centres were found on the scale of the old rows. Whose mean and spread set it?",
            "Take `mean(axis=0)` and `std(axis=0)` of `old`, and apply them to `new`.",
        ],
        mistakes=[
            Mistake(
                "This uses the new rows' own mean and spread, so a batch of giants would look "
                "ordinary. Use those of the old rows.",
                like=lambda old, new: _standardised(new, by=new),
            ),
            Mistake(
                "This lets the new rows change the scale, on which the centres were found. Use "
                "the old rows alone.",
                like=lambda old, new: _standardised(new, by=np.vstack([old, new])),
            ),
            Mistake(SAMPLE_SPREAD, like=lambda old, new: _standardised(new, by=old, ddof=1)),
        ],
    ),
}
