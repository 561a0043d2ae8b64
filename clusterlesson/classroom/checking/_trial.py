"""Try an answer on a case. It runs in the runner's child; whether it is right is decided here."""

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..runner import Answer, Opaque, Outcome, Stop
from ._exercise import Case, CourseExercise


@dataclass(eq=False, kw_only=True)
class Trial(Outcome):
    case: Case
    expected: Any
    right: bool = False
    stopped: Stop | None = None

    @property
    def met_stub(self) -> bool:
        """A stub raises with no message; a library that raises the same error gives one."""
        return bool(self.error and self.error.kind == "NotImplementedError" and not self.error.text)


def is_right(exercise: CourseExercise, case: Case, expected: Any, got: Any) -> bool:
    if got is None:
        return False
    try:
        if exercise.has_own_rule:
            return exercise.fits(got, expected, case)
        if exercise.accepts:
            return bool(exercise.accepts(got, *copy.deepcopy(case).values()))
        return bool(exercise.same(got, expected))
    except Exception:  # an exercise's own rule need not foresee every kind of value
        return False


def unfitted_advice(got: Any, expected: Any) -> str:
    """As scikit-learn has it, a model is fitted if it has attributes whose names end in `_`."""

    def fitted(value: Any) -> list[str]:
        names = value.attributes if isinstance(value, Opaque) else ()
        return sorted(name for name in names if name.endswith("_"))

    if not (isinstance(got, Opaque) and fitted(expected)) or fitted(got):
        return ""
    return (
        f"This has none of a fitted model's results, such as `{fitted(expected)[0]}`. "
        "Give the model after calling its `fit`."
    )


def try_case(
    exercise: CourseExercise, answer: Answer, case: Case, expected: Any, **options: Any
) -> Trial:
    """The `options` are those of `Answer.call`, which may raise `Stopped`."""
    outcome = answer.call(case, **options)
    right = is_right(exercise, case, expected, outcome.got)
    return Trial(**vars(outcome), case=case, expected=expected, right=right)


def result_of(function: Callable[..., Any], case: Case) -> Any:
    """What one of an exercise's own functions gives, or None if it fails."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*copy.deepcopy(case).values())
    except Exception:  # a model of a mistake may fail, as the mistake would
        return None
