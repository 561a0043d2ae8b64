"""Turn the columns that the parse left as text into numbers, all under one decimal mark."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from .._data import is_missing
from ._columns import Columns
from ._identifiers import ID_NAME
from ._numbers import MONEY, is_number, marks_shown, mostly_numbers, split_unit, to_float
from ._request import listing

_TRUTH = {"true": 1.0, "false": 0.0}
_ASK = 'Pass decimal="," if commas mark decimals, or decimal="." if points do.'


class _MixedError(ValueError):
    """A column's cells are not all numbers of one unit."""


class _OtherMarkError(ValueError):
    """A whole column is written with the other decimal mark, and so may hold lists or versions."""


def _place(table: Columns, i: int, at: int, cell: str) -> str:
    return f"{listing([cell])} in row {table.rows[at]:,}, column {table.names[i]!r}"


class _Written:
    """A column of text, as its distinct cells, each with its number and unit."""

    def __init__(self, table: Columns, i: int) -> None:
        self.table, self.i = table, i
        self.which, distinct = pd.factorize(table.values[i])
        self.cells = [cell.strip() for cell in distinct]
        self.parts = [split_unit(cell) for cell in self.cells]
        self.marks = marks_shown(self.cells, table.sep)

    def place(self, cell: str) -> str:
        at = int(np.argmax(self.which == self.cells.index(cell)))
        return _place(self.table, self.i, at, cell)

    def question(self) -> str:
        """The two readings of the first doubtful cell, each with the argument that gives it."""
        cell = self.marks["?"]
        number, _ = split_unit(cell)
        mark, other = ",." if "," in number else ".,"
        is_list = np.isnan(to_float(number, other))
        reading = "a list, which leaves its column out" if is_list else "thousands"
        return (
            f'{self.place(cell)} reads in two ways. Pass decimal="{mark}" to read it as a decimal, '
            f'or decimal="{other}" to read it as {reading}.'
        )

    def as_numbers(self, mark: str) -> np.ndarray:
        """The column with NaN for gaps. Any other word is an error."""
        if all(cell.lower() in _TRUTH or is_missing(cell) for cell in self.cells):
            return np.array([_TRUTH.get(cell.lower(), np.nan) for cell in self.cells])[self.which]
        unit = self._one_unit()
        values = np.array([to_float(number, mark) for number, _ in self.parts])
        for cell in (self.cells[at] for at in np.flatnonzero(np.isnan(values))):
            if not is_missing(cell):
                fault = f"{self.place(cell)} is not a number, as the decimal mark is {mark!r}"
                if mark in self.marks:
                    raise ValueError(f"{fault}. Write the column's numbers alike.")
                raise _OtherMarkError(f"{fault}. If it is one, write it with that mark.")
        return values[self.which] / (100 if unit == "%" else 1)  # as a workbook stores them

    def _one_unit(self) -> str:
        units: dict[str, str] = {}  # each with the first cell that has it
        for cell, (number, unit) in zip(self.cells, self.parts, strict=True):
            if is_number(number):
                if unit or number != "0":
                    units.setdefault(unit, cell)
            elif not is_missing(cell):
                raise _MixedError(
                    f"{self.place(cell)} is not a number. Correct it, or choose other columns=. If "
                    f'it means "no answer", pass missing=[{listing([cell])}]; for rows above the '
                    "table, skip=; for rows below it, footer=."
                )
        if any(re.fullmatch(MONEY, unit) for unit in units):
            units.pop("", None)  # accounts show the currency on some lines only
        if len(units) > 1:
            first, second, *_ = units.values()
            raise _MixedError(
                f"{self.place(second)} is not written like {first!r}. If these are amounts, give "
                "them one unit. If they are codes, leave the column out of columns=."
            )
        return next(iter(units), "")


def read_amounts(table: Columns, chosen: list[int]) -> set[int]:
    """Turn text into numbers, and set the totals aside. Return the columns of mixed formats."""
    texts = [i for i in chosen or table.others if table.values[i].dtype == object]
    written = {i: _Written(table, i) for i in texts if chosen or _holds_amounts(table, i)}
    mark = _decimal_mark(table, chosen or table.others, written)
    for i, column in written.items():
        with suppress(ValueError):  # the cell at fault may be the name of a total
            table.values[i] = column.as_numbers(mark)
    table.set_totals_aside()

    mixed = set()
    for i in (i for i in written if table.values[i].dtype == object):
        is_plain = mostly_numbers(_sample(table.values[i]))
        table.values[i] = table.values[i].copy()  # pandas gives it read-only
        table.values[i][table.totals] = ""
        if not chosen and table.is_code(i):
            continue
        try:
            table.values[i] = _Written(table, i).as_numbers(mark)
        except (_MixedError, _OtherMarkError) as error:
            if chosen or (is_plain and isinstance(error, _MixedError)):
                raise
            mixed.add(i)
            table.request.notes.append(str(error))
    return mixed


def holds_words(table: Columns, i: int) -> bool:
    """Whether a column holds text or codes, and not amounts."""
    column = table.values[i]
    return column.dtype == object and bool(_sample(column)) and not _holds_amounts(table, i)


def _sample(column: np.ndarray) -> list[str]:
    filled = column[column != ""]
    return [cell.strip() for cell in filled[:: len(filled) // 2000 + 1]]


def _holds_amounts(table: Columns, i: int) -> bool:
    sample = _sample(table.values[i])
    if not sample or table.is_code(i):
        return False
    if ID_NAME.fullmatch(table.names[i]):  # where 12B is no amount
        return mostly_numbers(sample)
    return mostly_numbers(split_unit(cell)[0] for cell in sample)


def _decimal_mark(table: Columns, wanted: list[int], written: dict[int, _Written]) -> str:
    """The file's one decimal mark: the caller's, or the only one that the wanted columns prove."""
    given = table.request.decimal
    proofs = _proofs(table, wanted, written)
    if given and proofs and given not in proofs:
        (proof,) = proofs.values()
        raise ValueError(f"{proof} is not a number with decimal={given!r}. {_ASK}")
    if given:
        return given
    if len(proofs) == 2:
        raise ValueError(
            f"{proofs[',']} and {proofs['.']} use different decimal marks, and a file has one. "
            f"Write them alike, or choose one and leave out the columns that have the other. {_ASK}"
        )
    doubts = [column for column in written.values() if "?" in column.marks]
    if doubts and not proofs:  # the columns that were not chosen may tell
        texts = [i for i in table.others if table.values[i].dtype == object and i not in wanted]
        rest = {i: _Written(table, i) for i in texts if _holds_amounts(table, i)}
        proofs = _proofs(table, table.others, rest)
        if len(proofs) != 1:
            raise ValueError(doubts[0].question())
    return next(iter(proofs), ".")


def _proofs(table: Columns, wanted: list[int], written: dict[int, _Written]) -> dict[str, str]:
    """Each decimal mark that some cell proves, with that cell's place."""
    proofs: dict[str, str] = {}
    for column in written.values():
        for mark in column.marks.keys() - {"?"}:
            proofs.setdefault(mark, column.place(column.marks[mark]))
    if table.mark and table.mark not in proofs and written:
        for i in (i for i in wanted if table.values[i].dtype.kind == "f"):  # the parse read these
            values = table.values[i]
            fractions = np.flatnonzero(np.isfinite(values) & (values != values.round()))
            if len(fractions):
                cell = str(values[fractions[0]]).replace(".", table.mark)
                proofs[table.mark] = _place(table, i, fractions[0], cell)
                break
    return proofs
