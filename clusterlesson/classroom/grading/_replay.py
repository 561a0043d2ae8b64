"""Run a student's notebook from the top, and judge each answer where its check stands.

An answer that has not passed by then is judged again: as its last definition left it, at the end of
the notebook, and after the statements that failed have had another try.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checking import Result, judge, not_copied
from ..copies import ANSWER, Key, Statement
from ..runner import Failure, Kept, Kernel, LoadError, Stop, Stopped

MOST_SECONDS = 900  # for one notebook, by the clock: thirty times a lesson's
_MOST_CHECKS = 10  # of one exercise that are judged, since each may take seconds


@dataclass
class Results:
    """What one exercise's answer was judged to be at each point, in order."""

    at_checks: list[Result] = field(default_factory=list)
    elsewhere: list[Result] = field(default_factory=list)
    at_end: Result | None = None

    def counted(self, is_guessable: bool) -> list[Result]:
        """A secret value could be had by trying every option, so only two of its values count."""
        end = [self.at_end] if self.at_end is not None else []
        if is_guessable:
            return [*self.at_checks[-1:], *end]
        return [*reversed(self.at_checks), *end, *reversed(self.elsewhere)]


class Replay:
    """After `run`, it has the `results` of each exercise, and the `faults` that remained."""

    def __init__(self, kernel: Kernel, key: Key, statements: Sequence[Statement]) -> None:
        self._kernel = kernel
        self._key = key
        self.statements = _without_late_stubs(statements)
        self._deadline = time.monotonic() + MOST_SECONDS
        self._judged: dict[tuple[object, ...], Result] = {}
        self.results = {name: Results() for name in key.questions}
        self.faults: dict[Statement, Failure | Stop] = {}
        self.is_cut_short = False

    def is_guessable(self, name: str) -> bool:
        return name in self._key.sealed and not callable(self._key.exercises[name].reference)

    def _open(self) -> list[str]:
        """The exercises whose mark may yet change."""
        return [
            name
            for name, results in self.results.items()
            if self.is_guessable(name) or not any(results.counted(is_guessable=False))
        ]

    def run(self) -> None:
        for statement in self._key.imports:  # they stand in for any that the student deleted
            self._execute(statement)
        self.faults.clear()
        self._run_in_order()
        for name in self._open():
            self._judge_as_it_stands(name)
        while self._open() and self._retry_failed():
            pass
        for name in self._open():
            self.results[name].at_end = self._judge_as_it_stands(name)

    def _run_in_order(self) -> None:
        """It goes on past a fault, which may be one that the student's own machine did not have."""
        cell_ends = {statement.cell: statement for statement in self.statements}
        last_defined = {
            name: cell_ends[s.cell]
            for s in self.statements
            for name, question in self._key.questions.items()
            if s.binds & question.names
        }
        for statement in self.statements:
            if not self._open():
                return
            self._execute(statement)
            for name in self._open():
                if last_defined.get(name) is statement:
                    self._judge_as_it_stands(name)

    def _retry_failed(self) -> bool:
        """A statement may need a cell below it. If it now runs, so does the rest of its cell."""
        before = len(self.faults)
        for at, statement in enumerate(self.statements):
            if isinstance(self.faults.get(statement), Failure) and self._execute(statement):
                for later in self.statements[at + 1 :]:
                    if later.cell == statement.cell and not isinstance(
                        self.faults.get(later), Stop
                    ):
                        self._execute(later)
        return len(self.faults) < before

    def _execute(self, statement: Statement) -> bool:
        """Returns whether it reached its end."""
        if time.monotonic() > self._deadline:
            self.is_cut_short = True
            return False
        try:
            ran = self._kernel.run(statement.source)
        except Stopped as stopped:
            self.faults[statement] = stopped.why
            return False
        for kept in ran.kept:
            checks = self.results[kept.label].at_checks if kept.label in self._open() else None
            if checks is not None and len(checks) < _MOST_CHECKS:
                checks.append(self._judge(kept.label, kept))
        if ran.error:
            self.faults[statement] = ran.error
        else:
            self.faults.pop(statement, None)
        return ran.error is None

    def _judge_as_it_stands(self, name: str) -> Result | None:
        """As the handout's own check would. None if the notebook has no such answer."""
        try:
            ran = self._kernel.keep(self._key.questions[name].code, ANSWER)
        except Stopped:
            return None
        if not ran.kept:
            return None
        self.results[name].elsewhere.append(self._judge(name, ran.kept[-1]))
        return self.results[name].elsewhere[-1]

    def _judge(self, name: str, kept: Kept) -> Result:
        """An answer that has not changed, among files that have not, is not judged twice."""
        state = (name, kept.file, self._kernel.files_state())
        if state not in self._judged:
            self._judged[state] = self._verdict(name, kept)
        return self._judged[state]

    def _verdict(self, name: str, kept: Kept) -> Result:
        if kept.fault:
            return not_copied(name, kept.fault)
        try:
            with self._kernel.answer(kept) as answer:
                return judge(name, self._key.exercises[name], answer, is_marked=True)
        except (LoadError, Stopped) as error:
            return not_copied(name, str(error))


def _without_late_stubs(statements: Sequence[Statement]) -> list[Statement]:
    """A second copy of an empty cell does not undo an answer."""
    answered: set[str] = set()
    kept = []
    for statement in statements:
        if not statement.is_stub:
            answered |= statement.binds
        if not (statement.is_stub and statement.binds <= answered):
            kept.append(statement)
    return kept
