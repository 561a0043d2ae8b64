"""Judge an answer that is a value: a letter, a number, a list or a set."""

import re
from collections.abc import Set
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..runner import from_json, to_json
from ._compare import same_value
from ._describe import describe_value
from ._exercise import CourseExercise
from ._result import Result, not_attempted, not_yet
from ._trial import is_right, unfitted_advice

_RIGHT = Result(True, "Passed: that is right.")
_SEVERAL = Set | list | tuple | range | np.ndarray | pd.Series | pd.Index
_KINDS: dict[type, str] = {
    str: "text, in quotes",
    bool: "True or False",
    Real: "one number, with no quotes",
    set: "a set, in curly brackets",
    list: "a list, in square brackets",
}


def check_value(name: str, exercise: CourseExercise, answer: Any) -> Result:
    """The message never shows the expected value, which is the whole solution."""
    if answer is None or answer is ...:
        return not_attempted(name, "Put your answer in place of the dots")
    if exercise.reference is None:
        message = f"Your answer is {describe_value(answer)}. It is marked after you hand it in."
        return Result(False, message, _otherwise="unmarked")
    if exercise.has_own_rule:
        return _by_own_rule(name, exercise, from_json(to_json(answer)))
    right = _plain(exercise.reference, exercise.reference)
    got = _plain(answer, right)
    if _equal(got, right):
        return _RIGHT
    advice = _known_mistake(exercise, got, right) or _wrong_form(got, right)
    return not_yet(name, advice, f"You gave: {describe_value(answer)}")


def _by_own_rule(name: str, exercise: CourseExercise, got: Any) -> Result:
    expected = from_json(to_json(exercise.reference))
    if is_right(exercise, {}, expected, got):
        return _RIGHT
    alike = (
        partial(same_value, got)
        if exercise.test
        else lambda like: is_right(exercise, {}, like, got)
    )
    advice = next((mistake.advice for mistake in exercise.mistakes if alike(mistake.like)), "")
    advice = advice or unfitted_advice(got, expected) or _form_under_rule(exercise, got, expected)
    return not_yet(name, advice, f"You gave: {describe_value(got)}")


def _form_under_rule(exercise: CourseExercise, got: Any, expected: Any) -> str:
    """Only what the rule does not leave free: labels may be of any kind, and a test is unknown."""
    got, right = _plain(got), _plain(expected)
    if not _kind(got):
        return ""
    if exercise.tolerance or _kind(got) != _kind(right):
        return _wrong_form(got, right)
    if exercise.any_names and len(got) != len(right):
        return f"The list should have {len(right)} entries."
    return ""


def _is_letter(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 1


def _plain(value: Any, like: Any = None) -> Any:
    """Without what does not matter: case, spaces, brackets round a letter, and the container."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(like, Set | list) and like and all(map(_is_letter, like)):
        texts = list(value) if isinstance(value, Set | list | tuple) else [value]
        if all(isinstance(text, str) for text in texts):  # "c and e", or {"c, e"}
            value = re.findall(r"[^\W\d]", " ".join(texts).replace(" and ", ""))
    if isinstance(like, Set):
        members = [_plain(item) for item in (value if isinstance(value, _SEVERAL) else [value])]
        return set(members) if all(isinstance(m, str | Real) for m in members) else members
    if isinstance(value, _SEVERAL) and not isinstance(value, Set):
        return [_plain(item) for item in value]
    return value.strip().strip("().").casefold() if isinstance(value, str) else value


def _equal(got: Any, wanted: Any) -> bool:
    if isinstance(wanted, Set | str):
        return isinstance(got, Set | str) and got == wanted
    if isinstance(wanted, list):
        return isinstance(got, list) and len(got) == len(wanted) and all(map(_equal, got, wanted))
    return same_value(got, wanted)


def _is_rounded(got: Any, wanted: Any) -> bool:
    return isinstance(wanted, float) and any(same_value(got, round(wanted, n)) for n in range(2, 7))


def _known_mistake(exercise: CourseExercise, got: Any, right: Any) -> str:
    """A whole wrong value first; then, for a set, one member that is wrongly in or out."""
    members = [m for m in exercise.mistakes if isinstance(right, Set) and np.isscalar(m.like)]
    for mistake in exercise.mistakes:
        like = _plain(mistake.like, right)
        if mistake not in members and (_equal(got, like) or _is_rounded(got, like)):
            return mistake.advice
    if isinstance(got, Set) and isinstance(right, Set):
        for wrong in (got - right, right - got):
            for mistake in members:
                if _plain(mistake.like) in wrong:
                    return mistake.advice
    return ""


def _kind(value: Any) -> str:
    return next((words for kind, words in _KINDS.items() if isinstance(value, kind)), "")


def _wrong_form(got: Any, right: Any) -> str:
    if _kind(right) and _kind(got) != _kind(right):
        return f"The answer should be {_kind(right)}."
    if isinstance(right, str):
        return "Give only the option's letter." if _is_letter(right) and len(got) > 1 else ""
    kinds = set(map(_kind, right)) if isinstance(right, Set | list) else set()
    if len(kinds) == 1 and set(map(_kind, got)) - kinds:
        return f"Each entry should be {kinds.pop()}."
    if isinstance(right, Set):
        if got < right:
            return "Nothing here is wrong, but something is missing."
        return "All that belongs is here, and something that does not." if got > right else ""
    if isinstance(right, list):
        if len(got) != len(right):
            return f"The list should have {len(right)} entries."
        shuffled = sorted(map(describe_value, got)) == sorted(map(describe_value, right))
        return "These are the right entries, in the wrong order." if shuffled else ""
    if isinstance(right, float):
        if same_value(got, 100 * right):
            return "This is 100 times too large. Give it as it is, not as a percentage."
        if _is_rounded(got, right):
            return "This is rounded. Let Python work out all the digits, as in 2 / 3."
    return ""
