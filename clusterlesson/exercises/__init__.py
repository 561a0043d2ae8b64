"""Check a learner's answer, give a hint or show the solution; and add exercises of your own."""

import sys
from collections.abc import Callable
from typing import Any

from ..classroom import checking
from ..classroom.checking import Exercise, Help, Mistake, Result
from ..classroom.runner import warm_up
from ..course import COURSE

__all__ = ["Exercise", "Mistake", "Result", "check", "hint", "register", "solution"]


def check(name: str, answer: Any) -> Result:
    """Judge `answer`, a function or a value, as an answer to the exercise `name`.

    A wrong answer raises nothing: the result shows the smallest failing case and the likely cause.
    Under nbgrader, which fails only a cell that raises, it raises AssertionError.
    A function runs in another process, and is stopped after 10 seconds on a case, or at 2 GiB.
    """
    return checking.check(COURSE, name, answer)


def hint(name: str | Callable[..., Any]) -> Help:
    """The hints shown so far and one more, from a nudge to the method.

    `name` is the exercise's name, or your function.
    """
    return checking.hint(COURSE, name)


def solution(name: str | Callable[..., Any]) -> Help:
    """The code of one right answer. `name` is the exercise's name, or your function."""
    return checking.solution(COURSE, name)


def register(name: str, exercise: Exercise | str) -> None:
    """Make `exercise` known to `check`, `hint` and `solution`, in this kernel.

    Registering a name again replaces it. A handout passes text: the exercise, less its solution.
    """
    checking.register(COURSE, name, exercise)


if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
    warm_up()  # it is ready by the time the reader reaches the first check
