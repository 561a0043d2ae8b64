"""Read your own tables and documents, as they were saved, and write their clusters back.

A `_request` travels one way. `_source` turns bytes into text, `_rows` finds its separator, and
`_dialect` its titles and `_header`. `_columns` parses it, and sets aside `_notes` and `_totals`.
Then `_table`, with `_amounts` and `_identifiers`, or else `_corpus` chooses among the columns.
"""

from ._corpus import read_corpus
from ._table import read_table
from ._write import write_clusters

__all__ = ["read_corpus", "read_table", "write_clusters"]
