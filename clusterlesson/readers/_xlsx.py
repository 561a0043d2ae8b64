"""One sheet of a workbook as CSV, so that both formats follow the same rules."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from ._messages import listing
from ._source import check_size


def sheet_as_csv(data: bytes, sheet: str | int | None, decimal: str | None) -> bytes:
    import openpyxl  # slow to import, and most files do not need it

    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                rows, size = [], 0
                for row in _rows(_choose(book.worksheets, sheet)):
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


def _choose(worksheets: list[Any], sheet: str | int | None) -> Any:
    titles = [worksheet.title for worksheet in worksheets]
    if sheet is None:
        filled = [worksheet for worksheet in worksheets if any(_rows(worksheet))]
        if len(filled) > 1:
            names = [worksheet.title for worksheet in filled]
            raise ValueError(
                f"it has several sheets: {listing(names)}. Choose one, as in sheet={names[0]!r}."
            )
        return (filled or worksheets)[0]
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
