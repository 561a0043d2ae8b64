"""The notes below a table: its source, footnotes and the like."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from .._data import is_missing
from ._numbers import is_number, mostly_numbers, split_unit
from ._request import Request, counted, listing
from ._source import cell_text

MOST_NOTES = 40  # rows
_HEADED = re.compile(r"[^\W\d]+\s?[:\uff1a]")  # "Source:", "Quelle:", "Remarque :"
_MARKED = re.compile(r"[#*†©(※]|.*(:(\s|$)|\uff1a)")


@dataclass(frozen=True)
class _LateRow:
    """One of a table's last rows."""

    filled: list[str]  # its cells that hold anything
    above: list[str]  # some of the cells above the first of those
    width: int  # of the table
    is_ragged: bool

    @property
    def is_sparse(self) -> bool:
        """Whether it lacks the form of a row: it is ragged, one cell, or a caption and a value."""
        is_caption = len(self.filled) == 2 < self.width and self.filled[0].endswith(":")
        return self.is_ragged or len(self.filled) == 1 or is_caption

    def opens_with(self, pattern: re.Pattern) -> bool:
        """Whether a sparse row starts in this way, as no row above it does."""
        starts_so = self.is_sparse and bool(pattern.match(self.filled[0]))
        return starts_so and not any(map(pattern.match, self.above))

    @property
    def is_stray_text(self) -> bool:
        """Whether it is one text that cannot be a name with gaps beside it."""
        is_lone = len(self.filled) == 1 < self.width
        return is_lone and (self.is_ragged or mostly_numbers(self.above))


def first_note(
    columns: list[np.ndarray], rows: np.ndarray, ragged: Collection[int], request: Request
) -> int:
    """The position at which the notes below a table start; with none, the number of rows.

    Walk up from the bottom until a row holds data. Of the rows passed, the notes start at the
    highest that follows a blank row or is written as a note.
    """
    if request.footer is not None:
        if request.footer >= len(rows):
            held = counted(len(rows), "row")
            raise ValueError(f"footer={request.footer} leaves none of its {held}. Pass fewer.")
        return len(rows) - request.footer
    if request.prose and len(columns) == 1:
        return len(rows)
    start, doubtful = len(rows), ""
    usual_step = np.diff(rows).min(initial=len(rows) + MOST_NOTES)  # 2 if all are double-spaced
    for at in range(len(rows) - 1, max(len(rows) - MOST_NOTES, 0), -1):
        row = _late_row(columns, at, rows[at] in ragged)
        if _holds_data(row, columns, at, request):
            break
        if rows[at] - rows[at - 1] > usual_step or row.opens_with(_HEADED):
            start, doubtful = at, ""
        elif not request.prose and (row.opens_with(_MARKED) or row.is_stray_text):
            start, doubtful = at, row.filled[0]
    if doubtful:
        note = f"took row {rows[start]:,} ({listing([doubtful])}) and any below it for notes"
        request.notes.append(f"{note}. If it is data, pass footer={len(rows) - start - 1}.")
    return start


def _late_row(columns: list[np.ndarray], at: int, is_ragged: bool) -> _LateRow:
    cells = [cell_text(column[at]).strip() for column in columns]
    filled = [i for i, cell in enumerate(cells) if not is_missing(cell)]
    # The upper half only, since the cells just above may be notes too.
    above = [cell_text(c).strip() for i in filled[:1] for c in columns[i][: min(at // 2 + 1, 100)]]
    return _LateRow([cells[i] for i in filled], above, len(cells), is_ragged)


def _holds_data(row: _LateRow, columns: list[np.ndarray], at: int, request: Request) -> bool:
    if not row.filled or is_number(row.filled[0]):
        return True
    if row.opens_with(_HEADED) or (row.opens_with(_MARKED) and not request.prose):
        return False
    if _has_amounts(row.filled[1:]):
        return True
    # A full row of text is data where the other rows are text too.
    is_text = request.prose or not _has_amounts([cell_text(c[at // 2]).strip() for c in columns])
    return is_text and not row.is_sparse


def _has_amounts(cells: list[str]) -> bool:
    return any(is_number(split_unit(cell)[0]) for cell in cells)
