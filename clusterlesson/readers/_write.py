"""Each row's cluster as a CSV that is safe to open in a spreadsheet."""

import csv
import io
import os
import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .._data import Corpus, Table
from .._folders import write_whole
from .._pairing import check_cluster_order
from ..accuracy import match_clusters
from ._columns import unique
from ._request import as_path, counted, listing
from ._source import cell_text

# Where a formula could start, whichever separator a spreadsheet splits on. A number is none.
_FORMULA = re.compile(
    r'^(?=[\t\r\n])|(?:^|(?<=[,;\t\r\n]))(?=["\s]*[-=+@\uff0b\uff0d\uff1d\uff20])'
    r"(?![-+][\d.,]*\d([eE][-+]?\d+)?\Z)"
)


def write_clusters(
    path: str | os.PathLike[str],
    data: Table | Corpus,
    clusters: ArrayLike,
    *,
    overwrite: bool = False,
    keep_columns: bool = False,
    extra: Mapping[str, ArrayLike] | None = None,
) -> Path:
    """Save each row's id, label (if any), cluster and identifiers as CSV; return the file's path.

    With `keep_columns=True`, save instead the whole table that `data` was read from, in its own
    separator, with each row's cluster and, if there are classes, the class matched to that cluster.
    `extra` maps the names of further columns to their values, one for each row of `data`.

    `clusters` has one entry for each row of `data`. Dropped rows get an empty cluster and blank
    rows stay blank, so the rows line up with the file that was read. Text that a spreadsheet would
    run as a formula gets an apostrophe, with a warning. A file with different content raises
    `FileExistsError`, unless `overwrite=True`.
    """
    if not isinstance(data, Table | Corpus):
        raise ValueError(f"data must be a Table or a Corpus, not {type(data).__name__}.")
    target = as_path(path)
    check_cluster_order(data, clusters)
    clusters = np.asarray(clusters)
    if clusters.shape != data.ids.shape:
        needed = f"clusters must have one entry for each of the {len(data.ids):,} rows"
        raise ValueError(f"{needed}; got shape {clusters.shape}. Predict any that you left out.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent}. Create it first.")
    if target.exists() != target.is_file() or re.search(r"(?i)\.(xlsx?|gz|zip)$", target.name):
        raise ValueError(f'{target.name}: the clusters are saved as CSV. Try "clusters.csv".')
    added = {name: np.asarray(values).tolist() for name, values in (extra or {}).items()}
    if any(len(values) != len(clusters) for values in added.values()):
        raise ValueError(f"Each extra column must have {len(clusters):,} entries, as clusters has.")
    rows, sep = _rows(data, clusters, keep_columns, added)
    out = io.StringIO()
    csv.writer(out, delimiter=sep).writerows(map(csv_cell, row) for row in rows)
    # Without the byte-order mark, Excel reads the file in the local Windows encoding.
    content = out.getvalue().encode("utf-8-sig", "backslashreplace")
    if overwrite or not target.exists():
        _replace(target.resolve(), content)
    elif target.read_bytes() != content:
        advice = "Choose another name, or pass overwrite=True to replace it."
        raise FileExistsError(f"{target.name} already exists, with different content. {advice}")
    _mention_apostrophes(rows, target.name)
    return target


def _mention_apostrophes(rows: list[Sequence], file: str) -> None:
    changed = [
        (name, cell)
        for row in rows
        for name, cell in zip(rows[0], row, strict=False)
        if isinstance(cell, str) and _FORMULA.search(cell)
    ]
    if changed:
        columns = listing([*dict(changed)])
        example = changed[0][1]
        warnings.warn(
            f"{file}: put an apostrophe in {counted(len(changed), 'cell')} under {columns}, such "
            f"as {listing([example])}, which a spreadsheet would run as a formula. Remove it "
            "before you match those cells with your own.",
            stacklevel=3,
        )


def _replace(target: Path, content: bytes) -> None:
    try:
        write_whole(target, content)
    except OSError as error:
        fault = f"{target} was not saved ({error.strerror}), and any older file is kept"
        advice = "that you may write there, and that no program has the file open"
        raise ValueError(f"{fault}. Check that the disk has room, {advice}.") from error


def _rows(
    data: Table | Corpus, clusters: np.ndarray, keep_columns: bool, added: dict[str, list]
) -> tuple[list, str]:
    """The header and the rows to save, and their separator."""
    ids = [*data.ids.tolist(), *data.dropped]
    origin = data._origin
    cells = {name: column[ids] for name, column in origin.cells().items()} if origin else {}
    # The source's own id, however it is spelt, wins over ours, which would contradict it.
    own = {"id": next((cells[name] for name in ("id", "Id", "ID") if name in cells), ids)}
    found = {"cluster": clusters.tolist() + [""] * len(data.dropped)}
    found |= {name: values + [""] * len(data.dropped) for name, values in added.items()}
    if data.labels is not None:
        own["label"] = [*data.labels, *data.dropped.values()]
        if keep_columns:
            mapping = match_clusters(data.labels, clusters).mapping
            found["matched class"] = [mapping.get(cluster) for cluster in found["cluster"]]
    carried = {name: cells[name] for name in origin.identifiers if name != "id"} if origin else {}
    parts, sep = [own, found, carried], ","
    if origin and keep_columns:
        parts, sep = [cells, found], origin.sep
    rows = list(zip(*(column for part in parts for column in part.values()), strict=True))
    if origin or data.dropped:  # put each row on its own line, which leaves blank rows blank
        lines = dict(zip(origin.lines[ids].tolist() if origin else ids, rows, strict=True))
        rows = [lines.get(line, ()) for line in range(min(lines), max(lines) + 1)]
    return [unique([name for part in parts for name in part]), *rows], sep


def csv_cell(value: object) -> str:
    """A value as text that a spreadsheet will not run as a formula."""
    return _FORMULA.sub("'", cell_text(value))
