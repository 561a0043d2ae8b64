"""One of the methods being compared: its fit to all the rows, and its refits to halves."""

import warnings
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing, get_tags

from .._distance import distance_of
from .._fitting import fit_steps, precomputed, seeded_copy, steps_of
from .._noise import cluster_codes
from ..accuracy import match_clusters
from ..valleys import Separation, valleys_of
from ._halving import for_rows
from ._measures import accuracy_of_codes, best_jaccard, silhouettes


def _learns_nothing(step: Any) -> bool:
    """An embedder, say. A FunctionTransformer makes the same claim, but may look across rows."""
    plain = isinstance(step, BaseEstimator) and not isinstance(step, FunctionTransformer)
    return plain and not get_tags(step).requires_fit and not precomputed(step)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _reason(error: Exception) -> str:
    return f"{type(error).__name__}: {_first_line(error)}"


@dataclass(frozen=True)
class Refit:
    """A fit to one resample: its scores, or why it failed."""

    jaccard: np.ndarray
    accuracy: float = np.nan
    fault: str = ""


def refit(
    steps: list[Any], X: Any, seed: int, noise: Hashable, codes: np.ndarray, k: int, classes: Any
) -> Refit:
    """Fit a resample, and hold the result against its rows' first `codes` and their `classes`."""
    with warnings.catch_warnings(action="ignore"):
        try:
            new = cluster_codes(fit_steps(steps, X, seed)[1], len(codes), noise)[0]
        except Exception as error:
            nothing_found = np.full(len(codes), -1)
            return Refit(best_jaccard(codes, nothing_found, k), fault=_reason(error))
    accuracy = np.nan if classes is None else accuracy_of_codes(classes, new)
    return Refit(best_jaccard(codes, new, k), accuracy)


@dataclass
class Method:
    """One method, fitted to all the rows. If that fails, `error` is set."""

    name: Hashable
    notes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # why a measure could not be taken
    error: Exception | None = None
    refits: list[Refit] = field(default_factory=list)

    def fit(self, estimator: Any, X: Any, n_rows: int, noise: Hashable, seed: int) -> None:
        with self._noting_faults():
            self.steps, self.X = [clone(step, safe=False) for step in steps_of(estimator)], X
            while len(self.steps) > 1 and _learns_nothing(self.steps[0]):  # so, once will do
                self.X = seeded_copy(self.steps.pop(0), seed).fit_transform(deepcopy(self.X))
            self.features, self.labels = fit_steps(self.steps, self.X, seed)
            self.codes, self.clusters = cluster_codes(self.labels, n_rows, noise, "its result")
            self.distance = distance_of(self.steps[-1])

    def steps_for(self, rows: np.ndarray) -> list[Any]:
        """Copies of the steps, with their settings cut down to these rows."""
        return [for_rows(step, rows, len(self.codes)) for step in self.steps]

    def rows(self, rows: np.ndarray) -> Any:
        """A copy of the data, cut down to these rows."""
        X = _safe_indexing(self.X, rows)
        return _safe_indexing(X, rows, axis=1) if precomputed(self.steps[0]) else X

    def silhouette(self, seed: int) -> float:
        """On the rows that the last step saw, by that step's distance."""
        try:
            if self.distance is None:
                raise ValueError("It is given similarities, which define no distance.")
            metric, options = self.distance.metric, self.distance.options
            return silhouettes(self.features, self.codes, seed, metric, **options)[2]
        except (TypeError, ValueError) as error:
            self.gaps.append(f"{self.name!r} has no silhouette. {_first_line(error)}")
            return np.nan

    def separation(self, groups: Any, seed: int) -> Separation | None:
        """None where the test cannot be made, as on affinities or rows with gaps."""
        try:
            found = valleys_of(self.steps, self.X, self.codes, groups=groups, random_state=seed)
        except (TypeError, ValueError) as error:
            self.gaps.append(f"{self.name!r} has no test for valleys. {_first_line(error)}")
            return None
        if not found.tested:
            self.gaps.append(f"{self.name!r}: {found.verdict}")
        return found if found.tested else None

    def stability(self) -> pd.Series:
        """A failed refit scores 0. If all of them failed, nothing was measured."""
        if all(refit.fault for refit in self.refits):
            return pd.Series(np.nan, self.clusters)
        overlaps = [refit.jaccard for refit in self.refits]
        return pd.DataFrame(overlaps, columns=self.clusters, dtype=float).mean()

    def mark(self, classes: np.ndarray) -> None:
        self.correct = match_clusters(classes, self.codes, noise=-1).rows["correct"].to_numpy()

    def faults(self) -> list[str]:
        """Its failures, and its own warnings on all the rows."""
        failed = [refit.fault for refit in self.refits if refit.fault]
        if not failed:
            return self.notes
        count = f"{len(failed)} of {len(self.refits)} resamples"
        measured = len(failed) < len(self.refits)
        outcome = "which count against it" if measured else "so its stability is unknown"
        return [*self.notes, f"{self.name!r} failed on {count}, {outcome}. {failed[0]}"]

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                yield
            except Exception as error:
                self.error = error
                self.notes.append(f"{self.name!r} failed, so it has no scores. {_reason(error)}")
        for message in dict.fromkeys(str(warning.message) for warning in caught):
            self.notes.append(f"{self.name!r} warned: {message}")
