"""Every measure, for every K."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import BisectingKMeans, KMeans, MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize
from sklearn.utils import check_array
from threadpoolctl import ThreadpoolController

from .._checks import whole_number
from .._threads import thread_map
from ..error import split_sets
from ..spherical import SphericalKMeans
from ._count import count_clusters
from ._kmeans import SideBySideKMeans
from ._measures import MEASURES, Candidate, box_round, unsuitable
from ._models import checked_ks, checked_model, set_to

_DEFAULT_MEASURES = ("error", "gap", "silhouette", "strength", "likelihood")
_MOST_CELLS = 10_000_000  # of a sparse matrix, once dense
_WORTH_THREADS = 100_000  # cells; on fewer the time goes on Python, and threads wait on each other
# Moving the origin changes nothing for these but their precision. Others may go by direction.
_ANY_ORIGIN = (SideBySideKMeans, KMeans, MiniBatchKMeans, BisectingKMeans, GaussianMixture)


def score_k(
    X: Any,
    ks: Iterable[int] | None = None,
    *,
    measures: Sequence[str] = _DEFAULT_MEASURES,
    model: Any = None,
    max_rows: int = 2000,
    random_state: int = 0,
    n_references: int = 10,
    n_splits: int = 5,
) -> pd.DataFrame:
    """A row for each K, with the columns of each measure. `explain_k` puts it in words.

    Parameters
    ----------
    X : the rows. A sparse matrix is made dense, if it is small enough.
    ks : the numbers of clusters to try; by default 1 to 8, or as many as the rows allow.
    measures : "error" gives `train` and `validation`, the mean k-means errors, and "gap" gives
        `gap` and `gap_error`. "silhouette", "strength" (prediction strength), "likelihood" (held
        out) and, if asked for, "calinski_harabasz" give one column each.
    model : a clusterer with `n_clusters`, or a mixture with `n_components`; by default, k-means
        with five starts. A default measure that does not suit it is left out, with a warning that
        says why. For a model with centres, the likelihood is that of a Gaussian mixture. For
        `SphericalKMeans`, rows are scaled to length 1, and rows of zeros are left out.
    max_rows : if X has more rows, a random sample of this many is scored, with a warning.
    random_state : a seed. It gives the same result on any number of cores.
    n_references : how many data sets with no clusters the gap compares with.
    n_splits : how many splits into halves the strength and the likelihood are averaged over.
    """
    seed = whole_number(random_state, "random_state", least=0)
    whole_number(n_references, "n_references", least=2)
    whole_number(n_splits, "n_splits")
    model = SideBySideKMeans() if model is None else checked_model(model)
    X = _rows(X, model, whole_number(max_rows, "max_rows"), seed)
    most = (len(X) - 1) // 2
    ks = checked_ks(range(1, max(1, min(most, 8)) + 1) if ks is None else ks)
    if ks[-1] > most:
        raise ValueError(
            f"Half of the rows are held out, so with {len(X)} rows ks must hold numbers from 1 to "
            f"{most}; got {ks}."
        )
    split_seeds = range(seed * n_splits, (seed + 1) * n_splits)  # no two seeds share a split
    halves = [split_sets(len(X), random_state=each) == "train" for each in split_seeds]

    # These are many small fits, which the libraries' own threads slow down: ours take a K each.
    # A K too large for the data is no fault.
    threads = ThreadpoolController()
    with threads.limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        names = _suitable(measures, set_to(model, ks[0], seed).fit(X[halves[0]]))
        box = cache(lambda: box_round(X))

        def row(k: int) -> dict[str, float]:
            candidate = Candidate(X, k, set_to(model, k, seed), seed, halves, box, n_references)
            with threads.select(user_api="openmp").limit(limits=1):  # each thread has its own limit
                found = [MEASURES[name](candidate) for name in names]
            return {column: value for columns in found for column, value in columns.items()}

        slowest_first = ks[::-1]  # so that threads end together
        apply = thread_map if X.size >= _WORTH_THREADS else map
        rows = list(apply(row, slowest_first))
    scores = pd.DataFrame(rows[::-1], pd.Index(ks, name="K"))
    if "gap" in names:  # the measure by which callers ask whether there are clusters at all
        given = None if isinstance(model, SideBySideKMeans) else model
        scores.attrs["groups"] = count_clusters(X, model=given, random_state=seed)
    return scores


def _rows(X: Any, model: Any, max_rows: int, seed: int) -> np.ndarray:
    """The dense rows to score, as the model sees them."""
    X = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
    if isinstance(model, SphericalKMeans):
        X = X[np.flatnonzero((X != 0).sum(axis=1))]
        if not X.shape[0]:
            raise ValueError("Every row of X is zero, so none has a direction to cluster by.")
    if (n := X.shape[0]) > max_rows:
        warnings.warn(
            f"K is scored on a random sample of {max_rows:,} of the {n:,} rows. "
            "Raise max_rows to use more.",
            stacklevel=3,
        )
        X = X[np.random.default_rng(seed).choice(n, max_rows, replace=False)]
    if sparse.issparse(X):
        if X.shape[0] * X.shape[1] > _MOST_CELLS:
            raise ValueError(
                f"The measures need dense rows, and this sparse X has {X.shape[1]:,} features. "
                "Reduce it first, with TruncatedSVD, or with make_lsi if it came from text."
            )
        X = X.toarray()
    X = np.ascontiguousarray(X)
    if isinstance(model, SphericalKMeans):
        return normalize(X)
    return X - X.mean(axis=0) if isinstance(model, _ANY_ORIGIN) else X


def _suitable(measures: Sequence[str], fitted: Any) -> list[str]:
    """The measures to compute. One that does not suit the model is an error if it was asked for."""
    names = [measures] if isinstance(measures, str) else list(measures)
    if not names or set(names) - set(MEASURES):
        raise ValueError(f"measures must be some of {list(MEASURES)}, not {names!r}.")
    reasons = {name: why for name, why in unsuitable(fitted).items() if name in names}
    if reasons:
        message = " ".join(
            f'"{name}" does not suit {type(fitted).__name__}, which {why}.'
            for name, why in reasons.items()
        )
        if measures is not _DEFAULT_MEASURES:
            suited = [name for name in MEASURES if name not in unsuitable(fitted)]
            raise ValueError(f"{message} Choose measures from {suited}.")
        warnings.warn(f"{message} The other measures were computed.", stacklevel=3)
    return [name for name in names if name not in reasons]
