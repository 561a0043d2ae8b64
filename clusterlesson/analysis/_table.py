"""A table as rows to cluster."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

from .._data import Corpus, Table
from ..template import as_frame, choose_roles, find_group, make_preparer, read_file
from ._codes import FarValue, far_values
from ._profile import table_profile
from ._rows import FeatureSpace, NewRows, Profile, Rows, find_column, named_group
from ._settings import SCALINGS, Settings
from ._words import as_text, counted, listed, number, quoted

_EMPTY = "(empty)"  # in a category, an empty cell is one more value
_WORDS_IN_A_DOCUMENT = 5  # text that is usually longer than this is no name or category
_MOST_SHOWN = 8  # columns of a typical row
_DONE = {
    "number": "number",
    "log": "logarithm",
    "category": "category",
    "leave out": "not used",
}
_IS_GROUP = "it names the person or thing that each row is about"
_PLAINER = {  # for some of the reasons that `choose_roles` gives
    "identifiers": "it names the rows (an identifier)",
    "one value": "it has the same value in every row",
    "as set": "as set in roles=",
}


class TableRows(Rows):
    """Columns with roles. Numbers are in the user's units, and categories are text."""

    is_text = False
    data: Table

    def __init__(self, table: Table, settings: Settings, *, has_groups: bool = True) -> None:
        self._as_read, self._has_groups = table, has_groups
        names = [*table.feature_names, *table.left_out]
        asked = {find_column(n, names, "roles="): r for n, r in (settings.roles or {}).items()}
        self.source = as_frame(table)
        group = named_group(settings, table, self.source)
        if settings.group is None:
            group = find_group(table)
        numbers = self.source[table.feature_names]
        # A column whose role was set by hand is taken at its word.
        far = far_values(numbers.drop(columns=list(asked), errors="ignore"))
        codes = [value for value in far if value.is_code]
        table = replace(table, X=_without(codes, numbers).to_numpy())

        self.roles = _roles(table, group, asked, settings)
        self.used = self._with_role("number", "log", "category")
        self.numbers = self._with_role("number", "log")
        self.categories = self._with_role("category")
        self.has_only_categories = not self.numbers
        self.far = [value for value in far if value.column in self.used]
        super().__init__(table, self._typed(self.source), group, settings)
        self._spaces: dict[str, FeatureSpace] = {}

    def _with_role(self, *roles: str) -> list[str]:
        return list(self.roles.index[self.roles["role"].isin(roles)])

    def _typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns that are used, with no codes for "missing", and categories as text."""
        frame = _without([far for far in self.far if far.is_code], frame[self.used])
        for name in self.categories:
            cells = frame[name].map(as_text, na_action="ignore")
            frame[name] = cells.astype(object).where(cells.notna(), _EMPTY)
        return frame

    def is_usable(self, frame: pd.DataFrame) -> np.ndarray:
        """A row needs half of the numbers. For segments, half of all the columns will also do."""
        filled = frame[self.numbers].notna().join(frame[self.categories] != _EMPTY)
        usable = filled[self.numbers or self.used].mean(axis=1) >= 0.5
        if not self._has_groups:
            usable |= filled.mean(axis=1) >= 0.5
        return usable.to_numpy()

    def without_groups(self) -> Rows:
        if self.numbers and self.categories and self.settings.scaling != "unscaled":
            return TableRows(self._as_read, self.settings, has_groups=False)
        return self

    @cached_property
    def _standardiser(self) -> Any:
        return make_preparer(self.roles["role"]).fit(self.frame)

    def _space(self, scaling: str) -> FeatureSpace:
        """The numbers come first, and then, if they are standardised, the categories."""
        if scaling not in self._spaces:
            if scaling == "standardised":
                preparer = self._standardiser
            elif self.numbers:
                preparer = make_preparer(self.roles["role"], standardise=False).fit(self.frame)
            else:
                raise ValueError("This table has only categories, so leave out scaling=.")
            points = preparer.transform(self.frame)
            has_categories = points.shape[1] > len(self.numbers)
            self._spaces[scaling] = FeatureSpace(
                scaling, points, preparer.transform, has_categories
            )
        return self._spaces[scaling]

    def _numbers_of(self, space: FeatureSpace) -> FeatureSpace:
        return replace(space, points=space.points[:, : len(self.numbers)], has_categories=False)

    def spaces_for_groups(self) -> Iterator[FeatureSpace]:
        """Only numbers: the values of a category are apart by nature, which is no finding."""
        if self.numbers:
            for scaling in [self.settings.scaling] if self.settings.scaling else SCALINGS:
                yield self._numbers_of(self._space(scaling))

    def space_for_segments(self) -> FeatureSpace:
        return self._space(self.settings.scaling or "standardised")

    def rescaled(self, space: FeatureSpace) -> dict[str, np.ndarray]:
        if not self.numbers:
            return {}
        width = space.points.shape[1]
        standardised = self._space("standardised").points[:, :width]
        numbers, categories = np.hsplit(standardised, [len(self.numbers)])
        ranged = minmax_scale(numbers)
        ranged /= np.sqrt(ranged.var(axis=0).mean()) or 1  # so the categories keep their weight
        rivals = {"standardised": standardised, "min-max": np.hstack([ranged, categories])}
        if self._with_role("log"):
            plain = make_preparer(self.roles["role"].replace("log", "number"))
            rivals["no logarithms"] = plain.fit_transform(self.frame)[:, :width]
        return {name: points for name, points in rivals.items() if name != space.scaling}

    def profile(self, labels: np.ndarray) -> Profile:
        standardised = self._numbers_of(self._space("standardised")).points
        return table_profile(self.frame, pd.DataFrame(standardised, columns=self.numbers), labels)

    def shown(self, positions: np.ndarray, profile: Profile) -> pd.DataFrame:
        telling = profile.shifts.index.get_level_values("column").unique()[:_MOST_SHOWN]
        rows = self.frame.iloc[positions][[name for name in self.used if name in telling]]
        return rows.map(lambda cell: cell if isinstance(cell, str) else number(cell))

    def basis(self, groups: FeatureSpace | None, segments: FeatureSpace) -> str:
        numbers, categories, both = (
            listed(map(quoted, names), most=_MOST_SHOWN)
            for names in (self.numbers, self.categories, self.numbers + self.categories)
        )
        if groups is None:
            return f"The segments were made from {both if segments.has_categories else numbers}."
        also = f"also use {categories}" if segments.has_categories else "use the same columns"
        return f"The separated groups were found in {numbers}. The segments {also}."

    def treatment(self) -> pd.DataFrame:
        unscaled = self.settings.scaling == "unscaled"
        lines = {}
        for name in self.data._origin.names if self.data._origin else self.source:
            role, why = self.roles.loc[name] if name in self.roles.index else ("leave out", "")
            if unscaled and role in ("log", "category"):
                role, why = "number" if role == "log" else "leave out", "no scaling was asked for"
            why = _PLAINER.get(why, why) or self._why_unread(name)
            lines[name] = [_DONE[role], why, *self._facts(name)]
        columns = ["used as", "why", "values", "empty"]
        return pd.DataFrame.from_dict(lines, "index", columns=columns).rename_axis("column")

    def notes_on_treatment(self) -> Iterator[str]:
        if self._with_role("log") and self.settings.scaling != "unscaled":
            yield (
                "A logarithm compares amounts by their ratio, which keeps a few large values from "
                "deciding everything."
            )
        if self.categories and self.numbers:
            yield (
                "We look for gaps in the numbers alone. The values of a category are always "
                "apart, so a gap between them would be no finding."
            )
        yield (
            "To change what was done, run again with columns= or roles=. If a column holds known "
            "classes, name it with label=, so that the clusters are compared with it and not made "
            "from it."
        )

    def _why_unread(self, name: str) -> str:
        labels = self.data.labels
        if labels is not None and (self.source[name].to_numpy() == labels).all():
            return "the known classes, which the clustering never sees"
        return _IS_GROUP if name == self.group else "not among the columns to cluster"

    def _facts(self, name: str) -> tuple[str, str]:
        """A column's values in brief, and how many of its cells are empty."""
        if name not in self.used:
            return "", ""
        column = self.frame[name]
        if name in self.categories:
            values = listed(column[column != _EMPTY].value_counts().index, most=5)
            return values, f"{(column == _EMPTY).sum():,}"
        low, middle, high = map(number, np.nanquantile(column, [0, 0.5, 1]))
        return f"{low} to {high}, median {middle}", f"{column.isna().sum():,}"

    def cautions(self) -> Iterator[str]:
        codes = [far for far in self.far if far.is_code]
        if codes:
            values = listed(dict.fromkeys(number(far.value) for far in codes), last="or")
            cells = counted(sum(far.count_of_rows for far in codes), "cell")
            yield f"We treated {cells} as empty, because {values} is probably a code for “missing”."
        for name in self.roles.index[self.roles["role"] == "leave out"]:
            if name in self.data.left_out and self._holds_documents(name):
                yield f"The text in {quoted(name)} was not used. To cluster it, pass text={name!r}."

    def _holds_documents(self, name: str) -> bool:
        cells = self.source[name].head(1000).fillna("")
        is_long = cells.str.split().str.len().median() > _WORDS_IN_A_DOCUMENT
        return bool(is_long and 2 * cells.nunique() > len(cells))

    def remarks(self) -> Iterator[str]:
        if not self.usable.all():
            kind = "numbers" if self.numbers else "categories"
            names = listed(self.names(~self.usable))
            yield (
                f"These rows lack more than half of the {kind}, so we set them aside with the "
                f"cluster -1: {names}."
            )
        if empty := int(self.frame[self.numbers].isna().to_numpy().sum()):
            yield (
                f"We filled {counted(empty, 'empty cell')} with the number from a similar row "
                "(nearest-neighbour imputation). The descriptions use only the real values."
            )
        yield from map(_about_far_value, self.far)
        yield from self._about_outliers()
        yield from self._about_repeats()

    @property
    def outliers(self) -> pd.DataFrame:
        """Which of the numbers were pulled in to a limit."""
        return self._standardiser["numbers"].outliers_ if self.numbers else self.frame[[]]

    def are_beyond(self, frame: pd.DataFrame) -> np.ndarray:
        if not self.numbers:
            return super().are_beyond(frame)
        return self._standardiser["numbers"].outliers(frame[self.numbers]).any(axis=1).to_numpy()

    def _about_outliers(self) -> Iterator[str]:
        rows, columns = np.nonzero(self.outliers.to_numpy())
        names = self.names(np.flatnonzero(self.usable)[rows])
        values = self.frame[self.numbers].to_numpy()[rows, columns]
        cells = [
            f"{number(value)} under {quoted(self.numbers[column])} in {name}"
            for value, column, name in zip(values, columns, names, strict=True)
        ]
        if cells:
            yield (
                f"Check these values, which lie far from all the others (outliers): {listed(cells)}"
                ". We pulled each in to a limit, so that it could not decide the clusters."
            )

    def _about_repeats(self) -> Iterator[str]:
        """Rows that agree in every column of the source, where chance would hardly allow it."""
        cells = self.source
        repeats = cells.duplicated().to_numpy() & self.usable
        if not repeats.any():
            return
        shares = [column.value_counts(normalize=True, dropna=False) for _, column in cells.items()]
        chance_of_a_pair = np.prod([(share**2).sum() for share in shares])
        if chance_of_a_pair * len(cells) * (len(cells) - 1) / 2 < 1:  # the pairs to expect
            yield (
                "These rows are the same as an earlier row in every column: "
                f"{listed(self.names(repeats))}. We kept them. Check that none was entered twice."
            )

    def read_like(self, source: Any, options: dict[str, Any]) -> NewRows:
        if isinstance(source, Table | Corpus):
            new = source
        else:
            new = self._read(source, self.reader_options(source, options))
        if not isinstance(new, Table):
            raise ValueError("These clusters were found in a table, and cannot take documents.")
        columns = as_frame(new)
        frame = pd.DataFrame({name: self._new_column(new, columns, name) for name in self.used})
        frame = self._typed(frame)
        for name in self.categories:
            if unseen := sorted({*frame[name]} - {*self.frame[name], _EMPTY}):
                warnings.warn(
                    f"Under {name!r}, the first rows never had {listed(map(repr, unseen))}, so "
                    "that column does not count for those rows. Check the spelling.",
                    stacklevel=3,
                )
        return NewRows(new, frame)

    def _read(self, source: Any, options: dict[str, Any]) -> Table | Corpus:
        try:
            return read_file(source, columns=self.used, **options)
        except ValueError as error:
            fault, advice, _ = str(error).partition(" Give columns=")
            if not advice:
                raise
            # The reader's remedy is no use here, where the first rows decide the columns.
            needed = listed(map(repr, self.used), most=len(self.used))
            raise ValueError(f"{fault} New rows need one column each for {needed}.") from None

    def _new_column(self, new: Table, columns: pd.DataFrame, name: str) -> pd.Series:
        """The new rows' column of that name: as numbers if the first rows' was, or else as text."""
        own = find_column(name, columns, "the new rows")
        if name not in self.data.feature_names:
            return (new.cells_but((), keep_words=True) if own in new.feature_names else columns)[
                own
            ]
        if own not in new.feature_names:
            raise ValueError(f"In the new rows, {own!r} must hold numbers, as it did at first.")
        return columns[own]


def _roles(
    table: Table, group: str | None, asked: dict[str, str], settings: Settings
) -> pd.DataFrame:
    """The roles that the columns look to have, but for what `group`, `columns` and `roles` say."""
    names = [*table.feature_names, *table.left_out]
    changes, reasons = {}, {}
    if settings.columns is not None:
        is_read = isinstance(settings.source, Table)  # otherwise the reader has chosen already
        chosen = [find_column(n, names, "columns=") for n in settings.columns] if is_read else names
        for name in names:
            if name not in chosen:
                changes[name], reasons[name] = "leave out", "not among the columns to cluster"
            elif name in table.left_out:
                changes[name], reasons[name] = "category", "text that was chosen"
    if group in names:
        changes[group], reasons[group] = "leave out", _IS_GROUP
    roles = choose_roles(table, changes | asked)
    roles["why"] = [why if n in asked else reasons.get(n, why) for n, why in roles["why"].items()]
    return roles


def _without(codes: list[FarValue], frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.copy()
    for code in codes:
        frame[code.column] = frame[code.column].mask(frame[code.column] == code.value)
    return frame


def _about_far_value(far: FarValue) -> str:
    found = (
        f"Under {quoted(far.column)}, the value {number(far.value)} occurs in "
        f"{counted(far.count_of_rows, 'row')}, and lies far from all the others."
    )
    if far.is_code:
        remedy = f"If it is a true value, run again with roles={ {far.column: 'number'} }."
        return f"{found} It is probably a code for “missing”, so we took it as empty. {remedy}"
    remedy = f"If it is a code for “missing”, run again with {far.as_missing}."
    return f"{found} We kept it. {remedy}"
