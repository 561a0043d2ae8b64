"""The rows to count: independent, in random order, and in a space where lines can be drawn."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils import check_array

from .._noise import cluster_codes
from ._steps import blurred, lone_heap

MOST_ROWS = 5000  # searched at once, since Ward's tree needs the distances between all of them
_MOST_FEATURES = 50  # wider rows are reduced to as many principal components
_DIGITS = 11  # values that differ only in later digits were equal before some arithmetic


def checked_rows(X: Any) -> Any:
    """X as floats, dense or CSR."""
    try:
        return check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
    except (TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0][:100].rstrip(".:")
        raise ValueError(
            f"X must be a table of finite numbers, with a row for each item ({cause}). Fill or "
            "drop missing values, and turn text into numbers. Of a Table, pass its X."
        ) from None


class Space:
    """Centres the rows, scales all the columns alike, and reduces them if they are wide."""

    def __init__(self, X: Any) -> None:
        self.stays_sparse = sparse.issparse(X) and X.shape[1] > _MOST_FEATURES
        self.centre = None if self.stays_sparse else np.median(_dense(X), axis=0)
        self.unit = abs(X if self.stays_sparse else _dense(X) - self.centre).max() or 1.0
        self.pca: PCA | None = None

    def scaled(self, X: Any) -> Any:
        if self.stays_sparse:
            return sparse.csr_array(X) / self.unit
        return np.round((_dense(X) - self.centre) / self.unit, _DIGITS)

    def reduced(self, scaled: Any) -> np.ndarray:
        return self.pca.transform(scaled) if self.pca else _dense(scaled)


def sample_of(X: Any, groups: Any, seed: int) -> tuple[np.ndarray, np.ndarray, Space]:
    """The independent rows of a checked X, shuffled; their positions in X; and their space.

    Rows that share a value in `groups` count once, and so do copies of a row. But one row that is
    far commoner than any other, such as all zeros, is a kind of row and no slip in copying.

    The rows are sorted before they are shuffled, so the order in which they came changes nothing.
    """
    rng, space = np.random.default_rng(seed), Space(X)
    X = space.scaled(X)
    weights = rng.random(X.shape[1])
    prints = X @ weights if space.stays_sparse else (X * weights).sum(axis=1)
    owners = np.zeros(len(prints))
    if groups is not None:
        owners = cluster_codes(groups, len(prints), None, "groups")[0]
    kept = rng.permutation(np.lexsort((owners, prints)))
    if groups is not None:
        kept = rng.permutation(_first_of_each(kept, owners))
    if space.stays_sparse or not _equal_by_chance(X[kept]):
        values, counts = np.unique(prints[kept], return_counts=True)
        heap = None if space.stays_sparse else lone_heap(counts)
        in_heap = np.zeros(len(kept), bool) if heap is None else prints[kept] == values[heap]
        kept = rng.permutation(np.append(_first_of_each(kept[~in_heap], prints), kept[in_heap]))
    rows = X[kept] if space.stays_sparse else blurred(X[kept], rng)
    if X.shape[1] > _MOST_FEATURES and len(kept) > 1:
        width = min(_MOST_FEATURES, len(kept) - 1)
        space.pca = PCA(width, random_state=0).fit(rows[:MOST_ROWS])
    return space.reduced(rows), kept, space


def _dense(X: Any) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else X


def _first_of_each(positions: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return positions[np.sort(np.unique(keys[positions], return_index=True)[1])]


def _equal_by_chance(X: np.ndarray) -> bool:
    """Whether the columns' steps allow so few different rows that equal ones need be no copies."""
    log_possible = 0.0
    for column in X.T:
        steps = np.diff(np.unique(column))
        if len(steps):
            log_possible += np.log(steps.sum() + steps.min()) - np.log(steps.min())
    return bool(log_possible < 2 * np.log(len(X)))
