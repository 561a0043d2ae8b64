"""Fill in one column of a platform's gradebook, and leave every other cell as it was."""

import codecs
import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..errors import ClassroomError
from ._result import Student

_NUMBER = r"\d+(?:[.,]\d+)?"
_CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)")
_BLACKBOARD_COLUMN = re.compile(rf"(?P<title>.*?) +\[[^:\]]+: (?P<points>{_NUMBER})\b.*\] *\|\d+")
_THOUSANDS = re.compile(r"(?<=\d)[.,\s](?=\d{3}\b)")
_PARTICIPANT = re.compile(r"\D+(\d+)")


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

    def _layout(self) -> tuple[str, list[tuple[str, list[str]]], dict[int, tuple[str, str]]]:
        """The platform, each student's id and row, and each assignment's title and points."""
        header = self.header
        rows = [row for row in self.rows[1:] if any(row)]
        for row in rows:
            row += [""] * (len(header) - len(row))
        if "ID" in header and "Section" in header:
            ids = [row[header.index("ID")].strip() for row in rows]
            possible = next((row for row in rows if row[0].strip() == "Points Possible"), None)
            columns = {
                at: (match["title"], possible[at] if possible else "")
                for at, name in enumerate(header)
                if (match := _CANVAS_COLUMN.fullmatch(name))
            }
            return "Canvas", [pair for pair in zip(ids, rows, strict=True) if pair[0]], columns
        if columns := {
            at: (match["title"], match["points"])
            for at, name in enumerate(header)
            if "Username" in header and (match := _BLACKBOARD_COLUMN.fullmatch(name))
        }:
            return "Blackboard", [(row[header.index("Username")], row) for row in rows], columns
        # Moodle translates its headings. The grade comes before its maximum, which all rows share.
        people = [(match[1], row) for row in rows if (match := _PARTICIPANT.fullmatch(row[0]))]
        for at in reversed(range(2, len(header)) if people else []):
            most = rows[0][at]
            follows_grades = all(_number(row[at - 1] or "0") is not None for row in rows)
            if _number(most) and {row[at] for row in rows} == {most} and follows_grades:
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

    def note_late(self, students: Sequence[Student]) -> None:
        """Moodle's export does not say who was late. Its worksheet does, if it is in English."""
        if self.platform == "Moodle" and {"Identifier", "Status"} <= set(self.header):
            statuses = {id: row[self.header.index("Status")] for id, row in self.people}
            for student in students:
                if status := statuses.get(student.submission.id):
                    student.submission.late = bool(re.search(r"\blate\b", status))

    def filled(self, students: Sequence[Student], out_of: float) -> tuple[bytes, list[str]]:
        """The copy to upload, and what to tell the instructor about it."""
        points = self.points or out_of
        by_id = {student.id: student for student in students}
        listed: dict[str, list[str]] = defaultdict(list)
        for id, row in self.people:
            student, before = by_id.get(id), row[self.column]
            name = row[1] if self.platform == "Moodle" else row[0]
            if reason := _why_left(student, before):
                listed[f"Not filled in, {reason}"].append(f"{name} ({id})")
            elif student:
                scaled = student.total * points / (out_of or 1)
                mark = round(scaled + 1e-9, 2)  # a half goes up
                row[self.column] = f"{mark:g}".replace(".", self.decimal_sign)
                if _number(before) not in (None, mark):
                    change = f"{name} ({id}), from {before} to {row[self.column]}"
                    listed["Uploading will change a mark"].append(change)
        known = {id for id, _ in self.people}
        if strangers := [student.name for id, student in by_id.items() if id not in known]:
            listed[f"Not filled in, handed in, but not in {self.path.name}"] = strangers
        lines = [f"{what}: {'; '.join(names)}" for what, names in listed.items()]
        if points != out_of:
            lines.insert(
                0, f"Totals out of {out_of:g} were scaled to {self.platform}'s {points:g}."
            )
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end).writerows(
            self.rows
        )
        return text.getvalue().encode(self.encoding, "surrogateescape"), lines


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(_NUMBER, cell.strip()) else None


def _why_left(student: Student | None, cell: str) -> str:
    if cell.strip().upper() == "EX":
        return "excused"
    if student is None:
        return "no submission"
    if student.is_waiting:
        return "written parts still to mark"
    if not student.marked and not student.by_hand:
        return "nothing that could be marked"
    return ""
