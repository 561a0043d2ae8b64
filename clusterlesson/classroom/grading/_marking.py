"""Mark notebooks: send the statements that each answer needs to the runner, and judge it."""

import re
import time
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..checking import GRADING, judge
from ..copies import ANSWER, Key, Question, Statement, needed
from ..errors import ClassroomError
from ..runner import Answer, LoadError, Stop, Stopped, why_unconfined
from ._submissions import Work

_MOST_STATEMENTS = 2000  # several times a lesson's; far more would hold up the class
_MOST_MOVES = 3  # of one statement to the end, in search of a name that it needs
_MOST_SECONDS = 300  # after which no further try is made to load one answer
_DOES_NOT_RUN = "The code of the answer does not run."
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Mark:
    """The `status`, `advice` and `message` of a check."""

    status: str
    advice: str = ""
    message: str = "Not attempted."

    @property
    def passed(self) -> bool:
        return self.status == "passed"


_NOT_MARKED = Mark("failed", message="This answer could not be marked.")


@dataclass
class MarkedWork:
    work: Work
    key: Key
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def count(self, status: str) -> int:
        return sum(mark.status == status for mark in self.marks.values())


def require_confinement() -> None:
    if reason := why_unconfined():
        raise ClassroomError(
            f"This system cannot confine students' code: {reason}. Grade on Linux 5.13 "
            "or later, which may be in WSL 2 or a container. Or, in an account with nothing to "
            "lose, pass --unconfined: their code can then do whatever you can."
        )


def mark_all(
    jobs: Sequence[tuple[Work, Key]],
    workers: int = 1,
    done: Callable[[], object] = lambda: None,
    *,
    confined: bool = True,
) -> list[MarkedWork]:
    """Mark each notebook by its key, with this many at a time."""
    if confined:
        require_confinement()
    for key in {key for _, key in jobs}:
        if any(exercise.reference is None for exercise in key.exercises.values()):
            raise ClassroomError(f"{key.name} is a handout. Name your original with --key.")

    markings = [_Marking(work, key, confined) for work, key in jobs]

    def mark(marking: _Marking) -> MarkedWork:
        marked = marking.marked()
        done()
        return marked

    # The filter is set once for all threads, so that none can undo another's.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(workers) as pool:
        return list(pool.map(mark, markings))


def _printable(text: str) -> str:
    """An answer chooses some of these words, and they go to files and to a terminal."""
    return _UNPRINTABLE.sub("\ufffd", text[:10_000])


def _own_files(home: Path | None) -> dict[Path, Path]:
    """A student's modules and data, by their place in the folder. No link is followed."""
    if home is None:
        return {}
    return {
        path.relative_to(home): path
        for path in home.rglob("*")
        if path.is_file() and path.resolve() == home.resolve() / path.relative_to(home)
    }


def _fault(error: LoadError) -> str:
    """Why a statement did not reach its end."""
    if isinstance(error.cause, Stop):
        return error.cause.value
    if error.cause.kind == "EOFError":
        return "waits for input()"
    detail = error.cause.text.strip().partition("\n")[0][:200]
    words = f"stopped with {error.cause.kind}: {detail}".removesuffix(": ")
    return f"{words}, in the line `{error.cause.line[:200]}`" if error.cause.line else words


class _Marking:
    def __init__(self, work: Work, key: Key, confined: bool) -> None:
        self.work = work
        self.key = key
        self.confined = confined
        # What comes first counts least. The handout's imports stand in for any that were deleted,
        # and a second copy of an empty cell does not undo an answer.
        self.order = [*key.imports, *sorted(work.statements, key=lambda s: not s.is_stub)]
        self.moves: Counter[Statement] = Counter()
        self.faults: dict[Statement, str] = {}
        self.notes: list[str] = []

    def marked(self) -> MarkedWork:
        if len(self.order) > _MOST_STATEMENTS:
            note = f"over {_MOST_STATEMENTS} statements, too many to mark: read it"
            marks = dict.fromkeys(self.key.questions, _NOT_MARKED)
            return MarkedWork(self.work, self.key, marks, [note])
        bound = {name for statement in self.order for name in statement.binds}
        marks = {}
        absent = []
        for name, question in self.key.questions.items():
            try:
                mark = self._mark(name, question)
            except Exception as error:  # whatever one answer does, the others get their marks
                mark = _NOT_MARKED
                self.notes.append(f"{name} could not be marked ({type(error).__name__}): read it")
            missing = sorted(question.names & self.key.stubs - bound)
            if missing and mark.advice in ("", _DOES_NOT_RUN) and not mark.passed:
                absent += missing
                message = f"Not attempted: this notebook does not define {', '.join(missing)}."
                mark = Mark("not attempted", message=message)
            marks[name] = Mark(mark.status, _printable(mark.advice), _printable(mark.message))
        invalid = [s for s in self.order if s.node is None and s not in self.faults]
        notes = [*self.faults.values(), *self.notes]
        notes += dict.fromkeys(f"cell {s.cell} has a syntax error" for s in invalid)
        if absent:
            notes.append(f"not in this notebook: {', '.join(absent)}")
        return MarkedWork(self.work, self.key, marks, list(map(_printable, notes)))

    def _mark(self, name: str, question: Question) -> Mark:
        """An answer is its name's last definition, with helpers as the notebook leaves them.

        If that fails, it gets the helpers that it had in its own cell: a later cell may have
        taken a helper's name for something else.
        """
        whole = needed(self.order, question.names)
        own = [s for s in whole if s.binds & question.names or s.is_opaque]
        if all(statement.is_stub for statement in own):
            return Mark("not attempted")
        mark = self._attempt(name, question, last_cell=None)
        if mark.passed:
            return mark
        cell = max(statement.cell for statement in own)
        if self._program(question, cell) != self._program(question, None):
            second = self._attempt(name, question, cell)
            if second.passed:
                return second
        if faults := [self.faults[s] for s in whole if s in self.faults]:
            is_checked = mark.status == "failed" and mark.advice != _DOES_NOT_RUN
            detail = f"\n\n{mark.message}" if is_checked else ""
            return Mark("failed", _DOES_NOT_RUN, f"Not yet. Your {'; '.join(faults)}.{detail}")
        return mark

    def _program(self, question: Question, last_cell: int | None) -> list[Statement]:
        sound = [s for s in self.order if s not in self.faults]
        early = [s for s in sound if not last_cell or s.cell <= last_cell or s.is_import]
        return needed(early, question.names)

    def _attempt(self, name: str, question: Question, last_cell: int | None) -> Mark:
        """A statement that fails is put off or given up, and the rest run again in a new child."""
        deadline = time.monotonic() + _MOST_SECONDS
        exercise: Any = self.key.exercises[name]
        while True:
            program = self._program(question, last_cell)
            try:
                with self._answer([*(s.source for s in program), question.code]) as answer:
                    result = judge(name, exercise, answer, is_marked=True)
            except Stopped as error:
                self.notes.append(f"{name} {error}")
                return Mark("failed", _DOES_NOT_RUN, f"Not yet. The answer {error}.")
            except LoadError as error:
                if error.at == len(program) or time.monotonic() > deadline:
                    return Mark("failed", _DOES_NOT_RUN, f"Not yet. The answer {_fault(error)}.")
                self._set_aside(program[error.at], error)
            else:
                if result.runaway:
                    self.notes.append(f"{name}: {result.advice}")
                return Mark(result.status, result.advice, result.message)

    def _set_aside(self, statement: Statement, error: LoadError) -> None:
        lacks_name = not isinstance(error.cause, Stop) and error.cause.kind == "NameError"
        if lacks_name and self.moves[statement] < _MOST_MOVES:
            self.moves[statement] += 1  # its cell may lie above one that it needs
            self.order.remove(statement)
            self.order.append(statement)
        else:
            self.faults[statement] = f"cell {statement.cell} {_fault(error)}"

    def _answer(self, sources: list[str]) -> Answer:
        course = self.key.course
        return Answer.of_statements(
            sources,
            ANSWER,
            files=_own_files(self.work.home),
            variables={**course.variables(), GRADING: "1"},
            readable=course.data(),
            private=course.private,
            confined=self.confined,
        )
