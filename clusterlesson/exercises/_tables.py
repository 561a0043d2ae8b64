"""Count tables and labels to try answers on, and the wrong ways to match them."""

from functools import cache
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..classroom.checking import Case

Pairs = tuple[np.ndarray, np.ndarray]  # the rows of a matching, and their columns

SQUARE = [
    [[1, 0], [0, 1]],
    [[0, 1], [1, 0]],
    [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
    [[2, 1], [2, 0]],
    [[3, 2], [2, 0]],
    [[1, 2, 0], [0, 1, 3], [2, 0, 1]],
    [[0, 5, 4], [1, 4, 0], [3, 0, 1]],
    [[6, 5, 0], [4, 0, 1], [0, 2, 3]],
    [[7, 9, 0, 1], [0, 8, 1, 0], [2, 0, 3, 6], [1, 1, 0, 5]],
    [[1, 9, 8, 0], [0, 7, 0, 2], [1, 0, 2, 12], [6, 3, 0, 10]],
]
# Its one best matching escapes greed in any order, swaps of two clusters at a time, and a solver
# that is given shares, overlaps, squares or reciprocals in place of the counts.
_NO_SHORTCUT = [[2, 0, 0, 0], [4, 1, 0, 0], [0, 0, 0, 9], [8, 0, 6, 0]]
_NOT_BY_RECALLS = [[4, 1, 0], [1, 0, 0], [0, 0, 2]]  # greed succeeds here, and shares do not
OBLONG = [
    [[1, 1, 0, 0], [0, 0, 1, 1]],
    [[1, 0], [2, 0], [0, 2]],
    [[1, 0, 3], [0, 2, 1]],
    [[0, 1], [1, 0], [4, 3]],
    [[1, 2, 7, 6, 0], [0, 1, 5, 0, 2], [3, 0, 0, 1, 4]],
]


@cache
def hard_tables() -> list[list[list[int]]]:
    """Square tables with one best matching, which a shortcut misses.

    There are several, because two wrong methods often agree on one table, and the advice for one
    would then be given for the other. No counts tie within a row or column, so that a wrong method
    gives one result however it breaks ties, and can be known by that result.
    """
    rng = np.random.default_rng(0)
    orders = np.array(list(permutations(range(4))))
    tables = [_NO_SHORTCUT, _NOT_BY_RECALLS]
    while len(tables) < 9:
        table = rng.geometric(0.25, (4, 4)) - 1  # mostly small counts, and a few large
        *_, second, best = np.sort(table[range(4), orders].sum(axis=1))
        lines = [line[line > 0] for line in [*table, *table.T]]
        is_filled_without_ties = all(0 < len(line) == len(set(line)) for line in lines)
        if is_filled_without_ties and best > max(second, table[greedy_pairs(table)].sum()):
            tables.append(table.tolist())
    return tables


def labels_from(table: list[list[int]]) -> Case:
    """Labels that have this count table, in shuffled order."""
    counts = np.array(table)
    cells = np.random.default_rng(0).permutation(np.repeat(np.arange(counts.size), counts.ravel()))
    if len(cells) < 10:  # a small case is easier to read in order
        cells = np.sort(cells)
    true, pred = np.divmod(cells, counts.shape[1])
    return {"labels_true": true, "labels_pred": pred}


def uneven_labels(n: int, k: int) -> np.ndarray:
    """Shuffled labels from 0 to k - 1, for clusters of at least two rows."""
    rng = np.random.default_rng(n)
    return rng.permutation(np.append(np.arange(2 * k) % k, rng.integers(k, size=n - 2 * k)))


def best_pairs(counts: np.ndarray) -> Pairs:
    return linear_sum_assignment(counts, maximize=True)


def pairs_by_share(counts: np.ndarray) -> Pairs:
    return best_pairs(counts / counts.sum(axis=1, keepdims=True))


def greedy_pairs(counts: np.ndarray, *, by_row: bool = False) -> Pairs:
    """Take the largest free cell each time: of all, or of the next row."""
    left = counts.astype(float)
    pairs = []
    for turn in range(min(counts.shape)):
        row = turn if by_row else int(left.max(axis=1).argmax())
        column = int(left[row].argmax())
        pairs.append((row, column))
        left[row] = -1
        left[:, column] = -1
    rows, columns = np.transpose(sorted(pairs))
    return rows, columns


GREEDY = (
    "This looks like greedy matching. Taking the largest count first can block two counts that "
    "add up to more. linear_sum_assignment weighs all the pairs together."
)
RESCALED = (
    "This matches on each class's shares, and those can favour other pairs. Accuracy counts "
    "rows, so give linear_sum_assignment the counts themselves."
)
