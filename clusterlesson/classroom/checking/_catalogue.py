"""Every exercise by name: the course's own, and those that an instructor adds."""

import copy
import pkgutil
from dataclasses import fields
from functools import cache
from typing import Any

from ..course import Course
from ._describe import describe_value
from ._exercise import CourseExercise, Exercise, listed
from ._sealed import to_text, unseal
from ._varied import vary

_registered: dict[str, CourseExercise] = {}
checked_as: dict[str, str] = {}  # the exercise that each function, by name, was last checked for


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
    if name in course_exercises(course):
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
    for case in [*listed(exercise.cases), *listed(exercise.hidden)]:
        arguments = ", ".join(f"{key} = {describe_value(value)}" for key, value in case.items())
        try:
            result = exercise.reference(*copy.deepcopy(case).values())
        except Exception as error:
            raise ValueError(f"The `reference` fails on {arguments}.") from error
        if result is None:
            raise ValueError(f"The `reference` returns None on {arguments}.")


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
