"""Measures of how well K clusters suit the rows. They share the fits of one `Candidate`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context, metrics
from sklearn.base import clone
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from ..error import kmeans_error
from ..spherical import SphericalKMeans
from ._kmeans import SideBySideKMeans
from ._models import is_mixture, labels_of

_MOST_FOR_FULL_COVARIANCE = 30  # features; beyond this a mixture has too many parameters to fit


class Box(NamedTuple):
    corner: np.ndarray
    axes: np.ndarray
    sides: np.ndarray


def box_round(X: np.ndarray) -> Box:
    """The least box along the principal axes that holds the rows."""
    mean = X.mean(axis=0)
    axes = np.linalg.svd(X - mean, full_matrices=False).Vh
    axes *= np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, np.newaxis]
    turned = (X - mean) @ axes.T
    return Box(mean + turned.min(axis=0) @ axes, axes, np.ptp(turned, axis=0))


@dataclass
class Candidate:
    """A model set to K clusters, and its fits. Each is made when a measure first asks for it."""

    X: np.ndarray
    k: int
    model: Any
    seed: int
    halves: list[np.ndarray]  # for each split, which rows are in the train set
    box: Callable[[], Box]
    n_references: int

    def __post_init__(self) -> None:
        X, model, halves = self.X, self.model, self.halves
        self.labels = cache(lambda: labels_of(model, X))
        self.trained = cache(lambda split: clone(model).fit(X[halves[split]]))


def _within(X: np.ndarray, labels: np.ndarray) -> float:
    """The sum of squared distances from each row to the mean of its cluster."""
    total = 0.0
    for label in np.unique(labels):
        rows = X[labels == label]
        rows -= rows[0].copy()  # so that equal rows give exactly 0
        rows -= rows.mean(axis=0)
        total += np.einsum("ij,ij->i", rows, rows).sum(dtype=float)
    return total


def error(candidate: Candidate) -> dict[str, float]:
    """Mean squared distance to the nearest centre, for centres fitted on half of the rows."""
    train = candidate.halves[0]
    sums = kmeans_error(
        candidate.X, candidate.trained(0).cluster_centers_, np.where(train, "train", "validation")
    )
    return {"train": sums["train"] / train.sum(), "validation": sums["validation"] / (~train).sum()}


def _reference_error(cube: np.ndarray, box: Box, model: Any) -> float:
    """The model's error on rows from the unit cube, stretched to fill the box."""
    if not isinstance(model, SideBySideKMeans):
        rows = box.corner + (cube * box.sides) @ box.axes
        rows = normalize(rows) if isinstance(model, SphericalKMeans) else rows
        return _within(rows, labels_of(model, rows))
    # k-means is the same in any axes and units, and a box has no detail for float32 to lose. It
    # cuts across K sides at most, so those under half as long as these are left out of the fit.
    unit = box.sides.max() or 1
    rows = (cube.astype(np.float32) - 0.5) * (box.sides / unit).astype(np.float32)
    long = box.sides >= np.sort(box.sides)[-model.n_clusters :][0] / 2
    return _within(rows, labels_of(model, rows.compress(long, axis=1))) * unit**2


def gap(candidate: Candidate) -> dict[str, float]:
    """How far the log error falls below that of data with no clusters (Tibshirani et al., 2001).

    The references are uniform in the box round X along its principal axes. Every K gets the same.
    """
    rng, box = np.random.default_rng(candidate.seed), candidate.box()
    cubes = (rng.random((len(candidate.X), len(box.sides))) for _ in range(candidate.n_references))
    errors = [_within(candidate.X, candidate.labels())]
    errors += [_reference_error(cube, box, candidate.model) for cube in cubes]
    logs = np.log(np.maximum(errors, np.finfo(float).tiny))
    observed, expected = logs[0], logs[1:]
    return {
        "gap": expected.mean() - observed,
        "gap_error": expected.std() * np.sqrt(1 + 1 / len(expected)),
    }


def silhouette(candidate: Candidate) -> dict[str, float]:
    """The mean silhouette, which needs two clusters or more."""
    X, labels = candidate.X - candidate.X.mean(axis=0), candidate.labels()
    if len(set(labels)) == 1:
        return {"silhouette": np.nan}
    with config_context(working_memory=16):  # megabytes of distances at a time, and not 1,024
        return {"silhouette": metrics.silhouette_score(X, labels)}


def calinski_harabasz(candidate: Candidate) -> dict[str, float]:
    """The spread between clusters over that within them, each per degree of freedom.

    scikit-learn's gives 1, a very poor score, to clusters with no spread. Here they score infinity.
    """
    X, labels = candidate.X, candidate.labels()
    if (k := len(set(labels))) == 1:
        return {"calinski_harabasz": np.nan}
    total, within = _within(X, np.zeros(len(X))), _within(X, labels)
    ratio = (total - within) / within if within else np.inf
    return {"calinski_harabasz": ratio * (len(X) - k) / (k - 1)}


def weakest_cluster(own: np.ndarray, predicted: np.ndarray) -> float:
    """The least share, over the `own` clusters, of pairs that `predicted` also keeps together."""
    counts = metrics.cluster.contingency_matrix(own, predicted)
    sizes = counts.sum(axis=1)
    pairs, kept = sizes * (sizes - 1), (counts * (counts - 1)).sum(axis=1)
    return float((kept[pairs > 0] / pairs[pairs > 0]).min()) if pairs.any() else 0.0


def strength(candidate: Candidate) -> dict[str, float]:
    """How well one half's clusters predict the other's (Tibshirani and Walther, 2005)."""
    shares = []
    for split, train in enumerate(candidate.halves):
        held_out = candidate.X[~train]
        own = labels_of(candidate.model, held_out)
        found = len(set(own)) == candidate.k  # with too few distinct rows, there are not K clusters
        shares.append(
            weakest_cluster(own, candidate.trained(split).predict(held_out)) if found else 0
        )
    return {"strength": float(np.mean(shares))}


def likelihood(candidate: Candidate) -> dict[str, float]:
    """The mean log-likelihood of held-out halves, under the model or else a Gaussian mixture."""
    if is_mixture(candidate.model):
        X = candidate.X
        scores = [
            candidate.trained(split).score(X[~half]) for split, half in enumerate(candidate.halves)
        ]
    else:
        X = candidate.X - candidate.X.mean(axis=0)
        mixture = GaussianMixture(
            candidate.k,
            covariance_type="full" if X.shape[1] <= _MOST_FOR_FULL_COVARIANCE else "diag",
            reg_covar=1e-3 * (X.var(axis=0).mean() or 1),  # or rounded data makes spikes
            random_state=candidate.seed,
        )
        scores = [mixture.fit(X[half]).score(X[~half]) for half in candidate.halves]
    return {"likelihood": float(np.mean(scores))}


MEASURES = {
    measure.__name__: measure
    for measure in (error, gap, silhouette, strength, likelihood, calinski_harabasz)
}


def unsuitable(fitted: Any) -> dict[str, str]:
    """The measures that make no sense for a model, each with the reason."""
    reasons = {}
    if not hasattr(fitted, "cluster_centers_"):
        reasons["error"] = "does not give each row to its nearest centre"
        if not is_mixture(fitted):
            reasons["likelihood"] = "has no density, nor centres for a mixture to stand in for"
    if not hasattr(fitted, "predict"):
        reasons["strength"] = "cannot predict the cluster of a new row"
    return reasons
