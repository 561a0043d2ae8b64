"""Hints, and the solutions, which are read from the lessons themselves."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..course import Course
from ._catalogue import all_exercises, checked_as, find, is_grading, is_instructors
from ._notebooks import exercise_of, stored_solution
from ._sealed import SealedExercise

_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Help:
    """Text that shows itself in a notebook or a terminal."""

    text: str
    markdown: str
    when_shown: Callable[[], None] = lambda: None

    def __repr__(self) -> str:
        self.when_shown()
        return self.text

    def _repr_markdown_(self) -> str:
        self.when_shown()
        return self.markdown


_NO_HELP = Help("", "")


def _exercise_name(course: Course, name: Any) -> str:
    """`name` is an exercise's, or is the function that answers one, or that function's name."""
    called = name if isinstance(name, str) else getattr(name, "__name__", None)
    if called is None:
        raise TypeError('Give the name in quotes, as it stands in the check: hint("name").')
    if called in all_exercises(course):
        return called
    return checked_as.get(called) or exercise_of(course, called) or called


def hint(course: Course, name: str | Callable[..., Any]) -> Help:
    """The hints shown so far and one more, from a nudge to the method."""
    if is_grading():
        return _NO_HELP
    name = _exercise_name(course, name)
    hints = find(course, name).hints
    count = min(_given[name] + 1, len(hints))

    def use_up() -> None:
        _given[name] = max(_given[name], count)

    lines = [f"Hint {at} of {len(hints)}: {text}" for at, text in enumerate(hints[:count], 1)]
    more = f'`hint("{name}")` again' if count < len(hints) else f'`solution("{name}")`'
    last = f"Still stuck? Call {more}."
    if count == len(hints) and isinstance(find(course, name), SealedExercise):
        last = "Still stuck? Ask your instructor."
    text = "\n\n".join([*(lines or ["This exercise has no hints."]), last])
    return Help(text, text, use_up)


def solution(course: Course, name: str | Callable[..., Any]) -> Help:
    """The code of one right answer."""
    if is_grading():
        return _NO_HELP
    name = _exercise_name(course, name)
    exercise = find(course, name)
    if isinstance(exercise, SealedExercise):
        text = "Your instructor keeps the solution of this exercise."
        return Help(text, text)
    if not is_instructors(name):
        code = stored_solution(course, name)
    elif callable(exercise.reference):
        code = textwrap.dedent(inspect.getsource(exercise.reference)).strip()
    else:
        code = f"{name} = {exercise.reference!r}"
    return Help(code, f"```python\n{code}\n```")
