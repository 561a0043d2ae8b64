"""From a table's text, or a DataFrame, to named columns, in one parse."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .._data import Origin
from ._codes import find_codes
from ._dialect import Dialect, find_dialect
from ._identifiers import holds_codes, names_rows
from ._notes import MOST_NOTES, first_note
from ._request import Request, counted, listing
from ._rows import ONE_COLUMN, SPACES, find_separator, first_rows, fold, ragged_error
from ._source import cell_text, table_text
from ._totals import find_totals

# Gives every column as str, but those asked for as numbers where they are plainly written so.
Parse = Callable[[Collection[int]], list[np.ndarray]]


def from_text(files: dict[str, bytes], request: Request) -> "Columns":
    text, sep = table_text(files, request)
    skip = request.skip or 0
    if declared := re.match(r'(?i)"?sep=([ -~\t])"?[,;\t ]*\n', text):  # a hint for Excel
        sep = sep or declared[1]
        skip = max(skip, 1)
    text = (text if text.endswith("\n") else text + "\n").split("\n", skip)[-1]
    sep = sep or find_separator(text, request)
    text, outline, quoted = _settle_quotes(text, sep, skip, request)
    sep = ONE_COLUMN if sep == "\n" else sep
    head = first_rows(text, sep, quoted, skip)
    if not head or re.fullmatch(r"[\s,;]*+", text):
        raise ValueError("the file is empty. Check that the data was saved to it, and any skip=.")
    dialect = find_dialect(head, sep, quoted, request)
    outline = outline.split("\n", dialect.first.number - skip - 1)[-1] if quoted else ""
    text = text.split("\n", dialect.first.line)[-1]
    body = text.encode()
    rows, ragged = _data_rows(outline.encode() or body, dialect, request.footer or MOST_NOTES)
    if re.search(rb'\n"?0\d\d', body):  # sorted codes may show their zeros only far down
        dialect.words.add(0)
    del text, outline  # which lowers the peak of memory
    parse = partial(_parse, body, dialect, rows)
    return Columns(request, dialect.header, rows, parse, sep, dialect.mark, ragged=ragged)


def _settle_quotes(text: str, sep: str, skip: int, request: Request) -> tuple[str, str, bool]:
    """The text; its outline, with a line for each row and _ for quoted cells; whether it quotes.

    Left to itself, a parser lets a stray quote join rows together, without any error.
    """
    if '"' not in text or sep == "\n":
        return text, text, False
    edge = "[" + re.escape(sep) + ("\t\n]" if sep == SPACES else "\n]")
    cell = re.compile(rf'({edge}) *+"([^"]*+(?:""[^"]*+)*+)" *?(?={edge})')
    empty = "_" if sep in (SPACES, ONE_COLUMN) else ""
    for attempt in (text, text.replace('\\"', '""')):  # R's write.table escapes with a backslash
        outline = cell.sub(lambda m: m[1] + ("_" if m[2].strip() else empty), "\n" + attempt)
        stray = re.search(rf'{edge} *+"', outline) if '"' in outline else None
        if stray is None:
            joined = text.count("\n") + 1 - outline.count("\n")
            if joined and sep in text and len({n.count(sep) for n in text.splitlines() if n}) == 1:
                doubt = f"quotes joined {counted(joined, 'line')} to the row above, yet each"
                request.notes.append(f'{doubt} looks like a row. If so, remove the quotes (").')
            return attempt, outline[1:], True
        row = skip + outline.count("\n", 0, stray.end())
    if sep in ("\t", ONE_COLUMN):  # such files are often written with no quoting at all
        return text, text, False
    fault = f'row {row:,} opens a quote (") that does not close at the end of the cell'
    raise ValueError(f"{fault}. Close or remove it; if the separator was mistaken, pass sep=.")


def _data_rows(
    outline: bytes, dialect: Dialect, most_notes: int
) -> tuple[np.ndarray, dict[int, ValueError]]:
    """The numbers of the rows that are not blank, and an error for each that is too short or long.

    Only the last rows can be notes, so the error for any other is raised.
    """
    sep = dialect.sep.encode()
    width = len(dialect.header)
    rows = []
    padding = sep + " \t\xa0\n".encode()
    lines: Iterable[bytes] = io.BytesIO(outline)
    if dialect.sep == SPACES:
        lines = (b" ".join(re.findall(rb"[^ \t\n]+", line)) for line in lines)
    elif not re.search(rb"\n[%s]*+\n" % re.escape(padding[:-1]), outline):  # no row is blank
        bare = outline.translate(None, bytes(set(range(256)) - {*sep, *b"\n"}))
        if bare == (sep * (width - 1) + b"\n") * (count := len(bare) // width):
            return dialect.first.number + np.arange(count), {}  # nor ragged: no loop is needed
    ragged = {}
    for number, line in enumerate(lines, start=dialect.first.number):
        if filled := line.rstrip(padding):
            found = line.count(sep) + 1
            if found < width or (found > width and filled.count(sep) >= width):
                cells = line.decode().rstrip("\n").split(dialect.sep)
                ragged[number] = ragged_error(number, cells, width)
            rows.append(number)
            if ragged and min(ragged) <= rows[max(len(rows) - most_notes - 1, 0)]:
                raise ragged[min(ragged)]
    return np.array(rows), ragged


def _parse(body: bytes, dialect: Dialect, rows: np.ndarray, asked: Collection[int]) -> list:
    sep = dialect.sep
    positions = range(len(dialect.header))
    numbers = set(asked) - dialect.words
    # Where the mark is in doubt, pandas gets one that no text holds, and leaves fractions as text.
    mark = dialect.mark if dialect.mark and dialect.mark != sep else "\x01"
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if sep == SPACES else sep,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            decimal=mark,
            names=positions,
            usecols=positions,
            dtype={i: object for i in positions if i not in numbers},
            na_values={i: ["", "NA", "?"] for i in numbers},
            keep_default_na=False,
            skipinitialspace=b" " in body,  # which is slower
            skip_blank_lines=False,
        )
    kept = rows - dialect.first.number if len(frame) > len(rows) else slice(None)
    columns = [frame[i].to_numpy()[kept] for i in positions]
    mixed = {i for i in numbers if columns[i].dtype.kind not in "iuf"}  # numbers, then some text
    return [_as_text(c, mark) if i in mixed else c for i, c in enumerate(columns)]


def _as_text(values: Collection[object], mark: str = ".") -> np.ndarray:
    return np.array([cell_text(value, mark) for value in values], dtype=object)


def from_frame(request: Request) -> "Columns":
    request.refuse(["header_rows", "header", "sep", "skip", "encoding", "sheet"], "a DataFrame")
    frame = request.source.copy()
    index = {}
    if frame.empty:
        raise ValueError("it is empty. Give one with rows and columns.")
    if any(frame.index.names) or not frame.index.equals(pd.RangeIndex(len(frame))):
        index = {str(name): _as_text(level) for name, level in frame[[]].reset_index().items()}
    header = [" ".join(map(str, n)).strip() if isinstance(n, tuple) else str(n) for n in frame]
    return Columns(request, header, np.arange(len(frame)), partial(_split, frame), ",", None, index)


def _split(frame: pd.DataFrame, asked: Collection[int]) -> list[np.ndarray]:
    numbers = {i for i in asked if pd.api.types.is_any_real_numeric_dtype(frame.iloc[:, i])}
    columns = enumerate(column for _, column in frame.items())
    return [c.to_numpy(float, na_value=np.nan) if i in numbers else _as_text(c) for i, c in columns]


class Columns:
    """A parsed table. `values` holds each column: numbers if plainly written so, or else str."""

    def __init__(
        self,
        request: Request,
        header: list[str],
        rows: np.ndarray,  # the number that a spreadsheet shows beside each row of data
        parse: Parse,
        sep: str,
        mark: str | None,  # the decimal mark under which the numbers were parsed
        index: dict[str, np.ndarray] | None = None,  # a DataFrame's names for its rows
        ragged: dict[int, ValueError] | None = None,  # by row number
    ) -> None:
        self.request, self.header, self.parse = request, header, parse
        self.sep = sep
        self.mark = mark
        self.index = index or {}
        self.names = unique([" ".join(n.split()) or f"column {i}" for i, n in enumerate(header)])
        self.label = None if request.label is None else self.find(request.label, "label")
        self.text = None if request.text is None else self.find(request.text, "text")
        named = None if request.identifier is False else request.identifier
        self.identifier = None if named is None else self.find(named, "identifier")
        self.first = next((i for i in range(len(header)) if not self.is_unnamed(i)), 0)
        self.others = [i for i in range(len(header)) if i not in (self.label, self.text)]
        values = parse(self.others)
        end = first_note(values, rows, ragged or (), request)
        if ragged and min(ragged) <= rows[end - 1]:
            raise ragged[min(ragged)]
        self.rows = rows[:end]
        self.n_notes = len(rows) - end
        self.values = [column[:end] for column in values]
        self.totals: list[int] = []  # the positions of rows that sum up others
        self.coded = self._blank_codes()

    def _blank_codes(self) -> dict[str, np.ndarray]:
        """Empty the cells that `missing=` names, and return their positions, by column."""
        request = self.request
        codes = {}
        if request.codes:  # customer 99 is a customer, and the document "99" a document
            chosen = {self.label, *(self.find(key, "columns") for key in request.columns or [])}
            answers = (i for i in range(len(self.names)) if i != self.text)
            codes = {i: request.codes for i in answers if i in chosen or not self.is_identifier(i)}
        for key, own in request.column_codes.items():
            codes[self.find(key, "missing")] = own
        coded = {}
        for i, column in ((i, self.values[i]) for i in codes):
            found = find_codes(column, codes[i])
            if found.any():
                self.values[i] = np.where(found, "" if column.dtype == object else np.nan, column)
                coded[self.names[i]] = np.flatnonzero(found)
        if coded and request.codes:
            cells = counted(sum(map(len, coded.values())), "cell")
            request.notes.append(
                f"read {cells} as missing, under {listing([*coded])}. If a code is a real value in "
                "one of those columns, give missing= a dict of each column's codes."
            )
        return coded

    def find(self, key: object, argument: str) -> int:
        """The position of the column that `argument=key` means."""
        width = len(self.header)
        if isinstance(key, Integral) and not isinstance(key, bool) and -width <= int(key) < width:
            return int(key) % width
        matches = [i for i, name in enumerate(self.header) if name == key]
        matches = matches or [i for i, n in enumerate(self.names) if fold(n) == fold(str(key))]
        if len(matches) == 1:
            return matches[0]
        if matches:
            advice = f"Give {argument}= the position of one: {' or '.join(map(str, matches))}."
            raise ValueError(f"several columns are called {key!r}. {advice}")
        known = listing(self.names, 60) if any(self.header) else "unnamed, unless header=True"
        advice = f"Give {argument}= a name, or a position from 0 to {width - 1}."
        raise ValueError(f"there is no column {key!r}. The columns are {known}. {advice}")

    def is_unnamed(self, i: int) -> bool:
        """Whether a column stands where R and pandas write their row names."""
        blank = (re.fullmatch(r"|Unnamed: [\d.]+|\.\.\.1", name) for name in self.header[: i + 1])
        return any(self.header) and all(blank)

    def set_totals_aside(self) -> None:
        self.totals = find_totals(self.values, self.rows, self.n_notes, self.request)
        if self.totals:
            numbers = ", ".join(f"{row:,}" for row in self.rows[self.totals[:10]])
            self.request.notes.append(
                f"dropped {counted(len(self.totals), 'row')} of totals or averages: row {numbers}"
                f"{self.quote(np.array(self.totals))}. If every row is data, pass footer=0."
            )

    def data(self, i: int) -> np.ndarray:
        """A column without its totals."""
        return np.delete(self.values[i], self.totals) if self.totals else self.values[i]

    def is_code(self, i: int) -> bool:
        return holds_codes(self.data(i))

    def is_identifier(self, i: int) -> bool:
        """Whether a column names the rows, and does not measure them."""
        if i == self.identifier or self.is_unnamed(i):
            return True
        is_numeric = self.values[i].dtype != object
        if i == self.first and is_numeric and self.request.identifier is False:
            return False
        is_first = (i == self.first and self.identifier is None) if is_numeric else i == 0
        return names_rows(self.header[i], self.data(i), is_first)

    def identifiers(self) -> dict[str, np.ndarray]:
        found = [i for i in self.others if i != self.text and self.is_identifier(i)]
        return self.index | {self.names[i]: self.values[i] for i in found}

    def quote(self, positions: np.ndarray) -> str:
        """Some rows as the table's first identifier names them, or nothing if it has none."""
        found = self.identifiers().items()
        return next((f" ({n}: {listing([*_as_text(c[positions])], 10)})" for n, c in found), "")

    def complete_rows(self, gaps: dict[int, np.ndarray]) -> dict[str, Any]:
        """The fields that Table and Corpus share, for rows with a label and none of the `gaps`."""
        labels = np.full(len(self.rows), "", dtype=object)
        if self.label is not None:
            labels = as_labels(self.values[self.label], self.request)
            gaps = gaps | {self.label: labels == ""}
        unusable = np.any([np.zeros(len(labels), bool), *gaps.values()], axis=0)
        unusable[self.totals] = False
        if unusable.any():
            self._report(gaps, np.flatnonzero(unusable))
        unusable[self.totals] = True
        ids, lost = np.flatnonzero(~unusable), np.flatnonzero(unusable)
        sep = "," if self.sep in (SPACES, ONE_COLUMN) else self.sep
        identifiers = [*self.identifiers()]
        origin = Origin(self.names, self.parse, self.index, identifiers, self.rows, sep, self.coded)
        return {
            "name": self.request.name,
            "ids": ids,
            "labels": None if self.label is None else labels[ids],
            "dropped": {i: labels[i] for i in lost.tolist()},
            "_origin": origin,
        }

    def _report(self, gaps: dict[int, np.ndarray], lost: np.ndarray) -> None:
        worst = sorted((i for i in gaps if gaps[i][lost].any()), key=lambda i: -gaps[i].sum())
        share = f"{counted(len(lost), 'row')} of {len(self.rows):,}"
        where = f"under {listing([self.names[i] for i in worst])}."
        if 2 * len(lost) > len(self.rows):
            where += f" The emptiest, {self.names[worst[0]]!r}, lacks {gaps[worst[0]].sum():,}: "
            where += "you can do without it by changing columns= or label=."
        if self.request.if_missing == "error":
            argument = "missing" if isinstance(self.request.missing, str) else "if_missing"
            column = self.names[min(i for i in gaps if gaps[i][lost[0]])]
            n_last = len(self.rows) - lost[0]
            are_last = len(lost) == n_last <= MOST_NOTES
            notes = f" If they are notes, pass footer={n_last + self.n_notes}." if are_last else ""
            raise ValueError(
                f"row {self.rows[lost[0]]:,}{self.quote(lost[:1])}, column {column!r} has no "
                f"value: it is empty, infinite, or a mark such as n/a. Values are missing in "
                f'{share}, {where} Fill them in, or pass {argument}="drop" to leave those rows out.'
                f"{notes}"
            )
        if len(lost) + len(self.totals) == len(self.rows):
            raise ValueError(f"every row has a missing value, {where}")
        self.request.notes.append(f"dropped {share}{self.quote(lost)} for missing values {where}")


def unique(names: list[str]) -> list[str]:
    """The names, with each repeat marked by its position."""
    found: dict[str, None] = {}
    for position, name in enumerate(names):
        while name in found:
            name = f"{name} (column {position})"
        found[name] = None
    return list(found)


def as_labels(column: np.ndarray, request: Request) -> np.ndarray:
    """Class names as written, less the spaces round them."""
    codes, cells = pd.factorize(column)
    cells = pd.Index([unicodedata.normalize("NFC", cell.strip()) for cell in cells], dtype=object)
    names = cells.unique().sort_values()
    if alike := names[names.map(fold).duplicated(keep=False)].tolist():
        advice = "If they are the same class, spell them alike in the file."
        request.notes.append(
            f"the classes {listing(alike)} differ only in case or spacing. {advice}"
        )
    return cells.to_numpy()[codes]
