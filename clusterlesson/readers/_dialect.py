"""What a table's first rows show: its titles, its header, and how its columns are written."""

from dataclasses import dataclass
from typing import NamedTuple

from .._data import is_missing
from ._header import is_header
from ._numbers import PADDED, is_number, marks_shown, mostly_numbers, split_unit
from ._request import Request, listing
from ._rows import SPACES, Row, ragged_error, used, usual

_QUALTRICS = '{"ImportId":'  # starts each cell of the last header row that Qualtrics writes


class Dialect(NamedTuple):
    sep: str
    quoted: bool
    header: list[str]  # a cell for each column, "" where it has no name
    first: Row  # the first row of data
    words: set[int]  # the columns that start with text or codes
    mark: str | None  # the decimal mark, unless the first rows leave it in doubt


@dataclass(frozen=True)
class _Shape:
    """What a row of data looks like."""

    width: int  # its cells
    filled: int  # the same, less the empty ones that separators at the end of a line add
    units: dict[int, set[str]]  # the columns of numbers, each with the units that it shows

    def bare(self, cells: list[str]) -> list[str]:
        """The cells without their columns' units. Above plain numbers, "24h" stays a name."""
        parts = enumerate(map(split_unit, cells))
        return [
            number if unit in self.units.get(i, ()) else cells[i] for i, (number, unit) in parts
        ]

    def amounts(self, cells: list[str]) -> list[str]:
        """What a row has in the columns of numbers."""
        return [cell for i, cell in enumerate(self.bare(cells)) if i in self.units]

    def is_data(self, cells: list[str]) -> bool:
        """Whether a row has numbers where they belong, or is a full row with gaps there."""
        amounts = self.amounts(cells)
        only_gaps = bool(amounts) and all(map(is_missing, amounts)) and used(cells) >= self.filled
        return only_gaps or mostly_numbers(amounts)

    def is_heading(self, cells: list[str]) -> bool:
        """Whether a row has words in most of the places where numbers belong."""
        words = [cell for cell in self.amounts(cells) if not (is_number(cell) or is_missing(cell))]
        return 2 * len(words) > len(self.units)


def find_dialect(rows: list[Row], sep: str, quoted: bool, request: Request) -> Dialect:
    """Learn what data looks like from the lower rows, and then sort out the rows above it."""
    rows = _with_codes_as_gaps(rows, request)
    shape = _shape_of_data(rows)
    n_titles = _count_titles(rows, shape) if request.skip is None else 0
    titles, top, below = rows[:n_titles], rows[n_titles], rows[n_titles + 1 :]
    names = _line_up(top, below, shape, request)
    if _has_header(names, below, shape, request):
        body = below[_count_header_rows(top, below, shape, request) - 1 :]
    else:
        names, body = [""] * shape.width, [top, *below]
        _mention_titles(titles, request)
    if not body:
        raise ValueError("it has a header but no rows of data. If it is data, pass header=False.")

    width = max(used(names), *(min(used(row.cells), len(names)) for row in body))
    columns = [[cell for row in body for cell in row.cells[i : i + 1]] for i in range(width)]
    words = {i for i, cells in enumerate(columns) if _is_text(cells)}
    mark = request.decimal or _first_mark([c for i, c in enumerate(columns) if i not in words], sep)
    return Dialect(
        sep, quoted, [names[0].removeprefix("# "), *names[1:width]], body[0], words, mark
    )


def _with_codes_as_gaps(rows: list[Row], request: Request) -> list[Row]:
    """The rows with "?" for each word that `missing=` lists, lest it be taken for a heading."""
    codes = [*request.codes, *(code for own in request.column_codes.values() for code in own)]
    words = {code.casefold() for code in codes if isinstance(code, str) and not is_number(code)}
    words.discard("")
    return [r._replace(cells=["?" if c.casefold() in words else c for c in r.cells]) for r in rows]


def _shape_of_data(rows: list[Row]) -> _Shape:
    """Titles and headers stand at the top, so the lower half of the rows shows the data."""
    width = usual(len(row.cells) for row in rows)
    even = [row.cells for row in rows if len(row.cells) == width]
    units = {}
    for i, cells in enumerate(zip(*even[len(even) // 2 :], strict=True)):
        numbers, shown = zip(*map(split_unit, cells), strict=True)
        if mostly_numbers(numbers):
            units[i] = {"", *shown}
    return _Shape(width, usual(map(used, even)), units)


def _count_titles(rows: list[Row], shape: _Shape) -> int:
    count = 0
    while count + 1 < len(rows) and _is_title(rows[count], rows[count + 1 : count + 10], shape):
        count += 1
    return count


def _is_title(row: Row, following: list[Row], shape: _Shape) -> bool:
    """Whether a row stands above the table. The more it could be the header, the more it takes."""
    cells = row.cells
    is_comment = cells[0].startswith("#")
    is_apart = is_comment or following[0].number > row.number + 1
    is_lone = sum(map(bool, cells)) == 1
    is_stub = is_lone and used(cells) < shape.filled
    spans_table = shape.filled <= used(cells) <= shape.width
    if not shape.units:  # among text alone, any row that spans the table may be the header
        return is_stub or (is_apart and not spans_table)
    if any(used(r.cells) >= shape.filled and not shape.is_data(r.cells) for r in following):
        return is_apart or is_lone or not spans_table  # the header is still to come
    # Only data follows, so this row is the header or data, unless it is far too short for either.
    if is_comment and len(cells) not in (shape.width, shape.width + 1):
        return True
    return (is_stub or 2 * used(cells) <= shape.filled) and not shape.is_data(cells)


def _mention_titles(titles: list[Row], request: Request) -> None:
    """With no header between them, a title may be a row of data that lacks most of its cells."""
    if left := [row.cells[0] for row in titles if not row.cells[0].startswith("#")]:
        request.notes.append(f"left out {listing(left, 6)} as a title. If not, pass skip=.")


def _line_up(top: Row, below: list[Row], shape: _Shape, request: Request) -> list[str]:
    """The top row with a cell for each column: NumPy writes one more, and R one fewer."""
    cells = top.cells
    if cells[0] == "#" and len(cells) == shape.width + 1:
        return cells[1:]
    may_be_header = not shape.is_data(cells) if request.header is None else request.header
    if len(cells) != shape.filled - 1 or not may_be_header:
        return cells
    row_names = [row.cells[0] for row in below]  # which R's write.table gives no heading
    if len({name for name in row_names if name.isdecimal() or not is_number(name)}) < len(below):
        raise ragged_error(top.number, cells, shape.filled)
    if row_names != [str(i + 1) for i in range(len(below))] and mostly_numbers(row_names):
        request.notes.append("the header is one cell short, so column 0 was taken for names.")
    return ["", *cells]


def _has_header(top: list[str], below: list[Row], shape: _Shape, request: Request) -> bool:
    if request.header is not None:
        return request.header
    body = [shape.bare(row.cells) for row in below if len(row.cells) >= len(top)]
    return is_header(shape.bare(top), body, [*shape.units], request)


def _count_header_rows(top: Row, below: list[Row], shape: _Shape, request: Request) -> int:
    """Several rows of headings leave open which has the names, unless Qualtrics wrote them."""
    if request.header_rows:
        return request.header_rows
    for count, row in enumerate(below[:2], start=2):
        if row.cells[0].startswith(_QUALTRICS):
            return count
    extra = next((n for n, row in enumerate(below) if not shape.is_heading(row.cells)), 0)
    if extra and not request.prose:  # documents may be anything
        second, last = below[0], below[extra - 1]
        raise ValueError(
            f"row {second.number:,} has words where numbers belong "
            f"({listing(shape.amounts(second.cells), 6)}), so the header may have several rows. "
            f"Pass header_rows={extra + 1} if the column names are in row {top.number:,}, or "
            f"skip={last.number - 1} if they are in row {last.number:,}. If such words mean "
            '"no answer", list them in missing=.'
        )
    return 1


def _is_text(cells: list[str]) -> bool:
    """Whether a column must be parsed as text, to keep its words or the zeros of its codes."""
    return (any(cells) and not mostly_numbers(cells)) or any(map(PADDED.fullmatch, cells))


def _first_mark(columns: list[list[str]], sep: str) -> str | None:
    """The one decimal mark that these cells prove. Commas and spaces tend to go with points."""
    shown = [marks_shown(cells, sep) for cells in columns]
    if not any(shown) and sep in (",", SPACES):
        return "."
    proven = {mark for marks in shown for mark in marks} - {"?"}
    return proven.pop() if len(proven) == 1 else None
