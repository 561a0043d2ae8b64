"""Numbers as people write them: either decimal mark, grouped digits, and gaps."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_GAPS = ["", "?", "-", "--", "–", "—", ".", "..", "NA", "N/A", "N.A.", "NaN", "NULL", "None"]
_GAPS += ["<NA>", "missing", "Inf", "-Inf", "+Inf", "Infinity", "-Infinity", "\\N"]
_GAPS += ["#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"]
MISSING = frozenset(_GAPS) | {gap.lower() for gap in _GAPS}

_GROUPING = " \xa0\u202f\u2009'’"
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> re.Pattern[str]:
    other = re.escape(_OTHER[mark])
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+"
    if mark == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in _OTHER}
_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(_GROUPING + other, ""), mark: ".", "−": "-"})
    for mark, other in _OTHER.items()
}


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    return bool(_PATTERNS["."].fullmatch(cell) or _PATTERNS[","].fullmatch(cell))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that hold anything hold a number."""
    found = [is_number(cell) for cell in cells if not is_missing(cell)]
    return bool(found) and 2 * sum(found) >= len(found)


def marks_shown(cells: Iterable[str], sep: str) -> dict[str, str]:
    """An example of each decimal mark that the cells prove; under "?", one that reads both ways.

    Between commas, 1.234 is taken to prove a decimal point.
    """
    examples: dict[str, str] = {}
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(cell)]
            if len(marks) == 2:
                kind = "." if sep == "," and "." in cell else "?"
                # Of the two, 1,234 is the example to keep: it has no usual reading.
                if kind not in examples or ("," in cell and "," not in examples[kind]):
                    examples[kind] = cell
            elif marks:
                examples.setdefault(marks[0], cell)
    return examples


def value(cell: str, mark: str) -> float:
    """The number in a cell, or NaN."""
    return float(cell.translate(_PLAIN[mark])) if _PATTERNS[mark].fullmatch(cell) else np.nan


def distinct(column: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The different cells of a text column, trimmed, and each row's position among them."""
    codes, cells = pd.factorize(column)
    return codes, [cell.strip() for cell in cells]
