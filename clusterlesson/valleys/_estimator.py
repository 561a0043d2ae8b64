"""The groups that valleys separate, as a scikit-learn clusterer."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._pairing import check_row_order
from ._graph import NEAR
from ._rare import RARE, rare_groups
from ._sample import MOST_ROWS, sample_of
from ._search import find_groups

_TREE_FEATURES = 3  # beyond these, a k-d tree finds near rows more slowly than brute force


class ValleyClustering(ClusterMixin, BaseEstimator):
    """Cut the rows into pieces, and join those that no valley parts. There is no K to choose.

    After `fit`, `labels_` has each row's group, numbered from 0 for the largest, and `n_clusters_`
    is their number. It is 1 if the rows show no valley. Groups that overlap, or have few rows, can
    be real and yet be joined.

    >>> rows = [[x] for x in [*range(30), *range(50, 70), *range(100, 110)]]
    >>> model = ValleyClustering().fit(rows)
    >>> model.n_clusters_, model.predict([[104.5], [-3]]).tolist()
    (3, [2, 0])
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Find the groups. Rows with one value in `groups`, such as a patient, count once."""
        seed = whole_number(self.random_state, "random_state", least=0)
        check_row_order(X=X, groups=groups)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        # These are many small fits, which the libraries' own threads slow down.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # a K too large is no fault
            rows, _, self._space = sample_of(X, groups, seed)
            labels = _labels_of_some(rows, seed)
        known = labels >= 0
        self._voters = KNeighborsClassifier(
            min(NEAR, known.sum()),
            weights="distance",  # so that a row that was counted keeps its group
            algorithm="kd_tree" if rows.shape[1] <= _TREE_FEATURES else "brute",
        ).fit(rows[known], labels[known])

        votes = self._vote(X)
        sizes = np.bincount(votes, minlength=labels.max() + 1)
        if not sizes.all():  # no row is nearer to such a group than to the others
            known &= sizes[labels] > 0
            self._voters.fit(rows[known], labels[known])
            votes = self._vote(X)
        self._numbers = np.argsort(-sizes, kind="stable").argsort()
        self.labels_ = self._numbers[votes]
        self.n_clusters_ = int(np.count_nonzero(sizes))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The group of each row, by a vote of the nearest rows that were counted."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self._numbers[self._vote(X)]

    def _vote(self, X: Any) -> np.ndarray:
        if len(self._voters.classes_) == 1:
            return np.full(X.shape[0], self._voters.classes_[0])
        return self._voters.predict(self._space.reduced(self._space.scaled(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _labels_of_some(rows: np.ndarray, seed: int) -> np.ndarray:
    """The groups of the first rows, and of any rare groups among the others. The rest get -1."""
    sample = rows[:MOST_ROWS]
    labels = np.full(len(rows), -1)
    labels[:MOST_ROWS] = find_groups(sample, len(sample), seed)
    if len(rows) > MOST_ROWS:
        sizes = np.bincount(labels[:MOST_ROWS])
        for members in rare_groups(rows, seed):
            in_sample = labels[members[members < MOST_ROWS]]
            found = [
                label for label in set(in_sample) if label >= len(sizes) or sizes[label] < RARE
            ]
            labels[members] = found[0] if found else labels.max() + 1
    return labels
