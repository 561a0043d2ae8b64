"""Settling the decimal mark, and reading the numbers that pandas left as text."""

import numpy as np

from ._columns import display_names
from ._layout import Layout
from ._messages import shown
from ._numbers import distinct, is_missing, is_number, marks_shown, mostly_numbers, value
from ._parse import NO_MARK

_TRUTH = {"true": 1.0, "false": 0.0}
_ASK = 'Pass decimal="," if commas mark decimals, or decimal="." if points do.'


def sample_marks(layout: Layout, positions: list[int]) -> set[str]:
    """The decimal marks that the first rows prove, in those of the columns that hold numbers."""
    marks: set[str] = set()
    for i in positions:
        cells = [row.cells[i] for row in layout.sample[:20] if i < len(row.cells)]
        if mostly_numbers(cells):
            marks |= marks_shown(cells, layout.dialect.sep).keys()
    return marks - {"?"}


def to_numbers(
    layout: Layout, columns: dict[int, np.ndarray], decimal: str | None, proven: set[str]
) -> dict[int, np.ndarray]:
    """The columns as floats, NaN for gaps. A cell that is neither is an error."""
    sep, names = layout.dialect.sep, display_names(layout.header)
    texts = {i: distinct(column) for i, column in columns.items() if column.dtype == object}
    examples = {i: marks_shown(cells, sep) for i, (_, cells) in texts.items() if not decimal}
    proven = proven.union(*examples.values()) - {"?"}
    numbers = dict(columns)
    for i, (codes, cells) in texts.items():
        if all(cell.lower() in _TRUTH or is_missing(cell) for cell in cells):
            numbers[i] = np.array([_TRUTH.get(cell.lower(), np.nan) for cell in cells])[codes]
            continue

        def place(cell: str, i: int = i) -> str:
            codes, cells = texts[i]
            row = layout.row_number(int(np.argmax(codes == cells.index(cell))))
            return f"{shown(cell)} in row {row:,}, column {shown(names[i])}"

        mark = decimal
        if mark is None:
            seen = examples[i]
            if "." in seen and "," in seen:
                raise ValueError(
                    f"{place(seen['.'])} and {place(seen[','])} use different decimal marks. "
                    f"Write them alike in the file. {_ASK}"
                )
            mark = _infer_mark(seen, proven, sep)
            if mark is None:
                raise ValueError(f"{place(seen['?'])} could be a decimal or thousands. {_ASK}")
        values = np.array([value(cell, mark) for cell in cells])
        for cell in (cells[k] for k in np.flatnonzero(np.isnan(values))):
            if is_number(cell):
                raise ValueError(f"{place(cell)} is not a number with decimal={mark!r}. {_ASK}")
            if not is_missing(cell):
                raise ValueError(
                    f"{place(cell)} is not a number. Correct or delete it, or choose other "
                    "features with columns=. If it is a title or a header, pass skip= or header=."
                )
        numbers[i] = values[codes]
    return numbers


def _infer_mark(seen: dict[str, str], proven: set[str], sep: str) -> str | None:
    """A column's decimal mark: by its own cells, else by the rest of the file."""
    if own := seen.keys() - {"?"}:
        return own.pop()
    if not seen:
        return "."
    if len(proven) == 1:
        return next(iter(proven))
    # 1.234 is a decimal unless something, such as semicolons, points to decimal commas.
    return "." if not proven and seen["?"].count(".") and sep != ";" else None


def safe_mark(layout: Layout, proven: set[str]) -> str:
    """The decimal mark that pandas can be given without settling an ambiguity unseen."""
    if len(proven) == 1:
        return next(iter(proven))
    sep = layout.dialect.sep
    points = sep == "," or (sep != ";" and layout.data.find(b",", layout.sample[0].offset) < 0)
    return "." if points and not proven else NO_MARK
