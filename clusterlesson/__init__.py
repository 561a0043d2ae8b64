"""Evaluate clusterings: the package behind the clusterlesson notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._data import Corpus, Table
    from .accuracy import (
        Matching,
        clustering_accuracy,
        match_clusters,
        normalized_clustering_accuracy,
        purity,
    )
    from .analysis import Analysis, analyse
    from .comparison import Comparison, compare, describe_clusters
    from .error import ERROR_METHODS, kmeans_error, split_sets
    from .readers import read_corpus, read_table, write_clusters
    from .spherical import SphericalKMeans
    from .text import make_embedder, make_lsi, top_terms
    from .valleys import Separation, ValleyClustering, separation

__version__ = "3.0.0"

__all__ = [
    "ERROR_METHODS",
    "Analysis",
    "Comparison",
    "Corpus",
    "Matching",
    "Separation",
    "SphericalKMeans",
    "Table",
    "ValleyClustering",
    "analyse",
    "clustering_accuracy",
    "compare",
    "describe_clusters",
    "kmeans_error",
    "make_embedder",
    "make_lsi",
    "match_clusters",
    "normalized_clustering_accuracy",
    "purity",
    "read_corpus",
    "read_table",
    "separation",
    "split_sets",
    "top_terms",
    "write_clusters",
]

# Each name is loaded on first use, so that the command line starts at once.
_HOMES = {
    "accuracy": "Matching clustering_accuracy match_clusters normalized_clustering_accuracy purity",
    "analysis": "Analysis analyse",
    "_data": "Corpus Table",
    "comparison": "Comparison compare describe_clusters",
    "error": "ERROR_METHODS kmeans_error split_sets",
    "readers": "read_corpus read_table write_clusters",
    "spherical": "SphericalKMeans",
    "text": "make_embedder make_lsi top_terms",
    "valleys": "Separation ValleyClustering separation",
}
_MODULES = (
    "coclust",
    "datasets",
    "exercises",
    "notebook",
    "plots",
    "selection",
    "template",
    "timing",
)


def __getattr__(name: str) -> Any:
    if name in _MODULES or name in _HOMES:
        return import_module(f".{name}", __name__)
    for home, names in _HOMES.items():
        if name in names.split():
            globals()[name] = getattr(import_module(f".{home}", __name__), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_MODULES])
