"""An exercise as text: each function is replaced by what it gives on the cases.

The text is `clusterlesson-exercise-2:` and JSON, compressed and in base64. A pickle would not do,
since students' versions of Python and pandas differ from their instructor's. Format 1 is the same,
without `points` and `hidden`. Format 3 adds `any_names`, `tolerance` and the code of a `test`, and
is written only for an exercise that has one of them.
"""

import base64
import inspect
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..course import Course
from ..runner import Opaque, from_json, to_json
from ._exercise import Case, CourseExercise, Mistake
from ._own_test import compiled_test, source_of_test
from ._trial import result_of

_UNTOLD = Opaque("result", "a result that passes the test")


@dataclass(frozen=True, kw_only=True)
class SealedExercise(CourseExercise):
    """One that came as text, and has no solution to show. A value's `reference` may be None."""


def to_text(exercise: CourseExercise, *, hidden: bool) -> str:
    """Only if `hidden` does it hold what students must not have: hidden cases, or the value."""
    cases = [case for case, _ in exercise.worked_cases]
    worked = [*exercise.worked_cases, *(exercise.worked_hidden if hidden else [])]

    def record(source: Any) -> Any:
        return [result_of(source, case) for case in cases] if callable(source) else source

    content = {
        "cases": cases,
        "hidden": [case for case, _ in worked[len(cases) :]],
        "reference": [expected for _, expected in worked] if cases else exercise.reference,
        "hints": exercise.hints,
        "forbidden": exercise.forbidden,
        "points": exercise.points,
        "mistakes": [(m.advice, record(m.like), record(m.when)) for m in exercise.mistakes],
    }
    test = source_of_test(exercise.test) if exercise.test else ""
    if exercise.has_own_rule:
        content |= {"any_names": exercise.any_names, "tolerance": exercise.tolerance}
    if exercise.test:
        for name in ("reference", "mistakes"):
            content[name] = _as_far_as_tested(from_json(to_json(content[name])), test)
        if cases and "expected" not in inspect.signature(exercise.test).parameters:
            content["reference"] = [_UNTOLD] * len(worked)
        if cases or hidden:  # the test of a value would give it away
            content["test"] = test
    if not cases and not hidden:  # the wrong options would give the right one away too
        content |= {"reference": None, "mistakes": []}
    try:
        text = to_json([content], exact=True)
    except TypeError as error:
        raise TypeError(
            f"A handout cannot hold {error}. Make the cases and their answers of numbers, text, "
            "lists, tuples, sets, dicts, arrays, Series and DataFrames."
        ) from error
    packed = base64.b64encode(zlib.compress(text.encode())).decode()
    return f"clusterlesson-exercise-{3 if exercise.has_own_rule else 2}:{packed}"


def _as_far_as_tested(value: Any, test: str) -> Any:
    """An object's other attributes, such as a model's settings, might show how it was made."""
    if isinstance(value, Opaque):
        named = value.attributes.keys() & re.findall(r"\w+", test)
        return Opaque(
            value.kind, f"a {value.kind}", {n: value.attributes[n] for n in sorted(named)}
        )
    if isinstance(value, list | tuple):
        return type(value)(_as_far_as_tested(item, test) for item in value)
    if isinstance(value, dict):
        return {key: _as_far_as_tested(item, test) for key, item in value.items()}
    return value


def unseal(course: Course, text: str) -> SealedExercise:
    try:
        packed = base64.b64decode(re.sub("^clusterlesson-exercise-[123]:", "", text), validate=True)
        [content] = from_json(zlib.decompress(packed).decode())
    except (ValueError, zlib.error) as error:
        raise ValueError(
            "This is not an exercise as a handout holds it. Copy the cell again from the handout."
        ) from error
    cases = [*content["cases"], *content.get("hidden", [])]

    def replay(record: Any) -> Any:
        return _recording(cases, record) if cases and record else record

    if source := content.get("test"):
        content["test"] = compiled_test(source)
    content["reference"] = replay(content["reference"])
    content["mistakes"] = [
        Mistake(advice, like=replay(like), when=replay(when))
        for advice, like, when in content["mistakes"]
    ]
    return SealedExercise(**content, known_as=course.known_as)


def _recording(cases: list[Case], outputs: list[Any]) -> Callable[..., Any]:
    """A mistake's outputs end where the hidden cases begin."""
    keys = [to_json(list(case.values())) for case in cases]
    recorded = dict(zip(keys, outputs, strict=False))
    return lambda *arguments: recorded[to_json(list(arguments))]
