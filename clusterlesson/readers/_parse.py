"""From a layout to columns, in one pass of pandas' C parser where the rows are regular."""

import csv
import io
import warnings
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from ._dialect import SPACES, Dialect, Row
from ._header import ragged, used
from ._layout import Layout
from ._numbers import MISSING

NO_MARK = "\x01"  # as the decimal mark, leaves everything but whole numbers as text


def parse(
    layout: Layout, text: Collection[int], decimal: str = NO_MARK, most: int | None = None
) -> list[np.ndarray]:
    """Each column, as floats with NaN for gaps if all of it is plain numbers, else as str.

    Columns in `text` are always str. Reading stops after `most` rows.
    """
    width = len(layout.header)
    try:
        columns = _read(layout, text, decimal, most)
        if len(columns[0]) == most or _is_regular(columns, layout):
            return columns[:width]
    except pd.errors.ParserError:
        pass
    first = Row(1, 0, layout.header)
    tidy = Layout(_tidied(layout), Dialect("\t"), layout.header, [first], path=None)
    return _read(tidy, text, decimal, most)


def _source(layout: Layout) -> tuple[Path | io.BytesIO, int]:
    """What pandas is to read, and the lines to skip. Given a path, it may use several cores."""
    start = layout.sample[0].offset
    above = layout.data[:start].splitlines()
    # How pandas counts blank lines and quoted line breaks in what it skips is not to be relied on.
    if layout.path and all(line.strip() and line.count(b'"') % 2 == 0 for line in above):
        return layout.path, len(above)
    stream = io.BytesIO(layout.data)
    stream.seek(start)
    return stream, 0


def _read(
    layout: Layout, text: Collection[int], decimal: str, most: int | None
) -> list[np.ndarray]:
    dialect = layout.dialect
    has_spaces = layout.data.find(b" ", layout.sample[0].offset) >= 0

    def read(**options: object) -> pd.DataFrame:
        source, skip = _source(layout)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            return pd.read_csv(
                source,
                skiprows=skip,
                compression=None,
                engine="c",
                encoding="utf-8",
                sep=r"\s+" if dialect.sep == SPACES else dialect.sep,
                quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
                decimal=NO_MARK if decimal == dialect.sep else decimal,
                header=None,
                skipinitialspace=has_spaces,  # slower
                keep_default_na=False,
                nrows=most,
                # In chunks, pandas cuts short a long row that opens one. `_is_regular` notices
                # by counting separators, which it cannot do for runs of spaces.
                low_memory=dialect.sep != SPACES,
                **options,
            )

    width = len(layout.sample[0].cells)
    # Each mark slows pandas down. A rarer one leaves its column as text, to be read cell by cell.
    marks = {"", "NA", "?"} | (MISSING & {cell for row in layout.sample for cell in row.cells})
    gaps = {i: marks for i in range(width) if i not in text}
    frame = read(dtype=dict.fromkeys(text, object), na_values=gaps)
    columns = [column.to_numpy() for _, column in frame.items()]
    if words := [i for i in gaps if i < len(columns) and columns[i].dtype.kind not in "iuf"]:
        for i, column in read(dtype=object, usecols=words).items():
            columns[i] = column.to_numpy()
    return [
        column if column.dtype == object else column.astype(float, copy=False) for column in columns
    ]


def _empty(column: np.ndarray) -> np.ndarray:
    if column.dtype != object:
        return np.isnan(column)
    return np.array([not isinstance(cell, str) or not cell.strip() for cell in column], dtype=bool)


def _is_regular(columns: list[np.ndarray], layout: Layout) -> bool:
    """Whether no row was blank, short or long; pandas pads a short row without a word."""
    width, sep = len(layout.header), layout.dialect.sep
    if len(columns) < width or not all(_empty(column).all() for column in columns[width:]):
        return False
    first = min(columns, key=lambda column: column.dtype == object)  # numbers are quickest to test
    blank = np.flatnonzero(_empty(first))
    for column in columns:
        if not len(blank := blank[_empty(column[blank])]):
            break
    else:
        return False
    if sep == SPACES:
        return not _empty(columns[width - 1]).any()
    extra = layout.count(sep) - len(columns[0]) * (len(columns) - 1)
    quoted = ("".join(column).count(sep) for column in columns if column.dtype == object)
    return extra == 0 or extra == sum(quoted)


def _tidied(layout: Layout) -> bytes:
    """The data as TSV, without blank rows or trailing separators. A ragged row is an error."""
    width = len(layout.header)
    out = io.StringIO()
    writer = csv.writer(out, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in layout.body():
        if layout.is_blank(row.cells):
            continue
        if len(row.cells) < width or used(row.cells) > width:
            raise ragged(row, width)
        writer.writerow(row.cells[:width])
    return out.getvalue().encode("utf-8")
