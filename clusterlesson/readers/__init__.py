"""Read your own tables and documents, as they were saved, and write their clusters back.

A `_request` travels one way: `_source` turns bytes into text, `_dialect` finds its layout,
`_columns` parses it, `_margins` finds its notes and totals, and `_table` or `_corpus` chooses
among the columns.
"""

from ._corpus import read_corpus
from ._table import read_table
from ._write import write_clusters

__all__ = ["read_corpus", "read_table", "write_clusters"]
