"""One sheet of a workbook as CSV, so that both formats follow the same rules."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from ._messages import listing
from ._source import check_size


def sheet_as_csv(
    data: bytes, sheet: str | int | None, decimal: str | None, notes: list[str]
) -> bytes:
    import openpyxl  # slow to import, and most files do not need it

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                rows, size = [], 0
                for row in _rows(_choose(book.worksheets, sheet, notes)):
                    rows.append([_as_text(value, decimal or ".") for value in row])
                    size += sum(map(len, rows[-1])) + len(row)
                    check_size(size)  # one stored string can fill any number of cells
    except (KeyError, IndexError, TypeError, SyntaxError, OSError) as error:
        raise ValueError(
            f"this workbook is damaged ({error}). Open it in a spreadsheet and save it again."
        ) from None
    width = max(map(len, rows), default=0)
    check_size(width * len(rows))
    writer.writerows(row + [""] * (width - len(row)) if row else [] for row in rows)
    return out.getvalue().encode("utf-8")


def _rows(worksheet: Any) -> Iterator[list[object]]:
    worksheet.reset_dimensions()  # some programs state a wrong size, which would cut the table
    for values in worksheet.iter_rows(values_only=True):
        row = list(values)
        while row and row[-1] is None:
            row.pop()
        yield row


def _is_remarks(worksheet: Any) -> bool:
    """Whether a sheet is only a few lines of text, as a "Read me" is."""
    rows = list(islice(filter(None, _rows(worksheet)), 21))
    return len(rows) <= 20 and all(len(row) == 1 and isinstance(row[0], str) for row in rows)


def _choose(worksheets: list[Any], sheet: str | int | None, notes: list[str]) -> Any:
    titles = [worksheet.title for worksheet in worksheets]
    if sheet is None:
        filled = [worksheet for worksheet in worksheets if any(_rows(worksheet))]
        if len(filled) <= 1:
            return (filled or worksheets)[0]
        names = [worksheet.title for worksheet in filled]
        tables = [worksheet for worksheet in filled if not _is_remarks(worksheet)]
        if len(tables) != 1:
            raise ValueError(
                f"it has several sheets: {listing(names)}. Choose one, as in sheet={names[0]!r}."
            )
        names.remove(tables[0].title)
        notes.append(
            f"read the sheet {tables[0].title!r} and not {listing(names)}, which seemed to be "
            "remarks. Pass sheet= to choose."
        )
        return tables[0]
    for position, title in enumerate(titles):
        if sheet in (position, position - len(titles)) or (
            isinstance(sheet, str) and sheet.strip().casefold() == title.strip().casefold()
        ):
            return worksheets[position]
    raise ValueError(f"there is no sheet {sheet!r}. Set sheet= to one of {listing(titles)}.")


def _as_text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else str(value)
