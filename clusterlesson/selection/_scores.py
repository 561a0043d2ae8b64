"""Every measure, for every K."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from ._measures import MEASURES


def score_k(
    X: Any,
    ks: Iterable[int] = range(1, 9),
    *,
    measures: Sequence[str] = tuple(MEASURES),
    model: Any = None,
    max_rows: int = 2000,
    random_state: int = 0,
) -> pd.DataFrame:
    """A row for each K, with the columns of each measure.

    "error" gives `train` and `validation`, the mean k-means errors; "gap" gives `gap` and
    `gap_error`; "silhouette", "strength" (prediction strength) and "likelihood" (of a Gaussian
    mixture, held out) give one column each. `model` is an estimator with `n_clusters`,
    `cluster_centers_` and `predict`; by default, k-means with five starts. If X has more than
    `max_rows` rows, a random sample of that many is scored, with a warning.
    """
    X = check_array(X, dtype=np.float64, input_name="X")
    ks = sorted({whole_number(k, "each K") for k in ks})
    measures = [measures] if isinstance(measures, str) else measures
    if not measures or set(measures) - set(MEASURES):
        raise ValueError(f"measures must be some of {list(MEASURES)}, not {measures!r}.")
    whole_number(random_state, "random_state", least=0)
    if len(X) > whole_number(max_rows, "max_rows"):
        warnings.warn(
            f"K is scored on a random sample of {max_rows:,} of the {len(X):,} rows. "
            "Raise max_rows to use more.",
            stacklevel=2,
        )
        X = X[np.random.default_rng(random_state).choice(len(X), max_rows, replace=False)]
    if not ks or 2 * max(ks) >= len(X):
        raise ValueError(
            f"Half of the rows are held out, so with {len(X)} rows ks must hold numbers from 1 to "
            f"{(len(X) - 1) // 2}; got {ks}."
        )
    model = KMeans(n_init=5) if model is None else model

    def fit(rows: np.ndarray, k: int) -> Any:
        return clone(model).set_params(n_clusters=k, random_state=random_state).fit(rows)

    def row(k: int) -> dict[str, float]:
        found = (MEASURES[name](X, k, fit, random_state) for name in measures)
        return {column: value for columns in found for column, value in columns.items()}

    # These are many small fits, which threads slow down. A K too large for the data is no fault.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return pd.DataFrame([row(k) for k in ks], pd.Index(ks, name="K"))
