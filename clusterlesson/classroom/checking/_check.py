"""Check an answer of any kind, keeping its code out of the learner's kernel."""

import os
from pickle import PicklingError
from typing import Any

from ..course import Course
from ..runner import Answer, LoadError, keep
from ._catalogue import checked_as, find, is_grading
from ._exercise import CourseExercise
from ._judge import judge
from ._result import Result, not_yet
from ._values import check_value


def check(course: Course, name: str, answer: Any) -> Result:
    """Judge a function or a value from this process, as an answer to the exercise `name`."""
    if is_grading():
        keep(name, answer)
        return Result(True, "Kept for marking.")  # an `assert check(...)` must not stop the cell
    exercise = find(course, name)
    nbgrader = os.environ.get("NBGRADER_EXECUTION")
    is_marked = nbgrader == "autograde"
    if callable(exercise.reference):
        result = _check_function(name, exercise, answer, is_marked)
    else:
        result = check_value(name, exercise, answer)
    if nbgrader and not result and (is_marked or result.status != "unmarked"):
        raise AssertionError((is_marked and result.final_message) or result.message)
    return result


def _check_function(name: str, exercise: CourseExercise, answer: Any, is_marked: bool) -> Result:
    if hasattr(answer, "__name__"):
        checked_as[answer.__name__] = name
    try:
        with Answer.of_object(answer) as copy:
            return judge(name, exercise, copy, is_marked=is_marked)
    except (PicklingError, LoadError) as error:
        return not_copied(name, str(error))


def not_copied(name: str, why: str) -> Result:
    return not_yet(
        name,
        "Your function uses something from the notebook that cannot be copied for the check, "
        "such as an open file, a widget or a % command. Use only its arguments.",
        f"The copy failed with {why}",
        nudge=False,
    )
