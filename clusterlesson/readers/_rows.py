"""From text to its first rows of cells, and the separator that parts them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ._numbers import is_number, split_unit
from ._request import Request, counted, listing

SPACES = " "  # as a separator: any run of spaces and tabs
ONE_COLUMN = "\x1f"  # a separator that no text holds
_SEPARATORS = ["\t", ";", ",", "|", SPACES]


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: from 1, counting titles, the header and blank rows
    line: int  # the lines of text above it
    cells: list[str]


class _Split(NamedTuple):
    """How well a separator explains the first rows."""

    titles: int  # the rows above the first of the usual width
    even: float  # the share of the rows from there on that have that width
    numbers: float  # the share of cells that are numbers

    def rank(self) -> tuple[bool, int, float]:
        """Rows of one width count most, then few titles, and then many numbers."""
        return self.even == 1, -self.titles if self.even == 1 else 0, self.even + self.numbers


def fold(name: str) -> str:
    """A name without the differences of case, spacing and accent storage."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_given(request: Request) -> set[str]:
    """The column names that the caller used."""
    keys = [request.label, request.text, request.identifier, *request.column_codes]
    return {fold(key) for key in [*keys, *(request.columns or [])] if isinstance(key, str)}


def first_rows(text: str, sep: str, quoted: bool = True, skip: int = 0) -> list[Row]:
    """The first rows that are not blank, with their cells trimmed."""
    lines = (m[0] if m[0].strip() else "\n" for m in re.finditer(".*\n", text))
    if sep == SPACES:
        lines = (s.replace("\t", " ").replace('\\"', '""').strip(" \n") + "\n" for s in lines)
    quote = '"' if quoted else "\0"
    reader = csv.reader(lines, delimiter=sep, quotechar=quote, skipinitialspace=True)
    found: list[Row] = []
    line = 0
    limit = csv.field_size_limit(2**31 - 1)
    for number, cells in enumerate(reader, start=skip + 1):
        if used(cells) or (found and sep == ONE_COLUMN and cells == [""]):
            found.append(Row(number, line, [cell.strip() for cell in cells]))
        line = reader.line_num
        if len(found) == 100 or (len(found) >= 12 and len(found) * len(cells) > 10_000):
            break
    csv.field_size_limit(limit)  # it is a global setting
    return found


def used(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def usual(widths: Iterable[int]) -> int:
    """The commonest width. Rows of one cell, as titles are, count only if all are so."""
    counts = Counter(width for width in widths if width > 1)
    return counts.most_common(1)[0][0] if counts else 1


def ragged_error(number: int, cells: list[str], width: int) -> ValueError:
    return ValueError(
        f"the rows are ragged: row {number:,} has {counted(len(cells), 'cell')} where the table "
        f"has {width:,} ({listing(cells, 6)}). Mend that row, and put quotes round text that holds "
        "the separator. If the separator was mistaken, pass sep=; for lines above the table, "
        "skip=; for rows below it, footer=."
    )


def find_separator(text: str, request: Request) -> str:
    """The separator that best explains the first rows."""
    if _is_one_column(text, request):
        return ONE_COLUMN
    splits = {sep: split for sep in _SEPARATORS if (split := _try_separator(text, sep))}
    if SPACES in splits and not _spaces_separate(splits, text, request):
        del splits[SPACES]
    return max(splits, key=lambda sep: splits[sep].rank(), default=ONE_COLUMN)


def _is_one_column(text: str, request: Request) -> bool:
    """Whether each line is one cell, although it holds commas or spaces."""
    top, *rest = [row.cells[0] for row in first_rows(text, ONE_COLUMN, quoted=False)] or [""]
    if request.prose and fold(top.strip('"')) in (names_given(request) or {"text"}):
        return True  # documents under their heading
    if rest and top.isidentifier() and all(split_unit(line)[1] for line in rest):
        return True  # amounts such as "5 kg"
    if not any(rest) or not all(re.fullmatch(r"([-+−]?\d+(,\d+)?)?", line) for line in rest):
        return False
    # Each line is like "1,5", which is one decimal or two whole numbers.
    if "," not in top:
        return True
    if is_number(top) and not request.decimal and request.header is None:
        raise ValueError(
            f'{top!r} could be one number or two. Pass decimal="," if it is one, or sep="," if two.'
        )
    return is_number(top) and request.decimal == ","


def _try_separator(text: str, sep: str) -> _Split | None:
    """What a separator makes of the first rows, or None if it leaves most of them whole."""
    rows = [row.cells for row in first_rows(text, sep)]
    late = rows[len(rows) // 2 :]
    if not rows or 2 * sum(len(cells) > 1 for cells in late) < len(late):
        return None
    widths = [len(cells) for cells in rows]
    titles = widths.index(usual(widths))
    even = widths.count(widths[titles]) / (len(rows) - titles)
    sample = [cell for cells in late[:10] for cell in cells]
    if not titles or len(rows) - titles > 2:  # with less to go on, "5 kg" may be two cells
        sample = [split_unit(cell)[0] for cell in sample]
    return _Split(titles, even, sum(map(is_number, sample)) / len(sample))


def _spaces_separate(splits: dict[str, _Split], text: str, request: Request) -> bool:
    """Spaces also part words, so they must be the only good explanation."""
    spaces = splits[SPACES]
    for sep, split in splits.items():
        to_beat = spaces.numbers if sep == "," else 0  # commas may be decimal marks
        if sep != SPACES and split.even >= spaces.even and split.numbers > to_beat:
            return False
    return text.startswith('"') if request.prose else spaces.numbers > 0
