"""Find and read a notebook, and the parts of it that follow the course's conventions."""

import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..course import Course
from ..errors import ClassroomError


def find_course(course: Course) -> list[Path]:
    """The start page, the lessons, of which there is at least one, and the glossary."""
    if course.lesson_paths():
        return course.course_paths()
    raise ClassroomError(f"There are no lessons in {course.folder}. Reinstall {course.name}.")


def choose(course: Course, names: Sequence[str]) -> list[Path]:
    """The notebooks that are named: the course's in its order, then others. All, if none is.

    A name is a notebook's path, or such as `2`, `02`, `choosing_k` or `assignment_1`.
    """
    known = [*find_course(course), *course.assignment_paths()]
    chosen: dict[str, Path] = {}
    for name in names:
        path = _named(name, known)
        if chosen.setdefault(path.stem.casefold(), path) != path:
            other = chosen[path.stem.casefold()]
            raise ClassroomError(f"{other} and {path} have the same name. Rename one of them.")
    if not chosen:
        return find_course(course)
    own = [path for path in chosen.values() if path not in known]
    return [path for path in known if path in chosen.values()] + own


def _named(name: str, known: list[Path]) -> Path:
    path = Path(name).expanduser()
    if path.suffix == ".ipynb" and path.is_file():
        return path.resolve()
    words = path.name.removesuffix(".ipynb").zfill(2)
    found = [p for p in known if f"{p.stem}_".startswith(f"{words}_") or p.stem[3:] == words]
    if len(found) > 1:
        names = ", ".join(path.stem for path in found)
        raise ClassroomError(f"{name!r} fits several notebooks. Name one of them: {names}")
    if not found:
        raise ClassroomError(
            f"There is no lesson {name!r}. Give a number, the path of a notebook, or one of: "
            + ", ".join(path.stem for path in known)
        )
    return found[0]


def read_original(course: Course, path: Path) -> NotebookNode:
    """A notebook with its solutions: the course's, or an instructor's own."""
    return read_notebook(path, f"Reinstall {course.name}" if course.holds(path) else "Restore it")


def read_notebook(path: Path, remedy: str = "Restore it") -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
        # nbformat only logs what breaks its schema, as many editors do in harmless ways.
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise ValueError("a cell holds no text")
    except (ValueError, TypeError, AttributeError, nbformat.ValidationError) as error:
        raise ClassroomError(f"{path} is not a valid notebook ({error}). {remedy}.") from error
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def clear_outputs(notebook: NotebookNode) -> None:
    for cell in code_cells(notebook):
        cell.outputs = []
        cell.execution_count = None


def forget_widgets(notebook: NotebookNode) -> None:
    """Leave a slider's sentence in its place, for its id means nothing to another kernel."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def title(notebook: NotebookNode) -> str:
    """The heading that opens the lesson, as Markdown, or "" if there is none."""
    return _in_first_cell(notebook, r"\A# +([^\n]+)")


def question(notebook: NotebookNode) -> str:
    """The bold paragraph under the title, as Markdown, or "" if there is none."""
    return _in_first_cell(notebook, r"^\*\*(.+?)\*\*")


def _in_first_cell(notebook: NotebookNode, pattern: str) -> str:
    source = notebook.cells[0].source if notebook.cells else ""
    found = re.search(pattern, source, re.MULTILINE | re.DOTALL)
    return " ".join(found[1].split()) if found else ""
