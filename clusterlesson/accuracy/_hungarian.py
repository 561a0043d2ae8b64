"""The Hungarian algorithm, written to be read and stepped through."""

from collections.abc import Iterator

import numpy as np

Step = tuple[str, np.ndarray, np.ndarray, np.ndarray]


def hungarian_steps(cost: np.ndarray) -> Iterator[Step]:
    """Give each row its own column at the least total cost, in O(K³). Needs rows <= columns.

    Yields (what happened, u, v, owner). Column j belongs to row owner[j], or to none if -1.
    The reduced costs, cost[i, j] - u[i] - v[j], are never negative, and are 0 for matched pairs.
    """
    n_rows, n_cols = np.shape(cost)
    u, v, owner = np.min(cost, axis=1).astype(float), np.zeros(n_cols), np.full(n_cols, -1)
    yield "subtract each row's smallest cost", u.copy(), v.copy(), owner.copy()
    for new in range(n_rows):
        slack, via = np.full(n_cols, np.inf), np.full(n_cols, -1)
        seen, row, col = np.zeros(n_cols, bool), new, -1
        while row != -1:  # follow zeros from the new row until one is in a free column
            reduced = cost[row] - u[row] - v
            closer = ~seen & (reduced < slack)
            slack[closer], via[closer] = reduced[closer], col
            col = int(np.where(seen, np.inf, slack).argmin())
            if (gap := slack[col]) > 0:  # no zero left to follow: make one
                u[[new, *owner[seen]]] += gap
                v[seen] -= gap
                slack -= gap
                yield f"row {new} is stuck: shift by {gap:g}", u.copy(), v.copy(), owner.copy()
            seen[col], row = True, owner[col]
        while col != -1:  # each row on the path moves along by one column
            owner[col], col = (new if via[col] == -1 else owner[via[col]]), via[col]
        yield f"row {new} gets a column", u.copy(), v.copy(), owner.copy()
