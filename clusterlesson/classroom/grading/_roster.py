"""Make a platform's gradebook into a file to upload, which holds our new marks and no others.

The gradebook was downloaded some time ago. Any mark copied from it could undo a newer one.
"""

import codecs
import csv
import io
import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from ..errors import ClassroomError
from ._matching import Matches, RosterRow, match
from ._result import Student

_NUMBER = r"\d+(?:[.,]\d+)?"
_CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)")
_BLACKBOARD_COLUMN = re.compile(rf"(?P<title>.*?) +\[[^:\]]+: (?P<points>{_NUMBER})\b.*\] *\|\d+")
_THOUSANDS = re.compile(r"(?<=\d)[.,\s](?=\d{3}\b)")
_BLACKBOARD_ID = re.compile(r"\|\d+$")  # ends the heading of any column of marks
_PARTICIPANT = re.compile(r"\D+[0-9]+")
_FIRST_DETAIL = 2  # Moodle's columns begin with the id, and the name or else the status
_IN_DOUBT = "Not filled in, until the names in {} agree with the export's"


class Roster:
    """`title` names the column to fill, where the gradebook has several assignments."""

    def __init__(self, path: Path, title: str = "") -> None:
        content = path.read_bytes()
        self.path = path
        self.encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        text = content.decode(self.encoding, "surrogateescape")  # any byte comes back as it was
        first_line = text.partition("\n")[0]
        self.delimiter = max(",;\t", key=first_line.count)
        self.line_end = "\r\n" if first_line.endswith("\r") else "\n"
        csv.field_size_limit(max(len(text), csv.field_size_limit()))  # Moodle's has typed answers
        self.rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self.delimiter))
        self.header = self.rows[0] if self.rows else []
        self.platform, self.people, columns = self._layout()
        self.matches = Matches()
        chosen = [at for at, (name, _) in columns.items() if title in ("", name, self.header[at])]
        if len(chosen) != 1:
            names = ", ".join(f'"{self.header[at]}"' for at in columns) or "none that takes points"
            raise ClassroomError(
                f"Say which column of {path} is this homework's, with --column. It has {names}."
            )
        self.column = chosen[0]
        stated = columns[self.column][1]
        if self.platform != "Moodle":  # which groups no digits, and may give three decimals
            stated = _THOUSANDS.sub("", stated)
        self.points = _number(stated)
        has_comma = "," in stated or (self.delimiter == ";" and "." not in stated)
        self.decimal_sign = "," if has_comma else "."

    def _layout(self) -> tuple[str, list[RosterRow], dict[int, tuple[str, str]]]:
        """The platform, each student's row, and each assignment's title and points."""
        header = self.header
        rows = [row for row in self.rows[1:] if any(row)]
        for row in rows:
            row += [""] * (len(header) - len(row))
        if "ID" in header and "Section" in header:
            possible = next((row for row in rows if row[0].strip() == "Points Possible"), None)
            columns = {
                at: (found["title"], possible[at] if possible else "")
                for at, name in enumerate(header)
                if (found := _CANVAS_COLUMN.fullmatch(name))
            }
            return "Canvas", _people(rows, header.index("ID")), columns
        if columns := {
            at: (found["title"], found["points"])
            for at, name in enumerate(header)
            if "Username" in header and (found := _BLACKBOARD_COLUMN.fullmatch(name))
        }:
            return "Blackboard", _people(rows, header.index("Username")), columns
        # Moodle translates its headings. The grade comes before its maximum, which all rows share.
        participants = [row for row in rows if _PARTICIPANT.fullmatch(row[0])]
        for at in reversed(range(2, len(header)) if participants else []):
            most = rows[0][at]
            follows_grades = all(_number(row[at - 1] or "0") is not None for row in rows)
            if _number(most) and {row[at] for row in rows} == {most} and follows_grades:
                people = [_participant(row, grade_at=at - 1) for row in participants]
                return "Moodle", people, {at - 1: (header[at - 1], most)}
        raise ClassroomError(
            f"{self.path} is not a gradebook from Canvas or Blackboard, nor a grading worksheet "
            "from Moodle with a maximum grade. Download it again, as CSV and not for Excel."
        )

    def require_from(self, platform: str) -> None:
        if platform and platform != self.platform:
            raise ClassroomError(
                f"The submissions are from {platform}, but {self.path} is from {self.platform}, "
                "so their ids differ. Download both from the same assignment."
            )

    def join(self, students: Sequence[Student]) -> None:
        """Find each student's rows, and note on the student what those tell."""
        self.matches = match(self.people, [student.submission for student in students])
        placed = set(self.matches.owners.values())
        for student in students:
            if student.submission not in placed:
                absent = f"not in {self.path.name}"
                student.doubt = self.matches.doubts.get(student.submission, absent)
        # Moodle's export does not say who was late. Its worksheet does, if it is in English.
        if self.platform == "Moodle" and {"Identifier", "Status"} <= set(self.header):
            for row, submission in self.matches.owners.items():
                if status := row.cells[self.header.index("Status")]:
                    submission.late = bool(re.search(r"\blate\b", status))

    def filled(self, students: Sequence[Student], out_of: float) -> tuple[bytes, list[str]]:
        """After `join`: the file to upload, and what to tell the instructor about it."""
        points = self.points or out_of
        by_submission = {student.submission: student for student in students}
        owners = {row: by_submission[one] for row, one in self.matches.owners.items()}
        listed: dict[str, list[str]] = defaultdict(list)
        new_marks = {}
        for row in self.people:
            student, before = owners.get(row), row.cells[self.column]
            if student is None and row in self.matches.in_doubt:
                continue  # it is listed below, with its submission
            if reason := _why_left(student, before):
                listed[f"Not filled in, {reason}"].append(str(row))
            elif student:
                scaled = student.total * points / (out_of or 1)
                mark = round(scaled + 1e-9, 2)  # a half goes up
                if _number(before) == mark:
                    listed[f"Left out, since {self.path.name} has this mark"].append(str(row))
                    continue
                new_marks[row] = f"{mark:g}".replace(".", self.decimal_sign)
                if _number(before) is not None:
                    change = f"{row}, from {before} to {new_marks[row]}"
                    listed["Uploading will change a mark"].append(change)
        for student in students:
            if student.submission in self.matches.doubts:
                listed[_IN_DOUBT.format(self.path.name)].append(student.doubt)
            elif student.doubt:
                listed[f"Not filled in, handed in, but not in {self.path.name}"].append(
                    student.name
                )
        lines = []
        if (team_column := self.matches.team_column) is not None:
            heading = _readable(self.header[_FIRST_DETAIL + team_column])
            lines.append(f'Each member has their team\'s mark, by the column "{heading}".')
        if points != out_of:
            lines.append(f"Totals out of {out_of:g} were scaled to {self.platform}'s {points:g}.")
        lines += [f"{what}: {'; '.join(names)}" for what, names in listed.items()]
        return self._upload(new_marks), lines

    def _upload(self, marks: Mapping[RosterRow, str]) -> bytes:
        """The rows that head the roster, then those with a new mark."""
        people = {id(row.cells) for row in self.people}
        rows = list(takewhile(lambda cells: id(cells) not in people, filter(any, self.rows)))
        for row, mark in marks.items():
            rows.append([*row.cells[: self.column], mark, *row.cells[self.column + 1 :]])
        columns = self._columns_to_upload()
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end)
        writer.writerows([cells[at] for at in columns] for cells in rows)
        return text.getvalue().encode(self.encoding, "surrogateescape")

    def _columns_to_upload(self) -> list[int]:
        if (
            self.platform == "Moodle"
        ):  # one assignment's, with the time by which it skips stale rows
            return list(range(len(self.header)))
        if self.platform == "Canvas":
            return [*range(self.header.index("Section") + 1), self.column]
        first = next(at for at, name in enumerate(self.header) if _BLACKBOARD_ID.search(name))
        return sorted({*range(first), self.header.index("Username"), self.column})


def _people(rows: Sequence[list[str]], id_at: int) -> list[RosterRow]:
    """Canvas and Blackboard put the name before the id, in one column or two."""
    return [
        RosterRow(row[id_at].strip(), [_readable(", ".join(row[:id_at]))], row)
        for row in rows
        if row[id_at].strip()
    ]


def _participant(row: list[str], grade_at: int) -> RosterRow:
    """In blind marking, Moodle calls each student by its word for a participant."""
    word = row[0].rstrip(string.digits)
    names = [_readable(row[1]), _readable(word)]
    details = [_readable(cell) for cell in row[_FIRST_DETAIL:grade_at]]
    return RosterRow(row[0].removeprefix(word), names, row, details)


def _readable(cell: str) -> str:
    """A roster that is not UTF-8 has most likely been saved again by a Western Excel."""
    content = cell.encode("utf-8", "surrogateescape")
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(_NUMBER, cell.strip()) else None


def _why_left(student: Student | None, cell: str) -> str:
    if cell.strip().upper() == "EX":
        return "excused"
    if student is None:
        return "no submission"
    if student.is_waiting:
        return "still to mark"
    if not (student.marked or student.by_hand or student.overruled):
        return "nothing that could be marked"
    return ""
