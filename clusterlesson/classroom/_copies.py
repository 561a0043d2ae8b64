"""Put the lessons in a student's folder, and never over the student's work."""

import itertools
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import nbformat
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from ._errors import ClassroomError
from ._notebook import find_lessons, read_notebook
from ._stamps import BLANK_STAMP, began_as, is_replaceable, stamped, write_whole
from ._student import student_version


@dataclass(frozen=True)
class Copy:
    """Where the version that was asked for is, and what it took to get it there."""

    lesson: str
    path: Path
    state: Literal["new", "updated", "up to date", "kept, with your changes"]

    def __str__(self) -> str:
        if self.path.name == self.lesson:
            return f"{self.lesson}: {self.state}"
        return (
            f"{self.lesson}: kept, with your changes. "
            f"The version you asked for differs, and is beside it: {self.path.name}"
        )


def copy_lessons(folder: Path, *, solutions: bool = False) -> list[Copy]:
    """Write each lesson that is absent or untouched; put the others' new versions beside them."""
    lessons = find_lessons()
    if folder.resolve() == lessons[0].parent.resolve():
        raise ClassroomError(f"{folder} holds the original lessons. Name another folder.")
    contents = {lesson.name: _content(lesson, solutions) for lesson in lessons}
    suffix = "solutions" if solutions else "new"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        copies = [_place(folder / name, content, suffix) for name, content in contents.items()]
    except OSError as error:
        raise ClassroomError(
            f"The lessons cannot be written to {folder} ({error.strerror}). "
            "Name a folder that you can write to: clusterlesson lab DIR"
        ) from error
    if solutions:
        _trust(list(contents.values()))
    return copies


def _content(lesson: Path, solutions: bool) -> bytes:
    notebook = read_notebook(lesson)
    if not solutions:
        notebook = student_version(notebook, lesson.name)
    notebook.metadata["clusterlesson"] = {"stamp": BLANK_STAMP}
    return stamped(nbformat.writes(notebook) + "\n")


def _places(path: Path, suffix: str) -> Iterator[Path]:
    yield path
    yield path.with_suffix(f".{suffix}.ipynb")
    for number in itertools.count(2):
        yield path.with_suffix(f".{suffix}-{number}.ipynb")


def _place(home: Path, content: bytes, suffix: str) -> Copy:
    path = next(p for p in _places(home, suffix) if began_as(p, content) or is_replaceable(p))
    if not is_replaceable(path):
        return Copy(home.name, path, "kept, with your changes")
    if began_as(path, content):
        return Copy(home.name, path, "up to date")
    existed = path.exists()
    write_whole(path, content)
    return Copy(home.name, path, "updated" if existed else "new")


def _trust(contents: list[bytes]) -> None:
    """Sign our own content, or JupyterLab would strip the styles from the stored outputs."""
    try:
        Path(jupyter_data_dir()).mkdir(parents=True, exist_ok=True)
        notary = NotebookNotary(data_dir=jupyter_data_dir())
        # A notary is a context manager only in recent versions of nbformat.
        with notary if isinstance(notary, AbstractContextManager) else closing(notary.store):
            for content in contents:
                notary.sign(nbformat.reads(content.decode("utf-8"), as_version=4))
    except (OSError, sqlite3.Error) as error:
        print(f"The lessons could not be marked as trusted ({error}). Run them to see all output.")
