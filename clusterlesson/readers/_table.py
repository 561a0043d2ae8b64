"""Columns of numbers as a Table."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import numpy as np
import pandas as pd

from .._data import Table, is_missing
from .._threads import cut
from ._codes import Codes
from ._columns import ID_NAME, Columns, from_frame, from_text
from ._margins import find_totals
from ._numbers import MONEY, is_number, mark_shown, mostly_numbers, split_unit, to_float
from ._request import Request, counted, listing
from ._source import read_files

_TRUTH = {"true": 1.0, "false": 0.0}
_ASK = 'Pass decimal="," if commas mark decimals, or decimal="." if points do.'


class _MixedError(ValueError):
    """A column's cells are not all numbers of one unit."""


def read_table(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    label: str | int | None = None,
    columns: Iterable[str | int] | None = None,
    missing: Literal["error", "drop", "keep"] | Codes = "error",
    if_missing: Literal["error", "drop", "keep"] | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    sep: str | None = None,
    skip: int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Table:
    """Read numbers from CSV, TSV, space-separated text (plain or compressed), xlsx or a DataFrame.

    `label` is the column of classes and `columns` are the features, by name or by position from
    0. By default the features are all columns of numbers but identifiers, and a warning names the
    rest. A missing value is an error, unless `missing="drop"` drops its row, or
    `missing="keep"` leaves NaN in its place. Both drop a row that has no class.

    `missing` may instead give the codes that mean "no answer": a list for all columns, such as
    `[99, -999, "refused"]`, or a dict by column, such as `{"age": [-1]}`. All missing values are
    then kept as NaN, unless `if_missing` is "drop" or "error".

    The layout is detected. Where a file is ambiguous, a ValueError asks for one of `decimal` (the
    decimal mark), `header` (whether there is one), `sep` (the separator), `skip` (the number of
    lines above the table), `encoding` or `sheet` (a name or a position).
    """
    several = isinstance(columns, Iterable) and not isinstance(columns, str)
    keys: list | None = None if columns is None else [*columns] if several else [columns]
    label = None if label is False else label
    with Request(
        source=path,
        label=label,
        columns=keys,
        missing=missing,
        if_missing=if_missing,
        decimal=decimal,
        header=header,
        sep=sep,
        skip=skip,
        encoding=encoding,
        sheet=sheet,
    ) as ask:
        if isinstance(path, pd.DataFrame):
            table = from_frame(ask)
        elif ask.source.is_dir():
            raise ValueError("this is a folder. Give one file in it, or use read_corpus.")
        else:
            table = from_text(read_files(ask.source), ask)
        chosen = [table.find(key, "columns") for key in keys or []]
        if keys == [] or table.label in chosen or len(set(chosen)) < len(chosen):
            raise ValueError("columns= must list one or more, once each, without the label.")
        mixed = _read_numbers(table, chosen)
        features, left_out = (chosen, {}) if chosen else _features(table, mixed)
        gaps = {i: ~np.isfinite(table.values[i]) for i in features if ask.if_missing != "keep"}
        shared = table.complete_rows(gaps)
        X = np.empty((len(shared["ids"]), len(features)))
        for block in cut(len(X), 5000):  # turned on its side within the cache, with no second copy
            X[block] = np.transpose([table.values[i][shared["ids"][block]] for i in features])
        if ask.if_missing == "keep":
            X[np.isinf(X)] = np.nan
        names = [table.names[i] for i in features]
        return Table(**shared, X=X, feature_names=names, left_out=left_out)


def _read_numbers(table: Columns, chosen: list[int]) -> set[int]:
    """Turn text into numbers, and set the totals aside. Return the columns of mixed formats."""
    samples = {i: _sample(table.values[i]) for i in table.others}
    wanted = chosen or [i for i in table.others if _holds_numbers(table, i, samples[i])]
    for i in wanted:
        with suppress(ValueError):  # the cell at fault may be the name of a total
            table.values[i] = _as_numbers(table, i)
    table.totals = find_totals(table.values)
    if table.totals:
        numbers = ", ".join(f"{row:,}" for row in table.rows[table.totals[:10]])
        table.request.notes.append(
            f"dropped {counted(len(table.totals), 'row')} of totals or averages: row {numbers}"
            f"{table.quote(np.array(table.totals))}. If that is data, rename it or move it."
        )
    mixed = set()
    for i in wanted:
        if table.values[i].dtype != object:
            continue
        table.values[i] = table.values[i].copy()  # pandas gives it read-only
        table.values[i][table.totals] = ""
        if not chosen and table.is_code(i):
            continue
        try:
            table.values[i] = _as_numbers(table, i)
        except _MixedError as error:
            if chosen or mostly_numbers(samples[i]):
                raise
            mixed.add(i)
            table.request.notes.append(str(error))
    return mixed


def _sample(column: np.ndarray) -> list[str]:
    filled = column[column != ""] if column.dtype == object else []
    return [cell.strip() for cell in filled[:: len(filled) // 2000 + 1]]


def _holds_numbers(table: Columns, i: int, sample: list[str]) -> bool:
    if not sample or table.is_code(i):
        return False
    if re.fullmatch(ID_NAME, table.names[i]):  # where 12B is no amount
        return mostly_numbers(sample)
    return mostly_numbers(split_unit(cell)[0] for cell in sample)


def _as_numbers(table: Columns, i: int) -> np.ndarray:
    """A column that the parse left as text, with NaN for gaps. Any other word is an error."""
    if table.values[i].dtype != object:
        return table.values[i]
    codes, cells = pd.factorize(table.values[i])
    cells = [cell.strip() for cell in cells]
    if all(cell.lower() in _TRUTH or is_missing(cell) for cell in cells):
        return np.array([_TRUTH.get(cell.lower(), np.nan) for cell in cells])[codes]

    def place(cell: str) -> str:
        row = table.rows[np.argmax(codes == cells.index(cell))]
        return f"{listing([cell])} in row {row:,}, column {table.names[i]!r}"

    numbers = []
    units: dict[str, str] = {}  # each with the first cell that has it
    shown: dict[str | None, str] = {}  # and so each decimal mark
    for cell in cells:
        number, unit = split_unit(cell)
        numbers.append(number)
        if not is_number(number):
            if not is_missing(cell):
                advice = "Correct it, or choose other columns=. For a title, pass skip= or header=."
                raise _MixedError(f"{place(cell)} is not a number. {advice}")
        elif unit or number != "0":
            units.setdefault(unit, cell)
            if not table.request.decimal:
                shown.setdefault(mark_shown(number, table.sep, unit), cell)
    if any(re.fullmatch(MONEY, unit) for unit in units):
        units.pop("", None)  # accounts show the currency on some lines only
    if len(units) > 1:
        first, second, *_ = units.values()
        raise _MixedError(f"{place(second)} has another unit than {first!r}. Write them alike.")

    # The decimal mark is the caller's, or is shown by this column, or else by the other columns.
    if "." in shown and "," in shown:
        fault = f"{place(shown[','])} and {shown['.']!r} use different decimal marks"
        raise ValueError(f"{fault}. Write them alike.")
    marks = {".", ","} & shown.keys() or table.marks
    if "?" in shown and len(marks) != 1:
        raise ValueError(f"{place(shown['?'])} could be a decimal or thousands. {_ASK}")
    mark = "," if marks == {","} else "."
    values = np.array([to_float(number, mark) for number in numbers])
    for at in np.flatnonzero(np.isnan(values)):
        if not is_missing(cells[at]):
            raise ValueError(f"{place(cells[at])} is not a number with decimal={mark!r}. {_ASK}")
    return values[codes] / (100 if "%" in units else 1)  # as a workbook stores a percentage


def _holds_dates(name: str, column: np.ndarray) -> bool:
    """Whether numbers are named as dates and lie where dates do: 45293 in Excel, or 20240102."""
    if not re.search(r"(?i:(?<![a-z])(date|datum|fecha)(?![a-z])|^day$)|[a-z]Date", name):
        return False
    low, high = np.nanmin(column), np.nanmax(column)
    return bool(1000 < low <= high < 73_000 or 19_000_000 < low <= high < 21_000_000)


def _features(table: Columns, mixed: set[int]) -> tuple[list[int], dict[str, str]]:
    """The columns that are measurements, and why each of the others is not, also as a note."""
    features = []
    left_out = {}
    advice = "Pass columns= to choose the features, or label= to name a column of classes."
    for i in table.others:
        name = table.names[i]
        column = table.values[i]
        is_text = column.dtype == object
        if all(is_missing(c.strip()) for c in column) if is_text else np.isnan(column).all():
            if table.header[i]:
                left_out[name] = "empty"
        elif i in mixed:
            left_out[name] = "mixed formats"
        elif table.is_code(i):
            left_out[name] = "identifiers" if table.is_identifier(i) else "codes"
        elif is_text:
            left_out[name] = "identifiers" if table.is_identifier(i) else "text or dates"
            head = set(column[:100])  # documents are varied, and several words or a line long
            if 2 * len(head) > len(column[:100]) and len("".join(head).encode()) > 25 * len(head):
                advice += f" To cluster documents, use read_corpus with text={name!r}."
        elif _holds_dates(name, column):
            left_out[name] = "text or dates"
        elif not table.is_identifier(i):
            features.append(i)
        elif not table.is_unnamed(i) or (column % 1).any() or len({*column}) < len(column):
            left_out[name] = "identifiers"  # plain row numbers need no note
    by_reason = {why: [n for n in left_out if left_out[n] == why] for why in left_out.values()}
    summary = "; ".join(f"{listing(names)} ({why})" for why, names in by_reason.items())
    if not features:
        advice = "For documents, use read_corpus with text=. If columns were missed, pass sep=."
        raise ValueError(f"no column of numbers is left to cluster: {summary or 'none'}. {advice}")
    if summary:
        table.request.notes.append(f"left out {summary}. {advice}")
    return features, left_out
