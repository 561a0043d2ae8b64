"""Read your own tables and documents, as they were saved, and write their clusters back."""

from ._corpus import read_corpus
from ._table import read_table
from ._write import write_clusters

__all__ = ["read_corpus", "read_table", "write_clusters"]
