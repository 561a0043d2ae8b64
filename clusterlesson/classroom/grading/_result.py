"""One student's result: which of their notebooks counts, their written answers, their total."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from ..copies import Cell, Key, bounds_a_solution
from ..files import digest
from ._answers import ELSEWHERE, other_cells, written_answers
from ._marks import Mark, MarkedWork
from ._submissions import Submission, Work

OTHER_CELLS = "Their other cells"


@dataclass(frozen=True)
class Writing:
    """What one notebook has written for one part."""

    work: Work
    cells: list[Cell]

    @property
    def fingerprint(self) -> str:
        return "".join(cell.fingerprint for cell in self.cells)


@dataclass(frozen=True)
class HandMark:
    points: float | None = None
    comment: str = ""
    is_outdated: bool = False  # the answer has changed since


@dataclass(eq=False)
class Student:
    """`marked` are the notebooks that count. `answers` has every version of each written part.

    The workbook's rows are in `by_hand` for the written parts, and `reviews` for the exercises.
    The student sees the `notes` too. The `cautions` and the `doubt` are for the instructor alone.
    """

    submission: Submission
    notes: list[str]
    cautions: list[str] = field(default_factory=list)
    marked: list[MarkedWork] = field(default_factory=list)
    answers: dict[str, list[Writing]] = field(default_factory=dict)
    by_hand: dict[str, HandMark] = field(default_factory=dict)
    reviews: dict[str, HandMark] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)  # other files, which may hold their words
    doubt: str = ""  # on which row of the roster is theirs

    @property
    def name(self) -> str:
        return self.submission.name

    @property
    def remarks(self) -> list[str]:
        """All that the instructor should read."""
        return [*self.notes, *self.cautions, *filter(None, [self.doubt])]

    @property
    def marks(self) -> dict[str, Mark]:
        return {name: mark for marked in self.marked for name, mark in marked.marks.items()}

    @property
    def wrote_elsewhere(self) -> bool:
        """Whether there is, or may be, anything to read outside the written parts' places."""
        one = self.submission
        in_a_notebook = self.answers.keys() & {ELSEWHERE, OTHER_CELLS}
        return bool(in_a_notebook or one.typed or one.comments or self.unread or one.notes)

    @property
    def wrote_nothing(self) -> bool:
        return bool(self.marked) and not self.answers and not self.wrote_elsewhere

    @property
    def checked_points(self) -> dict[str, float]:
        """What the checks gave."""
        return {name: n for marked in self.marked for name, n in _points(marked).items()}

    @property
    def overruled(self) -> dict[str, float]:
        return {name: mark.points for name, mark in self.reviews.items() if mark.points is not None}

    @property
    def exercise_points(self) -> dict[str, float]:
        return self.checked_points | self.overruled

    @property
    def written_points(self) -> dict[str, float | None]:
        """None for a part that is still to mark. Words anywhere may be any part's answer."""
        unmarked = 0 if self.wrote_nothing else None
        return {
            part: unmarked if m.points is None else m.points for part, m in self.by_hand.items()
        }

    @property
    def total(self) -> float:
        return sum(self.exercise_points.values()) + sum(filter(None, self.written_points.values()))

    @property
    def is_waiting(self) -> bool:
        entered = [*self.by_hand.values(), *self.reviews.values()]
        return any(mark.is_outdated for mark in entered) or None in self.written_points.values()


def student_result(
    submission: Submission, results: Sequence[MarkedWork], keys: Sequence[Key], due: datetime | None
) -> Student:
    """From the marks of each of their notebooks."""
    student = Student(submission, list(submission.notes))
    for key in keys:
        if copies := sorted((r for r in results if r.key is key), key=_rank, reverse=True):
            student.marked.append(copies[0])
            which = f"{key.name}: " if len(results) > len(copies) else ""
            student.notes += [which + note for note in _notes_on(copies)]
            student.cautions += [which + caution for caution in _cautions_on(copies)]
            if any(key.written for key in keys):
                _gather_writing(student, copies)
    if results:  # their other notebooks may hold written answers
        known = [result.work for result in results]
        submission.others |= {w.name: w.fingerprint for w in submission.works if w not in known}
    student.unread = _unread(submission, keys)
    student.notes += _what_is_missing(student, keys) if results else _why_unmarked(student)
    if due and submission.attempt != datetime.min:
        counted = [marked.work.attempt for marked in student.marked]
        submission.late = max(counted, default=submission.attempt) > due
    return student


def _gather_writing(student: Student, copies: Sequence[MarkedWork]) -> None:
    """Keep each differing version of each written part."""
    for copy in copies:
        found = written_answers(copy.work.cells, copy.key)
        if others := other_cells(copy.work.cells, copy.key):
            found[OTHER_CELLS] = others
        for part, cells in found.items():
            writing, versions = Writing(copy.work, cells), student.answers.setdefault(part, [])
            if all(writing.fingerprint != version.fingerprint for version in versions):
                versions.append(writing)


def _unread(submission: Submission, keys: Sequence[Key]) -> list[str]:
    """Even code and data may hold an answer, unless empty or just as they were handed out."""
    wordless = {digest(b"")}.union(*map(_handed_out, keys))
    return [name for name, content in submission.others.items() if content not in wordless]


@cache
def _handed_out(key: Key) -> set[str]:
    return {digest(path.read_bytes()) for path in key.paths(key.files).values()}


def _what_is_missing(student: Student, keys: Sequence[Key]) -> list[str]:
    notes = []
    handed_in = [marked.key for marked in student.marked]
    if absent := [key.name for key in keys if key not in handed_in]:
        notes.append(f"not handed in: {', '.join(absent)}")
    tried = any(mark.status != "not attempted" for mark in student.marks.values())
    if not tried and student.answers.keys() <= {ELSEWHERE, OTHER_CELLS}:
        but = ", but there is text outside the answers" if student.answers else ""
        notes.append(f"blank: nothing was attempted{but}")
    if any(part not in student.answers for key in keys for part in key.written):
        notes += _also_handed_in(student.submission.documents)
    return notes


def _why_unmarked(student: Student) -> list[str]:
    names = ", ".join(work.name for work in student.submission.works)
    why = f"no known exercise in {names}" if names else "no notebook"
    return [*([] if student.notes else [why]), *_also_handed_in(list(student.submission.others))]


def _also_handed_in(names: Sequence[str]) -> list[str]:
    return [f"also handed in: {', '.join(names[:5])}"] if names else []


def _holds_solutions(result: MarkedWork) -> bool:
    return any(bounds_a_solution(cell.source) for cell in result.work.cells)


def _points(result: MarkedWork) -> dict[str, float]:
    exercises = result.key.exercises
    return {name: exercises[name].points if m.passed else 0 for name, m in result.marks.items()}


def _score(result: MarkedWork) -> float:
    return sum(_points(result).values())


def _rank(result: MarkedWork) -> tuple[object, ...]:
    """The last attempt counts, and of its copies the best. A copy with solutions comes last."""
    written = len(written_answers(result.work.cells, result.key))
    is_own = not _holds_solutions(result)
    return is_own, result.work.attempt, _score(result), result.count("failed"), written


def _notes_on(copies: Sequence[MarkedWork]) -> list[str]:
    counted = copies[0]
    notes = list(counted.notes)
    if len(copies) > 1:
        notes.append(f"of {len(copies)} copies, {counted.work.name} counts")
    return notes


def _cautions_on(copies: Sequence[MarkedWork]) -> list[str]:
    counted = copies[0]
    cautions = list(counted.cautions)
    best = max((copy for copy in copies if not _holds_solutions(copy)), key=_score, default=counted)
    if _score(best) > _score(counted):
        more = _score(best) - _score(counted)
        cautions.append(f"the earlier {best.work.name} scores {more:g} more")
    if _holds_solutions(counted):
        cautions.append("has the `# BEGIN SOLUTION` lines of a copy with solutions")
    return cautions
