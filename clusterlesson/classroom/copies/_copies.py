"""Put notebooks in a student's folder, and never over the student's work."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..course import Course
from ..errors import ClassroomError
from ..files import is_replaceable, write_whole
from ._notebook import find_course, read_notebook, read_original
from ._stamps import is_untouched, original_stamp, sources_stamp
from ._student import student_version

_SOLVED = "SOLUTIONS_"
_BANNER = (
    '<div class="alert alert-warning"><b>Solutions.</b> This copy has every answer filled in, '
    "and is not your work. Your own lessons are in the folder above this one.</div>"
)

State = Literal[
    "new",
    "updated",
    "up to date",
    "kept, with your changes",
    "kept, but unreadable",
    "kept, but no longer in the course",
]


@dataclass(frozen=True)
class Copy:
    """A file in the student's folder, and what became of it."""

    path: Path
    state: State

    def __str__(self) -> str:
        return f"{self.path.name}: {self.state}"


def copy_lessons(course: Course, folder: Path) -> list[Copy]:
    """The start page, the lessons and the glossary, for a student to fill in."""
    originals = _originals(course, folder)
    copies = place_copies(folder, {n: student_version(originals[n], n) for n in originals})
    return copies + retire_copies(folder, course.former_names)


def copy_solutions(course: Course, folder: Path) -> list[Copy]:
    """The same, complete and with their outputs, in a subfolder and under a banner.

    A tab shows only a file's name, so the name too says that these are not the student's own.
    """
    folder /= "solutions"
    originals = _originals(course, folder)
    lesson_link = re.compile(rf"(?<=[(\"])(?={'|'.join(map(re.escape, originals))})")
    for name, notebook in originals.items():
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = lesson_link.sub(_SOLVED, cell.source)
        notebook.cells.insert(0, new_markdown_cell(_BANNER, id="solutions-banner"))
        unmarked = saved_notebook(folder / name)  # solutions that were written with no prefix
        if unmarked and is_untouched(unmarked):
            (folder / name).unlink()
    copies = place_copies(folder, {_SOLVED + name: originals[name] for name in originals})
    former = [prefix + name for name in course.former_names for prefix in ("", _SOLVED)]
    return copies + retire_copies(folder, former)


def retire_copies(folder: Path, names: Sequence[str]) -> list[Copy]:
    """Remove the untouched copies of notebooks that had these names. Returns those that stay."""
    kept = []
    for name in names:
        stem = name.removesuffix(".ipynb")
        for path in [*folder.glob(name), *sorted(folder.glob(f"{stem}.new*.ipynb"))]:
            found = saved_notebook(path)
            if found and is_untouched(found) and not path.is_symlink():
                path.unlink()
            else:
                kept.append(
                    Copy(
                        path,
                        "kept, but no longer in the course" if found else "kept, but unreadable",
                    )
                )
    return kept


def _originals(course: Course, folder: Path) -> dict[str, NotebookNode]:
    paths = find_course(course)
    if folder.resolve() == paths[0].parent.resolve():
        raise ClassroomError(f"{folder} holds the original lessons. Name another folder.")
    return {path.name: read_original(course, path) for path in paths}


def place_copies(folder: Path, notebooks: Mapping[str, NotebookNode]) -> list[Copy]:
    """Write each notebook under its name if that is free or untouched, and otherwise beside it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [copy for name in notebooks for copy in _place(folder / name, notebooks[name])]
    except OSError as error:
        raise ClassroomError(
            f"The notebooks cannot be written to {folder} ({error.strerror}). "
            "Name a folder that you can write to."
        ) from error


def copy_bytes(notebook: NotebookNode) -> bytes:
    """The notebook as a file, with its stamp."""
    metadata = {**notebook.metadata, "clusterlesson": {"stamp": sources_stamp(notebook)}}
    text = nbformat.writes(nbformat.from_dict({**notebook, "metadata": metadata}))
    return f"{text}\n".encode()


def _place(home: Path, notebook: NotebookNode) -> Iterator[Copy]:
    """The files that had to be kept, if any, and last the one that holds this version."""
    path = home
    for number in itertools.count(1):
        if is_replaceable(path):
            break
        found = saved_notebook(path)
        if found is None:
            yield Copy(path, "kept, but unreadable")
        elif original_stamp(found) == sources_stamp(notebook):
            yield Copy(path, "up to date" if is_untouched(found) else "kept, with your changes")
            return
        elif is_untouched(found) and not path.is_symlink():
            break
        else:
            yield Copy(path, "kept, with your changes")
        path = home.with_suffix(".new.ipynb" if number == 1 else f".new-{number}.ipynb")
    state: State = "updated" if path.exists() else "new"
    write_whole(path, copy_bytes(notebook))
    yield Copy(path, state)


def saved_notebook(path: Path) -> NotebookNode | None:
    """What the student's file holds, if it can be read."""
    try:
        return read_notebook(path)
    except (ClassroomError, OSError):
        return None
