"""Say what is wrong with an answer, and say only what has been shown.

A cause is named only after a test: an edit that undoes it mends the answer, or a known mistake
gives the answer's values on every case. Otherwise the advice describes the values or the error,
and offers no likely causes. The search for an edit has tried the likely ones by then, so a guess
would mostly be wrong, and would send the learner to the wrong line.
"""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from ..runner import Answer, Opaque, Stopped
from ._compare import as_mapping, same_value
from ._describe import describe_value
from ._exercise import CourseExercise
from ._repair import repairs, sources
from ._trial import Trial, result_of

IN_PLACE = "Work on a copy: /=, -= and assigning to a cell or column all change the original."

# What an exception means, by a pattern in "Type: text". These leave nothing to search for.
_PLAIN_ERRORS = {
    r"^SystemExit": "Your function calls `exit`. It must `return` a value.",
    r"^EOFError": "Your function waits for `input`. Use only its arguments.",
    r"^RecursionError": "Your function calls itself without end.",
    r"^\w*MemoryError": "Your function asks for far too much memory.",
    r"^InvalidIndexError": "A DataFrame cannot be indexed as table[rows, columns]. Call "
    ".to_numpy() on it first.",
    r"^(ModuleNotFound|Import)Error": "An import fails. Check its spelling; the exercises need "
    "nothing beyond what the lesson imports.",
    r"all scalar values": "A DataFrame is made from single values. Put each in a list.",
}
# These have many causes, so they say only what happened. A repair can say why.
_OTHER_ERRORS = {
    r"^UnboundLocalError": "A variable is read before it has a value. Give it one first, inside "
    "the function and before any loop.",
    r"truth value of": "A whole array stands where one True or False is needed, as it is in `if`, "
    "`and` and Python's own `min` and `max`.",
    r"bitwise_xor|for \^": "In Python `^` is not a power: it compares bits. A power is `**`.",
    r"broadcast|mismatch in its core|not aligned": "Two arrays have shapes that do not fit "
    "together. Print each `.shape`.",
    r"dtype\('<U|StrDType|'(numpy.)?str_?'|convert string to float": "Text is used as if it were "
    "a number.",
    r"must be of integer|only integers|indices must be|interpreted as an integer": "Something "
    "that is not a whole number is used as a position or a size.",
    r"^IndexError": "An index does not fit the array or list. Positions run from 0 to the length "
    "less one.",
    r"^KeyError": "A key or column is looked up that is not there.",
    r"'list' object has no|'list' and|and 'list'": "A list is used as if it were an array. Turn "
    "it into one with `np.array` first.",
    r"'(numpy.ndarray|Categorical)' object has no": "An array is used as if it were a Series or a "
    "list.",
    r"'tuple' object has no": "A call gives several things, and they are used as if they were "
    "one. Unpack them first, as in `a, b = ...`.",
    r"^AxisError": "An axis is named that the array does not have. Print its `.shape`.",
    r"^ZeroDivisionError": "Something is divided by zero.",
    r"values to unpack|cannot unpack": "The names left of `=` or `in` do not match the number of "
    "values that arrive.",
    r"inhomogeneous": "Rows of different lengths are being put into one array.",
    r"converted to (Python |a )scalar|cannot convert the series|element with a sequence": "A "
    "whole array is put where a single number must go.",
    r"'NoneType'": "A value is None, where a number or an array is needed.",
    r"is not callable": "Round brackets follow something that is not a function.",
}
# What a wrong answer can be, given the right one.
_RELATIONS: dict[str, Callable[[np.ndarray], Any]] = {
    "The size is right, but the sign is wrong.": np.negative,
    "This is upside down: it is 1 over the right value.": np.reciprocal,
    "This is the opposite of what is asked for: 1 less the right value.": lambda right: 1 - right,
    "The fractions are cut off.": np.trunc,
    "This is the square of the right value.": np.square,
    "This is the root of the right value.": np.sqrt,
    "The rows and columns are swapped.": np.transpose,
    "This is the sum of the values that are asked for. Return each of them.": np.sum,
    "This is the mean of the values that are asked for. Return each of them.": np.mean,
    "This is always 1 too large.": lambda right: right + 1,
    "This is always 1 too small.": lambda right: right - 1,
    "This is rounded to a whole number. Return it with all its digits.": np.round,
    "The signs are lost: some values should be negative.": np.abs,
}
# What part of the right entries a wrong answer can be.
_PARTS: dict[str, slice | int] = {
    "The last entry is missing.": slice(-1),
    "The first entry is missing.": slice(1, None),
    "This is only the first entry.": 0,
    "This is only the last entry.": -1,
}


@dataclass(frozen=True)
class Advice:
    """The cause, and a `note` of where it lies."""

    text: str
    note: str = ""


@dataclass(frozen=True)
class Attempt:
    """A wrong answer, and what it did. The learner is shown `failed[0]`."""

    exercise: CourseExercise
    answer: Answer
    trials: list[Trial]
    failed: list[Trial]

    @property
    def is_constant(self) -> bool:
        """Many slips give all zeros, or always False, so such values point to none of them."""
        answered = [trial for trial in self.trials if trial.error is None]
        if len(answered) > 1 and len({describe_value(trial.got) for trial in answered}) == 1:
            return True
        numbers = [_numbers(trial.got, trial.expected) for trial in answered]
        return all(values is not None and not values.any() for values in numbers)

    def always_gives(self, change: Callable[..., Any], argument: str = "") -> bool:
        """Whether, on every case, it gives `change(right)`, or `change(right, len(argument))`."""
        for trial in self.trials:
            got = _numbers(trial.got, trial.expected)
            right = _numbers(trial.expected, trial.expected)
            if got is None or right is None:
                return False
            lengths = [len(trial.case[argument])] if argument else []
            with np.errstate(all="ignore"):
                if not same_value(got, change(right, *lengths)):
                    return False
        return not self.is_constant


def advise(wrong: Attempt) -> Advice:
    """What the first adviser to find a cause has to say."""
    if wrong.failed[0].stopped:  # a slip elsewhere can keep a sound `while` from ending
        has_while = any(source.has_while for source in sources(wrong.answer))
        return (_repair(wrong) if has_while else None) or Advice("")
    for adviser in _ADVISERS:
        if found := adviser(wrong):
            return found if isinstance(found, Advice) else Advice(found)
    return Advice("")


def _numbers(value: Any, like: Any) -> np.ndarray | None:
    """As an array of floats. If `like` has names it needs them too, and takes their order."""
    try:
        if isinstance(like, Mapping | pd.Series):
            named = as_mapping(value) if isinstance(value, pd.DataFrame) else value
            value = [dict(named)[key] for key in dict(like)]
        return None if isinstance(value, str) or value is None else np.array(value, float)
    except (KeyError, OverflowError, TypeError, ValueError):
        return None


def _no_return(wrong: Attempt) -> str:
    if any(trial.error or trial.got is not None for trial in wrong.trials):
        return ""
    if wrong.failed[0].printed or not any("return " in s.text for s in sources(wrong.answer)):
        return "Your function returns None. It must `return` its result: printing is not returning."
    return ""


def _cannot_start(wrong: Attempt) -> str:
    shown = wrong.failed[0]
    if not (error := shown.error):
        return ""
    if shown.met_stub and error.functions:
        helper = error.functions[-1]
        return f"`{helper}` still has its `raise NotImplementedError` line. Replace that."
    if error.kind == "TypeError" and not wrong.answer.takes(len(shown.case)):
        return f"Your function must take these arguments, in order: {', '.join(shown.case)}."
    if error.kind == "NameError" and error.name:
        own = [name for function in wrong.answer.functions for name in function.variables]
        if near := difflib.get_close_matches(error.name, own, n=1, cutoff=0.75):
            return f"`{error.name}` is not defined. Did you mean `{near[0]}`?"
        return (
            f"`{error.name}` is not defined. Run the cells above, from the top, and then this one: "
            "a restarted kernel has forgotten them. Or is it misspelt, or never imported?"
        )
    return ""


def _outside_data(wrong: Attempt) -> str:
    """In a notebook a mistyped argument is often no error: the lesson has data of that name."""
    for at, function in enumerate(wrong.answer.functions):
        for name, kind in function.outside.items():
            if kind == "array":
                reader = f"Your function calls `{function.name}`, which" if at else "Your function"
                return f"{reader} reads `{name}` from the notebook. Use only the arguments."
    return ""


def _imitated(wrong: Attempt) -> str:
    """The known mistake that gives the same values, on every case for which both give one."""
    answered = [trial for trial in wrong.trials if trial.got is not None]
    if wrong.failed[0] not in answered or 2 * len(answered) < len(wrong.trials):
        return ""
    for mistake in wrong.exercise.mistakes:
        if mistake.like and result_of(mistake.like, wrong.failed[0].case) is not None:
            models = ((trial.got, result_of(mistake.like, trial.case)) for trial in answered)
            if all(model is None or wrong.exercise.same(got, model) for got, model in models):
                return mistake.advice
    return ""


def _same_as_mistake(wrong: Attempt) -> str:
    return "" if wrong.is_constant else _imitated(wrong)


def _confined_mistake(wrong: Attempt) -> str:
    for mistake in wrong.exercise.mistakes:
        if mistake.when and all(mistake.when(*trial.case.values()) for trial in wrong.failed):
            return mistake.advice
    return ""


def _presentation(wrong: Attempt) -> str:
    shown = wrong.failed[0]
    if isinstance(shown.got, str) and not isinstance(shown.expected, str):
        return "This is text, such as a label or a formatted number. Return the value itself."
    if wrong.always_gives(lambda right: 100 * right):
        return "This is 100 times too large. Return it as it is, not as a percentage."
    if any(wrong.always_gives(partial(np.round, decimals=digits)) for digits in range(1, 7)):
        return "This is the right value, rounded. Return it with all its digits."
    return ""


def _repair(wrong: Attempt, *, is_last_resort: bool = False) -> Advice | None:
    edits = []
    failed_at = wrong.trials.index(wrong.failed[0])
    with suppress(Stopped):  # an edit can hang
        for edit in repairs(wrong.exercise, wrong.answer, failed_at, is_last_resort=is_last_resort):
            edits.append(edit)
    if not edits:
        return None
    lines = "\nOr at this one: ".join(edit.line for edit in edits if edit.line)
    return Advice(edits[0].advice, f"Look at this line: {lines}" if lines else "")


def _vague_repair(wrong: Attempt) -> Advice | None:
    """An error with a known meaning says more than such a repair would."""
    if _exception(_OTHER_ERRORS, wrong):
        return None
    return _repair(wrong, is_last_resort=True)


def _relation(wrong: Attempt) -> str:
    for advice, change in _RELATIONS.items():
        if wrong.always_gives(change):
            return advice
    for advice, part in _PARTS.items():
        if np.ndim(wrong.failed[0].expected) and wrong.always_gives(itemgetter(part)):
            return advice
    for name, value in wrong.failed[0].case.items():
        factor = f"by a factor that is the length of `{name}`"
        if np.ndim(value) and wrong.always_gives(np.multiply, name):
            return f"This is too large, {factor}, as a sum is beside a mean."
        if np.ndim(value) and wrong.always_gives(np.divide, name):
            return f"This is too small, {factor}, as a mean is beside a sum."
    return ""


def _wrong_kind(wrong: Attempt) -> str:
    got, expected = wrong.failed[0].got, wrong.failed[0].expected
    if isinstance(got, Opaque) and got.kind == "generator":
        return "This is a generator, which has not yet made its values. Return them in a list."
    if isinstance(got, Opaque) and got.kind == "function":
        return "This is a function or a method, and not its result. Call it, with ()."
    if isinstance(got, tuple) and not isinstance(expected, tuple) and _numbers(got, got) is None:
        return "This returns several things at once. Return only the one that is asked for."
    if isinstance(got, bool | np.bool_) and isinstance(expected, float):
        return "This is True or False, and a number is wanted."
    return ""


def _wrong_order(wrong: Attempt) -> str:
    for trial in wrong.trials:
        got = _numbers(trial.got, trial.expected)
        right = _numbers(trial.expected, trial.expected)
        if got is None or right is None or got.shape != right.shape:
            return ""
        if not same_value(np.sort(got, axis=None), np.sort(right, axis=None)):
            return ""
    return "The values are right, but not in the right order, or not under the right names."


def _constant_factor(wrong: Attempt) -> str:
    shown = wrong.failed[0]
    got = _numbers(shown.got, shown.expected)
    right = _numbers(shown.expected, shown.expected)
    if got is None or right is None or not (got.any() and right.any()):
        return ""
    ratio = np.abs(got).sum() / np.abs(right).sum()
    if not (np.isfinite(ratio) and wrong.always_gives(partial(np.multiply, ratio))):
        return ""
    how = f"{ratio:.7g} times too large" if ratio > 1 else f"{1 / ratio:.7g} times too small"
    return f"This is always {how}: a constant factor is wrong, or missing."


def _traits(trial: Trial) -> Iterator[str]:
    """What an answer could have taken for granted about the arguments."""
    for name, value in trial.case.items():
        if isinstance(value, np.ndarray | pd.Categorical) and value.ndim == 1:
            different = sorted(set(map(str, value)))
            if all(isinstance(entry, str) for entry in value):
                yield f"the names in `{name}` are {', '.join(different)}"
            if value.dtype != float:
                yield f"`{name}` has {len(different)} different values"
        if isinstance(value, np.ndarray) and value.ndim == 2:
            rows, columns = value.shape
            yield f"`{name}` has {rows} rows"
            yield f"`{name}` has {columns} columns"
            yield f"`{name}` is {'square' if rows == columns else 'not square'}"


def _only_when(wrong: Attempt) -> str:
    """A trait of every case that passed, and of none that failed."""
    passed = [trial for trial in wrong.trials if trial.right]
    if len(passed) > 1:
        for trait in _traits(passed[0]):
            if all((trait in _traits(trial)) == trial.right for trial in wrong.trials):
                return f"Of the cases that were tried, it works only when {trait}."
    return ""


def _exception(meanings: dict[str, str], wrong: Attempt) -> str:
    if error := wrong.failed[0].error:
        for pattern, advice in meanings.items():
            if re.search(pattern, f"{error.kind}: {error.text}"):
                return advice
    return ""


def _symptom(wrong: Attempt) -> str:
    """With no cause to name, what is plainly amiss in the result."""
    shown = wrong.failed[0]
    if shown.error:
        return ""
    if shown.got is None:
        return "Your function returns None in some cases. On every path it must `return` a value."
    got = _numbers(shown.got, shown.expected)
    right = _numbers(shown.expected, shown.expected)
    if got is None and isinstance(shown.expected, Mapping | pd.Series):
        return (
            f"Return a Series or dict with the keys {', '.join(map(repr, dict(shown.expected)))}."
        )
    if got is not None and right is not None and got.shape != right.shape:
        wanted = f"an array of shape {right.shape}" if right.ndim else "one value"
        yours = f"has shape {got.shape}" if got.ndim else "is one value"
        return f"The answer should be {wanted}, and yours {yours}."
    if got is not None and right is not None and (np.isnan(got) & ~np.isnan(right)).any():
        return (
            "Some values are NaN (not a number). Run your steps one by one on the case below, to "
            "see where a NaN gets in."
        )
    if shown.changed:
        return f"Your function changes {shown.changed}. {IN_PLACE}"
    return "Your function gives the same answer to every case." if wrong.is_constant else ""


# The surest evidence comes first.
_ADVISERS: list[Callable[[Attempt], Advice | str | None]] = [
    _no_return,
    _cannot_start,
    partial(_exception, _PLAIN_ERRORS),
    _outside_data,
    _same_as_mistake,
    _presentation,
    _repair,
    _confined_mistake,
    _wrong_kind,
    _relation,
    _imitated,  # by now, only a constant can be: a repair says more of one
    _vague_repair,
    _wrong_order,
    _constant_factor,
    _only_when,
    partial(_exception, _OTHER_ERRORS),
    _symptom,
]
