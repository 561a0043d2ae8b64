"""The workbook in which an instructor marks the written parts, and overrules the checks.

Rows are added, never removed. It is not a CSV, which a spreadsheet saves in its own
encoding, with 007 turned into 7.
"""

import hashlib
import io
import json
import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.utils.escape import unescape

from ..copies import Key, written_points
from ..errors import ClassroomError
from ._answers import ELSEWHERE
from ._result import HandMark, Student
from ._saving import require_free, save

_WIDTHS = {
    "part": 55,
    "student": 24,
    "id": 10,
    "mark": 7,
    "out of": 7,
    "comment": 60,
    "status": 45,
    "answer": 14,
}
_CHANGED = "changed since it was marked: mark it again, and clear this cell"
_Row = dict[str, Any]  # openpyxl's cells, by their column's name


class HandMarks:
    """A fault in the file is raised here, on reading, as is a file that could not be saved."""

    def __init__(self, path: Path, keys: Sequence[Key]) -> None:
        self.path = path
        self.written = written_points(keys)
        self.exercises = {name: e.points for key in keys for name, e in key.exercises.items()}
        self.parts = self.written | {_part(name): n for name, n in self.exercises.items()}
        if path.exists():
            require_free(path)
        self.book = _opened(path) if path.exists() else _new_book()
        self.sheet = self.book.worksheets[0]
        self.columns = [cell.value for cell in self.sheet[1]]
        if missing := [name for name in _WIDTHS if name not in self.columns]:
            raise ClassroomError(
                f"{path} has no column `{missing[0]}` in its first row. Put it back, or, if the "
                "file is not this homework's, name other marks with --out."
            )
        self.length = self.sheet.max_row  # which openpyxl finds by going through every cell
        self.rows: dict[tuple[str, str], _Row] = {}
        for cells in self.sheet.iter_rows(min_row=2):
            row = dict(zip(self.columns, cells, strict=True))
            part, who = str(row["part"].value), str(row["id"].value or row["student"].value)
            if row["part"].value and self.rows.setdefault((part, who), row) is not row:
                raise ClassroomError(f"{path} has two rows for {who} in {part}. Delete one.")
        self._settle_formulas()
        self.marks = {
            (part, who): self._mark(row, self.parts.get(part, math.inf))
            for (part, who), row in self.rows.items()
        }

    def _settle_formulas(self) -> None:
        """Saving would lose what the spreadsheet computed. What it could not compute is text."""
        entered = [row[name] for row in self.rows.values() for name in ("mark", "comment")]
        if formulas := [cell for cell in entered if cell.data_type == "f"]:
            values = _opened(self.path, data_only=True).worksheets[0]
            for cell in formulas:
                computed = values[cell.coordinate]
                if computed.value is None or computed.data_type == "e":
                    cell.data_type = "s"
                else:
                    cell.value = computed.value

    def _mark(self, row: _Row, most: float) -> HandMark:
        cell, comment = row["mark"], unescape(str(row["comment"].value or ""))
        if cell.value is None or not str(cell.value).strip():
            return HandMark(None, comment)
        try:
            if 0 <= (points := float(str(cell.value).replace(",", "."))) <= most:
                return HandMark(points, comment)
        except ValueError:
            pass
        raise ClassroomError(
            f"{self.path}, cell {cell.coordinate}: {cell.value!r} is not a mark. "
            f"Enter a number from 0 to {most:g}, or leave it empty."
        )

    def join(self, students: Sequence[Student]) -> None:
        """Give each student their marks, and the workbook any rows that it lacks."""
        before = list(self.sheet.values)
        for part in self.written:
            for student in students:
                seen, status = _answer_digest(student, part), _answer_status(student, part)
                mark = student.by_hand[part] = self._take(part, student, seen, status)
                if mark.is_outdated:
                    student.cautions.append(f"the answer to {part} changed after it was marked")
        for student in students:
            seen = _submission_digest(student)
            for name in self.exercises:
                status = _check_status(student, name)
                mark = student.reviews[name] = self._take(_part(name), student, seen, status)
                if mark.is_outdated:
                    student.cautions.append(
                        f"the submission changed after {name} was marked by hand"
                    )
        if list(self.sheet.values) != before:
            content = io.BytesIO()
            self.book.save(content)
            save(self.path, content.getvalue())

    def _take(self, part: str, student: Student, digest: str, status: str | None) -> HandMark:
        """What was entered in a row, which is brought up to date."""
        key = (part, student.submission.key)
        row = self.rows.get(key) or self._new_row(part, student)
        mark = self.marks.pop(key, HandMark())
        is_entered = mark.points is not None or bool(mark.comment)
        # Workbooks of version 2.0 hold only the first half of a long digest.
        has_changed = not digest.startswith(str(row["answer"].value))
        is_outdated = is_entered and (has_changed or row["status"].value == _CHANGED)
        if is_outdated:
            row["status"].value = _CHANGED
        elif mark.points is None or part not in self.written:
            row["status"].value = status
        row["answer"].value = digest
        row["out of"].value = self.parts[part]
        return replace(mark, is_outdated=is_outdated)

    def unclaimed(self) -> Iterator[str]:
        """After `join`: a sentence on each kind of mark in the workbook that joined no total."""
        left = [key for key, mark in self.marks.items() if mark.points is not None]
        if absent := sorted({who for part, who in left if part in self.parts}):
            yield f"Marked by hand, but not among these submissions: {'; '.join(absent)}"
        if renamed := sorted({part for part, _ in left} - set(self.parts)):
            yield (
                f"Marked by hand, but no longer a part: {'; '.join(renamed)}. If you renamed the "
                f"notebook, a heading or an exercise, copy those marks to the new rows of "
                f"{self.path}."
            )

    def _new_row(self, part: str, student: Student) -> _Row:
        self.length += 1
        row = {name: self.sheet.cell(self.length, self.columns.index(name) + 1) for name in _WIDTHS}
        texts = {"part": part, "student": student.name, "id": student.submission.id}
        for name in filter(texts.get, texts):
            row[name].value = texts[name]
            row[name].data_type = "s"  # even if it begins with =
            row[name].number_format = "@"
        row["comment"].number_format = "@"
        return row


def _part(exercise: str) -> str:
    """A written part under no heading has its notebook's name, which may be an exercise's too."""
    return f"{exercise} (checked)"


def _answer_status(student: Student, part: str) -> str | None:
    if part in student.answers:
        return None
    if student.wrote_nothing:
        return "no answer: 0 unless you enter a mark"
    return "no answer here: look elsewhere in the submission"


def _check_status(student: Student, exercise: str) -> str:
    outcome = student.marks[exercise].status if exercise in student.marks else "not handed in"
    points = student.checked_points.get(exercise, 0)
    return f"{outcome}: {points:g} unless you enter a mark"


def _answer_digest(student: Student, part: str) -> str:
    """Of what the marker had to read: the answer and what came with it, or with none, all."""
    submission = student.submission
    answers = student.answers.get(part) or student.answers.get(ELSEWHERE, [])
    versions = {answer.fingerprint for answer in answers}
    documents = {submission.others[name] for name in submission.documents}
    digest = "#" + _digest(sorted(versions), sorted(documents), submission.typed)
    if part in student.answers:
        return digest
    writing = {answer.fingerprint for found in student.answers.values() for answer in found}
    files = set(submission.others.values())
    return digest + _digest(sorted(writing), sorted(files), submission.comments)


def _submission_digest(student: Student) -> str:
    """Of all that they handed in, but for the files' names and what running a notebook changes."""
    submission = student.submission
    notebooks = {tuple(cell.source for cell in work.cells) for work in submission.works}
    return "#" + _digest(sorted(notebooks), sorted({*submission.others.values()}), submission.typed)


def _digest(*seen: object) -> str:
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:10]


def _opened(path: Path, data_only: bool = False) -> Workbook:
    try:
        return load_workbook(path, data_only=data_only)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise ClassroomError(
            f"{path} cannot be opened as a workbook ({error}). Save it again as .xlsx."
        ) from error


def _new_book() -> Workbook:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.append(list(_WIDTHS))
    for cell, width in zip(sheet[1], _WIDTHS.values(), strict=True):
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"
    return book
