"""Check an answer of any kind, keeping its code out of the learner's kernel."""

import os
from pickle import PicklingError
from typing import Any

from ..course import Course
from ..runner import Answer, LoadError
from ._catalogue import checked_as, find
from ._exercise import CourseExercise
from ._judge import judge
from ._result import Result, not_yet
from ._values import check_value

GRADING = "CLUSTERLESSON_GRADING"  # a variable of the environment in which `grade` runs answers


def check(course: Course, name: str, answer: Any) -> Result:
    """Judge a function or a value from this process, as an answer to the exercise `name`."""
    if os.environ.get(GRADING):  # a student's module may check itself on import
        return Result(False, "Checks do not run during grading.", _otherwise="unmarked")
    exercise = find(course, name)
    nbgrader = os.environ.get("NBGRADER_EXECUTION")
    is_marked = nbgrader == "autograde"
    if callable(exercise.reference):
        result = _check_function(name, exercise, answer, is_marked)
    else:
        result = check_value(name, exercise, answer)
    if nbgrader and not result and (is_marked or result.status != "unmarked"):
        raise AssertionError(result.message)
    return result


def _check_function(name: str, exercise: CourseExercise, answer: Any, is_marked: bool) -> Result:
    if hasattr(answer, "__name__"):
        checked_as[answer.__name__] = name
    try:
        with Answer.of_object(answer) as copy:
            return judge(name, exercise, copy, is_marked=is_marked)
    except (PicklingError, LoadError) as error:
        return not_yet(
            name,
            "Your function uses something from the notebook that cannot be copied for the check, "
            "such as an open file, a widget or a % command. Use only its arguments.",
            f"The copy failed with {error}",
            nudge=False,
        )
