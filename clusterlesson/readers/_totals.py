"""Rows that sum up others: totals, subtotals and means. They are known by their arithmetic.

A row is dropped where chance cannot explain that arithmetic, and asked about where it just might.
"""

import math
import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ._request import Request, counted, listing

_MOST_CLOSING = 8  # rows of summaries at the end: R's and pandas' own summaries have no more
_LARGEST_GROUP = 1000  # rows under one subtotal
_MOST_REPEATS = 10  # so many subtotals of one row each are only rows that repeat
_MOST_COLUMNS = 20  # more would add time, and no certainty
_MOST_ROUNDING = 0.02  # the share of a total by which its rounded parts may miss it
_FEW_TERMS = 3  # two numbers often add up to a third by chance,
_ENOUGH_TERMS = 6  # and six hardly ever
_COMMON = 0.05  # the share of a column from which a value is one of its usual ones
_RARE = 0.01  # a likeness that ordinary rows show less often than this is worth a question,
_VERY_RARE = 0.001  # and this is taken as proof
# Such a name lowers the evidence needed, but proves nothing: Total is a company too.
_SUMMARY = re.compile(r"(?i)^\s*((grand )?totals?|sum|mean|average):?\s*$")
_SUBTOTAL = re.compile(r"(?i)\b(sub)?totals?\b")


class _Verdict(IntEnum):
    NO = 0
    MAYBE = 1
    SURELY = 2


class _Column(NamedTuple):
    """A column's numbers in the rows that a summary would be of."""

    total: float
    size: int
    sample: np.ndarray


class _Sheet:
    """A table's columns of numbers, and the columns of text that name its rows."""

    def __init__(self, columns: list[np.ndarray]) -> None:
        self.n_rows = len(columns[0])
        self.numbers = [column for column in columns if column.dtype != object][:_MOST_COLUMNS]
        self.texts = [column for column in columns if column.dtype == object]
        self._whole = [(known.sum(), len(known)) for known in map(_known, self.numbers)]

    def take(self, rows: int | slice) -> np.ndarray:
        return np.array([column[rows] for column in self.numbers], dtype=float).T

    def without(self, rows: list[int]) -> list[_Column]:
        """The columns less some rows. A sample from all over serves for all but their totals."""
        kept = np.setdiff1d(np.arange(0, self.n_rows, self.n_rows // 1000 + 1), rows)
        found = []
        for column, (total, size) in zip(self.numbers, self._whole, strict=True):
            gone = _known(column[rows])
            found.append(_Column(total - gone.sum(), size - len(gone), _known(column[kept])))
        return found

    def is_called(self, at: int, name: re.Pattern) -> bool:
        return any(name.search(column[at]) for column in self.texts)

    def has_usual_text(self, at: int) -> bool:
        """Whether a row has no name of its own, but only texts that rows above it have too."""
        seen = (column[at].strip() and column[at] in column[:at] for column in self.texts)
        return bool(self.texts) and all(seen)


def find_totals(
    columns: list[np.ndarray], rows: np.ndarray, n_notes: int, request: Request
) -> list[int]:
    """The positions of the rows that sum up others. `n_notes` rows of notes followed `rows`."""
    sheet = _Sheet(columns)
    if request.footer == 0 or not sheet.numbers:
        return []
    # The top row may be a grand total, and so part of no group.
    found = (_subtotals(sheet, top=0) or _subtotals(sheet, top=1)) if sheet.texts else []
    closing, verdict = _closing_rows(sheet, found)
    if verdict == _Verdict.SURELY:
        found += closing
    elif verdict == _Verdict.MAYBE:
        _ask(sheet, closing[0], rows[closing[0]], n_notes, request)
    if _as_sum(sheet, 0, sheet.without([0, *found])) == _Verdict.SURELY:
        found.append(0)
    return sorted(found)


def _ask(sheet: _Sheet, at: int, number: int, n_notes: int, request: Request) -> None:
    names = [column[at] for column in sheet.texts if column[at].strip()]
    row = f"row {number:,} ({listing(names[:1])})" if names else f"row {number:,}"
    count = sheet.n_rows - at + n_notes
    doubt = (
        f"{row} may start a summary of the rows above, such as their total or mean. If so, pass "
        f"footer={count} to leave out {counted(count, 'row')} at the end"
    )
    if request.footer is None:
        raise ValueError(f"{doubt}. If it is data, pass footer={n_notes}.")
    request.notes.append(f"{doubt}.")


def _subtotals(sheet: _Sheet, top: int) -> list[int]:
    """Walk down the table, from each row that adds up the group above it to the next."""
    found: list[int] = []
    adds_up = np.ones(len(sheet.numbers), bool)  # the columns that have done so in every group
    terms = np.zeros(len(sheet.numbers), int)  # by column, the numbers that were added up,
    sums = np.zeros(len(sheet.numbers), int)  # and the groups that had several to add
    while top + 1 < sheet.n_rows:
        group, fits = _next_group(sheet.take(slice(top, top + _LARGEST_GROUP)))
        only_repeats = len(found) > _MOST_REPEATS and not sums.any()
        if 2 * np.sum(adds_up & fits) < len(fits) or only_repeats:
            break
        adds_up &= fits
        added = np.count_nonzero(group, axis=0)
        terms += np.where(added > 1, added, 0)  # a row that repeats another is no evidence
        sums += added > 1
        found.append(top + len(group))
        top = found[-1] + 1
    reaches_the_end = top + 1 >= sheet.n_rows  # but for a grand total
    if reaches_the_end and terms[adds_up & (sums > 1)].sum() >= _ENOUGH_TERMS:
        return found
    return [at for at in found if sheet.is_called(at, _SUBTOTAL)]


def _next_group(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first rows, as far as the one that adds them up in most columns, and those columns."""
    rows = np.nan_to_num(rows, posinf=0, neginf=0)
    steps = np.array([_step(column) for column in rows.T])
    sizes = np.arange(1, len(rows))[:, np.newaxis]
    fits = abs(rows[:-1].cumsum(axis=0) - rows[1:]) <= _rounding(rows[1:], sizes, steps)
    last = np.flatnonzero(fits.sum(axis=1) == fits.sum(axis=1).max())[-1]
    return rows[: last + 1], fits[last]


def _closing_rows(sheet: _Sheet, subtotals: list[int]) -> tuple[list[int], _Verdict]:
    """Try the last row, then the last two, and so on, as summaries of all the rest."""
    data = np.delete(np.arange(sheet.n_rows), subtotals)
    most = min(_MOST_CLOSING, max(2, len(data) // 3), len(data) - 2)  # they are few beside the data
    doubtful: list[int] = []
    for count in range(1, most + 1):
        tail = data[-count:].tolist()
        rest = sheet.without(subtotals + tail)
        verdicts = [max(_as_sum(sheet, at, rest), _as_mean(sheet, at, rest)) for at in tail]
        if max(verdicts) == _Verdict.SURELY:  # rows beside it may be medians, or else data
            return tail, _Verdict.SURELY if all(verdicts) else _Verdict.MAYBE
        if sheet.has_usual_text(tail[0]):
            break
        if all(v or sheet.is_called(at, _SUMMARY) for v, at in zip(verdicts, tail, strict=True)):
            doubtful = tail
    return doubtful, _Verdict.MAYBE if doubtful else _Verdict.NO


def _as_sum(sheet: _Sheet, at: int, rest: list[_Column]) -> _Verdict:
    """Whether a row is the sum of the rest, in most of the columns where it is the largest."""
    sums, misses, terms = 0, 0, 0
    for cell, column in zip(sheet.take(at), rest, strict=True):
        largest = abs(column.sample).max(initial=0)
        if not (largest and 0 < abs(cell) < np.inf):
            continue
        # The cells may be rounded, but 1,024 is no sum of 1, 2, 4 … 512.
        step = _step(column.sample) if abs(cell) > 2 * largest else 0
        fits = abs(column.total - cell) <= _rounding(cell, column.size, step)
        if fits and sheet.is_called(at, _SUMMARY):
            return _Verdict.SURELY
        if abs(cell) > largest and not fits:
            misses += 1
        elif abs(cell) > largest and np.count_nonzero(column.sample) >= _FEW_TERMS:
            sums += 1
            terms += int(np.count_nonzero(column.sample))
    if sums <= misses:
        return _Verdict.NO
    if terms >= _ENOUGH_TERMS:
        return _Verdict.SURELY
    return _Verdict.MAYBE if sheet.texts else _Verdict.NO


def _as_mean(sheet: _Sheet, at: int, rest: list[_Column]) -> _Verdict:
    """Whether a row is the mean of the rest in most columns, as an ordinary row would seldom be."""
    cells = zip(sheet.take(at), rest, strict=True)
    tried = [_chance_of_mean(x, c) for x, c in cells if np.isfinite(x) and len(set(c.sample)) > 1]
    chances = [chance for chance in tried if chance is not None]
    if 2 * len(chances) <= len(tried) or sheet.has_usual_text(at):
        return _Verdict.NO
    chance = math.prod(chances) * math.comb(len(tried), len(chances))  # any columns might match
    if sheet.is_called(at, _SUMMARY) or (chance < _VERY_RARE and sheet.texts):
        return _Verdict.SURELY  # with no name at all, it may be the centre of a design
    return _Verdict.MAYBE if chance < _RARE else _Verdict.NO


def _chance_of_mean(cell: float, column: _Column) -> float | None:
    """How often an ordinary cell matches the mean as this one does, or None if it does not."""
    distance = abs(cell - column.total / column.size)
    width = _step(np.array([cell]))  # of the values that would be written as this cell is
    if distance > width / 2 * (1 + 1 / np.sqrt(column.size)):  # the others may be rounded too
        return None
    if np.sum(column.sample == cell) > max(1, _COMMON * len(column.sample)):
        return 1.0  # a rating of 3 is no evidence, though the mean is 3.1
    step = _step(column.sample)
    if width < step or distance <= 1e-9 * abs(cell):  # a digit that no other has, or no rounding:
        width = min(width, step) / column.size  # either befalls one row in `size`
    return min(1.0, width / (np.sqrt(2 * np.pi) * column.sample.std(ddof=1)))  # a bell curve's peak


def _rounding(
    total: float | np.ndarray, size: int | np.ndarray, step: float | np.ndarray
) -> np.ndarray:
    """How far the sum of `size` cells, each rounded to `step`, may lie from their total."""
    scale = np.abs(total)
    return np.clip(step * np.sqrt(size - 1), 1e-9 * scale, _MOST_ROUNDING * scale)


def _step(values: np.ndarray) -> float:
    """The last decimal place that the first values use: 0.01 for 1.5 and 2.25."""
    values = values[:100]
    places = (n for n in range(9) if (abs(values.round(n) - values) <= 1e-12 * abs(values)).all())
    return 10.0 ** -next(places, 9)


def _known(values: np.ndarray) -> np.ndarray:
    return values[np.isfinite(values)].astype(float, copy=False)
