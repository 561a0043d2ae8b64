"""The distance by which a clusterer judges rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._fitting import precomputed
from .spherical import SphericalKMeans

# The distance that each of SpectralClustering's affinities decreases with.
_OF_AFFINITY = {
    "rbf": "euclidean",
    "nearest_neighbors": "euclidean",
    "euclidean": "euclidean",
    "laplacian": "manhattan",
    "cosine": "cosine",
    "precomputed_nearest_neighbors": "precomputed",
}
_OF_POWER = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}
_SYNONYMS = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}
_SYNONYMS |= {"p": "minkowski", "infinity": "chebyshev"}  # known only to scikit-learn's trees


@dataclass(frozen=True)
class Distance:
    """A `metric` and its `options`, as scikit-learn's `pairwise_distances` takes them."""

    metric: str | Callable[..., float] = "euclidean"
    options: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        if isinstance(self.metric, str):
            return f"minkowski (p={self.options['p']:g})" if "p" in self.options else self.metric
        return getattr(self.metric, "__name__", type(self.metric).__name__)


def distance_of(clusterer: Any) -> Distance | None:
    """Euclidean, unless the clusterer names another. None if it has similarities and no distance.

    >>> from sklearn.cluster import DBSCAN
    >>> print(distance_of(DBSCAN(metric="minkowski", p=1)), distance_of(SphericalKMeans()))
    manhattan cosine
    """
    if isinstance(clusterer, SphericalKMeans):
        return Distance("cosine")
    if precomputed(clusterer) in ("metric", "dissimilarity"):
        return Distance("precomputed")
    metric = getattr(clusterer, "metric", None)
    if metric is None:
        if precomputed(clusterer) == "kernel":
            return None
        metric = _OF_AFFINITY.get(getattr(clusterer, "affinity", "euclidean"))
        return Distance(metric) if metric else None
    metric = _SYNONYMS.get(metric, metric)
    options = dict(getattr(clusterer, "metric_params", None) or {})
    if metric == "minkowski":
        power = options.pop("p", None) or getattr(clusterer, "p", None) or 2
        if power in _OF_POWER and not options:
            return Distance(_OF_POWER[power])
        options["p"] = power
    if metric == "mahalanobis" and "V" in options:  # the trees take a covariance, SciPy its inverse
        options["VI"] = np.linalg.inv(options.pop("V"))
    return Distance(metric, options)
