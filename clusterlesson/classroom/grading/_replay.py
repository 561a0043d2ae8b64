"""Run a student's notebook from the top, and judge each answer where its check stands.

An answer that has not passed by then is judged again: as its last definition left it, at the end of
the notebook, and after the statements that failed have had another try.

An error ends its cell, as in Jupyter. But the student's own machine may not have had that error. So
if it kept some code from running, the answers still open get a second run, which goes past errors.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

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
    """After `run`, it has the `results` of each exercise, and the `faults` that remained.

    One that follows a `first` takes up what did not pass there, and goes past errors.
    """

    def __init__(
        self,
        kernel: Kernel,
        key: Key,
        statements: Sequence[Statement],
        first: "Replay | None" = None,
    ) -> None:
        self._kernel = kernel
        self._key = key
        self.statements = _without_late_stubs(statements)
        self._goes_past_errors = first is not None
        self._deadline: float = first._deadline if first else time.monotonic() + MOST_SECONDS
        self._stopped: dict[Statement, Stop] = first._stopped if first else {}
        self._judged: dict[tuple[object, ...], Result] = {}
        names: Sequence[str] = first.not_passed() if first else list(key.questions)
        self.results = {name: Results() for name in names}
        self.faults: dict[Statement, Failure | Stop] = {}
        self.has_skipped = False  # some code, because of an error in its cell
        self.is_cut_short = False

    def is_guessable(self, name: str) -> bool:
        return name in self._key.sealed and not callable(self._key.exercises[name].reference)

    def counted(self, name: str) -> list[Result]:
        """The results that may earn the mark, with the one to report first."""
        return self.results[name].counted(self.is_guessable(name)) if name in self.results else []

    def not_passed(self) -> list[str]:
        return [name for name in self.results if not any(self.counted(name))]

    def _open(self) -> list[str]:
        """The exercises whose mark may yet change."""
        return [n for n in self.results if self.is_guessable(n) or not any(self.counted(n))]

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
        last_defined_in = {
            name: statement.cell
            for statement in self.statements
            for name, question in self._key.questions.items()
            if statement.binds & question.names
        }
        for cell, statements in groupby(self.statements, key=lambda statement: statement.cell):
            self._run_cell(list(statements))
            if not self._open() or self.is_cut_short:
                return
            self._kernel.end_cell()
            for name in self._open():
                if last_defined_in.get(name) == cell:
                    self._judge_as_it_stands(name)

    def _run_cell(self, statements: Sequence[Statement]) -> None:
        to_run = statements if self._goes_past_errors else _as_jupyter_runs(statements)
        self.has_skipped |= len(to_run) < len(statements)
        for statement in to_run:
            if not self._open():
                return
            if not self._execute(statement) and not self._goes_past_errors:
                self.has_skipped |= statement is not to_run[-1]
                return

    def _retry_failed(self) -> bool:
        """A statement may need a cell below it. If it now runs, so does the rest of its cell."""
        before = len(self.faults)
        for at, statement in enumerate(self.statements):
            if statement in self.faults and self._execute(statement):
                self._run_cell([s for s in self.statements[at + 1 :] if s.cell == statement.cell])
        return len(self.faults) < before

    def _execute(self, statement: Statement) -> bool:
        """Returns whether it reached its end. One that broke a limit is never run again."""
        if time.monotonic() > self._deadline:
            self.is_cut_short = True
            return False
        if statement in self._stopped:
            self.faults[statement] = self._stopped[statement]
            return False
        try:
            ran = self._kernel.run(statement.source)
        except Stopped as stopped:
            self.faults[statement] = self._stopped[statement] = stopped.why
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


def replays(kernel: Kernel, key: Key, statements: Sequence[Statement]) -> list[Replay]:
    """The run as Jupyter would make it, and then the one that goes past errors, if it may help."""
    first = Replay(kernel, key, statements)
    first.run()
    if not (first.has_skipped and first.not_passed()) or first.is_cut_short:
        return [first]
    kernel.restart()
    second = Replay(kernel, key, statements, first)
    second.run()
    return [first, second]


def _as_jupyter_runs(cell: Sequence[Statement]) -> Sequence[Statement]:
    """If any of a cell is not Python, that error is all that comes of it."""
    return [statement for statement in cell if statement.node is None] or cell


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
