"""Columns of numbers as a Table."""

import os
import re
from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd

from .._data import Table, is_missing
from .._threads import cut
from ._amounts import holds_words, read_amounts
from ._codes import Codes
from ._columns import Columns, from_frame, from_text
from ._identifiers import holds_dates, may_name_rows
from ._request import Request, listing
from ._source import read_files

# The columns that write_clusters adds, as they are named once or again.
_SAVED = re.compile(r"(cluster|matched class)( \(column \d+\))*")
_EARLIER = "earlier clusters"


def read_table(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    label: str | int | None = None,
    columns: Iterable[str | int] | None = None,
    identifier: str | int | None = None,
    missing: Literal["error", "drop", "keep"] | Codes = "error",
    if_missing: Literal["error", "drop", "keep"] | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | None = None,
    header_rows: int | None = None,
    sep: str | None = None,
    skip: int | None = None,
    footer: int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    categories: bool = False,
) -> Table:
    """Read numbers from CSV, TSV, space-separated text (plain or compressed), xlsx or a DataFrame.

    `label` is the column of classes and `columns` are the features, by name or by position from
    0. By default the features are all columns of numbers but identifiers, and a warning names the
    rest. A missing value is an error, unless `missing="drop"` drops its row, or
    `missing="keep"` leaves NaN in its place. Both drop a row that has no class.

    `missing` may instead give the codes that mean "no answer": a list for all columns, such as
    `[99, -999, "refused"]`, or a dict by column, such as `{"age": [-1]}`. All missing values are
    then kept as NaN, unless `if_missing` is "drop" or "error".

    With `categories=True`, `columns` may name columns of text too, and a table needs no numbers.
    Such columns are listed in `left_out`, with no warning, and their values are in `cells`.

    The layout is detected. Where a file reads in two ways, a ValueError asks for one of `decimal`
    (the decimal mark), `header` (whether there is one), `header_rows` (how many rows it has, of
    which the first holds the names), `identifier` (the column that names the rows, or False if the
    first numbers are measurements), `sep` (the separator), `skip` (the number of lines above the
    table), `footer` (the number of rows of notes and summaries below it), `encoding` or `sheet` (a
    name or a position).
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
        header_rows=header_rows,
        footer=footer,
        identifier=identifier,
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
        if chosen:
            features, left_out = _chosen_features(table, chosen, categories)
        else:
            features, left_out = _found_features(table, categories)
        gaps = {i: ~np.isfinite(table.values[i]) for i in features if ask.if_missing != "keep"}
        shared = table.complete_rows(gaps)
        X = np.empty((len(shared["ids"]), len(features)))
        for block in cut(len(X), 5000):  # turned on its side within the cache, with no second copy
            X[block] = np.transpose([table.values[i][shared["ids"][block]] for i in features])
        if ask.if_missing == "keep":
            X[np.isinf(X)] = np.nan
        names = [table.names[i] for i in features]
        return Table(**shared, X=X, feature_names=names, left_out=left_out)


def _chosen_features(
    table: Columns, chosen: list[int], categories: bool
) -> tuple[list[int], dict[str, str]]:
    """The caller's columns as numbers, and those that may stay text."""
    words = [i for i in chosen if categories and holds_words(table, i)]
    features = [i for i in chosen if i not in words]
    if features:
        read_amounts(table, features)
    return features, {table.names[i]: "text or dates" for i in words}


def _found_features(table: Columns, categories: bool) -> tuple[list[int], dict[str, str]]:
    """The columns that are measurements, and why each of the others is not."""
    as_written = [*table.values]
    mixed = read_amounts(table, [])
    reasons = {i: "mixed formats" if i in mixed else _why_not(table, i) for i in table.others}
    if all(reasons.values()) and not categories:
        reasons |= _clusters_alone(table, reasons)
    features = [i for i in table.others if not reasons[i]]
    if table.request.identifier is None:
        _ask_if_identifier(table, reasons, as_written)
    left_out = {table.names[i]: why for i, why in reasons.items() if why and _is_missed(table, i)}
    if categories:
        return features, left_out
    if not features:
        raise ValueError(
            f"no column of numbers is left to cluster: {_by_reason(left_out) or 'none'}. For "
            "documents, use read_corpus with text=. If columns were missed, pass sep= or columns=."
        )
    if left_out:
        table.request.notes.append(f"left out {_by_reason(left_out)}. {_advice(table, reasons)}")
    return features, left_out


def _clusters_alone(table: Columns, reasons: dict[int, str]) -> dict[int, str]:
    """A file of nothing but saved clusters is opened for their sake, so they are its numbers."""
    saved = [i for i in reasons if reasons[i] == _EARLIER and table.values[i].dtype != object]
    if saved:
        table.request.notes.append(
            "its only numbers are earlier clusters. To cluster the rows again, read their source."
        )
    return dict.fromkeys(saved, "")


def _by_reason(left_out: dict[str, str]) -> str:
    by_reason = {why: [n for n in left_out if left_out[n] == why] for why in left_out.values()}
    return "; ".join(f"{listing(names)} ({why})" for why, names in by_reason.items())


def _advice(table: Columns, reasons: dict[int, str]) -> str:
    advice = "Pass columns= to choose the features, or label= to name a column of classes."
    for i, why in reasons.items():
        if why in ("identifiers", "text or dates") and _holds_documents(table.values[i]):
            advice += f" To cluster documents, use read_corpus with text={table.names[i]!r}."
    return advice


def _why_not(table: Columns, i: int) -> str:
    """Why a column is no feature, or "" if it is one."""
    name, column = table.names[i], table.values[i]
    if _is_empty(column):
        return "empty"
    if _SAVED.fullmatch(name.lower()):
        return _EARLIER
    if column.dtype != object and i != table.identifier and holds_dates(name, table.data(i)):
        return "text or dates"
    if table.is_identifier(i):
        return "identifiers"
    if table.is_code(i):
        return "codes"
    return "text or dates" if column.dtype == object else ""


def _is_empty(column: np.ndarray) -> bool:
    if column.dtype == object:
        return all(is_missing(cell.strip()) for cell in column)
    return bool(np.isnan(column).all())


def _is_missed(table: Columns, i: int) -> bool:
    """Whether anyone would look for a column. Row numbers and nameless blanks need no mention."""
    column = table.values[i]
    if _is_empty(column):
        return bool(table.header[i])
    if not table.is_unnamed(i) or column.dtype == object:
        return True
    return bool((column % 1).any()) or len({*column}) < len(column)


def _holds_documents(column: np.ndarray) -> bool:
    """Documents are varied, and several words or a line long."""
    head = set(column[:100]) if column.dtype == object else set()
    return 2 * len(head) > len(column[:100]) and len("".join(head).encode()) > 25 * len(head)


def _ask_if_identifier(table: Columns, reasons: dict[int, str], as_written: list) -> None:
    """Ask about the first column of numbers, unless it is settled or has units or separators."""
    numbers = (i for i in reasons if table.values[i].dtype != object and i >= table.first)
    i = next((i for i in numbers if reasons[i] in ("", "identifiers")), None)
    if i is None or reasons[i] or not may_name_rows(table.data(i)):
        return
    cells = np.delete(as_written[i], table.totals)
    if cells.dtype != object or all(c.isdecimal() or is_missing(c) for c in map(str.strip, cells)):
        name = table.names[i]
        raise ValueError(
            f"the first column of numbers, {name!r}, holds whole numbers that never repeat. Pass "
            f"identifier={name!r} if they name the rows, as customer numbers do, or "
            "identifier=False if they measure something."
        )
