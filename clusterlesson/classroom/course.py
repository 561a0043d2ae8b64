"""All that the classroom knows of the course that it serves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(eq=False, kw_only=True)
class Course:
    """A course: its names, its notebooks, its exercises, its data, and what is out of bounds.

    Whatever is slow to find out is a function, since every kernel and command loads this object.
    """

    name: str  # of its package
    title: str
    home: str  # the module in which other processes find this object, as `COURSE`
    checks: str  # the module from which notebooks import `check` and `register`
    folder: Path  # of its notebooks
    former_names: Sequence[str] = ()  # of notebooks that students may hold, and it no longer has
    exercises: Callable[[], Mapping[str, Any]] = dict  # each `Exercise`, by name

    # The packages that an answer may not call, unless its exercise has `allow_package`.
    forbidden: Sequence[str] = ()
    known_as: Mapping[str, str] = field(default_factory=dict)  # what feedback calls a package

    # While it is graded, a student's code may read the `data` and has these `variables`. It may
    # not read the `private` folders, which are named from the root of the import path.
    data: Callable[[], Sequence[Path]] = tuple
    variables: Callable[[], Mapping[str, str]] = dict
    private: Sequence[str] = ()
    # It loads the libraries and data that most notebooks need, once for a whole class. Students'
    # processes are forked from that one, so it must leave no thread, open file or secret behind.
    load_ahead: Callable[[], None] | None = None

    remark_on_run: Callable[[Any], str] = lambda notebook: ""  # follows the time that it took
    finish_figure: Callable[[Any], None] = lambda axes: None

    def _notebooks(self, pattern: str) -> list[Path]:
        """Those that match, less duplicates, whose names are another's with something added."""
        paths = sorted(self.folder.glob(f"{pattern}.ipynb"))
        return [
            path
            for path in paths
            if not any(path != other and path.stem.startswith(other.stem) for other in paths)
        ]

    def start_path(self) -> Path:
        return self.folder / "00_start_here.ipynb"

    def lesson_paths(self) -> list[Path]:
        """The lessons' notebooks, from 01, in teaching order."""
        return [path for path in self._notebooks("[0-9][0-9]_*") if path != self.start_path()]

    def glossary_path(self) -> Path:
        return self.folder / "glossary.ipynb"

    def assignment_paths(self) -> list[Path]:
        return self._notebooks("assignment_*")

    def course_paths(self) -> list[Path]:
        """What a student's folder and the site hold: the start page, lessons and glossary."""
        paths = (self.start_path(), *self.lesson_paths(), self.glossary_path())
        return [path for path in paths if path.is_file()]

    def holds(self, path: Path) -> bool:
        """Whether this notebook is one of the course's, and not an instructor's own."""
        return path.resolve().parent == self.folder.resolve()
