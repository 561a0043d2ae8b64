"""The k-means error of each set of rows, by many methods."""

from ._entry import ERROR_METHODS, kmeans_error
from ._sets import split_sets

__all__ = ["ERROR_METHODS", "kmeans_error", "split_sets"]
