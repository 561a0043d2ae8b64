"""Run a student's notebook from the top, and judge each answer where its check stands.

An answer that has not passed by then is judged again: after each cell that may have changed it, at
the end of the notebook, and after the statements that failed have had another try.

That first run is the one that Jupyter would make here. The student's own may have differed, so the
answers still open can get up to two more: see `Manner`.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from pathlib import Path

from ..checking import Result, judge, not_copied
from ..copies import ANSWER, Key, Statement
from ..runner import Failure, Kept, Kernel, LoadError, Stop, Stopped

MOST_SECONDS = 900  # for one notebook, by the clock: thirty times a lesson's
_MOST_CHECKS = 10  # of one exercise, which may take seconds each; then only a statement's last
_LACKS_SOMETHING = {"ModuleNotFoundError", "ImportError", "FileNotFoundError"}


class Manner(Enum):
    """How a run treats a statement that fails."""

    AS_JUPYTER = auto()  # it ends its cell
    REORDERED = auto()  # if it lacked a name, its cell goes on as soon as that name is defined
    AS_AT_HOME = auto()  # its cell goes on without it, and the data is found by any path


@dataclass
class Results:
    """What one exercise's answer was judged to be at each point, in order."""

    at_checks: list[Result] = field(default_factory=list)
    elsewhere: list[Result] = field(default_factory=list)
    at_end: Result | None = None
    has_unjudged_checks: bool = False
    is_late: bool = False  # it had no value until the failed statements were tried again

    @property
    def first(self) -> list[Result]:
        """The first answer that was checked or, if none was, the first that was given. Or none."""
        given = [*self.at_checks, *self.elsewhere]
        return [result for result in given if result.status != "not attempted"][:1]

    def counted(self, is_guessable: bool) -> list[Result]:
        """A secret value could be had by trying every option, so only its first and last count."""
        end = [self.at_end] if self.at_end is not None else []
        if is_guessable:
            return [*self.at_checks[-1:], *end, *self.first]
        return [*reversed(self.at_checks), *end, *reversed(self.elsewhere)]


class Replay:
    """After `run`, it has the `results` of each exercise, and the `faults` that remained.

    One that follows `earlier` ones takes up what did not pass there.
    """

    def __init__(
        self,
        kernel: Kernel,
        key: Key,
        statements: Sequence[Statement],
        manner: Manner = Manner.AS_JUPYTER,
        earlier: "Replay | None" = None,
    ) -> None:
        self._kernel = kernel
        self._key = key
        self.statements = _without_late_stubs(statements)
        self._manner = manner
        self._deadline: float = earlier._deadline if earlier else time.monotonic() + MOST_SECONDS
        self._stopped: dict[Statement, Stop] = earlier._stopped if earlier else {}
        self._judged: dict[tuple[object, ...], Result] = {}
        self._defined: set[str] = set()
        self._just_run: list[Statement] = []
        names: Sequence[str] = earlier.not_passed() if earlier else list(key.questions)
        self.results = {name: Results() for name in names}
        self.faults: dict[Statement, Failure | Stop] = {}
        self.has_skipped = False  # some code, because of an error in its cell
        self.is_out_of_order = False  # a statement lacked a name that a later one defines
        self.is_cut_short = False

    def is_guessable(self, name: str) -> bool:
        return name in self._key.sealed and not callable(self._key.exercises[name].reference)

    def counted(self, name: str) -> list[Result]:
        """The results that may earn the mark, with the one to report first."""
        return self.results[name].counted(self.is_guessable(name)) if name in self.results else []

    def not_passed(self) -> list[str]:
        return [name for name in self.results if not any(self.counted(name))]

    def _open(self) -> list[str]:
        """The exercises whose mark, or the note on it, may yet change."""
        return [name for name in self.results if not self._is_settled(name)]

    def _is_settled(self, name: str) -> bool:
        if self.is_guessable(name):
            return any(self.results[name].at_checks[:1])
        return any(self.counted(name))

    def run(self) -> None:
        for statement in self._key.imports:  # they stand in for any that the student deleted
            self._execute(statement)
        self.faults.clear()
        self._run_in_order()
        for name in self._open():
            self._judge_as_it_stands(name)
        self.is_out_of_order = any(map(self._lacks_no_more, self.faults.values()))
        without_value = [results for results in self.results.values() if not results.first]
        while self._open() and self._retry_failed(lambda fault: True):
            pass
        for name in self._open():
            self.results[name].at_end = self._judge_as_it_stands(name)
        for results in without_value:
            results.is_late = bool(results.first)

    def _run_in_order(self) -> None:
        for _, statements in groupby(self.statements, key=lambda statement: statement.cell):
            self._just_run.clear()
            self._run_cell(list(statements))
            while self._manner is Manner.REORDERED and self._retry_failed(self._lacks_no_more):
                pass
            if not self._open() or self.is_cut_short:
                return
            self._kernel.end_cell()
            for name in filter(self._may_have_changed, self._open()):
                self._judge_as_it_stands(name)

    def _may_have_changed(self, name: str) -> bool:
        """A value can also be changed in place, as a model is by `fit`."""
        names = self._key.questions[name].names
        is_value = not callable(self._key.exercises[name].reference)
        return any(names & s.binds or (is_value and names & s.reads) for s in self._just_run)

    def _lacks_no_more(self, fault: Failure | Stop) -> bool:
        return isinstance(fault, Failure) and fault.name in self._defined

    def _run_cell(self, statements: Sequence[Statement]) -> None:
        goes_past_errors = self._manner is Manner.AS_AT_HOME
        to_run = statements if goes_past_errors else _as_jupyter_runs(statements)
        self.has_skipped |= len(to_run) < len(statements)
        for statement in to_run:
            if not self._open():
                return
            if not self._execute(statement) and not goes_past_errors:
                self.has_skipped |= statement is not to_run[-1]
                return

    def _retry_failed(self, is_due: Callable[[Failure | Stop], bool]) -> bool:
        """A statement may need a cell below it. If it now runs, so does the rest of its cell."""
        before = len(self.faults)
        for at, statement in enumerate(self.statements):
            if statement in self.faults and is_due(self.faults[statement]):
                rest = [s for s in self.statements[at + 1 :] if s.cell == statement.cell]
                if self._execute(statement):
                    self._run_cell(rest)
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
        self._just_run.append(statement)
        for name in self._open():
            self._judge_checks(name, [kept for kept in ran.kept if kept.label == name])
        if ran.error:
            self.faults[statement] = ran.error
        else:
            self.faults.pop(statement, None)
            self._defined |= statement.binds
        return ran.error is None

    def _judge_checks(self, name: str, checked: Sequence[Kept]) -> None:
        """Those of one statement, which may be a loop."""
        results = self.results[name]
        for kept in checked:
            if len(results.at_checks) < _MOST_CHECKS or kept is checked[-1]:
                results.at_checks.append(self._judge(name, kept))
            else:
                results.has_unjudged_checks = True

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
    """The run as Jupyter would make it, and then each other that may help."""
    first = Replay(kernel, key, statements)
    first.run()
    runs = [first]

    def run_again(manner: Manner, found_by_name: Sequence[Path] = ()) -> None:
        if runs[-1].not_passed() and not runs[-1].is_cut_short:
            kernel.restart(found_by_name)
            runs.append(Replay(kernel, key, statements, manner, runs[-1]))
            runs[-1].run()

    if first.is_out_of_order:
        run_again(Manner.REORDERED)
    if first.has_skipped or _may_have_missed_data(first, key):
        run_again(Manner.AS_AT_HOME, list(map(Path, key.files)))
    return runs


def may_be_the_machines(fault: Failure | Stop) -> bool:
    """Whether it is an error that the notebook need not have had on its author's machine."""
    return isinstance(fault, Failure) and (fault.is_refusal or fault.kind in _LACKS_SOMETHING)


def _may_have_missed_data(replay: Replay, key: Key) -> bool:
    """A miss shows as no fault if it is caught, or happens inside an answer."""
    given = {statement.source for statement in key.statements}
    own = "\n".join(s.source for s in replay.statements if s.source not in given).casefold()
    is_named = any(Path(file).name.casefold() in own for file in key.files)
    return is_named or (bool(key.files) and any(map(may_be_the_machines, replay.faults.values())))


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
