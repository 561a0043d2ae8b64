"""What a table and a corpus have in common, once they are ready to cluster."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._data import Corpus, Table, is_missing
from ._settings import Settings
from ._words import as_text, listed

FEWEST_ROWS = 4  # so that each half of the rows can be cut in two
MOST_TRAITS = 16  # in a profile, so that its figure can be read
# The reader's arguments that are used again for new rows. `footer` is not: it could drop real rows.
_OF_CELLS = {"missing", "if_missing", "decimal"}
_OF_FILES = {"header", "header_rows", "sep", "skip", "encoding", "sheet"}


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """One way of turning rows into points. It gives the usable rows' `points`, and any others'."""

    scaling: str
    points: np.ndarray
    prepare: Callable[[pd.DataFrame], np.ndarray]  # of its columns, `points` has the first ones
    has_categories: bool = False

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        return self.prepare(frame)[:, : self.points.shape[1]]


class Profile(NamedTuple):
    """What sets each cluster apart. The tables have a row for each of the most telling traits."""

    descriptions: list[list[str]]  # a few phrases for each cluster
    briefs: list[list[str]]  # the same, less the figures of the other rows
    shown: pd.DataFrame  # each cluster's value as text, in the user's units
    shifts: pd.DataFrame  # its distance from the mean of all rows, in standard deviations


class NewRows(NamedTuple):
    data: Table | Corpus
    frame: pd.DataFrame


def _folded(name: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def find_column(name: object, names: Iterable[str], argument: str) -> str:
    """The column that a name means, whatever its case and spacing."""
    names = list(names)
    matches = [each for each in names if each == name]
    matches = matches or [each for each in names if _folded(each) == _folded(name)]
    if len(matches) != 1:
        known = listed(map(repr, names), most=60) or "unnamed"
        raise ValueError(f"There is no column {name!r} for {argument}. The columns are {known}.")
    return matches[0]


def named_group(settings: Settings, data: Table | Corpus, source: pd.DataFrame) -> str | None:
    """The column that `group` gives by name or by position from 0, if it gives one."""
    group = settings.group
    if group is None or group is False:
        return None
    names = data._origin.names if data._origin else list(source)
    if type(group) is int and -len(names) <= group < len(names):
        return names[group]
    return find_column(group, source, "group=")


class Rows(ABC):
    """The rows of a source. Positions count only the usable ones, which are in `frame`."""

    is_text: bool
    has_only_categories = False
    source: pd.DataFrame  # every column of every row that was read

    def __init__(
        self, data: Table | Corpus, frame: pd.DataFrame, group: str | None, settings: Settings
    ) -> None:
        self.data, self.group, self.settings = data, group, settings
        self.usable = self.is_usable(frame)
        self.frame = frame[self.usable].reset_index(drop=True)
        if len(self.frame) < FEWEST_ROWS:
            raise ValueError(
                f"Only {len(self.frame)} of the {len(frame):,} rows have enough in them to use, "
                f"and clustering takes at least {FEWEST_ROWS}. Leave out the emptiest columns."
            )
        has_classes = data.labels is not None and len(set(data.labels[self.usable])) > 1
        self.classes = np.asarray(data.labels)[self.usable] if has_classes else None
        self.units = self._units()

    def _units(self) -> np.ndarray:
        """A number for the person or thing that each row is about. By default each has its own."""
        own = np.arange(len(self.frame))
        if self.group is None:
            return own
        names = self.source[self.group][self.usable]
        units = names.mask(names.map(str).map(is_missing)).factorize()[0]  # NA is not one person
        units = np.where(units < 0, len(own) + own, units)
        if len(np.unique(units)) < FEWEST_ROWS:
            raise ValueError(
                f"group={self.group!r} has fewer than {FEWEST_ROWS} values. It should name the "
                "person or thing that each row is about; a column of classes goes in label=."
            )
        return units

    def for_every_row(self, labels: np.ndarray) -> np.ndarray:
        """The usable rows' labels, with -1 for each of the other rows that were read."""
        clusters = np.full(len(self.usable), -1)
        clusters[self.usable] = labels
        return clusters

    def without_groups(self) -> "Rows":
        """The rows to use once no separated groups were found, when more may be usable."""
        return self

    def names(self, chosen: np.ndarray) -> list[str]:
        """Some of all the source's rows, by position or mask, as their owner would look them up."""
        ids, origin = self.data.ids[chosen], self.data._origin
        if origin is None:
            return [id_ if isinstance(id_, str) else f"row {id_}" for id_ in ids]
        names = [f"row {line}" for line in origin.lines[ids]]
        if not origin.identifiers:
            return names
        column = origin.identifiers[0]
        cells = self.source[column].to_numpy()[chosen]
        return [
            f"{name} ({column}: {as_text(cell)})" for name, cell in zip(names, cells, strict=True)
        ]

    @abstractmethod
    def is_usable(self, frame: pd.DataFrame) -> np.ndarray:
        """Which rows say enough to be given a cluster."""

    @abstractmethod
    def spaces_for_groups(self) -> Iterator[FeatureSpace]:
        """The spaces in which to look for gaps, in turn."""

    @abstractmethod
    def space_for_segments(self) -> FeatureSpace:
        """The space in which to cut the rows."""

    @abstractmethod
    def rescaled(self, space: FeatureSpace) -> dict[str, np.ndarray]:
        """The points of a space under other reasonable scalings, by name."""

    @abstractmethod
    def profile(self, labels: np.ndarray) -> Profile:
        """Describe the clusters of the usable rows."""

    @abstractmethod
    def shown(self, positions: np.ndarray, profile: Profile) -> pd.DataFrame:
        """Some usable rows as text."""

    @abstractmethod
    def basis(self, groups: FeatureSpace | None, segments: FeatureSpace) -> str:
        """What the rows were compared by, for the separated groups (if any) and the segments."""

    @abstractmethod
    def treatment(self) -> pd.DataFrame:
        """What was done with each column, and why."""

    def notes_on_treatment(self) -> Iterator[str]:
        """What a reader needs in order to follow that table, or to change it."""
        yield from ()

    @abstractmethod
    def remarks(self) -> Iterator[str]:
        """Which rows were set aside, and which rows or values look wrong."""

    def are_beyond(self, frame: pd.DataFrame) -> np.ndarray:
        """Which new rows have a value that preparing them pulls in, and so makes look ordinary."""
        return np.zeros(len(frame), bool)

    def cautions(self) -> Iterator[str]:
        """What a reader must know about the data, even if they read only the conclusion."""
        yield from ()

    @abstractmethod
    def read_like(self, source: Any, options: dict[str, Any]) -> NewRows:
        """Read another source that has the same columns."""

    def reader_options(self, source: Any, options: dict[str, Any]) -> dict[str, Any]:
        """The first source's arguments that hold for this one too, and then the caller's."""
        carried = _OF_CELLS if isinstance(source, pd.DataFrame) else _OF_CELLS | _OF_FILES
        first = self.settings.options
        return {name: first[name] for name in first if name in carried} | options
