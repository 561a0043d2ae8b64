"""How the text divides into rows and cells: the separator and the quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ._numbers import is_number

SPACES = " "  # any run of spaces and tabs
NO_SEPARATOR = "\x1f"  # a table of one column
_CANDIDATES = ["\t", ";", ",", "|", SPACES]


class Dialect(NamedTuple):
    sep: str
    quoted: bool = True


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: from 1, counting titles, the header and blank rows
    offset: int
    cells: list[str]


class _Fit(NamedTuple):
    even: float  # the share of rows that have the usual width
    numbers: float  # the share of cells that are numbers


@contextmanager
def long_cells() -> Iterator[None]:
    """Lift the csv module's limit of 128 KiB a cell, which is a global setting."""
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def rows(data: bytes, dialect: Dialect, skip: int = 0) -> Iterator[Row]:
    """Every row after the first `skip` lines, blank ones included."""
    stream = io.BytesIO(data)
    for _ in range(min(skip, len(data))):
        stream.readline()
    lines: Iterable[str] = (line.decode("utf-8") for line in stream)
    if dialect.sep == SPACES:
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    offset = stream.tell()
    quotechar = '"' if dialect.quoted else "\0"
    reader = csv.reader(lines, delimiter=dialect.sep, quotechar=quotechar, skipinitialspace=True)
    for number, cells in enumerate(reader, start=skip + 1):
        yield Row(number, offset, cells)
        offset = stream.tell()


def sample(data: bytes, dialect: Dialect, skip: int) -> list[Row]:
    """The first rows that are not blank, with their cells trimmed."""
    found: list[Row] = []
    size = 0
    for row in rows(data, dialect, skip):
        cells = [cell.strip() for cell in row.cells]
        empty_cell = dialect.sep == NO_SEPARATOR and data.startswith(b'""', row.offset)
        if any(cells) or (found and empty_cell):
            found.append(row._replace(cells=cells))
            size += len(cells)
        if len(found) == 100 or (size > 10_000 and len(found) >= 12):
            break
    return found


def usual(widths: Iterable[int]) -> int:
    """The commonest width. Rows of one cell, as titles are, count only if all are so."""
    counts = Counter(width for width in widths if width > 1)
    return counts.most_common(1)[0][0] if counts else 1


def find_separator(data: bytes, skip: int, *, prose: bool) -> str:
    """The separator that gives rows of one width and, after that, the most numbers."""
    head = data[: data.find(b"\n", 2**20) + 1 or len(data)]
    fits = {sep: fit for sep in _CANDIDATES if (fit := _fit(head, sep, skip))}
    if spaces := fits.get(SPACES):
        # Spaces also split the text in cells, so they have to be the only good explanation.
        rivals = [fit for sep, fit in fits.items() if sep not in (",", SPACES)]
        quoted = spaces.even >= 0.5 and head.startswith(b'"')
        if any(fit.numbers and fit.even >= spaces.even for fit in rivals) or not (
            quoted if prose else spaces.numbers
        ):
            del fits[SPACES]
    scores = {sep: (fit.even == 1, fit.even + fit.numbers) for sep, fit in fits.items()}
    return max(scores, key=lambda sep: scores[sep], default=NO_SEPARATOR)


def _fit(head: bytes, sep: str, skip: int) -> _Fit | None:
    if sep.encode() not in head and not (sep == SPACES and b"\t" in head):
        return None
    text = head.replace(b'\\"', b"") if sep == SPACES else head
    found = [row.cells for row in sample(text, Dialect(sep), skip)]
    width = usual(map(len, found))
    body = found[len(found) // 2 :]
    if not found or 2 * sum(len(cells) > 1 for cells in body) < len(body):
        return None
    if sep == "," and len(found[0]) == 1 and width == 2 and _decimal_commas(head):
        return None
    cells = [cell for row in body[:10] for cell in row]
    even = sum(len(row) == width for row in found) / len(found)
    return _Fit(even, sum(map(is_number, cells)) / len(cells))


def _decimal_commas(head: bytes) -> bool:
    """Whether the lines under the first are one column of numbers such as 5,1."""
    lines = head.decode("utf-8").strip().splitlines()[1:200]
    return all(is_number(line.strip()) for line in lines if line.strip())


def settle_quotes(data: bytes, sep: str, start: int) -> tuple[bytes, Dialect]:
    """Make sure that no stray quote joins rows together, as it would without any error."""
    stray = _stray_quote(data, sep, start)
    if stray is None:
        return data, Dialect(sep)
    doubled = data.replace(b'\\"', b'""')  # R's write.table escapes with a backslash
    if _stray_quote(doubled, sep, start) is None:
        return doubled, Dialect(sep)
    if sep in ("\t", NO_SEPARATOR):  # such files are often written with no quoting at all
        return data, Dialect(sep, quoted=False)
    line = data.count(b"\n", 0, stray) + 1
    raise ValueError(
        f'a cell on line {line:,} opens a quote (") that does not close at the end of the cell. '
        "Close or remove the quote; if the separator was mistaken, pass sep=."
    )


def _stray_quote(data: bytes, sep: str, position: int) -> int | None:
    ends = (sep + ("\t\r\n" if sep == SPACES else "\r\n")).encode()
    end = re.escape(ends)
    cell = rb'"[^"]*+(?:""[^"]*+)*" *(?![^%s])' % end
    one, many = re.compile(cell), re.compile(rb'(?:[^"]*+(?<![^%s])%s){1,999}' % (end, cell))
    rest = re.compile(rb"[^%s]*" % end)
    while (quote := data.find(b'"', position)) >= 0:
        before = quote
        while before and data[before - 1] == ord(" ") and sep != SPACES:
            before -= 1
        opens = before == 0 or data[before - 1] in ends
        match = (many.match(data, quote) or one.match(data, quote)) if opens else None
        if not (match := match if opens else rest.match(data, quote)):
            return quote
        position = match.end()
    return None
