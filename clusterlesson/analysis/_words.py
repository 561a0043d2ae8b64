"""Numbers and lists, as they are written in a sentence."""

from collections.abc import Iterable

import numpy as np

_DIGITS = 4  # significant ones, but a large number keeps all its whole digits


def number(value: float) -> str:
    """A value in the user's units.

    >>> [number(value) for value in (1234567.8, 2008, 39.1234, 0.00012346, float("nan"))]
    ['1,234,568', '2008', '39.12', '0.0001235', 'empty']
    """
    if np.isnan(value):
        return "empty"
    return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e15 else f"{value:.{_DIGITS}g}"


def as_text(cell: str | float | None) -> str:
    """A name or a code in full: the number 2.0 is "2"."""
    return f"{cell:.15g}" if isinstance(cell, float) else cell or ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(things: Iterable[object], most: int = 10, last: str = "and") -> str:
    """The first few things, joined as in prose.

    >>> listed("abc"), listed("abc", most=2), listed("ab", last="or")
    ('a, b and c', 'a, b and 1 more', 'a or b')
    """
    names = [str(thing) for thing in things]
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(name: object) -> str:
    return f"“{name}”"


def clusters_named(numbers: Iterable[int]) -> str:
    numbers = list(numbers)
    return f"{'cluster' if len(numbers) == 1 else 'clusters'} {listed(numbers)}"
