"""Spherical k-means as a scikit-learn estimator."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from .._checks import whole_number
from ._rows import labels_for_all, padded_width, rows_to_cluster, unit_rows


class SphericalKMeans(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """Cluster rows by direction: maximise the sum of cosines between rows and their centres.

    X may be dense or sparse, and float32 stays float32. A row of zeros has no direction: it gets
    the label -1, and does not affect the centres.

    Parameters
    ----------
    n_clusters : the number of clusters.
    init : "random-partition", "k-means++", or an array of centres, which makes a single start.
    n_init : how many starts to try. The one with the highest objective is kept.
    max_iter : the most rounds in each start.
    tol : a start stops when no row moves, or a round raises the objective by this share or less.
    random_state : a seed. It gives the same result on any number of threads.

    Attributes
    ----------
    labels_, cluster_centers_ (of length 1), objective_ (the training score) and n_iter_.

    Examples
    --------
    >>> SphericalKMeans(1).fit([[10, 0], [0, 1]]).cluster_centers_.round(3)
    array([[0.707, 0.707]])
    """

    cluster_centers_: np.ndarray
    objective_: float

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "random-partition",
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the centres. `y` is ignored."""
        from ._starts import best_run

        for name in ("n_clusters", "n_init", "max_iter"):
            whole_number(getattr(self, name), name)
        if not (isinstance(self.tol, Real) and self.tol >= 0):
            raise ValueError(f"tol must be a number, 0 or more, not {self.tol!r}.")
        X, used = rows_to_cluster(self._checked(X, reset=True), self.n_clusters)
        n_init = self.n_init if isinstance(self.init, str) else 1
        best = best_run(
            X,
            self.n_clusters,
            self._start(X),
            n_init,
            self.random_state,
            max_iter=self.max_iter,
            tol=self.tol,
        )

        self.cluster_centers_ = best.centers[:, : self.n_features_in_].copy()
        self.labels_ = labels_for_all(best.labels, used)
        self.objective_, self.n_iter_ = best.objectives[-1], len(best.objectives) - 1
        self._n_features_out = self.n_clusters
        if (found := np.count_nonzero(np.bincount(best.labels))) < self.n_clusters:
            warnings.warn(
                f"Only {found} of the {self.n_clusters} clusters have rows, most likely because X "
                "has fewer distinct directions than that. Ask for fewer clusters.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre, or -1 for a row of zeros."""
        from ._tuned import run_together

        X, used, centers = self._new_rows(X)
        return np.where(used, run_together(X, [centers], max_iter=0)[0].labels, -1)

    def transform(self, X: Any) -> np.ndarray:
        """Cosine distances, 1 - cosine, from each row to each centre."""
        return np.clip(1 - self._cosines(X), 0, 2)

    def score(self, X: Any, y: None = None) -> float:
        """The sum of each row's cosine with its nearest centre. Higher is better."""
        return float(self._cosines(X).max(axis=1).sum(dtype=np.float64))

    def _checked(self, X: Any, *, reset: bool) -> Any:
        floats = [np.float64, np.float32]
        return validate_data(self, X, accept_sparse="csr", dtype=floats, reset=reset)

    def _new_rows(self, X: Any) -> tuple[Any, np.ndarray, np.ndarray]:
        """Unit rows, which of them have a direction, and the centres, padded alike."""
        check_is_fitted(self, "cluster_centers_")
        X = self._checked(X, reset=False)
        centers = np.pad(self.cluster_centers_, [(0, 0), (0, padded_width(X) - X.shape[1])])
        return *unit_rows(X, padded_width(X)), centers.astype(X.dtype, copy=False)

    def _cosines(self, X: Any) -> np.ndarray:
        X, _, centers = self._new_rows(X)
        return X @ centers.T

    def _start(self, X: Any) -> Callable[[np.random.Generator], np.ndarray]:
        from ._starts import INITS

        if isinstance(self.init, str):
            if self.init not in INITS:
                raise ValueError(
                    f"init must be one of {list(INITS)} or an array of centres, not {self.init!r}."
                )
            return partial(INITS[self.init], X, self.n_clusters)
        centers = check_array(self.init, dtype=X.dtype, input_name="init")
        if centers.shape != (self.n_clusters, self.n_features_in_):
            raise ValueError(
                f"init has shape {centers.shape}, but needs one row for each cluster and one "
                f"column for each feature: {(self.n_clusters, self.n_features_in_)}."
            )
        centers, used = unit_rows(centers, X.shape[1])
        if not used.all():
            raise ValueError("init has a row of zeros. Give every centre a direction.")
        return lambda _: centers

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
