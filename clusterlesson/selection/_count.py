"""The number of groups that valleys separate."""

import warnings
from collections.abc import Iterable
from typing import Any

from .._checks import whole_number
from .._pairing import check_row_order
from ..valleys import FEWEST_ROWS, LADDER, ValleyClustering, checked_rows, valleys_of
from ._models import checked_ks, checked_model, labels_of, set_to


def count_clusters(
    X: Any,
    ks: Iterable[int] | None = None,
    *,
    model: Any = None,
    groups: Any = None,
    random_state: int = 0,
) -> int:
    """The number of groups that `ValleyClustering` finds in X, which may be 1.

    Groups that overlap, or have few rows, can be real and yet be counted as one. `groups` is as in
    `separation`.

    The count is at most the largest of `ks`. Given a `model`, as in `score_k`, it is the most
    groups that `separation` leaves of that model's clusters, for any K in `ks`.

    >>> count_clusters([[x] for x in [*range(20), *range(50, 70), *range(100, 120)]])
    3
    """
    seed = whole_number(random_state, "random_state", least=0)
    check_row_order(X=X, groups=groups)
    X = checked_rows(X)
    to_try = checked_ks(LADDER if ks is None else ks)
    if model is None:
        count = ValleyClustering(seed).fit(X, groups=groups).n_clusters_
        return count if ks is None else min(count, to_try[-1])

    model, count = checked_model(model), 1
    for k in to_try:
        if count < k <= X.shape[0] // FEWEST_ROWS:
            method = set_to(model, k, seed)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)  # a K too large is no fault
                clusters = labels_of(method, X)
            found = valleys_of([method], X, clusters, groups=groups, random_state=seed)
            count = max(count, found.n_groups)
    return count
