"""Where the table starts: titles, the header, and the first row of data."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from ._dialect import Row, usual
from ._first_row import is_header
from ._messages import counted, listing
from ._numbers import is_missing, is_number, mostly_numbers


def used(cells: Sequence[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def ragged(row: Row, width: int) -> ValueError:
    return ValueError(
        f"the rows are ragged: row {row.number:,} has {counted(len(row.cells), 'cell')} where "
        f"the table has {width:,} ({listing(row.cells, 6)}). Mend or delete that row, and put "
        "quotes round text that contains the separator. If the separator was mistaken, pass "
        "sep=; if lines above the table were, pass skip=."
    )


def split_header(
    found: list[Row], header: bool | None, wanted: list[str], titles: bool, notes: list[str]
) -> tuple[list[str] | None, list[Row]]:
    """The column names, if the sample has any, and its rows of data."""
    width = usual(len(row.cells) for row in found)
    full = usual(used(row.cells) for row in found if len(row.cells) == width)
    even = [row.cells for row in found if len(row.cells) == width]
    late = even[len(even) // 2 :] or even
    numeric = [i for i in range(width) if mostly_numbers(cells[i] for cells in late)]
    start = _start(found, width, full, numeric) if titles else 0
    skipped, (first, *body) = found[:start], found[start:]

    cells = first.cells
    short = len(cells) == width - 1 and full == width and _has_row_names(body)  # R's write.table
    if cells[0] == "#" and len(cells) == width + 1:  # numpy.savetxt's header
        cells = cells[1:]
    elif short and (header or (header is None and not _is_data(cells, numeric))):
        cells = ["", *cells]
        names = [row.cells[0] for row in body]
        if names[0].isdecimal() and names != [str(i + 1) for i in range(len(names))]:
            notes.append(
                "the header is one cell short, so the first column was taken for row names, "
                "as R writes them. If it is data, add its name to the header."
            )
    if header is None:
        header = is_header(cells, [row.cells for row in body], numeric, wanted)

    for row in skipped:
        words = [cell for cell in row.cells if cell]
        if words[0].startswith("#") or (header and 2 * sum(map(is_number, words)) <= len(words)):
            continue
        if not header and len(words) > 1:
            raise ragged(row, width)
        notes.append(
            f"row {row.number} ({listing(words, 6)}) was taken for a title and left out. "
            "Pass skip= to say how many lines come before the table."
        )
    if not header:
        return None, [first, *body]
    if len(cells) < full and all(used(row.cells) > len(cells) for row in body):
        raise ragged(first, full)
    return [cells[0].removeprefix("# "), *cells[1:]], body


def _is_data(cells: list[str], numeric: list[int]) -> bool:
    there = [cells[i] for i in numeric if i < len(cells)]
    gaps = len(there) == len(numeric) and any(there) and all(map(is_missing, there))
    return gaps or mostly_numbers(there)


def _start(found: list[Row], width: int, full: int, numeric: list[int]) -> int:
    """The position in the sample of the header or, with no header, of the first data."""

    def filled(row: Row) -> int:
        return sum(map(bool, row.cells))

    def spans(row: Row) -> bool:
        wide = used(row.cells) >= full and (used(row.cells) <= width or row.cells[0] == "#")
        return wide and 2 * filled(row) >= min(filled(found[-1]), full)

    def is_title(row: Row) -> bool:
        words = [(i, cell) for i, cell in enumerate(row.cells) if cell]
        if len(words) == 1 and len(row.cells) == width:
            i, word = words[0]
            if any(other.cells[i : i + 1] == [word] for other in found if other is not row):
                return False  # a class, in a row that has nothing else
        if not numeric:
            return filled(row) == 1 < full and used(row.cells) < full
        lone_word = filled(row) == 1 and not mostly_numbers(row.cells) and len(numeric) > 1
        short = len(row.cells) < full and not is_number(row.cells[0])
        comment = row.cells[0] == "#" or row.cells[0].startswith("# ")
        return lone_word or short or comment or not _is_data(row.cells, numeric)

    lead = list(takewhile(is_title, found))
    first_full = next((i for i, row in enumerate(found[:10]) if spans(row)), 0)
    if len(lead) < first_full and len(numeric) > 1:  # a title with a number in it, over a header
        cells = found[first_full].cells
        if all(cells[i : i + 1] and not _is_data(cells, [i]) and cells[i] for i in numeric[1:]):
            return first_full
    if len(lead) == len(found):
        return 0
    if not numeric:
        # Without numbers to go by, a title is whatever has the wrong width before a blank row.
        gap = next(
            (i for i, (a, b) in enumerate(pairwise(found[:10])) if b.number > a.number + 1), -1
        )
        above = found[: gap + 1]
        return max(len(lead), len(above)) if not any(map(spans, above)) else len(lead)
    if not lead:
        return 0
    last = len(lead) - 1
    if len(lead[last].cells) == width - 1 and filled(lead[last]) > 1:
        return last
    headers = [i for i, row in enumerate(lead) if spans(row)]
    if not headers:
        fits = len(lead[last].cells) == width and filled(lead[last]) > 1
        return last if fits else last + 1
    # Of several rows that could be the header, a blank row or a # sets a title apart. Otherwise
    # the first is taken, so that the others are reported as cells that are not numbers.
    start = headers[-1]
    while (
        start - 1 in headers
        and lead[start - 1].number + 1 == lead[start].number
        and not lead[start - 1].cells[0].startswith("#")
    ):
        start -= 1
    return start


def _has_row_names(body: list[Row]) -> bool:
    names = [row.cells[0] for row in body]
    whole_or_words = all(name.isdecimal() or not is_number(name) for name in names)
    return bool(names) and whole_or_words and len(set(names)) == len(names)
