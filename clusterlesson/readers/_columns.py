"""Finding a column by name or position, and reading one as classes."""

import re
import unicodedata
from collections import defaultdict
from numbers import Integral

import numpy as np

from ._messages import listing
from ._numbers import distinct


def fold(name: str) -> str:
    """A name without the differences of case, spacing and accent storage."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_unnamed(name: str) -> bool:
    """Whether a header cell is blank, or is what pandas or readr puts in place of a blank."""
    return bool(re.fullmatch(r"|Unnamed: \d+(\.\d+)?|\.\.\.1", name))


def display_names(header: list[str]) -> list[str]:
    """A different, non-empty name for each column."""
    names: dict[str, None] = {}
    for position, name in enumerate(header):
        name = " ".join(name.split()) or f"column {position}"
        while name in names:
            name = f"{name} (column {position})"
        names[name] = None
    return list(names)


def find_column(header: list[str], key: object, argument: str) -> int:
    """The position of the column that `argument=key` means."""
    if isinstance(key, Integral) and not isinstance(key, bool):
        if -len(header) <= int(key) < len(header):
            return int(key) % len(header)
    elif isinstance(key, str):
        names = display_names(header)
        matches = [i for i, name in enumerate(header) if name == key] or [
            i for i, name in enumerate(names) if fold(name) == fold(key)
        ]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise ValueError(
                f"several columns are called {key!r}. Give {argument}= the position of the one "
                f"you mean: {' or '.join(map(str, matches))}."
            )
    else:
        raise ValueError(f"{argument}= takes a column's name or its position; got {key!r}.")
    known = (
        f"The columns are {listing(display_names(header), 60)}."
        if any(header)
        else "No header was found; if the first row is one, pass header=True."
    )
    raise ValueError(
        f"there is no column {key!r}. {known} Give {argument}= a name, or a position from 0 to "
        f"{len(header) - 1}."
    )


def as_labels(column: np.ndarray, notes: list[str]) -> np.ndarray:
    """Class names as written, less the spaces round them."""
    codes, cells = distinct(column)
    cells = [unicodedata.normalize("NFC", cell.replace("\r\n", "\n")) for cell in cells]
    spellings = defaultdict(set)
    for cell in cells:
        spellings[fold(cell)].add(cell)
    if alike := [name for group in spellings.values() if len(group) > 1 for name in sorted(group)]:
        notes.append(
            f"the classes {listing(alike)} differ only in case or spacing, and are kept apart. "
            "If they are the same class, spell them alike in the file."
        )
    return np.array(cells, dtype=object)[codes]
