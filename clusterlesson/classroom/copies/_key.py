"""What a notebook is marked by: the cells that were handed out, and the checks among them."""

import ast
import base64
import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..checking import CourseExercise, find, unseal
from ..course import Course
from ._statements import Statement, split

CARRIED = "clusterlesson_key"  # in a handout's metadata, it says that `grade` needs --key
_FORMAT = "clusterlesson-key-1:"
ANSWER = "_clusterlesson_answer"
_UNITS = "marks?|points?|pts?|pontos?|puntos?|punti|punt|punten|punkte?"
_STATED_POINTS = re.compile(
    rf" ?[(\[](\d+(?:[.,]\d+)?) ?(?:{_UNITS})\b[^()\[\]]*[)\]]", re.IGNORECASE
)


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str
    tags: Sequence[str]
    outputs: Sequence[Any] = field(default=(), repr=False)
    attachments: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def fingerprint(self) -> str:
        """Of what a reader sees, which is the same after the cell is run or saved again."""
        shown = [
            output.get("data") or output.get("text")
            for output in self.outputs
            if isinstance(output, dict)
        ]
        content = json.dumps([self.source, shown, self.attachments], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    @property
    def is_written(self) -> bool:
        """Whether it is handed out for an answer that is marked by hand."""
        return "written" in self.tags or ("exercise" in self.tags and self.kind != "code")


def cells_of(notebook: Mapping[str, Any]) -> list[Cell]:
    """From a notebook's JSON. It need not meet the schema, which many editors break."""
    return [
        Cell(
            cell["cell_type"],
            "".join(cell.get("source") or "").replace("\r\n", "\n"),
            str(cell.get("id", "")),
            list((cell.get("metadata") or {}).get("tags") or []),
            list(cell.get("outputs") or []),
            dict(cell.get("attachments") or {}),
        )
        for cell in notebook["cells"]
    ]


def statements_of(cells: Sequence[Cell]) -> list[Statement]:
    return split((at, cell.source) for at, cell in enumerate(cells, 1) if cell.kind == "code")


def calls(statement: Statement, function: str) -> list[list[ast.expr]]:
    """The two arguments of each call of `function`, or of `exercises.function`."""
    return [
        [*call.args, *(keyword.value for keyword in call.keywords)]
        for name, call in statement.calls
        if name[-2:] in ([function], ["exercises", function])
        and len(call.args) + len(call.keywords) == 2
    ]


def checks_in(statement: Statement) -> dict[str, ast.expr]:
    pairs = calls(statement, "check")
    return {str(name.value): answer for name, answer in pairs if isinstance(name, ast.Constant)}


@dataclass(frozen=True)
class Question:
    """An exercise. `code` is from its check cell: it takes a student's `names` to `ANSWER`."""

    code: str
    names: frozenset[str]


@dataclass(frozen=True)
class Part:
    """What is written under one heading, and marked by hand."""

    title: str
    points: float
    cell_ids: set[str] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Key:
    """The student's version of a notebook, under its file's name less `.ipynb`.

    It is not for students: its sealed exercises have their hidden cases.
    """

    course: Course
    name: str
    cells: Sequence[Cell]
    original: Path | None = None  # with the solutions, if it is at hand
    files: Sequence[str] = ()  # beside the original, and handed out with it
    private_files: Sequence[str] = ()  # what else it reads there

    def paths(self, names: Sequence[str]) -> dict[Path, Path]:
        """Where these files of the original's are, by their place beside the notebook."""
        return {Path(name): self.original.parent / name for name in names if self.original}

    def pack(self) -> str:
        cells = [[cell.kind, cell.source, cell.id, cell.tags] for cell in self.cells]
        packed = zlib.compress(json.dumps([self.name, cells]).encode())
        return _FORMAT + base64.b64encode(packed).decode()

    @classmethod
    def unpack(cls, course: Course, text: str) -> Self:
        name, cells = json.loads(zlib.decompress(base64.b64decode(text.removeprefix(_FORMAT))))
        return cls(course, name, [Cell(*cell) for cell in cells])

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.cells)

    @cached_property
    def imports(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.is_import]

    @cached_property
    def stubs(self) -> set[str]:
        return {name for s in self.statements if s.is_stub for name in s.binds}

    @cached_property
    def sealed(self) -> dict[str, str]:
        """The instructor's own exercises, as text."""
        return {
            str(name.value): str(text.value)
            for statement in self.statements
            for name, text in calls(statement, "register")
            if isinstance(name, ast.Constant) and isinstance(text, ast.Constant)
        }

    @cached_property
    def exercises(self) -> dict[str, CourseExercise]:
        """What each question is judged by."""
        return {
            name: unseal(self.course, self.sealed[name])
            if name in self.sealed
            else find(self.course, name)
            for name in self.questions
        }

    @cached_property
    def questions(self) -> dict[str, Question]:
        questions = {}
        for at, statement in enumerate(self.statements):
            for name, answer in checks_in(statement).items():
                (last,) = split([(0, f"{ANSWER} = {ast.unparse(answer)}")])
                lines, names = [last.source], set(last.reads)
                for earlier in reversed(self.statements[:at]):  # such as a list of the functions
                    if earlier.cell == statement.cell and earlier.binds & names - self.stubs:
                        lines.insert(0, earlier.source)
                        names = names - earlier.binds | earlier.reads
                questions[name] = Question("\n".join(lines), frozenset(names))
        return questions

    @cached_property
    def _headings(self) -> dict[str, str]:
        """The heading under which each exercise is checked."""
        headings = [heading for heading, _ in sections(self.cells, self.cells)]
        return {name: headings[s.cell - 1] for s in self.statements for name in checks_in(s)}

    @cached_property
    def titles(self) -> dict[str, str]:
        """Each exercise as the student saw it: its heading, and the name in its check."""
        return {
            name: f"{_STATED_POINTS.sub('', heading)} ({name})" if heading else name
            for name, heading in self._headings.items()
        }

    def part_name(self, heading: str) -> str:
        """It leaves out the points, so that marks given by hand outlive a change to them."""
        return f"{self.name}: {_STATED_POINTS.sub('', heading)}" if heading else self.name

    @cached_property
    def written(self) -> dict[str, Part]:
        """A part for each heading under which there are answers to mark by hand."""
        parts: dict[str, Part] = {}
        for heading, cell in sections(self.cells, self.cells):
            if cell.is_written:
                title = _STATED_POINTS.sub("", heading) or "Written answer"
                part = parts.setdefault(self.part_name(heading), Part(title, self._points(heading)))
                part.cell_ids.update(filter(None, [cell.id]))
        return parts

    def _points(self, heading: str) -> float:
        """What the heading states, less what the exercises under it take of that; or else 1."""
        stated, checked = _stated_points(heading), self._checked_points(heading)
        if stated is None:
            return 1
        return stated - checked if checked < stated else stated

    def _checked_points(self, heading: str) -> float:
        return sum(self.exercises[n].points for n, h in self._headings.items() if h == heading)

    def misstated(self) -> Iterator[tuple[str, float]]:
        """Each heading that promises other points than can be had under it, and those."""
        for heading in dict.fromkeys(self._headings.values()):
            part = self.written.get(self.part_name(heading))
            points = self._checked_points(heading) + (part.points if part else 0)
            if _stated_points(heading) not in (None, round(points, 6)):
                yield heading, points

    def likeness(self, cells: Sequence[Cell], statements: Sequence[Statement]) -> int:
        """How many of this notebook's answers, checks and title are found in another."""
        ids = {id for part in self.written.values() for id in part.cell_ids}
        written = sum(cell.id in ids and cell.is_written for cell in cells)
        bound = {name for statement in statements for name in statement.binds}
        checked = {name for statement in statements for name in checks_in(statement)}
        titles = {heading for cell in cells for heading in headings(cell)}
        title = next((heading for cell in self.cells for heading in headings(cell)), None)
        answers = len(self.stubs & bound) + written
        return answers + len(checked & {*self.questions}) + (title in titles)


def _stated_points(heading: str) -> float | None:
    stated = _STATED_POINTS.search(heading)
    return float(stated[1].replace(",", ".")) if stated else None


def headings(cell: Cell) -> list[str]:
    if cell.kind != "markdown":
        return []
    prose = re.sub(r"```.*?```", "", cell.source, flags=re.DOTALL)
    return re.findall(r"^#+ +(.*\S)", prose, re.MULTILINE)


def sections(cells: Sequence[Cell], given: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
    """Each cell, and the last heading of the `given` cells' above it. Repeats are numbered."""
    known = {_STATED_POINTS.sub("", heading) for cell in given for heading in headings(cell)}
    seen: Counter[str] = Counter()
    current = ""
    for cell in cells:
        for heading in headings(cell):
            if (title := _STATED_POINTS.sub("", heading)) in known:
                seen[title] += 1
                current = heading if seen[title] == 1 else f"{heading} [{seen[title]}]"
        yield current, cell


def written_points(keys: Sequence[Key]) -> dict[str, float]:
    return {name: part.points for key in keys for name, part in key.written.items()}
