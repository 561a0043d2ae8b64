"""What `compare` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from html import escape

import pandas as pd

from ._intervals import Evidence, difference_interval


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison:
    """Several methods' results on one data set.

    `scores` has a row for each method, and `clusters` a column of labels. `stability` is each
    cluster's mean Jaccard overlap with its refits, by method and cluster. `refits` is the accuracy
    of each method (across) on each resample (down), or None without classes. `distances` names
    the distance of each method's silhouette. `notes` tells of clusters that no valley separates,
    of scores that are missing, of failures and of the methods' own warnings.
    """

    scores: pd.DataFrame
    clusters: pd.DataFrame
    stability: pd.Series
    refits: pd.DataFrame | None
    distances: pd.Series
    notes: list[str]
    _evidence: dict[Hashable, Evidence]

    def difference(self, a: Hashable, b: Hashable) -> tuple[float, float, float]:
        """The accuracy of method `a` less that of `b`, then the ends of its refit interval.

        That is the middle 95% of the differences on the same halves, widened to hold 1.96 standard
        errors round the difference on all the rows. If it holds 0, the order is open.
        """
        if self.refits is None:
            raise ValueError("A difference in accuracy needs classes. Pass labels to compare.")
        for name in (a, b):
            if name not in self.refits:
                raise ValueError(f"There is no method {name!r}. Choose from {list(self.refits)}.")
            if name not in self._evidence:
                raise ValueError(f"{name!r} failed, so it has no accuracy. `notes` says why.")
        first, second = self._evidence[a], self._evidence[b]
        estimate = float(first.correct.mean() - second.correct.mean())
        return estimate, *difference_interval(first, second)

    def __repr__(self) -> str:
        return "\n".join([self.scores.round(3).to_string(), *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return self.scores.round(3).to_html() + notes
