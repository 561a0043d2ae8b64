"""The checked parts of assignment 4."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from ..classroom.checking import Exercise, Mistake

_CROWDS = [
    ([[1], [2], [3], [4], [8]], 1.5, 3),
    ([[0], [2], [4], [9], [10], [20]], 2.0, 3),  # steps of exactly eps, and a pair with no core
    ([[0], [1], [1], [2], [3.5], [5], [9]], 1.6, 4),  # 5 is near a border point, and no core point
    ([[0, 0], [2, 2], [4, 4], [2, 0], [7, 4], [4, 1], [9, 9], [-2, -2]], 2.9, 4),
    # the border point at 1.8 is nearer to a row of noise than to its core point
    ([[0, 0, 0], [-1, 0, 0], [-1, -1, 0], [1.8, 0, 0], [2.6, 0, 0], [0, 1.5, 1.5]], 2.0, 4),
]
_SEGMENTS = [
    ([0, 0, 1, 1], [1, 3, 5, 7], [1, 0, 2]),
    ([1, 0, 1, 1, 0], [2, 9, 3, 10, 6], [0, 0, 1]),
    ([3, 0, 3, 3, 2, 0, 3], [1, 8, 0, 9, 20, 5, 4], [2, 1, 3, 3]),  # the unseen one is in a gap
    ([1, 1, 1, 2, 2, 1], [4, 0, 11, -3, 3, 2], [0, 2, 4, 1]),  # one segment's mean is 0
]


def _border_points(rows: np.ndarray, eps: float, min_samples: int, p: int = 2) -> np.ndarray:
    model = DBSCAN(eps, min_samples=min_samples, metric="minkowski", p=p).fit(rows)
    is_core = np.isin(np.arange(len(rows)), model.core_sample_indices_)
    return (model.labels_ != -1) & ~is_core


def _neighbours(rows: np.ndarray, eps: float) -> np.ndarray:
    return (cdist(rows, rows) <= eps).sum(axis=1)


def _few_but_some(rows: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    return (_neighbours(rows, eps) > 1) & (_neighbours(rows, eps) < min_samples)


def _chained_to_a_core(rows: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    is_core = _neighbours(rows, eps) >= min_samples
    _, chains = connected_components(cdist(rows, rows) <= eps)
    return np.isin(chains, chains[is_core]) & ~is_core


def _segment_guesses(
    old_segments: np.ndarray, outcome: np.ndarray, new_segments: np.ndarray, fault: str = ""
) -> np.ndarray:
    means = pd.Series(outcome).groupby(old_segments).agg("median" if fault == "median" else "mean")
    if fault == "position":
        means = means.reset_index(drop=True)
    if fault == "false zero":
        means = means[means != 0]
    wrong_fills = {"mean of means": means.mean(), "zero": 0, "empty": np.nan}
    return means.reindex(new_segments).fillna(wrong_fills.get(fault, outcome.mean())).to_numpy()


_UNSEEN = "A segment that no old row is in gets the mean outcome of all the old rows"
_GUESS_FAULTS = {
    "median": "This guesses each segment's median. Guess its mean.",
    "mean of means": f"{_UNSEEN}. That is not the mean of the segments' means.",
    "position": "This finds a segment's mean by its position in a list. The segments' numbers may "
    "have gaps, so look it up by its number.",
    "false zero": "This takes a mean of 0 for a segment that has no rows. An outcome can be 0.",
    "zero": f"{_UNSEEN}, and not 0.",
    "empty": f"{_UNSEEN}, and not NaN.",
}

EXERCISES = {
    "border_points": Exercise(
        cases=[{"rows": np.array(r, float), "eps": e, "min_samples": m} for r, e, m in _CROWDS],
        reference=_border_points,
        forbidden=["sklearn"],
        hints=[
            "First find the core points. A border point is not one, but has one as a neighbour.",
            "With `near = cdist(rows, rows) <= eps`, `near[core].any(axis=0)` marks the rows that "
            "are near a core point.",
        ],
        mistakes=[
            Mistake(
                "These are all the rows that are not core points. Those with no core point among "
                "their neighbours are noise.",
                like=lambda rows, eps, min_samples: _neighbours(rows, eps) < min_samples,
            ),
            Mistake(
                "Having a neighbour is not enough. The neighbour must be a core point.",
                like=_few_but_some,
            ),
            Mistake(
                "This lets a cluster spread on from a border point. Only core points pass it on.",
                like=_chained_to_a_core,
            ),
            Mistake(
                "This includes the core points. A border point is not a core point itself.",
                like=lambda rows, eps, m: DBSCAN(eps, min_samples=m).fit_predict(rows) != -1,
            ),
            Mistake(
                "This asks for one neighbour too many. A row counts as its own neighbour, and "
                "exactly `min_samples` is enough.",
                like=lambda rows, eps, min_samples: _border_points(rows, eps, min_samples + 1),
            ),
            Mistake(
                "A row at a distance of exactly `eps` is a neighbour too.",
                like=lambda rows, eps, m: _border_points(rows, np.nextafter(eps, 0), m),
            ),
            Mistake(
                "This holds squared distances against `eps`, which is a plain distance.",
                like=lambda rows, eps, min_samples: _border_points(rows, eps**0.5, min_samples),
            ),
            Mistake(
                "This adds up the differences in the features. Use the straight-line distance.",
                like=partial(_border_points, p=1),
            ),
        ],
    ),
    "segment_guesses": Exercise(
        cases=[
            {
                "old_segments": np.array(old),
                "outcome": np.array(outcome, float),
                "new_segments": np.array(new),
            }
            for old, outcome, new in _SEGMENTS
        ],
        reference=_segment_guesses,
        hints=[
            "Make a dict from each old segment to the mean outcome of its rows.",
            "`means.get(segment, outcome.mean())` gives the guess for one new row.",
        ],
        mistakes=[
            Mistake(advice, like=partial(_segment_guesses, fault=fault))
            for fault, advice in _GUESS_FAULTS.items()
        ],
    ),
    "useful_claims": Exercise(
        reference={"b", "c"},
        hints=[
            "Say in your own words what each result shows, before you read the claims.",
            "One of the two variables that were tested had a hand in making the clusters.",
        ],
        mistakes=[
            Mistake("Look again at (a). Could a table with no groups beat such twins?", like="a"),
            Mistake("Look again at (b). What were the twins drawn from?", like="b"),
            Mistake("Look again at (c). Did the clustering see the marks?", like="c"),
            Mistake("Look again at (d). Did the clustering see the hours of study?", like="d"),
            Mistake("Look again at (e). What do irrelevant features do to distances?", like="e"),
        ],
    ),
}
