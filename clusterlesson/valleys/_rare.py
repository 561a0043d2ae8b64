"""Groups that are too rare to show in a sample of a large table.

To add their rows to the sample would make a peak where there may be none. So each is tested among
all the rows of a ball round it, which is a fair count, and in which one cloud still has one peak.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ._pieces import FEWEST_ROWS
from ._sample import MOST_ROWS
from ._search import find_groups

RARE = 30  # a group that has fewer rows in the sample may be missed there
MOST_RARE = 10  # looked at closely, each at the cost of a search
_LANDMARKS = 128  # random rows, to which every common kind of row is near
_SURROUNDINGS = 200  # rows, besides twice the group's own


def ball(X: np.ndarray, centre: np.ndarray, n_own: int) -> np.ndarray:
    """The positions of the rows round a group of `n_own` rows, in the order of X."""
    distances = np.linalg.norm(X - centre, axis=1)
    size = min(3 * n_own + _SURROUNDINGS, MOST_ROWS)
    return np.sort(np.argpartition(distances, size)[:size])


def rare_groups(X: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """The positions of each far clump of rows that valleys separate from its surroundings."""
    landmarks = NearestNeighbors(n_neighbors=2, algorithm="brute").fit(X[:_LANDMARKS])
    remoteness = landmarks.kneighbors(X)[0][:, -1]  # the second: one might be in the clump by luck
    far = np.argsort(-remoteness, kind="stable")[:MOST_ROWS]
    to_others = NearestNeighbors(n_neighbors=FEWEST_ROWS - 1).fit(X[far]).kneighbors()[0][:, -1]
    waiting = far[to_others < remoteness[far] / 2]  # a lone outlier is no clump
    for _ in range(MOST_RARE):
        if not len(waiting):
            return
        row = waiting[0]
        distances = np.linalg.norm(X - X[row], axis=1)
        is_close = distances < remoteness[row] / 2
        waiting = waiting[~is_close[waiting]]
        if is_close[:MOST_ROWS].sum() < RARE:
            rows = ball(X, X[row], int(is_close.sum()))
            groups = find_groups(X[rows], len(X), seed)
            own = rows[groups == groups[distances[rows].argmin()]]
            waiting = waiting[~np.isin(waiting, own)]
            # A group that reaches the ball's edge may go on beyond it.
            if distances[own].max() < distances[rows].max() and np.sum(own < MOST_ROWS) < RARE:
                yield own
