"""Read a table or a corpus by one call."""

import inspect
import os
from pathlib import Path
from typing import Any

from .._data import Corpus, Table
from ..readers import read_corpus, read_table


def read_file(path: Any, label: Any = None, text: Any = None, **options: Any) -> Table | Corpus:
    """A Corpus if `text` is given or `path` is a folder or zip of documents, or else a Table.

    `options` go to the reader. Unless they say otherwise, a table keeps its rows with empty cells,
    and may hold only categories.
    """
    is_path = isinstance(path, str | os.PathLike)
    many = is_path and (Path(path).expanduser().is_dir() or str(path).lower().endswith(".zip"))
    read: Any = read_corpus if text is not None or many else read_table
    known = list(inspect.signature(read).parameters)[1:]
    if strange := [name for name in options if name not in known]:
        kind = "documents" if read is read_corpus else "a table"
        known = [name for name in known if name not in ("label", "text")]
        raise TypeError(
            f"There is no option {strange[0]}= for {kind}. The reader's are {', '.join(known)}."
        )
    for_documents = {"text": text, "missing": "drop"}
    defaults = for_documents if read is read_corpus else {"missing": "keep", "categories": True}
    return read(path, label=label, **defaults | options)
