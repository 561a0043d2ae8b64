"""Whether a table's top row names its columns, or is data like the rows below it."""

from statistics import median

import numpy as np

from .._data import is_missing
from ._numbers import is_number, to_float
from ._request import Request, listing
from ._rows import fold, names_given

_OUR_NAMES = {"text", "label"}  # what the arguments call the documents and the classes


class _TopRow:
    """The top row's cells, sorted by how they compare with their columns."""

    def __init__(self, cells: list[str], body: list[list[str]], numeric: list[int]) -> None:
        self.cells, self.body = cells, body
        self.numeric = [i for i in numeric if i < len(cells) and not is_missing(cells[i])]
        words = [i for i, cell in enumerate(cells) if not is_number(cell) and not is_missing(cell)]
        below = {i: [row[i] for row in body if row[i]] for i in words}
        self.misplaced = [i for i in words if i in self.numeric]  # words above numbers
        self.new = [i for i in words if cells[i] not in below[i]]
        self.unlike = [i for i in self.new if _is_unlike(cells[i], below[i])]
        self.recurs = self.new != words  # a word that recurs below it is a value


def is_header(top: list[str], body: list[list[str]], numeric: list[int], request: Request) -> bool:
    """Compare each cell of the top row with its column. If that does not settle it, ask.

    `numeric` gives the columns that hold numbers further down.
    """
    row = _TopRow(top, body, numeric)
    if _is_surely_names(row, request):
        return True
    if not _may_be_names(row):
        return False
    doubt = f"the first row ({listing(top, 6)}) could be column names or data"
    if not row.numeric and not request.prose:
        doubt = f"it is all text, so try read_corpus with text=. If not, {doubt}"
    raise ValueError(f"{doubt}. Pass header=True if it is names, or header=False if it is not.")


def _is_surely_names(row: _TopRow, request: Request) -> bool:
    cells = row.cells
    if any(fold(cells[i]) in names_given(request) | _OUR_NAMES for i in row.new):
        return True
    if len(cells) > 1 and cells == ["", *map(str, range(len(cells) - 1))]:
        return True  # pandas numbers unnamed columns, and leaves the cell above its index blank
    if row.numeric:
        return 2 * len(row.misplaced) >= len(row.numeric)
    if names_given(request) or not row.body:
        return True
    return not row.recurs and 2 * len(row.unlike) >= len(cells)


def _may_be_names(row: _TopRow) -> bool:
    if not row.numeric:
        return bool(row.new) and not row.recurs
    if row.misplaced or row.unlike:
        return True
    if row.recurs:
        return False
    values = np.array([[to_float(r[i], ".") for i in row.numeric] for r in [row.cells, *row.body]])
    return (bool(row.new) and _could_be_numbering(values[0])) or _stands_out(values)


def _is_unlike(word: str, column: list[str]) -> bool:
    """Whether a word that is not in a column stands above a few categories, or above phrases."""
    if not column:
        return False
    are_categories = 2 * len(set(column)) <= len(column)
    are_phrases = word.isidentifier() and median(map(len, column)) > 3 * len(word)
    return are_categories or are_phrases


def _could_be_numbering(top: np.ndarray) -> bool:
    """Whether numbers are whole and never repeat, as those that name samples or doses are."""
    return bool(np.all(top % 1 == 0)) and len(np.unique(top)) == len(top)


def _stands_out(values: np.ndarray) -> bool:
    """Whether the top row rises, as years or wavelengths do, in a way that no other row shares."""
    steps = np.diff(values).round(9)
    n = values.shape[1]
    whole = np.all(values % 1 == 0, axis=1)
    rises = np.all(steps > 0, axis=1)
    years = whole & (abs(values - 1950) <= 150).all(axis=1)
    evenly = (steps == steps[:, :1]).all(axis=1)
    traits = [years, whole & (n > 1), evenly & (n > 2), rises & (n > 7)]
    return len(values) > 1 and rises[0] and any(t[0] and not t[1:].any() for t in traits)
