"""Say what sets each cluster of a table apart, in the user's units."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ._rows import MOST_TRAITS, Profile
from ._words import number

_LEAST_SHIFT = 0.5  # standard deviations from the other rows; Cohen's "medium" effect
_MOST_PHRASES = 3  # in a description
_MOST_VALUES = 12  # of a category, the commonest


class _Trait(NamedTuple):
    words: str
    own: str
    others: str

    @property
    def in_brief(self) -> str:
        return f"{self.words}: {self.own}"

    @property
    def in_full(self) -> str:
        return f"{self.in_brief} (others {self.others})"


def shifts_of(traits: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Each cluster's mean (across) of each trait (down), in standard deviations from the mean."""
    means = traits.groupby(labels).mean()
    return ((means - traits.mean()) / traits.std(ddof=0)).fillna(0).T


def table_profile(frame: pd.DataFrame, standardised: pd.DataFrame, labels: np.ndarray) -> Profile:
    """A trait is a column of numbers, or one value of a category. The most telling come first.

    `frame` has every column in its own units, and `standardised` the numbers as they were used.
    """
    traits = {(name, ""): column for name, column in standardised.items()}
    for name in frame.columns.drop(standardised.columns):
        for value in frame[name].value_counts().index[:_MOST_VALUES]:
            traits[name, value] = (frame[name] == value).astype(float)
    shifts = shifts_of(pd.DataFrame(traits), labels).rename_axis(["column", "value"])
    shifts = shifts.iloc[np.argsort(-shifts.abs().max(axis=1).round(9).to_numpy(), kind="stable")]
    foremost = shifts.head(MOST_TRAITS)
    shown = [
        traits[name, value].groupby(labels).mean().map("{:.0%}".format)
        if value
        else frame[name].groupby(labels).median().map(number)
        for name, value in foremost.index
    ]
    profile = Profile([], [], pd.DataFrame(shown, foremost.index), foremost)
    for at in shifts:
        telling = _telling_traits(frame, labels == at, shifts[at])
        ordinary = _ordinary(profile.shown[at])
        profile.descriptions.append([trait.in_full for trait in telling] or ordinary)
        profile.briefs.append([trait.in_brief for trait in telling] or ordinary)
    return profile


def _ordinary(shown: pd.Series) -> list[str]:
    """The description of a cluster that nothing sets apart, such as the one in the middle."""
    medians = [f"median {name}: {own}" for (name, value), own in shown.items() if not value]
    return ["close to the average", *medians[: _MOST_PHRASES - 1]]


def _telling_traits(frame: pd.DataFrame, inside: np.ndarray, shifts: pd.Series) -> list[_Trait]:
    """The traits in which a cluster differs most from the other rows, one to a column."""
    from_others = (shifts / (1 - inside.mean())).round(9)
    largest_first = from_others.iloc[np.argsort(-from_others.abs().to_numpy(), kind="stable")]
    traits: dict[str, _Trait] = {}
    for (name, value), shift in largest_first.items():
        if not abs(shift) >= _LEAST_SHIFT or len(traits) == _MOST_PHRASES:
            break
        if name not in traits and (trait := _trait(frame[name], value, shift, inside)):
            traits[name] = trait
    return list(traits.values())


def _trait(column: pd.Series, value: str, shift: float, inside: np.ndarray) -> _Trait | None:
    """A trait in words, or None if the figures that a reader is given would not show it."""
    if value:
        own, others = (column[inside] == value).mean(), (column[~inside] == value).mean()
        words = f"{column.name} is {value}"
        return _Trait(words, f"{own:.0%}", f"{others:.0%}") if shift > 0 else None
    own, others = column[inside].median(), column[~inside].median()
    if not (own - others) * shift > 0:
        return None
    words = f"median {column.name} is {'higher' if shift > 0 else 'lower'}"
    return _Trait(words, number(own), number(others))
