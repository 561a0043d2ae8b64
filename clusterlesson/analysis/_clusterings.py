"""Find the separated groups, and the best ways to cut the rows into segments."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier

from ..accuracy import match_clusters
from ..comparison import compare
from ..spherical import SphericalKMeans
from ..valleys import ValleyClustering
from ._rows import FeatureSpace, Rows

VALLEYS = "valley clustering"
_MOST_ROWS = 2000  # for fitting and checking segments; the other rows are then assigned
MOST_SEGMENTS = 8  # more are hard to tell apart in a report. A larger k can be asked for
N_OFFERED = 3  # values of K
_N_REFITS = 10
# A search for groups costs far more than k-means, so it is checked on fewer rows, and is refitted
# fewer times unless the rows are few.
_MOST_ROWS_FOR_GROUPS = 1500
_FEW_ROWS = 500
_FEWER_REFITS = 4
STABLE = 0.6  # under this, a cluster should not be trusted (Hennig's rule, in clusterboot)
VERY_STABLE = 0.85  # by the same rule
_ROWS_FOR_A_SEGMENT = 10  # on average. A segment of one or two rows is stable by default
_ROWS_OF_EACH_GROUP = 60  # in a sample, so that half of it still shows a rare group


@dataclass(frozen=True, eq=False)
class Clustering:
    """The usable rows' `labels`, from 0 for the largest cluster, and the means to assign others."""

    method: str
    space: FeatureSpace
    labels: np.ndarray
    sample: np.ndarray  # the positions of the rows on which it is refitted and checked
    model: Any
    numbers: dict[int, int]  # our number for each of the model's
    stability: np.ndarray | None = None  # of each cluster
    scores: pd.Series | None = None  # its row of `Comparison.scores`

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels)

    @property
    def k(self) -> int:
        return len(self.numbers)

    @property
    def n_refits(self) -> int:
        is_costly = self.method == VALLEYS and len(self.sample) > _FEW_ROWS
        return _FEWER_REFITS if is_costly else _N_REFITS

    @property
    def stabilities(self) -> np.ndarray:
        return np.ones(self.k) if self.stability is None else self.stability

    def predict(self, points: np.ndarray) -> np.ndarray:
        found = pd.Series(self.model.predict(points))
        return found.map(self.numbers).fillna(-1).to_numpy(int)


def make_method(name: str, k: int, points: np.ndarray, rows: Rows) -> Any:
    seed = rows.settings.random_state
    if name == VALLEYS:
        return ValleyClustering(random_state=seed)
    if name == "Ward":
        return AgglomerativeClustering(k)
    if name == "mixture":
        floor = 0.02 * points.var(axis=0).mean()  # or it would collapse onto a category's values
        return GaussianMixture(k, covariance_type="tied", reg_covar=floor, random_state=seed)
    if rows.is_text:
        return SphericalKMeans(k, random_state=seed)
    return KMeans(k, n_init=5, random_state=seed)


def independent_rows(rows: Rows) -> np.ndarray:
    """The position of one random row of each unit. Several would pass for a dense spot."""
    shuffled = np.random.default_rng(rows.settings.random_state).permutation(len(rows.units))
    return np.sort(shuffled[np.unique(rows.units[shuffled], return_index=True)[1]])


def _sample(positions: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """Some of the positions at random, and enough of each cluster's besides."""
    shuffled = np.random.default_rng(seed).permutation(positions)
    of_each = pd.Series(shuffled).groupby(labels[shuffled]).head(_ROWS_OF_EACH_GROUP)
    return np.union1d(shuffled[:_MOST_ROWS_FOR_GROUPS], of_each)


def _fitted(method: str, k: int, space: FeatureSpace, sample: np.ndarray, rows: Rows) -> Clustering:
    """Fit the sample, assign every row, and number the clusters by size."""
    points = space.points[sample]
    model = make_method(method, k, points, rows)
    labels = model.fit_predict(points)
    if not hasattr(model, "predict"):  # Ward's method: a row joins its nearest row's cluster
        model = KNeighborsClassifier(1).fit(points, labels)
    found = pd.Series(labels if len(sample) == len(space.points) else model.predict(space.points))
    sizes = found.groupby(found, sort=False).size().sort_values(ascending=False, kind="stable")
    numbers = {old: new for new, old in enumerate(sizes.index)}
    return Clustering(method, space, found.map(numbers).to_numpy(), sample, model, numbers)


def _refitted(found: Mapping[Any, Clustering], rows: Rows) -> dict[Any, Clustering]:
    """Clusterings that share a space and a sample, with the stability that `compare` finds."""
    first = next(iter(found.values()))
    sample, points = first.sample, first.space.points[first.sample]
    result = compare(
        {name: make_method(each.method, each.k, points, rows) for name, each in found.items()},
        points,
        None if rows.classes is None else rows.classes[sample],
        groups=rows.units[sample],
        n_resamples=first.n_refits,
        random_state=rows.settings.random_state,
        progress=False,
    )
    refitted = {}
    for name, each in found.items():
        ours = match_clusters(each.labels[sample], result.clusters[name].to_numpy()).mapping
        stability = np.zeros(each.k)  # for a cluster that the sample does not show
        stability[list(ours.values())] = result.stability[name][list(ours)].fillna(0)
        refitted[name] = replace(each, stability=stability.round(2), scores=result.scores.loc[name])
    return refitted


def find_groups(rows: Rows) -> Clustering | None:
    """The groups that valleys separate, in the first space that shows any.

    A second space is a second chance of a false find, so its groups must also be stable.
    """
    independent = independent_rows(rows)
    for tries_before, space in enumerate(rows.spaces_for_groups()):
        groups = _fitted(VALLEYS, 0, space, independent, rows)
        if groups.k > 1:
            sample = _sample(independent, groups.labels, rows.settings.random_state)
            groups = _refitted({VALLEYS: replace(groups, sample=sample)}, rows)[VALLEYS]
            if not tries_before or groups.stabilities.min() >= STABLE:
                return groups
    return None


def find_segments(rows: Rows) -> tuple[list[Clustering], Clustering | None]:
    """The few cuts whose least stable segment is most stable, best first; and the one for `k`."""
    space, settings = rows.space_for_segments(), rows.settings
    rng = np.random.default_rng(settings.random_state)
    sample = np.sort(rng.permutation(len(space.points))[:_MOST_ROWS])
    # Half of the rows must be enough for a refit, and equal rows cannot be parted.
    most = min(len(sample) // 2, len(np.unique(space.points[sample].round(9), axis=0)))
    if most < 2:
        raise ValueError("The rows are all alike in what was used, so there is nothing to cluster.")
    if settings.k and settings.k > most:
        raise ValueError(f"k is {settings.k}, and these rows allow from 2 to {most} clusters.")
    tried = range(2, max(2, min(most, MOST_SEGMENTS, len(sample) // _ROWS_FOR_A_SEGMENT)) + 1)
    method = settings.method or "k-means"
    cuts = {k: _fitted(method, k, space, sample, rows) for k in {*tried, settings.k or 2}}
    whole = {k: cut for k, cut in sorted(cuts.items()) if cut.k == k}
    if failed := {2, settings.k or 2} - whole.keys():
        fault = f"The method {method!r} left some of its {max(failed)} clusters empty"
        raise ValueError(f"{fault}. Choose another method=, or a smaller k=.")
    refitted = _refitted(whole, rows)
    return _best([cut for k, cut in refitted.items() if k in tried]), refitted.get(settings.k)


def _best(cuts: list[Clustering]) -> list[Clustering]:
    """The few cuts to offer, best first. Of two that are equally stable, the smaller K wins."""

    def merit(cut: Clustering) -> float:
        # An unstable cut varies so much from one refit to the next that its second decimal is luck.
        lowest = cut.stabilities.min()
        return lowest if lowest >= STABLE else np.floor(10 * lowest) / 10

    offered = sorted(cuts, key=lambda cut: (-merit(cut), cut.k))[:N_OFFERED]
    return sorted(offered, key=lambda cut: (-cut.stabilities.min(), cut.k))
