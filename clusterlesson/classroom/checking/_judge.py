"""Try an answer on an exercise's cases, and give the verdict. `check` and `grade` both end here."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..runner import Answer, LoadError, Stop, Stopped
from ._conduct import memory_advice
from ._describe import cut_short, describe_case, describe_error, describe_value
from ._diagnose import IN_PLACE, Advice, Attempt, advise
from ._exercise import CourseExercise, WorkedCase
from ._result import Result, not_attempted, not_yet
from ._trial import Trial, try_case, unfitted_advice
from ._values import check_value
from ._varied import MOST_MISSES, varied_cases

_STILL_A_STUB = "Write your code in place of `raise NotImplementedError`"
_RUNAWAY = {
    Stop.TIME: "Your function did not finish, and was stopped. Can every loop in it come to an "
    "end, and does it try more possibilities than it needs?",
    Stop.MEMORY: "Your function took too much memory, and was stopped. Does an array or a list "
    "keep growing, or is one far larger than you meant?",
    Stop.DISK: "Your function wrote too much, and was stopped. It needs no files.",
    Stop.DIED: "Your function ended the Python process that it ran in. It must `return` a value.",
}
_ENDING_ERRORS = {"SystemExit", "EOFError", "MemoryError"}
NOT_GENERAL = (
    "It is right on the cases that `check` shows, but not on others of their kind. It must work "
    "the result out from its arguments, whatever they are."
)


def judge(name: str, exercise: CourseExercise, answer: Answer, *, is_marked: bool) -> Result:
    """An answer that `is_marked` must also be right on cases that its author has never had."""
    try:
        if not callable(exercise.reference):
            return check_value(name, exercise, answer.value())
        if exercise.parts:
            result = _judge_parts(name, exercise, answer)
        else:
            result = _judge_function(name, exercise, answer)
    except Stopped as stopped:
        return replace(not_yet(name, _RUNAWAY[stopped.why]), runaway=True)
    # Hidden cases come last, so that the child has no way left to tell anyone of them.
    if result and not _is_general(exercise, answer, is_marked):
        return not_yet(name, NOT_GENERAL, nudge=False)
    return result


def _judge_parts(name: str, exercise: CourseExercise, answer: Answer) -> Result:
    if answer.outline.kind != "dict":
        return not_yet(name, f"Pass a dict with the keys {', '.join(exercise.parts)}.", nudge=False)
    if missing := [part for part in exercise.parts if part not in answer.outline.keys]:
        return not_yet(name, f"Your dict lacks these keys: {', '.join(missing)}.", nudge=False)
    waiting = []
    for part in exercise.parts:
        answer.choose(part)
        result = _judge_function(name, exercise, answer, part)
        if result.status == "failed":
            return result
        if result.status == "not attempted":
            waiting.append(part)
    if len(waiting) == len(exercise.parts):
        return result
    if waiting:
        return not_yet(name, f"Right so far; still to write: {', '.join(waiting)}.")
    return Result(True, f"Passed: all {len(exercise.parts)} functions are right on every case.")


def _judge_function(name: str, exercise: CourseExercise, answer: Answer, part: str = "") -> Result:
    if answer.outline.kind == "blank":
        return not_attempted(name, _STILL_A_STUB)
    if answer.outline.kind != "function":
        advice = "Pass the function itself, f, and not its result, f(...)."
        return not_yet(name, advice, part=part, nudge=False)
    trials = _trials(exercise, answer, exercise.worked_cases)
    if banned := next((trial.forbidden for trial in trials if trial.forbidden), ""):
        called = exercise.known_as.get(banned, f"`{banned}`")
        asked = "This exercise asks you to work the result out without it."
        return not_yet(name, f"Your answer calls {called}. {asked}", part=part)
    if all(t.met_stub and t.error and len(t.error.functions) <= 1 for t in trials):
        return not_attempted(name, _STILL_A_STUB)
    if failed := [trial for trial in trials if not trial.right]:
        failed.sort(key=lambda trial: not trial.stopped)  # a runaway matters most
        return _report(
            name, part, exercise, failed[0], _advice(Attempt(exercise, answer, trials, failed))
        )
    if altered := next((trial for trial in trials if trial.changed), None):
        advice = f"The value is right, but your function changed its input, {altered.changed}."
        return _report(name, part, exercise, altered, Advice(f"{advice} {IN_PLACE}"))
    if exercise.demand and (advice := exercise.demand(answer)):
        return not_yet(name, advice, part=part)
    if exercise.most_bytes:
        advice, figures = memory_advice(answer, trials[-1].case, exercise.most_bytes)
        if advice:
            return not_yet(name, advice, figures, part=part)
    return Result(True, f"Passed: right on all {len(trials)} cases.")


def _trials(exercise: CourseExercise, answer: Answer, cases: Sequence[WorkedCase]) -> list[Trial]:
    trials: list[Trial] = []
    for case, expected in cases:
        is_for_memory = exercise.most_bytes and case is exercise.worked_cases[-1][0]
        if is_for_memory and not all(trial.right for trial in trials):
            break  # this one is large, and could only make the advice late
        try:
            trials.append(try_case(exercise, answer, case, expected, forbidden=exercise.forbidden))
        except Stopped as stopped:
            return [*trials, Trial(case=case, expected=expected, stopped=stopped.why)]
    return trials


def _is_general(exercise: CourseExercise, answer: Answer, is_marked: bool) -> bool:
    """Whether each function is right on the hidden cases and, if it is marked, on varied ones."""
    varied: list[WorkedCase] = []
    if is_marked and exercise.vary:
        # The same code gets the same cases in a regrade, and code that lists them gets others.
        code = repr([function.text for function in answer.functions])
        seed = hashlib.sha256(code.encode()).digest()
        varied = varied_cases(exercise, exercise.vary, list(seed))
    for cases, most_misses in ((exercise.worked_hidden, 0), (varied, MOST_MISSES)):
        for part in (exercise.parts or [""]) if cases else []:
            try:
                answer.choose(part)
            except (Stopped, LoadError):
                return False
            trials = _trials(exercise, answer, cases)
            if any(trial.forbidden or trial.stopped for trial in trials):
                return False
            if sum(not trial.right for trial in trials) > most_misses:
                return False
    return True


def _advice(wrong: Attempt) -> Advice:
    """The status is settled by now, so whatever goes wrong here costs only the advice."""
    shown = wrong.failed[0]
    if unfitted := unfitted_advice(shown.got, shown.expected):
        return Advice(unfitted)
    advice = Advice("")
    if shown.stopped in (None, Stop.TIME):
        with suppress(Exception):
            advice = advise(wrong)
    if shown.stopped and advice.text:
        return Advice(f"Your function did not finish, and was stopped. {advice.text}", advice.note)
    return Advice(_RUNAWAY[shown.stopped]) if shown.stopped else advice


def _report(name: str, part: str, exercise: CourseExercise, shown: Trial, advice: Advice) -> Result:
    details = [advice.note and f"{advice.note}\n", describe_case(shown.case)]
    if not shown.stopped:
        gave = f"You gave: {describe_value(shown.got)}"
        details.append(_expectation(exercise, shown))
        details.append(describe_error(shown.error) if shown.error else gave)
    if shown.printed:
        details.append(f"It printed: {cut_short(shown.printed.strip(), lines=8)}")
    error = shown.error.kind if shown.error else ""
    result = not_yet(name, advice.text, *details, part=part, nudge=error != "NameError")
    refused = bool(shown.error and shown.error.is_refusal)
    return replace(result, runaway=bool(shown.stopped) or error in _ENDING_ERRORS, refused=refused)


def _expectation(exercise: CourseExercise, shown: Trial) -> str:
    if exercise.test:
        return "Expected: a result that passes this exercise's own test"
    leeway = ", under any names" if exercise.any_names else ""
    leeway = f", to within {exercise.tolerance:g}" if exercise.tolerance else leeway
    return f"Expected{leeway}: {describe_value(shown.expected)}"
