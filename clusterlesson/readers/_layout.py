"""From a file to its layout: UTF-8 text, a dialect, a header, and where the data starts."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from .._threads import cut, thread_map
from . import _dialect
from ._columns import fold
from ._dialect import NO_SEPARATOR, Dialect, Row
from ._encoding import NotTextError, to_utf8
from ._files import TABLE_SUFFIXES, is_workbook, open_zip, zip_files
from ._header import split_header, used
from ._messages import counted, listing
from ._options import Options
from ._source import GZIP, ZIP, foreign_format, read_bytes, starts_with
from ._xlsx import sheet_as_csv

_SEP_LINE = re.compile(rb'"?sep=([ -~\t])"?[,;\t \r]*\n', re.IGNORECASE)
_MARKUP = re.compile(rb'\s*(?:(<[!?]\w|<html|<table)|\{\s*"|\[\s*[\[{]|@relation)', re.IGNORECASE)
_NOTHING = re.compile(rb"[\s,;]*+")
_SAVE_AS = "Save the data as CSV or xlsx, or documents as text files in a folder or zip."


@dataclass(frozen=True)
class Layout:
    data: bytes
    dialect: Dialect
    header: list[str]  # a cell for each column, "" where it has no name
    sample: list[Row]  # the first rows of data
    path: Path | None  # a file that holds `data` as it is, if there is one

    def body(self) -> Iterator[Row]:
        """The rows from the first row of data on."""
        first = self.sample[0]
        for number, offset, cells in _dialect.rows(self.data[first.offset :], self.dialect):
            yield Row(first.number + number - 1, first.offset + offset, cells)

    def body_bytes(self) -> np.ndarray:
        """The bytes from the first row of data on, without a copy."""
        return np.frombuffer(self.data, np.uint8, offset=self.sample[0].offset)

    def count(self, character: str) -> int:
        """How often it occurs from the first row of data on. Quicker than `bytes.count`."""
        text = self.body_bytes()
        parts, code = cut(len(text), 2**20), ord(character)
        return sum(thread_map(lambda part: int(np.count_nonzero(text[part] == code)), parts))

    def is_blank(self, cells: list[str]) -> bool:
        # In a table of one column, "" in quotes is how an empty cell is written.
        return not used(cells) and not (len(self.header) == 1 and cells == [""])

    def row_number(self, position: int) -> int:
        """The number that a spreadsheet shows beside this row of the data."""
        filled = (row for row in self.body() if not self.is_blank(row.cells))
        return next(islice(filled, position, None)).number


def find_layout(
    path: Path, options: Options, wanted: list[str], notes: list[str], *, prose: bool = False
) -> Layout:
    raw = read_bytes(path)
    data, sep = _as_text(raw, options, notes)
    if prose:
        data = data.replace(b"\r", b"")
    skip = options.skip or 0
    if declared := _SEP_LINE.match(data):
        sep, skip = sep or declared[1].decode(), max(skip, 1)
    if sep == "\n":
        dialect = Dialect(NO_SEPARATOR, quoted=False)
    else:
        if prose and not sep and not skip and _names_one_column(data, wanted):
            sep = NO_SEPARATOR  # so that commas in the documents need no quotes
        sep = sep or _dialect.find_separator(data, skip, prose=prose)
        start = next(_dialect.rows(data, Dialect(sep, quoted=False), skip), Row(0, len(data), []))
        data, dialect = _dialect.settle_quotes(data, sep, start.offset)
    found = _dialect.sample(data, dialect, skip)
    if not found or _NOTHING.fullmatch(data):
        where = f" after skip={options.skip}" if options.skip else ""
        raise ValueError(f"the file is empty{where}. Check that the data was saved to it.")
    header, body = split_header(found, options.header, wanted, options.skip is None, notes)
    if not body:
        raise ValueError(
            f"it has a header ({listing(header or [], 6)}) but no rows of data. Check that all "
            "of it was saved; if that one row is data, pass header=False."
        )
    if header is None:
        width = _dialect.usual(len(row.cells) for row in body)
        header = [""] * (width if dialect.sep != NO_SEPARATOR else 1)
    # Separators at the ends of lines add no column, so that label=-1 means the last real one.
    width = max(used(header), *(min(used(row.cells), len(header)) for row in body))
    same = data is raw or (
        raw.startswith(BOM_UTF8) and len(raw) == len(data) + 3 and raw.endswith(data)
    )
    on_disk = same and not starts_with(path, GZIP)
    return Layout(data, dialect, header[:width], body, path if on_disk else None)


def _names_one_column(data: bytes, wanted: list[str]) -> bool:
    first = data[:200].decode("utf-8", "ignore").partition("\n")[0]
    return len(wanted) < 2 and fold(first.strip('"')) in map(fold, wanted or ["text"])


def _as_text(data: bytes, options: Options, notes: list[str]) -> tuple[bytes, str | None]:
    """UTF-8 text, and its separator where that is known."""
    for inner in (False, True):  # a zip may hold a workbook, which is a zip too
        if not data.startswith(ZIP):
            break
        with open_zip(io.BytesIO(data)) as archive:
            if is_workbook(archive):
                sheet = sheet_as_csv(data, options.sheet, options.decimal, notes)
                return to_utf8(sheet, None, notes), ","
            if inner:
                break
            files = zip_files(archive)
            if len(files) != 1 or not files[0].read:
                names = [file.name for file in files]
                tables = any(name.lower().endswith(TABLE_SUFFIXES) for name in names)
                raise ValueError(
                    f"this zip holds {counted(len(names), 'file')} ({listing(names, 6)}), not one "
                    f"table. {'Unpack the one you want' if tables else 'Try read_corpus'}."
                )
            data = files[0].read()
    if options.sheet is not None:
        raise ValueError("sheet= is for xlsx workbooks, and this is not one. Leave it out.")
    if kind := foreign_format(data):
        raise ValueError(f"this is {kind}, which cannot be read. {_SAVE_AS}")
    try:
        data = to_utf8(data, options.encoding, notes)
    except NotTextError:
        raise ValueError(
            f"this is a binary file, or text damaged by zero bytes. {_SAVE_AS} If it is sound "
            "text, pass encoding=."
        ) from None
    if options.sep is None and (markup := _MARKUP.match(data)):
        kind = "HTML or XML" if markup[1] else "JSON or ARFF"
        raise ValueError(
            f"this looks like {kind}, not a table. {_SAVE_AS} If it is one, pass sep=."
        )
    return data, options.sep
