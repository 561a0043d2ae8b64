"""Write the copies that an instructor hands out."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..checking import find, seal
from ..course import Course
from ..errors import ClassroomError
from ._copies import place_copies
from ._execute import execute
from ._key import CARRIED, Key, calls, cells_of, statements_of
from ._notebook import choose, read_original
from ._regions import with_our_boundaries
from ._statements import Statement, needed, split
from ._student import is_answer, student_version

_SEALED = "# Run this cell, and leave it as it is. It sets up this notebook's checks."
_SEAL = """\
from {module} import seal
[seal({checks!r}, hidden=hidden) for hidden in (False, True)]"""
# Editors and other graders keep tests, outputs and earlier text under names of their own.
_NOTEBOOK_METADATA = {"kernelspec", "language_info"}
_CELL_METADATA = {"tags", "slideshow", "editable", "deletable", "jupyter"}
_INSTALL = """\
# Run this cell first. It installs the course's package, if that is missing.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("{name}") is None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", {source!r}]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise RuntimeError("The package could not be installed. pip says:\\n" + pip.stderr)
    importlib.invalidate_caches()"""


def handout(
    course: Course,
    out: Path,
    names: Sequence[str],
    *,
    install: str = "",
    autograder: Callable[[Path, Sequence[Key]], list[Path]] | None = None,
) -> int:
    """Write student copies of the named notebooks, or of the whole course.

    `autograder` writes, in a folder, what another tool needs to mark by these keys.
    """
    paths = choose(course, names)
    if out.resolve() in {path.parent.resolve() for path in paths}:
        raise ClassroomError(f"{out} holds the originals, with solutions. Name another folder.")
    versions = {path: _versions(course, path) for path in paths}
    notebooks = {path.name: notebook for path, (notebook, _) in versions.items()}
    if autograder:
        apart = out.resolve().with_name(f"{out.resolve().name}-autograders")
        autograders = autograder(apart, [key for _, key in versions.values()])
    if install:
        installs = _INSTALL.format(name=course.name, source=install)
        for notebook in notebooks.values():
            notebook.cells.insert(0, _new_cell(installs, "install", notebook))
    copies = place_copies(out, notebooks)
    print(f"The handouts are in {out.resolve()}", *copies, sep="\n  ")
    for path, (_, key) in versions.items():
        if not course.holds(path):
            print(f"The points in {path.name}:", *_summary(key) or ["none"], sep="\n  ")
    if autograder:
        print("For Gradescope, and not for students:", *autograders, sep="\n  ")
    return 0


def _summary(key: Key) -> list[str]:
    checked = [f"{key.titles[name]}: out of {e.points:g}" for name, e in key.exercises.items()]
    written = [f"{part.title}: out of {part.points:g}, by hand" for part in key.written.values()]
    misstated = [
        f'"{heading}" is worth {points:g}. Change the heading, or give its Exercise points=.'
        for heading, points in key.misstated()
    ]
    return [*checked, *written, *misstated, *weak_exercises(key)]


def weak_exercises(key: Key) -> list[str]:
    """A sentence for each of the instructor's exercises that a student could pass by rote."""
    return [
        f"{name} has no hidden cases, so an answer that memorises the visible ones passes. "
        "Give its Exercise some, with hidden=[...]."
        for name, exercise in key.exercises.items()
        if name in key.sealed and exercise.cases and not exercise.hidden
    ]


def handout_version(course: Course, path: Path) -> NotebookNode:
    """The student's copy. An instructor's own has its exercises sealed."""
    return _versions(course, path)[0]


def key_of(course: Course, path: Path) -> Key:
    return _versions(course, path)[1]


def _versions(course: Course, path: Path) -> tuple[NotebookNode, Key]:
    """What students get, and what their work is marked by."""
    original = with_our_boundaries(read_original(course, path), path.name)
    notebook = student_version(original, path.name)
    if course.holds(path):
        return notebook, Key(course, path.stem, cells_of(notebook))
    notebook.metadata = _only(notebook.metadata, _NOTEBOOK_METADATA) | {CARRIED: path.name}
    for cell in notebook.cells:
        cell.metadata = _only(cell.metadata, _CELL_METADATA)
    with_hidden = seal_exercises(course, original, notebook, path)
    cells = [
        replace(cell, source=with_hidden) if cell.source.startswith(_SEALED) else cell
        for cell in cells_of(notebook)
    ]
    key = Key(course, path.stem, cells)
    for name in key.questions.keys() - key.sealed.keys():
        try:
            find(course, name)
        except ValueError as error:
            raise ClassroomError(
                f"{path.name} checks {name!r}, which is not an exercise of the course. Call "
                f'register("{name}", Exercise(...)) in a cell of that notebook.'
            ) from error
    return notebook, key


def _only(metadata: NotebookNode, names: set[str]) -> dict[str, object]:
    return {name: value for name, value in metadata.items() if name in names}


def registers(cell: NotebookNode) -> bool:
    """Whether the cell makes or registers an exercise, and so holds its solution."""
    code = split([(0, cell.source)]) if cell.cell_type == "code" else []
    return any(calls(s, "register") or _secrets(s) for s in code)


def _secrets(statement: Statement) -> list[ast.expr]:
    """The solution and the hidden cases that the statement gives to `Exercise`."""
    return [
        keyword.value
        for node in statement.nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "Exercise"
        for keyword in node.keywords
        if keyword.arg in ("reference", "hidden", None)
    ]


def _new_cell(source: str, name: str, notebook: NotebookNode) -> NotebookNode:
    cell = new_code_cell(source, id=name)
    if notebook.nbformat_minor < 5:  # cells had no ids then
        del cell["id"]
    return cell


def seal_exercises(course: Course, original: NotebookNode, copy: NotebookNode, path: Path) -> str:
    """In the copy, put one cell for all that register: their imports, and no code of theirs.

    Returns that cell's text as the key needs it, with the hidden cases.
    """
    private = [at for at, cell in enumerate(original.cells) if registers(cell)]
    if not private:
        return ""
    statements = statements_of(cells_of(original))
    left_out = [statement for statement in statements if statement.cell - 1 in private]
    if any(calls(s, "check") or is_answer(original.cells[s.cell - 1]) for s in left_out):
        raise ClassroomError(
            f"{path.name}: a cell that calls `register` is left out of the handout, so it cannot "
            "hold a solution or a check too. Give those cells of their own."
        )
    copy.cells = [cell for at, cell in enumerate(copy.cells) if at not in private]
    wanted = set()
    for at, statement in enumerate(statements):
        if calls(statement, "register"):
            wanted |= {statement, *needed(statements[:at], statement.reads)}
    _require_unseen(statements, left_out, copy, path)
    code = [statement.source for statement in statements if statement in wanted]
    code.append(_SEAL.format(module=seal.__module__, checks=course.checks))
    trial = new_notebook(cells=[new_code_cell(source) for source in code])
    execute(trial, path.name, folder=path.parent)
    (result,) = (out for out in trial.cells[-1].outputs if out.output_type == "execute_result")
    visible, hidden = ast.literal_eval(result.data["text/plain"])
    opening = "\n".join([_SEALED, *(s.source for s in left_out if s.is_import)])
    copy.cells.insert(private[0], _new_cell(f"{opening}\n{visible}", "sealed-exercises", copy))
    return f"{opening}\n{hidden}"


def _require_unseen(
    statements: Sequence[Statement], left_out: Sequence[Statement], copy: NotebookNode, path: Path
) -> None:
    """A solution or hidden case may build on a cell that students see, if they need it too."""
    secrets = [secret for statement in left_out for secret in _secrets(statement)]
    named = {secret.id for secret in secrets if isinstance(secret, ast.Name)}
    read = {
        node.id for secret in secrets for node in ast.walk(secret) if isinstance(node, ast.Name)
    }
    others = [statement for statement in statements if statement not in left_out]
    shown = {s.source for s in statements_of(cells_of(copy)) if not (s.is_import or s.is_opaque)}
    for statement in needed(statements, read):
        own = statement.binds | statement.alters
        is_shared = any(
            own & other.reads - other.alters for other in others if other is not statement
        )
        if statement.source in shown and (own & named or not is_shared):
            raise ClassroomError(
                f"{path.name}: the handout would show cell {statement.cell}, from which a solution "
                "or a hidden case is made. Move that code into the cell that calls `register`."
            )
