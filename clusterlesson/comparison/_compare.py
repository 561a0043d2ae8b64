"""Fit each method to all the rows, then to random halves of them, and tabulate."""

import time
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy import sparse
from sklearn.utils.parallel import Parallel, delayed
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._fitting import steps_of
from .._noise import cluster_codes
from .._pairing import check_row_order
from .._threads import thread_count
from ._intervals import Evidence, accuracy_interval
from ._measures import MOST_ROWS, against_classes
from ._method import Method, Refit, refit
from ._result import Comparison

_PATIENCE = 3  # seconds before the progress bar appears
_WORTH_PROCESSES = 6  # seconds of work; starting them takes about two
_COLUMNS = ["clusters", "noise", "silhouette", "stability", "separated"]
_CLASS_COLUMNS = ["accuracy", "low", "high", "chance", "ari", "ami"]


def compare(
    methods: Mapping[Any, Any],
    X: Any,
    labels: Any = None,
    *,
    groups: Any = None,
    noise: Hashable = "auto",
    n_resamples: int = 20,
    random_state: int = 0,
    progress: bool = True,
) -> Comparison:
    """Score clustering methods side by side, with intervals and stability that count the refit.

    `methods` maps names to scikit-learn clusterers or pipelines, which are copied and left
    unfitted. X holds rows, or documents for a pipeline, and `labels` their classes, if known.
    Rows in no cluster count as wrong; `noise` is as in `match_clusters`.

    Rows must be independent. If they are not, `groups` gives each row's subject, such as a patient.

    Each method is fitted to all the rows, and again to `n_resamples` random halves of them.
    `low` and `high` are the refit interval: the middle 95% of those refits' accuracies, widened to
    hold Wilson's interval for the full fit. It is no confidence interval: it cannot foresee what
    the sample lacks, such as an outlier. A silhouette uses the method's own distance.

    `random_state` draws the halves, and seeds every step whose own seed is None. The result's
    `notes` tell of clusters that no valley separates, and of failures, which are also warnings.
    A long run uses every core, and shows a bar if `progress` is true.

    >>> from sklearn.cluster import KMeans
    >>> X, classes = [[0], [1], [2], [3], [20], [21], [22], [23]], list("aaaabbbb")
    >>> compare({"k-means": KMeans(2)}, X, classes).scores[["clusters", "accuracy"]]
             clusters  accuracy
    method...
    k-means         2       1.0
    """
    from tqdm.auto import tqdm

    _check_methods(methods)
    check_row_order(X=X, labels=labels, groups=groups)
    X, n_rows = _checked_rows(X)
    classes = None if labels is None else cluster_codes(labels, n_rows, None, "labels")[0]
    groups = _checked_groups(groups, n_rows)
    whole_number(n_resamples, "n_resamples", least=2)
    whole_number(random_state, "random_state", least=0)

    fits = [Method(name) for name in methods]
    steps = len(fits) * (1 + n_resamples)
    bar = tqdm(total=steps, unit="fit", delay=_PATIENCE, leave=False, disable=not progress)
    # One thread for each fit: sums then round alike on any number of cores.
    with bar, threadpool_limits(1):
        for fit in fits:
            fit.fit(methods[fit.name], X, n_rows, noise, random_state)
            bar.update(1 + n_resamples if fit.error else 1)
        working = [fit for fit in fits if not fit.error]
        if not working:
            reasons = " ".join(fault for fit in fits for fault in fit.faults())
            raise ValueError(f"No method could cluster X. {reasons}") from fits[0].error
        if classes is not None:
            for fit in working:
                fit.mark(classes)
        halves = islice(_halves(groups, random_state), n_resamples)
        jobs = _jobs(working, halves, classes, noise, random_state)
        for at, result in enumerate(_run(jobs, len(working), n_resamples)):
            working[at % len(working)].refits.append(result)
            bar.update()
        index = X.index if isinstance(X, pd.DataFrame | pd.Series) else pd.RangeIndex(n_rows)
        comparison = _tabulate(fits, classes, groups, index, n_resamples, random_state)
    for fit in fits:
        for fault in fit.faults():
            warnings.warn(fault, stacklevel=2)
    return comparison


def _check_methods(methods: Any) -> None:
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError(
            "methods must be a dict from names to clusterers, such as {'k-means': KMeans(3)}, "
            f"not {methods!r}."
        )
    for name, method in methods.items():
        steps_of(method, f"Method {name!r}")


def _checked_rows(X: Any) -> tuple[Any, int]:
    """X in a form that can be cut into halves. What it may hold is for the methods to say."""
    if sparse.issparse(X):
        X = X.tocsr()
    elif isinstance(X, str | bytes | Mapping | set) or not hasattr(X, "__len__"):
        raise ValueError(
            f"X must be an array, a DataFrame or a list of documents, not {type(X).__name__}. "
            "Of a Table, pass its X; of a Corpus, its documents."
        )
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if n_rows < 4:
        raise ValueError(f"X needs at least 4 rows, to be cut into halves, and has {n_rows}.")
    return X, n_rows


def _checked_groups(groups: Any, n_rows: int) -> np.ndarray:
    """Each row's group, from 0. An independent row is a group of its own."""
    if groups is None:
        return np.arange(n_rows)
    codes, names = cluster_codes(groups, n_rows, None, "groups")
    if len(names) < 4:
        raise ValueError(
            f"groups needs at least 4 values, to be cut into halves, and has {len(names)}. It "
            "names each row's subject, such as a patient; classes go in labels."
        )
    return codes


def _halves(groups: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Deal the groups into two halves, again and again, and give the rows of each in turn.

    No row is repeated, since copies of a row look like a dense spot. The rows stay shuffled, so
    that a fixed seed does not keep starting from the same ones.
    """
    rng, n_groups = np.random.default_rng(seed), groups.max() + 1
    while True:
        places = np.argsort(rng.permutation(n_groups))[groups]
        rows = np.argsort(places, kind="stable")
        yield from np.split(rows, [np.count_nonzero(places < n_groups // 2)])


def _jobs(
    fits: list[Method],
    halves: Iterator[np.ndarray],
    classes: np.ndarray | None,
    noise: Hashable,
    seed: int,
) -> Iterator[tuple[Callable[..., Refit], Any, Any]]:
    """Each method in turn on the first half, then on the second, and so on."""
    for at, rows in enumerate(halves):
        known = None if classes is None else classes[rows]
        own_seed = int(np.random.SeedSequence([seed, at]).generate_state(1)[0])
        for fit in fits:
            yield delayed(refit)(
                fit.steps_for(rows),
                fit.rows(rows),
                own_seed,
                noise,
                fit.codes[rows],
                len(fit.clusters),
                known,
            )


def _run(jobs: Iterator[Any], n_methods: int, n_resamples: int) -> Iterator[Refit]:
    """Results in order. The first resample's time decides whether the rest go to processes."""
    start = time.perf_counter()
    yield from Parallel(1, return_as="generator")(islice(jobs, n_methods))
    long = (time.perf_counter() - start) * (n_resamples - 1) > _WORTH_PROCESSES
    with parallel_config("loky", inner_max_num_threads=1, max_nbytes=None):
        rest = Parallel(thread_count() if long else 1, return_as="generator")(jobs)
    yield from rest


def _about_silhouettes(distances: pd.Series, n_rows: int) -> Iterator[str]:
    if (distances != "euclidean").any():
        each = ", ".join(f"{distance} for {name!r}" for name, distance in distances.items())
        caution = " Compare only those that use the same." if distances.nunique() > 1 else ""
        yield f"Silhouettes use each method's own distance: {each}.{caution}"
    if n_rows > MOST_ROWS:
        yield f"Silhouettes use a random {MOST_ROWS:,} of the {n_rows:,} rows."


def _tabulate(
    fits: list[Method],
    classes: np.ndarray | None,
    groups: np.ndarray,
    index: pd.Index,
    n_resamples: int,
    seed: int,
) -> Comparison:
    names = pd.Index([fit.name for fit in fits], name="method", tupleize_cols=False)
    refits = pd.DataFrame(np.nan, pd.RangeIndex(n_resamples, name="resample"), names)
    rows: list[dict[str, Any]] = []
    stability: dict[tuple[Hashable, Hashable], float] = {}
    evidence, notes = {}, []
    for at, fit in enumerate(fits):
        notes += fit.faults()
        if fit.error:
            rows.append({"clusters": 0, "failed": n_resamples})
            continue
        overlaps = fit.stability()
        stability |= {(fit.name, cluster): overlap for cluster, overlap in overlaps.items()}
        row = {
            "clusters": len(fit.clusters),
            "noise": np.mean(fit.codes < 0),
            "silhouette": fit.silhouette(seed),
            "stability": overlaps.mean(),
            "failed": sum(bool(result.fault) for result in fit.refits),
        }
        if valleys := fit.separation(groups, seed):
            row["separated"] = min(valleys.n_groups, len(fit.clusters))
            if valleys.n_groups < len(fit.clusters):
                notes.append(f"{fit.name!r}: {valleys.verdict}")
        notes += fit.gaps
        if classes is not None:
            halves = np.array([result.accuracy for result in fit.refits])
            refits.iloc[:, at] = halves
            evidence[fit.name] = Evidence(fit.correct, halves, groups)
            row["accuracy"] = fit.correct.mean()
            row["low"], row["high"] = accuracy_interval(evidence[fit.name])
            row |= against_classes(classes, fit.codes, seed)
        rows.append(row)
    distances = pd.Series(
        [None if fit.error or not fit.distance else str(fit.distance) for fit in fits],
        names,
        object,
        "distance",
    )
    notes += _about_silhouettes(distances.dropna(), len(index))
    columns = _COLUMNS if classes is None else _COLUMNS + _CLASS_COLUMNS
    if any(row["failed"] for row in rows):
        columns = [*columns, "failed"]
    clusters = {at: np.nan if f.error else np.asarray(f.labels) for at, f in enumerate(fits)}
    pairs = pd.MultiIndex.from_tuples(list(stability), names=["method", "cluster"])
    return Comparison(
        scores=pd.DataFrame(rows, names, columns),
        clusters=pd.DataFrame(clusters, index).set_axis(names, axis=1),
        stability=pd.Series(list(stability.values()), pairs, float, "stability"),
        refits=None if classes is None else refits,
        distances=distances,
        notes=notes,
        _evidence=evidence,
    )
