"""Spherical k-means as a scikit-learn estimator."""

import warnings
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

from .._checks import in_column_order, whole_number
from .._pairing import check_row_order
from ._moves import merge_and_split
from ._rows import (
    gather_terms,
    labels_for_all,
    padded_width,
    rows_to_cluster,
    unit_rows,
    warn_of_zeros,
)
from ._starts import INITS, Start, best_run, draw_seeds, merge_twins
from ._tuned import Run, run_together

# Rows whose cosines with their centres are this near 1, on average, are beyond float32.
_TOO_NEAR = 100 * float(np.finfo(np.float32).eps)


class SphericalKMeans(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator
):
    """Cluster rows by direction: maximise the sum of cosines between rows and their centres.

    X may be dense or sparse. float32 stays float32, unless its directions are too close for that
    precision to tell apart. A row of zeros has no direction: it gets the label -1, and does not
    affect the centres.

    Parameters
    ----------
    n_clusters : the number of clusters.
    init : "random-partition", "k-means++", or an array of centres, which makes a single start.
    n_init : how many starts to try. Only the two that lead are run to the very end. The better is
        then improved by merging two clusters and splitting a third, for as long as the objective
        rises. A single start stays a plain run.
    max_iter : the most rounds in each run.
    tol : a run stops when no row moves, or a round gains this share, or less, of what is left to
        gain before every cosine is 1.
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

    def fit(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. `y` is ignored. A row of weight 2 counts as two such rows."""
        for name in ("n_clusters", "n_init", "max_iter"):
            whole_number(getattr(self, name), name)
        if not (isinstance(self.tol, Real) and self.tol >= 0):
            raise ValueError(f"tol must be a number, 0 or more, not {self.tol!r}.")
        check_row_order(X=X, sample_weight=sample_weight)
        init = in_column_order(self.init, "init", getattr(X, "columns", None))
        X = self._checked(X, reset=True)
        weights = _weights(sample_weight, X.shape[0])
        counted = weights > 0
        best = self._search(X if counted.all() else X[counted], weights[counted], init)

        self.cluster_centers_ = best.centers[:, : self.n_features_in_].copy()
        self.labels_ = labels_for_all(best.labels, counted)
        if not counted.all():
            self.labels_[~counted] = self._nearest(X[~counted])
        self.objective_, self.n_iter_ = best.objective, len(best.objectives) - 1
        self._n_features_out = self.n_clusters
        warn_of_zeros(self.labels_)
        if (found := np.count_nonzero(np.bincount(best.labels + 1)[1:])) < self.n_clusters:
            warnings.warn(
                f"Only {found} of the {self.n_clusters} clusters have rows: X has no more "
                f"directions that the precision of {best.centers.dtype} can tell apart. Ask for "
                "fewer clusters or, if all rows lie far from the origin, subtract their mean.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre, or -1 for a row of zeros."""
        return self._nearest(self._checked(X, reset=False))

    def transform(self, X: Any) -> np.ndarray:
        """Cosine distances, 1 - cosine, from each row to each centre."""
        X = self._checked(X, reset=False)
        return np.clip(1 - self._cosines(X), 0, 2).astype(X.dtype, copy=False)

    def score(self, X: Any, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """The weighted sum of each row's cosine with its nearest centre. Higher is better."""
        check_row_order(X=X, sample_weight=sample_weight)
        nearest = self._cosines(self._checked(X, reset=False)).max(axis=1)
        return float((nearest * _weights(sample_weight, len(nearest))).sum())

    def _search(self, X: Any, weights: np.ndarray, init: Any) -> Run:
        rows, used = rows_to_cluster(X, self.n_clusters)
        rows, places = gather_terms(rows)
        scale = float(weights[used].max())
        shares = weights[used] / scale
        n_init = self.n_init if isinstance(init, str) else 1
        seeds = draw_seeds(self.random_state, n_init)
        stop: dict[str, Any] = {"max_iter": self.max_iter, "tol": self.tol}
        start = self._start(init, rows, places)
        best = best_run(rows, shares, self.n_clusters, start, seeds, **stop)
        if n_init > 1:
            best = merge_and_split(rows, shares, best, seeds[0], **stop)
        if X.dtype == np.float32 and 1 - best.objective / shares.sum() < _TOO_NEAR:
            return self._search(X.astype(np.float64), weights, init)
        centers, labels, objectives = merge_twins(best)
        objectives = [scale * objective for objective in objectives]
        return Run(centers[:, places], labels_for_all(labels, used), objectives)

    def _start(self, init: Any, rows: Any, places: Any) -> Start:
        if isinstance(init, str):
            if init not in INITS:
                raise ValueError(
                    f"init must be one of {list(INITS)} or an array of centres, not {init!r}."
                )
            return INITS[init]
        centers = check_array(init, dtype=rows.dtype, input_name="init")
        if centers.shape != (self.n_clusters, self.n_features_in_):
            raise ValueError(
                f"init has shape {centers.shape}, but needs one row for each cluster and one "
                f"column for each feature: {(self.n_clusters, self.n_features_in_)}."
            )
        centers, used = unit_rows(centers, rows.shape[1])
        if not used.all():
            raise ValueError("init has a row of zeros. Give every centre a direction.")
        centers[:, places] = centers.copy()
        return lambda *_: centers

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if not reset:
            check_is_fitted(self, "cluster_centers_")
        floats = [np.float64, np.float32]
        return validate_data(self, X, accept_sparse="csr", dtype=floats, reset=reset)

    def _beside_centers(self, X: Any) -> tuple[Any, np.ndarray, np.ndarray]:
        """Unit rows, which of them have a direction, and the centres, alike in width and type."""
        dtype, width = np.result_type(X.dtype, self.cluster_centers_.dtype), padded_width(X)
        centers = np.pad(self.cluster_centers_, [(0, 0), (0, width - X.shape[1])])
        return *unit_rows(X.astype(dtype, copy=False), width), centers.astype(dtype, copy=False)

    def _nearest(self, X: Any) -> np.ndarray:
        X, used, centers = self._beside_centers(X)
        (run,) = run_together(X, np.ones(len(used)), [centers], max_iter=0)
        return np.where(used, run.labels, -1)

    def _cosines(self, X: Any) -> np.ndarray:
        X, _, centers = self._beside_centers(X)
        return X @ centers.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _weights(sample_weight: Any, n: int) -> np.ndarray:
    weights = np.asarray(1 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in ((), (n,)):
        raise ValueError(
            f"sample_weight has shape {weights.shape}, but needs one weight for each row: {(n,)}."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("sample_weight must be finite and not negative, and not all zero.")
    return np.broadcast_to(weights, n)
