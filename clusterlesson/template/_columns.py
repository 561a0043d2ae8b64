"""Give each column of a table a role, and turn the columns into rows to cluster."""

import re
from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import KNNImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from .._data import Corpus, Table

_ROLES = ("number", "log", "category", "leave out")
_FEW_VALUES = 12  # text with no more values than this is a category, if they repeat
_ROWS_FOR_A_VALUE = 10  # on average. Text with more values needs as many, or is names or remarks
_MOST_CODES = 3  # numbers with more values than this are taken for a scale
_MOST_ONE_HOT = 50  # the rarer values of a category share one column, which bounds the memory
_MOST_DONORS = 500  # rows that may lend a value to an empty cell, which bounds the search
_MAY_BE_CATEGORIES = ("text or dates", "codes")  # among a reader's reasons for `left_out`
_PERSON = re.compile(r"(?i)patient|subject|participant|respondent|person|author|user|customer")


def as_frame(table: Table) -> pd.DataFrame:
    """Every column of the source: the features as numbers, and the others as text.

    In text, a word such as NA or None is a value: it may be North America, or no insurance.
    """
    numbers = pd.DataFrame(table.X, columns=table.feature_names)
    return numbers.join(table.cells_but(table.feature_names, keep_words=True))


def find_group(data: Table | Corpus) -> str | None:
    """A table's column that names ten or more people or things, each with several like rows."""
    if isinstance(data, Corpus):
        return None
    frame = as_frame(data)
    identifiers = data._origin.identifiers if data._origin else []
    for name, column in frame.items():
        is_name = name in identifiers or _PERSON.fullmatch(name)
        if is_name and 10 <= column.nunique() <= column.count() / 3:
            others = frame[data.feature_names].drop(columns=name, errors="ignore").rank()
            unexplained = others.groupby(column).var().mean() / others.var()
            if unexplained.mean() < 0.75:  # about 1 if the column has no bearing on the rows
                return name
    return None


def choose_roles(table: Table, changes: Mapping[str, str]) -> pd.DataFrame:
    """For each column, its `role` and `why` it has it. `changes` sets roles by hand."""
    frame = as_frame(table)
    names = [*table.feature_names, *table.left_out]
    roles = {name: _role(frame[name], table.left_out.get(name)) for name in names}
    for name, role in changes.items():
        if name not in frame or role not in _ROLES:
            known = f"The columns are {list(frame)}, and the roles {list(_ROLES)}."
            raise ValueError(f"Correct {name!r}: {role!r} in roles=. {known}")
        if role in ("number", "log") and name not in table.feature_names:
            raise ValueError(f"{name!r} was not read as numbers. List all features in columns=.")
        if role == "log" and frame[name].min() < 0:
            raise ValueError(f'{name!r} has values below 0, and so no logarithm. Use "number".')
        roles[name] = (role, "as set")
    if all(role == "leave out" for role, _ in roles.values()):
        reasons = "; ".join(f"{name!r}: {why}" for name, (_, why) in roles.items())
        advice = "Give a column another role with roles=, or name one of documents with text=."
        raise ValueError(f"No column is left to cluster ({reasons}). {advice}")
    return pd.DataFrame.from_dict(roles, orient="index", columns=["role", "why"])


def _role(column: pd.Series, unread: str | None) -> tuple[str, str]:
    values = column.dropna()
    distinct = values.nunique()
    if unread and unread not in _MAY_BE_CATEGORIES:
        return "leave out", unread
    if 2 * len(values) < len(column):
        return "leave out", "mostly empty"
    if distinct == 1:
        return "leave out", "one value"
    most_words = np.clip(len(values) // _ROWS_FOR_A_VALUE, _FEW_VALUES, _MOST_ONE_HOT)
    if distinct <= min(most_words if unread else _MOST_CODES, len(values) / 4):
        return "category", f"only {distinct} values"
    if unread:
        return "leave out", f"{unread}, with {distinct:,} different values"
    if values.min() >= 0 and len(values) >= 20 and values.clip(*_ends(values)).skew() > 1:
        return "log", "a long tail of large values"
    return "number", f"{distinct:,} different numbers"


def _ends(values: pd.Series) -> tuple[float, float]:
    """The least and greatest value, but for 1% at each end: from one row to five."""
    ordered = np.sort(values.dropna())
    spare = np.clip(len(ordered) // 100, 1, 5) if len(ordered) >= 20 else 0
    return ordered[spare], ordered[-1 - spare]


class _Numbers(TransformerMixin, BaseEstimator):
    """Take logarithms, clip outliers, standardise, and fill empty cells from the nearest row."""

    def __init__(self, logs: list[str], standardise: bool) -> None:
        self.logs = logs
        self.standardise = standardise

    def fit(self, frame: pd.DataFrame, y: None = None) -> Self:
        logs = frame[self.logs]
        # An offset gives 0 a logarithm. A tiny one would dig a valley between zeros and the rest.
        positive = logs[logs > 0]
        quartiles = positive.quantile(0.25, interpolation="lower")
        self.offsets_ = quartiles.where((logs == 0).any(), positive.min())
        logged = self._logged(frame)
        low, high = (logged.apply(_ends).iloc[end] for end in (0, 1))
        margin = ((high - low) / 2).replace(0, np.inf)
        self.low_, self.high_ = low - margin, high + margin
        self.outliers_ = self.outliers(frame)
        clipped = logged.clip(self.low_, self.high_, axis=1)
        scaler = StandardScaler(with_std=self.standardise).fit(clipped)
        donors = clipped.sample(min(len(clipped), _MOST_DONORS), random_state=0)
        # A mean of several rows would be a value that no row has, perhaps inside a gap.
        imputer = KNNImputer(n_neighbors=1, keep_empty_features=True)
        imputer.fit(scaler.transform(donors))
        self.finish_ = make_pipeline(scaler, imputer)
        return self

    def outliers(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Which cells lie beyond the limits. Under a logarithm, any value below zero does."""
        logged = self._logged(frame)
        negative = (frame < 0) & frame.columns.isin(self.logs)
        return (logged < self.low_) | (logged > self.high_) | negative

    def _logged(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.astype(float)
        frame[self.logs] = np.log(frame[self.logs].clip(lower=0) + self.offsets_)
        return frame

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        return self.finish_.transform(self._logged(frame).clip(self.low_, self.high_, axis=1))


def make_preparer(roles: pd.Series, *, standardise: bool = True) -> ColumnTransformer:
    """From a frame to rows: the "numbers", and then the "categories" as one-hot columns, halved.

    Without `standardise`, the numbers keep their own units. Categories have no weight in those
    units, and are left out.
    """
    numbers = list(roles.index[roles.isin(["number", "log"])])
    logs = list(roles.index[roles == "log"]) if standardise else []
    categories = list(roles.index[roles == "category"]) if standardise else []
    one_hot = OneHotEncoder(
        handle_unknown="ignore", max_categories=_MOST_ONE_HOT, sparse_output=False
    )
    parts = [("numbers", _Numbers(logs, standardise), numbers), ("categories", one_hot, categories)]
    return ColumnTransformer(parts, transformer_weights={"categories": 0.5})
