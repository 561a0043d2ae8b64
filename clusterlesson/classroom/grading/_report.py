"""Write a class's marks, feedback and written answers, and never over an instructor's changes."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ..copies import Key, written_points
from ..course import Course
from ..errors import ClassroomError
from ..files import can_write, digest, is_replaceable, require_replaceable
from ._files import REPORT_RECORD
from ._marks import Mark
from ._mistakes import Tally, chart
from ._platforms import feedback_zip
from ._result import HandMark, Student
from ._roster import Roster
from ._saving import require_free, save, writing_to
from ._written import answers_page

# Where a formula could start, whichever separator a spreadsheet splits on. A number is none.
_FORMULA = re.compile(
    r'^(?=[\t\r\n])|(?:^|(?<=[,;\t\r\n]))(?=["\s]*[-=+@\uff0b\uff0d\uff1d\uff20])'
    r"(?![-+][\d.,]*\d([eE][-+]?\d+)?\Z)"
)
_OWN_COLUMNS = {"student", "total", "note", "id", "late"}


class Report:
    """The table of marks, and a folder beside it for the rest.

    A CSV has no room for a stamp, so the folder keeps a record of each file's SHA-256. While
    files are being replaced it has the old and the new, so that a run may stop at any point.
    """

    def __init__(self, course: Course, table: Path) -> None:
        if table.suffix.lower() != ".csv" or table.is_dir():
            raise ClassroomError(
                f"The marks are saved as CSV, so --out cannot be {table}. "
                "Give a name such as grades.csv."
            )
        self.course = course
        self.table = table
        self.hand_marks = table.with_name(f"{table.stem}-written.xlsx")  # outlives the folder
        self.folder = table.with_name(f"{table.stem}-report")
        self.chart = self.folder / "mistakes.png"
        self.answers = self.folder / "written-answers.html"
        self.gradebook = self.folder / "upload-marks.csv"
        self.replies = self.folder / "upload-feedback.zip"

    def _feedback(self, student: str) -> Path:
        return self.folder / "feedback" / f"{student}.txt"

    def _name(self, path: Path) -> str:
        return path.relative_to(self.table.parent).as_posix()

    def prepare(self, students: Iterable[str]) -> dict[Path, str]:
        """Refuse now, and not after minutes of grading.

        Returns the digests of the last run's untouched files.
        """
        feedback = list(map(self._feedback, students))
        folders = filter(Path.exists, [self.folder, self._feedback("").parent])
        for folder in [self.table.parent, *folders]:
            if not can_write(folder):
                raise ClassroomError(
                    f"Nothing can be written in {folder.resolve()}. Make it a folder that you may "
                    "write in, or name another file with --out."
                )
        record = {}
        with suppress(OSError, ValueError):
            record = json.loads((self.folder / REPORT_RECORD).read_bytes())
        present = filter(Path.is_file, [self.table, *self.folder.rglob("*")])
        recorded = {path: record[name] for path in present if (name := self._name(path)) in record}
        for path in recorded:
            require_free(path)
        untouched = {
            path: one
            for path, digests in recorded.items()
            for one in digests.split()
            if is_replaceable(path, one)
        }
        shared = [self.table, self.chart, self.answers, self.gradebook, self.replies]
        for path in [*shared, *feedback]:
            if path not in untouched and path.exists() and path.stat().st_size:
                require_replaceable(path, "clusterlesson grade", "file")
        return untouched

    def write(
        self, students: Sequence[Student], keys: Sequence[Key], roster: Roster | None
    ) -> None:
        titles = {name: title for key in keys for name, title in key.titles.items()}
        tallies = [
            Tally.of(title, [student.marks[name] for student in students if name in student.marks])
            for name, title in titles.items()
        ]
        parts = written_points(keys)
        texts = {student: _feedback(student, keys) for student in students}
        files = {
            self.table: _table(students, list(titles), parts),
            self.chart: chart(tallies, self.course.finish_figure),
        }
        files |= {self._feedback(student.name): text for student, text in texts.items()}
        noted = sum(bool(student.remarks) for student in students)
        lines = [
            f"Marks: {self.table} ({len(students)} rows, {noted} with a note to read)",
            f"Feedback for each student: {self.folder / 'feedback'}",
            f"Commonest mistakes: {self.chart}",
        ]
        if parts or any(s.submission.typed or s.submission.comments for s in students):
            files[self.answers] = answers_page(keys, students)
            lines.append(f"Written answers: {self.answers}")
        if waiting := sum(student.is_waiting for student in students):
            lines.append(
                f"Students still to mark: {waiting}. Fill in {self.hand_marks}, and rerun."
            )
        lines += _overruling(students, self.hand_marks) if titles else []
        ready = [s for s in students if s.submission.reply and not (s.is_waiting or s.doubt)]
        if ready:
            files[self.replies] = feedback_zip({s.submission.reply: texts[s] for s in ready})
            lines.append(f"Feedback to upload: {self.replies} ({len(ready)} of {len(students)})")
        if roster:
            files[self.gradebook], remarks = roster.filled(students, _out_of(keys))
            lines.append(f"Marks to upload: {self.gradebook}")
            lines += [f"  {remark}" for remark in remarks]
        self._replace(files, [student.name for student in students])
        print("", *tallies, "", *lines, sep="\n")

    def _replace(self, files: Mapping[Path, bytes], students: Iterable[str]) -> None:
        old = self.prepare(students)
        new = {path: digest(content) for path, content in files.items()}
        self._record({path: f"{old.get(path, '')} {new.get(path, '')}" for path in old | new})
        for stale in old.keys() - new.keys():
            with writing_to(stale):
                stale.unlink()
        for path, content in files.items():
            save(path, content)
        self._record(new)

    def _record(self, digests: Mapping[Path, str]) -> None:
        record = {self._name(path): value for path, value in digests.items()}
        save(self.folder / REPORT_RECORD, json.dumps(record, indent=1).encode())


def _overruling(students: Sequence[Student], workbook: Path) -> list[str]:
    """A mark below the check's is named, since a mended key may have overtaken it."""
    count = sum(len(student.overruled) for student in students)
    lines = [f"Exercises' marks that you overruled in {workbook}: {count}"]
    if lowered := [
        f"{student.name} in {name}"
        for student in students
        for name, points in student.overruled.items()
        if points < student.checked_points.get(name, 0)
    ]:
        lines.append(f"  Lower than the check's: {'; '.join(lowered)}")
    return lines


def _out_of(keys: Sequence[Key]) -> float:
    checked = {name: exercise.points for key in keys for name, exercise in key.exercises.items()}
    return sum(checked.values()) + sum(written_points(keys).values())


def _table(students: Sequence[Student], names: Sequence[str], parts: Iterable[str]) -> bytes:
    """Exercises, `total` and `note` keep their places, whatever else a class has columns for."""
    has_ids = any(student.submission.id for student in students)
    text = io.StringIO()
    writer = csv.writer(text)
    titles = [f"{name} (checked)" if name in _OWN_COLUMNS else name for name in names]
    header = ["student", *titles, "total", "note", *(["id", "late"] if has_ids else []), *parts]
    writer.writerow(map(_as_text, header))
    for student in students:
        points = [student.exercise_points.get(name, 0) for name in names]
        row = [student.name, *map(_number, [*points, student.total]), "; ".join(student.remarks)]
        if has_ids:
            late = {True: "yes", False: "no", None: ""}[student.submission.late]
            row += [student.submission.id, late]
        writer.writerow(map(_as_text, [*row, *map(_number, student.written_points.values())]))
    # Excel needs a byte-order mark to read other letters. Some gradebooks stumble on one.
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig", "backslashreplace")


def _as_text(cell: str) -> str:
    return _FORMULA.sub("'", cell)


def _number(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def _feedback(student: Student, keys: Sequence[Key]) -> bytes:
    so_far = ", until the marking is finished" if student.is_waiting else ""
    paragraphs = [f"{student.name}: {student.total:g} of {_out_of(keys):g} points{so_far}."]
    paragraphs += [f"Note: {note}" for note in student.notes]
    for key in keys:
        marked = next((marked for marked in student.marked if marked.key is key), None)
        shown = [name for name in key.exercises if marked or student.reviews[name] != HandMark()]
        if marked or shown or key.written:
            paragraphs.append(_heading(marked.work.name if marked else key.name, "="))
        paragraphs += [_exercise_feedback(student, key, name) for name in shown]
        for name, part in key.written.items():
            points, comment = student.written_points[name], student.by_hand[name].comment
            score = "not marked yet" if points is None else f"{points:g} of {part.points:g}"
            if not comment and points == 0 and name not in student.answers:
                comment = "No answer was found."
            paragraphs.append(f"{_heading(f'{part.title}: {score}', '-')}\n{comment}".rstrip())
    return ("\n\n".join(paragraphs) + "\n").encode("utf-8", "backslashreplace")


def _exercise_feedback(student: Student, key: Key, name: str) -> str:
    points, most = student.exercise_points.get(name, 0), key.exercises[name].points
    score = f"{points:g} of {most:g}"
    mark = student.marks.get(name, Mark("not attempted", message=""))
    message = mark.message
    if name in student.overruled:  # the check's verdict no longer holds, though its advice may
        message = "Marked by hand."
        if mark.advice and points < most:
            message += f" The automatic check's advice: {mark.advice}"
    words = "\n\n".join(filter(None, [student.reviews[name].comment, message.rstrip()]))
    return f"{_heading(f'{key.titles[name]}: {score}', '-')}\n{words}"


def _heading(text: str, line: str) -> str:
    return f"{text}\n{line * len(text)}"
