"""What an exercise is made of."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..runner import from_json, to_json
from ._compare import same_up_to_renaming, same_value
from ._own_test import run_test

Case = dict[str, Any]  # argument names and values, in order
Cases = Sequence[Case] | Callable[[], Sequence[Case]]
WorkedCase = tuple[Case, Any]  # with its right result
Vary = Callable[[Case, list[Case], np.random.Generator], Case]


@dataclass(frozen=True)
class Mistake:
    """A likely slip, and the `advice` for whoever makes it. Give either `like` or `when`.

    `like` is a function that makes the slip or, where the answer is a value, the wrong value.
    `when` takes a case's arguments, and holds for the only cases that the slip fails.
    """

    advice: str
    _: KW_ONLY
    like: Any = None
    when: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        if (self.like is None) == (self.when is None):
            raise ValueError("A Mistake needs either `like` or `when`, and not both.")


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What `check` needs to judge an answer.

    `reference` is a right answer: a function, or a string, number, list or set.
    A function needs `cases`: dicts of its arguments in order, or a function that lists them.
    `hidden` are more cases, which count for the mark and are never given to students.
    `hints` go from a nudge to the method. `forbidden` names the packages and functions that an
    answer may not call, as in "sklearn" or "numpy.median". `register` adds this package to them,
    unless you `allow_package`.

    A result must equal the reference's, unless you give one of these. With `any_names`, it is a
    list of labels that may be renamed. With a `tolerance`, each number may be out by that much.
    A `test` decides by itself: it takes the result and then, by name, any of the case's arguments
    and `expected`. A handout holds the code of a function's test.
    """

    reference: Any
    cases: Cases = ()
    hidden: Cases = ()
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    forbidden: Sequence[str] = ()
    allow_package: bool = False
    points: float = 1
    any_names: bool = False
    tolerance: float = 0
    test: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        for name, kind in (("hints", str), ("forbidden", str), ("mistakes", Mistake)):
            given = getattr(self, name)
            if not isinstance(given, list | tuple) or not all(isinstance(g, kind) for g in given):
                raise TypeError(f"`{name}` must be a list of {kind.__name__}.")
        for name, number in (("points", self.points), ("tolerance", self.tolerance)):
            if not (isinstance(number, Real) and 0 <= number < np.inf):
                raise ValueError(f"`{name}` must be a number, 0 or more; got {number!r}.")
        if sum(map(bool, (self.any_names, self.tolerance, self.test))) > 1:
            raise ValueError("Give only one of `any_names`, `tolerance` and `test`.")
        is_function = callable(self.reference)
        if is_function != bool(self.cases) or (self.hidden and not is_function):
            raise ValueError("A `reference` function needs `cases`, and a value takes none.")
        for name, cases in (("cases", self.cases), ("hidden", self.hidden)):
            if not callable(cases) and not all(isinstance(case, dict) for case in cases):
                raise TypeError(
                    f'`{name}` must be a list of dicts of arguments, as in [{{"n": 3}}].'
                )
        if any(callable(m.when or m.like) != is_function for m in self.mistakes):
            wanted = "a function" if is_function else "a value, given as `like`"
            raise TypeError(f"Like the `reference`, each Mistake must be {wanted}.")

    @property
    def has_own_rule(self) -> bool:
        """Whether a result may differ from the reference's."""
        return bool(self.any_names or self.tolerance or self.test)

    def fits(self, got: Any, expected: Any, case: Case) -> bool:
        """Whether a result is right, by this exercise's rule."""
        if self.test:
            return run_test(self.test, got, {"expected": expected, **case})
        if self.any_names:
            return same_up_to_renaming(got, expected)
        return same_value(got, expected, self.tolerance)


@dataclass(frozen=True, kw_only=True)
class CourseExercise(Exercise):
    """An exercise with the settings that only the course's own may use.

    Where several answers are right, `accepts(got, *arguments)` decides instead of `same`.
    `parts` names the functions of an answer that is a dict of them.
    `demand(answer)` gives advice if a right answer is not written in the way that was asked for.
    `vary(case, cases, rng)` makes a new case for grading, where the general rule does not fit.
    """

    same: Callable[[Any, Any], bool] = same_value
    accepts: Callable[..., bool] | None = None
    parts: Sequence[str] = ()
    most_bytes: int | None = None
    demand: Callable[[Any], str] | None = None
    vary: Vary | None = None
    known_as: Mapping[str, str] = field(default_factory=dict)  # as the course has it

    @cached_property
    def worked_cases(self) -> list[WorkedCase]:
        """Smallest first."""
        return self._worked(self.cases)

    @cached_property
    def worked_hidden(self) -> list[WorkedCase]:
        return self._worked(self.hidden)

    def _worked(self, cases: Cases) -> list[WorkedCase]:
        """The results are made plain, as an answer's will be."""
        return [
            (case, from_json(to_json(self.reference(*copy.deepcopy(case).values()))))
            for case in sorted(listed(cases), key=size_of)
        ]


def listed(cases: Cases) -> list[Case]:
    return list(cases() if callable(cases) else cases)


def size_of(case: Case) -> int:
    return sum(np.size(_cells(value)) for value in case.values())


def _cells(value: Any) -> Any:
    return np.array(value, object) if isinstance(value, list | tuple) else value
