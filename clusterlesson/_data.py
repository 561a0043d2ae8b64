"""What every loader and reader returns: a table of numbers, or a corpus of texts."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

_GAPS = r"\?|--?|–|—|\.\.?|n/?a|n\.a\.|nan|null|none|<na>|missing|[-+]?inf(inity)?|\\n"
_MISSING = re.compile(rf"(?i)|{_GAPS}|#(n/a|div/0!|value!|num!|ref!|name\?|null!)")


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the usual marks for no value."""
    return bool(_MISSING.fullmatch(cell))


@dataclass(frozen=True)
class Origin:
    """What is kept of the table that rows were read from, so as to save their clusters with it."""

    names: list[str]
    parse: Callable[[Collection[int]], list[np.ndarray]]
    index: dict[str, np.ndarray]  # a DataFrame's names for its rows
    identifiers: list[str]  # the columns that name the rows
    lines: np.ndarray  # each row's line in a spreadsheet, which shows where blank rows were
    sep: str
    coded: dict[str, np.ndarray]  # by column, the rows that hold a code for "no answer"

    def cells(self, but: Collection[str] = ()) -> dict[str, np.ndarray]:
        """Each column as it was written. Few callers need them, so they are parsed on demand."""
        unwanted = [at for at, name in enumerate(self.names) if name in but]  # quicker as numbers
        columns = self.index | dict(zip(self.names, self.parse(unwanted), strict=True))
        return {name: column for name, column in columns.items() if name not in but}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _Rows:
    name: str
    ids: np.ndarray
    labels: np.ndarray | None = None
    # Rows of the source that a reader dropped: id → label, which is "" where there is none.
    dropped: dict[int, str] = field(default_factory=dict)
    _origin: Origin | None = None

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Every column of the source as text, with None for a gap, and a row for each of `ids`."""
        return self.cells_but(())

    def cells_but(self, names: Collection[str], *, keep_words: bool = False) -> pd.DataFrame:
        """As `cells`, without some columns, which saves the time of turning them into text.

        With `keep_words`, a mark that is all letters, such as NA or None, is text and no gap.
        """

        def is_gap(text: str) -> bool:
            return is_missing(text) and not (keep_words and text.isalpha())

        if self._origin is None:
            return pd.DataFrame(index=range(len(self.ids)), columns=[], dtype=object)
        found = {}
        for name, column in self._origin.cells(but=names).items():
            coded = np.isin(self.ids, self._origin.coded.get(name, []))
            texts = [cell.strip() for cell in np.where(coded, "", column[self.ids])]
            found[name] = [None if is_gap(text) else text for text in texts]
        return pd.DataFrame(found, index=range(len(self.ids)), dtype=object)

    @cached_property
    def target_names(self) -> list[str] | None:
        """The classes, sorted; by value where all of them are whole numbers."""
        if self.labels is None:
            return None
        names = sorted(pd.unique(self.labels).tolist())
        return sorted(names, key=int) if all(name.isdecimal() for name in names) else names

    @cached_property
    def target(self) -> np.ndarray | None:
        """Each row's position in `target_names`."""
        if self.labels is None:
            return None
        return pd.Index(self.target_names).get_indexer(self.labels)

    def _describe(self, size: str) -> str:
        classes = "no" if self.target_names is None else len(self.target_names)
        return f"<{type(self).__name__} {self.name!r}: {size}, {classes} classes>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Table(_Rows):
    """Rows of numbers: `X` (float64), its `feature_names`, and a `name`.

    `ids` gives each row's place in its source. `labels` (class names), `target` (their integer
    codes) and `target_names` are None where there are no classes. `left_out` gives the reason for
    each column that a reader took for no feature; `cells` has such columns too.
    """

    X: np.ndarray
    feature_names: list[str]
    left_out: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return self._describe(f"{self.X.shape[0]:,} rows × {self.X.shape[1]:,} features")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Corpus(_Rows):
    """Texts, in `documents`, with `name`, `ids`, `labels`, `target` and `target_names` as Table."""

    documents: list[str]

    def __repr__(self) -> str:
        return self._describe(f"{len(self.documents):,} documents")
