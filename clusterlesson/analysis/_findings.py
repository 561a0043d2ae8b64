"""Everything that was found, before it is put into words."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..accuracy import clustering_accuracy
from ._clusterings import STABLE, Clustering
from ._codes import FarValue
from ._doubts import SAME, GapColumn
from ._rows import Profile, Rows


class Agreement(NamedTuple):
    """How well the clusters match the known classes."""

    n_classes: int
    accuracy: float
    low: float
    high: float
    chance: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Findings:
    rows: Rows
    notes: list[str]  # the reader's
    groups: Clustering | None  # the separated ones, if there are two or more
    gap_column: GapColumn | None
    segments: list[Clustering]  # best first
    kept: Clustering  # the one that is described and saved. What follows is about it
    profile: Profile
    apart: list[int]
    repeated_categories: dict[str, float]
    clusters_of_far_values: dict[FarValue, list[int]]
    rivals: pd.DataFrame

    @property
    def unstable(self) -> list[int]:
        return np.flatnonzero(self.kept.stabilities < STABLE).tolist()

    @property
    def depends_on(self) -> list[str]:
        """Of "method" and "scaling", those of which another choice gives other clusters."""
        moved = self.rivals["moved"]
        return list(moved[(1 - moved).round(2) < SAME].index.unique(0))

    @cached_property
    def agreement(self) -> Agreement | None:
        classes, scores = self.rows.classes, self.kept.scores
        if classes is None or scores is None:
            return None
        # The interval comes from a sample of the rows, and the accuracy from all of them.
        accuracy = clustering_accuracy(classes, self.kept.labels)
        low, high = min(scores["low"], accuracy), max(scores["high"], accuracy)
        return Agreement(len(set(classes)), accuracy, low, high, scores["chance"])

    @cached_property
    def name(self) -> str:
        """The source, K, and a mark that changes with the rows, the settings or the clusters."""
        digest = hashlib.sha256(repr(self.rows.settings.changed()).encode())
        digest.update(pd.util.hash_pandas_object(self.rows.frame).to_numpy().tobytes())
        digest.update(self.kept.labels.astype(np.int64).tobytes())
        return f"{self.rows.data.name} K={self.kept.k} {digest.hexdigest()[:6]}"
