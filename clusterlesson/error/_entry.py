"""The one way in to every method."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from .._checks import encode, in_column_order, one_per_row
from .._pairing import check_row_order
from ._all_combinations import broadcast, join
from ._compiled import compiled
from ._frames import frames_cluster, frames_obs, frames_set_obs
from ._groupby import groupby_cluster, groupby_obs, groupby_set_obs
from ._inputs import matrix, require_finite, require_room
from ._loops import loop_cluster, loop_obs, loop_set_obs
from ._matmul import matmul

_READABLE = {
    method.__name__: method
    for method in (
        *(broadcast, join),
        *(loop_obs, loop_cluster, loop_set_obs),
        *(frames_obs, frames_cluster, frames_set_obs),
        *(groupby_obs, groupby_cluster, groupby_set_obs),
        *(matmul, compiled),
    )
}


def kmeans_error(X: Any, centers: ArrayLike, sets: ArrayLike, *, method: str = "auto") -> pd.Series:
    """For each set, the sum of its rows' squared distances from their nearest centres.

    `sets` names each row's set; the result has an entry for every set that has rows. `method` is
    "auto" or a key of `ERROR_METHODS`. All compute in float64. "auto" is the fastest, and takes
    sparse or memory-mapped `X` without making a dense copy. Two DataFrames are aligned by their
    columns' names.

    >>> kmeans_error([[0], [1], [3]], [[0.5]], ["train", "train", "validation"]).to_dict()
    {'train': 0.5, 'validation': 6.25}
    """
    if method not in ("auto", *_READABLE):
        raise ValueError(f"Unknown method {method!r}. Choose from: auto, {', '.join(_READABLE)}.")
    check_row_order(X=X, sets=sets)
    centers = in_column_order(centers, "centers", getattr(X, "columns", None))
    X, means = matrix(X, "X"), matrix(centers, "centers")
    means = np.asarray(means.toarray() if sparse.issparse(means) else means, np.float64)
    if X.shape[1] != means.shape[1]:
        raise ValueError(
            f"X has shape {X.shape} and centers has shape {means.shape}. Both need one column "
            "for each feature, with one row of centers for each cluster."
        )
    require_room(method, X.shape[0], X.shape[1], len(means))
    codes, names = encode(one_per_row(sets, "sets"), "sets")
    if len(codes) != X.shape[0]:
        raise ValueError(
            f"X has {X.shape[0]} rows and sets has {len(codes)}. Name one set for every row, "
            "for instance with split_sets(len(X))."
        )
    require_finite(means, "centers")

    if method == "auto":
        from ._tuned import set_totals

        totals = set_totals(X, means, codes, len(names))
    else:
        totals = _run_readable(method, X, means, codes, len(names))
    if not np.isfinite(totals).all():
        require_finite(X, "X")
        raise ValueError("The squared distances overflow float64. Scale X and centers down.")
    errors = pd.Series(totals, names.rename("set"), name="error", copy=False)
    return errors if totals.all() else errors.iloc[np.sort(pd.unique(codes))]


def _run_readable(
    method: str, X: Any, centers: np.ndarray, codes: np.ndarray, n_sets: int
) -> np.ndarray:
    if sparse.issparse(X):
        raise ValueError(f"method={method!r} needs a dense X. Use method='auto' for sparse data.")
    require_finite(X, "X")
    with np.errstate(over="ignore", invalid="ignore"):  # the caller reports an overflow
        errors = _READABLE[method](np.ascontiguousarray(X, np.float64), centers, codes)
    totals = np.zeros(n_sets)
    totals[errors.index] = errors
    return totals


#: Each method as a function of (X, centers, sets). These check their input as `kmeans_error`
#: does, and `inspect.getsource` shows the method itself.
ERROR_METHODS: dict[str, Callable[..., pd.Series]] = {
    name: update_wrapper(partial(kmeans_error, method=name), method)
    for name, method in _READABLE.items()
}
