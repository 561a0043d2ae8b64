"""Score clusters against classes, by the best one-to-one matching."""

from ._hungarian import hungarian_steps
from ._scores import (
    Matching,
    clustering_accuracy,
    match_clusters,
    normalized_clustering_accuracy,
    purity,
)

__all__ = [
    "Matching",
    "clustering_accuracy",
    "hungarian_steps",
    "match_clusters",
    "normalized_clustering_accuracy",
    "purity",
]
