"""From the replay of a notebook, each exercise's mark, and notes that account for every zero."""

import json
from collections.abc import Iterator, Sequence

from ..checking import NOT_GENERAL, STATUS_KEY, Result
from ..copies import Cell, Key, Statement, checks_in
from ..runner import Failure, Stop
from ._marks import Mark, MarkedWork, printable
from ._replay import MOST_SECONDS, Replay, may_be_the_machines
from ._submissions import Work

_DOES_NOT_RUN = "The code of the answer does not run."
_BLOCKED = "was blocked by confinement, which allows no network, other program or outside file"
_MOST_FAULTS = 3  # in a note; the later ones mostly follow from the first


def explained(work: Work, key: Key, replays: Sequence[Replay], confined: bool) -> MarkedWork:
    """A pass in any run counts. The words come from the one that is likeliest the student's."""
    marked = MarkedWork(work, key)
    guessable = filter(replays[0].is_guessable, key.questions)
    marked.cautions = [caution for name in guessable for caution in _cautions(name, replays)]
    if any(map(may_be_the_machines, replays[0].faults.values())):
        replays = replays[::-1]
    notes: list[str] = []
    for name in key.questions:
        mark = _mark(name, key, replays)
        marked.marks[name] = Mark(mark.status, printable(mark.advice), printable(mark.message))
        results = [result for replay in replays for result in replay.counted(name)]
        notes += _notes_on_exercise(name, work, results, confined)
    if marked.count("passed") == len(marked.marks):
        notes += _notes_on_blocking(key, replays[0]) if confined else []
    else:
        notes[:0] = _notes_on_faults(key, replays[0], confined)
        if any(replay.is_cut_short for replay in replays):
            minutes = MOST_SECONDS // 60
            notes.append(f"not run to its end, since it took over {minutes} minutes")
        bound = {name for s in [*key.imports, *work.statements] for name in s.binds}
        unanswered = [n for n, mark in marked.marks.items() if mark.status == "not attempted"]
        absent = [n for name in unanswered for n in sorted(key.questions[name].names - bound)]
        if absent := [name for name in absent if name in key.stubs]:
            notes.append(f"not in this notebook: {', '.join(absent)}")
    marked.notes = list(map(printable, notes))
    return marked


def describe_fault(statement: Statement, fault: Failure | Stop, confined: bool) -> str:
    """Why a statement did not reach its end."""
    cell = f"cell {statement.cell}"
    if isinstance(fault, Stop):
        return f"{cell} {fault.value}"
    if fault.kind == "EOFError":
        return f"{cell} waits for input()"
    detail = fault.text.strip().partition("\n")[0][:200]
    words = f"{_BLOCKED}, and " if confined and fault.is_refusal else ""
    words += f"stopped with {fault.kind}: {detail}".removesuffix(": ")
    return f"{cell} {words}, in the line `{fault.line[:200]}`" if fault.line else f"{cell} {words}"


def _is_wrong(result: Result) -> bool:
    return result.status == "failed"


def _cautions(name: str, replays: Sequence[Replay]) -> Iterator[str]:
    """On a secret value. Only the first that a student gave can earn the mark with no caution."""
    runs = [replay.results[name] for replay in replays if name in replay.results]
    if any(result for replay in replays for result in replay.counted(name)):
        earliest = next(run for run in runs if run.first)
        if any(earliest.first):
            return
        if earliest.is_late:
            yield f"{name} has its mark, but its value depends on the order in which cells are run"
        else:
            yield f"{name} has its mark, but a wrong value came before the right one"
    elif any(result for run in runs for result in [*run.at_checks, *run.elsewhere]):
        yield f"{name} has no mark, but was right at one point, between wrong values"
    elif any(run.has_unjudged_checks for run in runs):
        yield f"{name} has no mark, and was checked too many times for every value to be judged"


def _mark(name: str, key: Key, replays: Sequence[Replay]) -> Mark:
    results = (result for replay in replays for result in replay.counted(name))
    if passed := next(filter(None, results), None):  # a result is true if it passed
        return Mark("passed", message=passed.message)
    # A statement that was tried again at the very end may have given what the student never saw.
    replays = sorted(replays, key=lambda replay: replay.results[name].is_late)
    zeros = [_zero(name, key, replay) for replay in replays]
    return next((mark for mark in zeros if mark.status == "failed"), zeros[0])


def _zero(name: str, key: Key, replay: Replay) -> Mark:
    shown = next(filter(_is_wrong, replay.counted(name)), None)
    is_function = callable(key.exercises[name].reference)
    # A value that was made after an error in its cell is one that the student never had.
    if (shown is None or not is_function) and (faults := _faults_of(name, key, replay)):
        return Mark("failed", _DOES_NOT_RUN, f"Not right. Your {faults[0]}.")
    if shown is None:
        return Mark("not attempted")
    return Mark("failed", shown.advice, shown.final_message)


def _faults_of(name: str, key: Key, replay: Replay) -> list[str]:
    """Those of the statements that define the answer, and of any before them in their cell."""
    names = key.questions[name].names
    own = [at for at, s in enumerate(replay.statements) if s.binds & names and not s.is_stub]
    if not own:
        return []
    upto = replay.statements[: own[-1] + 1]
    faulty = [s for s in upto if s.cell == upto[-1].cell and s in replay.faults]
    given = {statement.source for statement in key.statements}
    return [describe_fault(s, replay.faults[s], False) for s in faulty if s.source not in given]


def _notes_on_exercise(
    name: str, work: Work, results: list[Result], confined: bool
) -> Iterator[str]:
    if any(results):
        return
    if runaway := [result for result in results if result.runaway]:
        yield f"{name}: {runaway[0].advice}"
    if confined and any(result.refused for result in results):
        yield f"{name} {_BLOCKED}"
    if _was_saved_as_passed(name, work):
        is_by_rote = any(result.advice == NOT_GENERAL for result in results)
        why = "fails on hidden cases" if is_by_rote else "does not pass when run from the top"
        yield f'{name} shows "Passed" in the saved notebook, but {why}'


def _was_saved_as_passed(name: str, work: Work) -> bool:
    """A cell shows only its last check, unless it prints them."""
    last_checks = {s.cell: list(checks_in(s)) for s in work.statements if checks_in(s)}
    cells = [work.cells[at - 1] for at, names in last_checks.items() if names[-1] == name]
    return any(map(_ends_with_a_pass, cells))


def _ends_with_a_pass(cell: Cell) -> bool:
    last = json.dumps(cell.outputs[-1:])
    return f'"{STATUS_KEY}": "passed"' in last or ("Passed: " in last and "Not yet" not in last)


def _notes_on_faults(key: Key, replay: Replay, confined: bool) -> list[str]:
    """An error in the handout's own code follows from a blank or wrong answer, and is no news."""
    given = {statement.source for statement in key.statements}
    firsts: dict[int, str] = {}
    for statement, fault in replay.faults.items():
        is_news = isinstance(fault, Stop) or fault.is_refusal or statement.source not in given
        follows_a_blank = isinstance(fault, Failure) and fault.kind == "NotImplementedError"
        if is_news and not follows_a_blank:
            firsts.setdefault(statement.cell, describe_fault(statement, fault, confined))
    blocked = [note for note in firsts.values() if _BLOCKED in note]
    return list(dict.fromkeys([*list(firsts.values())[:_MOST_FAULTS], *blocked[:1]]))


def _notes_on_blocking(key: Key, replay: Replay) -> list[str]:
    """The first of the student's own statements that was blocked, though it cost no mark."""
    given = {statement.source for statement in key.statements}
    return [
        describe_fault(statement, fault, confined=True)
        for statement, fault in replay.faults.items()
        if isinstance(fault, Failure) and fault.is_refusal and statement.source not in given
    ][:1]
