"""From a notebook with solutions, make what students get and what their work is marked by."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..checking import GRADING, course_exercises, seal
from ..course import Course
from ..errors import ClassroomError
from ..runner import Stopped, TrustedKernel
from ._key import CARRIED, Key, cells_of, statements_of
from ._notebook import read_original
from ._regions import with_our_boundaries
from ._secrets import registers, require_secrets_apart
from ._statements import Statement
from ._student import is_answer, student_version

SEALED = "# Run this cell, and leave it as it is. It sets up this notebook's checks."
_SEAL = "[__import__({!r}, fromlist=['seal']).seal({!r}, hidden=hidden) for hidden in (0, 1)]"
# Editors and other graders keep tests, outputs and earlier text under names of their own.
_NOTEBOOK_METADATA = {"kernelspec", "language_info"}
_CELL_METADATA = {"tags", "slideshow", "editable", "deletable", "jupyter"}


@dataclass(frozen=True)
class Homework:
    handout: NotebookNode
    key: Key


@dataclass
class _Rehearsal:
    """What was learnt by running an instructor's notebook."""

    visible: str = ""  # the code that registers its exercises, for students
    hidden: str = ""  # the same, for the key
    read_in: dict[str, int] = field(default_factory=dict)  # each file, and the cell that read it


def handout_version(course: Course, path: Path) -> NotebookNode:
    """The student's copy. An instructor's own has its exercises sealed."""
    return homework_from(course, path).handout


def key_of(course: Course, path: Path) -> Key:
    return homework_from(course, path).key


def homework_from(course: Course, path: Path) -> Homework:
    original = with_our_boundaries(read_original(course, path), path.name)
    handout = student_version(original, path.name)
    if course.holds(path):
        return Homework(handout, Key(course, path.stem, cells_of(handout), path))
    handout.metadata = _only(handout.metadata, _NOTEBOOK_METADATA) | {CARRIED: path.name}
    for cell in handout.cells:
        cell.metadata = _only(cell.metadata, _CELL_METADATA)

    private = [at for at, cell in enumerate(original.cells) if registers(cell)]
    handout.cells = [cell for at, cell in enumerate(handout.cells) if at not in private]
    require_secrets_apart(original, handout, path.name)
    statements = statements_of(cells_of(original))
    rehearsal = _rehearse(course, path, statements, private)
    files, private_files = _divide_files(rehearsal, original, handout)

    cells = cells_of(handout)
    if private:
        imports = [s.source for s in statements if s.cell - 1 in private and s.is_import]
        # A module beside the original, such as one of solutions, is not there to be imported.
        modules = {Path(name).parts[0].removesuffix(".py") for name in private_files}
        imports = [line for line in imports if modules.isdisjoint(re.findall(r"\w+", line))]
        sealed = new_cell(
            "\n".join([SEALED, *imports, rehearsal.visible]), "sealed-exercises", handout
        )
        handout.cells.insert(private[0], sealed)
        with_hidden = "\n".join([SEALED, *imports, rehearsal.hidden])
        cells = cells_of(handout)
        cells[private[0]] = replace(cells[private[0]], source=with_hidden)
    key = Key(course, path.stem, cells, path, files, private_files)
    _require_known_exercises(key)
    return Homework(handout, key)


def new_cell(source: str, name: str, notebook: NotebookNode) -> NotebookNode:
    cell = new_code_cell(source, id=name)
    if notebook.nbformat_minor < 5:  # cells had no ids then
        del cell["id"]
    return cell


def _only(metadata: NotebookNode, names: set[str]) -> dict[str, object]:
    return {name: value for name, value in metadata.items() if name in names}


def _rehearse(
    course: Course, path: Path, statements: list[Statement], private: list[int]
) -> _Rehearsal:
    """Run it from the top, in its own folder. Only the cells that register must not fail."""
    rehearsal = _Rehearsal()
    faults = []
    with TrustedKernel(path.parent, {GRADING: "1"}) as kernel:
        for statement in statements:
            try:
                ran = kernel.run(statement.source)
                rehearsal.read_in |= dict.fromkeys(ran.read, statement.cell - 1)
                fault = ran.error and f"stopped with {ran.error.kind}: {ran.error.text}"
            except Stopped as stopped:
                fault = str(stopped)
            if fault:
                faults.append(f"cell {statement.cell} {fault}")
                if statement.cell - 1 in private:
                    earlier = f"\nBefore that, {faults[0]}" if len(faults) > 1 else ""
                    raise ClassroomError(f"{path.name}: {faults[-1]}{earlier}")
        sealing = kernel.value(_SEAL.format(seal.__module__, course.checks))
    if sealing.error:
        raise ClassroomError(f"{path.name}: {sealing.error.text}")
    rehearsal.visible, rehearsal.hidden = sealing.got
    return rehearsal


def _divide_files(
    rehearsal: _Rehearsal, original: NotebookNode, handout: NotebookNode
) -> tuple[list[str], list[str]]:
    """Students get each file that is read by a cell that they see, or is named in one."""
    text = "\n".join(cell.source for cell in handout.cells)
    imports = "\n".join(s.source for s in statements_of(cells_of(handout)) if s.is_import)
    files: list[str] = []
    private_files: list[str] = []
    for name, at in sorted(rehearsal.read_in.items()):
        cell, path = original.cells[at], Path(name)
        is_seen = not registers(cell) and not is_answer(cell)
        is_named = re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w-])", text)
        is_imported = path.suffix == ".py" and path.stem in re.findall(r"\w+", imports)
        # Hidden files hold settings and passwords, and a notebook may hold solutions.
        is_fit = path.suffix != ".ipynb" and not any(part.startswith(".") for part in path.parts)
        (files if is_fit and (is_seen or is_named or is_imported) else private_files).append(name)
    return files, private_files


def _require_known_exercises(key: Key) -> None:
    known = course_exercises(key.course)
    for name in key.questions.keys() - key.sealed.keys() - known.keys():
        raise ClassroomError(
            f"{key.name} checks {name!r}, which is not an exercise of the course. Call "
            f'register("{name}", Exercise(...)) in a cell of that notebook.'
        )
    for name in key.sealed.keys() & known.keys():
        raise ClassroomError(f"The course already has an exercise {name!r}. Choose another name.")
