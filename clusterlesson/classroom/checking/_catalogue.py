"""Every exercise by name: the course's own, and those that an instructor adds."""

import copy
import os
import pkgutil
from dataclasses import fields
from functools import cache
from typing import Any

from ..course import Course
from ..runner import from_json, to_json
from ._compare import opaque_part
from ._describe import describe_value
from ._exercise import Case, CourseExercise, Exercise, listed
from ._own_test import source_of_test
from ._sealed import to_text, unseal
from ._varied import vary

# Set where a notebook is run to be marked. Its checks are judged outside, and it is given no help.
GRADING = "CLUSTERLESSON_GRADING"

_registered: dict[str, CourseExercise] = {}
checked_as: dict[str, str] = {}  # the exercise that each function, by name, was last checked for


def is_grading() -> bool:
    return bool(os.environ.get(GRADING))


def _completed(course: Course, exercise: Exercise, **changes: Any) -> CourseExercise:
    settings = {field.name: getattr(exercise, field.name) for field in fields(exercise)}
    if not exercise.allow_package:
        settings["forbidden"] = [*exercise.forbidden, *course.forbidden]
    settings["known_as"] = course.known_as
    return CourseExercise(**settings | changes)


@cache
def course_exercises(course: Course) -> dict[str, CourseExercise]:
    return {
        name: _completed(course, exercise, vary=getattr(exercise, "vary", None) or vary)
        for name, exercise in course.exercises().items()
    }


def register(course: Course, name: str, exercise: Exercise | str) -> None:
    """Add an instructor's exercise, or one that a handout holds as text, in this process."""
    if not isinstance(name, str) or not name.isidentifier():
        raise ValueError(f"An exercise is named like a variable, as in 'my_mean'; got {name!r}.")
    if not is_grading() and name in course_exercises(course):  # a confined child cannot read them
        raise ValueError(f"The course already has an exercise {name!r}. Choose another name.")
    if isinstance(exercise, str):
        _registered[name] = unseal(course, exercise)
    elif isinstance(exercise, Exercise):
        _try_out(exercise)
        _registered[name] = _completed(course, exercise)
    else:
        raise TypeError(f"`exercise` must be an Exercise; got {type(exercise).__name__}.")


def _try_out(exercise: Exercise) -> None:
    """A fault in an exercise should meet its author, and not the first student."""
    for name in exercise.forbidden:
        try:
            pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise ValueError(
                f"Cannot find {name!r} to forbid. Name it as an import would."
            ) from error
    if exercise.test:
        source_of_test(exercise.test)
    if not callable(exercise.reference):
        _require_comparable(exercise, {}, exercise.reference, "")
    for case in [*listed(exercise.cases), *listed(exercise.hidden)]:
        arguments = ", ".join(f"{key} = {describe_value(value)}" for key, value in case.items())
        try:
            result = exercise.reference(*copy.deepcopy(case).values())
        except Exception as error:
            raise ValueError(f"The `reference` fails on {arguments}.") from error
        if result is None:
            raise ValueError(f"The `reference` returns None on {arguments}.")
        _require_comparable(exercise, case, result, f" on {arguments}")


def _require_comparable(exercise: Exercise, case: Case, result: Any, where: str) -> None:
    """The right result must pass, by a rule that looks at more than how it prints."""
    plain = from_json(to_json(result))
    if not exercise.test and (opaque := opaque_part(plain)):
        raise ValueError(
            f"The `reference` gives a {opaque.kind}{where}, which cannot be compared. Ask for "
            "data, such as a model's labels, or give the Exercise a `test` of its attributes."
        )
    try:
        passes = not exercise.has_own_rule or exercise.fits(plain, plain, case)
    except Exception as error:
        raise ValueError(f"The `reference`'s result cannot be compared{where}: {error}") from error
    if not passes:
        raise ValueError(f"The `reference`'s own result is not accepted{where}.")


def is_instructors(name: str) -> bool:
    return name in _registered


def all_exercises(course: Course) -> dict[str, CourseExercise]:
    return course_exercises(course) | _registered


def find(course: Course, name: str) -> CourseExercise:
    known = all_exercises(course)
    if not isinstance(name, str) or name not in known:
        raise ValueError(
            f"There is no exercise {name!r}. If a cell of this notebook registers it, run that "
            f"cell first. The names are: {', '.join(known)}."
        )
    return known[name]


def seal(checks: str, *, hidden: bool = False) -> str:
    """Code that registers again all that has been registered here, and holds no solution's code.

    It imports from the module `checks`. If `hidden`, it holds the hidden cases and the values
    too, and is not for students.
    """
    calls = [f'register("{n}", "{to_text(e, hidden=hidden)}")' for n, e in _registered.items()]
    return "\n".join([f"from {checks} import register", "", *calls])
