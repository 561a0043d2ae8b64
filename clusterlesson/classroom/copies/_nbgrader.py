"""Write a homework for nbgrader, in a form from which no route through nbgrader can leak it.

The notebook holds its exercises as a handout does. Their hidden cases are in files that stay in the
course's folder, and nbgrader's hidden tests only say where to find those.
"""

import copy
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from ..checking import check_cells
from ..errors import ClassroomError
from ..files import BLANK_STAMP, require_replaceable, stamped, write_whole
from ._copies import place_copies
from ._homework import SEALED, Homework
from ._key import Key, sections
from ._notebook import read_original
from ._regions import with_our_boundaries
from ._secrets import registers
from ._student import is_answer

_HIDDEN_TEST = """\
### BEGIN HIDDEN TESTS
from pathlib import Path as _Path
from {checks} import register as _register
_keys = [folder / "{place}" for folder in [*_Path.cwd().parents, _Path({home!r})]]
_register("{name}", next(filter(_Path.exists, _keys), _keys[-1]).read_text().split()[-1])
### END HIDDEN TESTS
"""


def write_for_nbgrader(handouts: Path, homeworks: Sequence[Homework]) -> list[str]:
    out = handouts.with_name(f"{handouts.name}-nbgrader")
    source = out / "source" / handouts.name
    notebooks, files = {}, {}
    for homework in homeworks:
        key = homework.key
        places = {name: f"keys/{handouts.name}/{name}.txt" for name in key.sealed}
        notebooks[f"{key.name}.ipynb"] = _source_notebook(homework, places, out)
        for name, place in places.items():
            require_replaceable(out / place, "clusterlesson handout", "folder")
            files[out / place] = stamped(f"{BLANK_STAMP}\n{key.sealed[name]}\n".encode())
        files |= {source / at: path.read_bytes() for at, path in key.paths(key.files).items()}
    copies = place_copies(source, notebooks)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    advice = f"For nbgrader, and not for students: copy what is in {out} to its course folder."
    return [advice, *(f"  {copy}" for copy in copies)]


def _source_notebook(homework: Homework, places: dict[str, str], home: Path) -> NotebookNode:
    """A cell that its author set up for nbgrader keeps that. The others are set up here."""
    key = homework.key
    assert key.original
    raw = read_original(key.course, key.original)
    notebook = with_our_boundaries(raw, key.original.name)
    for at, cell in enumerate(raw.cells):
        if _role(cell, "grade") and not is_answer(notebook.cells[at]):
            notebook.cells[at].source = cell.source  # with any hidden tests of the author's own
    private = [at for at, cell in enumerate(notebook.cells) if registers(cell)]
    notebook.cells = [cell for at, cell in enumerate(notebook.cells) if at not in private]
    for sealed in (cell for cell in homework.handout.cells if cell.source.startswith(SEALED)):
        notebook.cells.insert(private[0], copy.deepcopy(sealed))
    unassigned = {name: part.points for name, part in key.written.items()}
    headings = [heading for heading, _ in sections(key.cells, key.cells)]
    for at, cell in enumerate(notebook.cells):
        if checked := [name for name in check_cells({"cells": [cell]}) if name in key.exercises]:
            _make_test(cell, key, checked, {n: places[n] for n in checked if n in places}, home)
        elif key.cells[at].is_written:
            points = unassigned.pop(key.part_name(headings[at]), 0)
            _give_role(cell, f"written-{at + 1}", solution=True, grade=True, points=points)
            cell.source = key.cells[at].source  # nbgrader might keep part of a model answer
        elif is_answer(cell):
            _give_role(cell, f"answer-{at + 1}", solution=True)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        cell.metadata = {name: cell.metadata[name] for name in {"nbgrader"} & set(cell.metadata)}
    notebook.metadata = copy.deepcopy(homework.handout.metadata)
    notebook.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
    return notebook


def _make_test(
    cell: NotebookNode, key: Key, names: list[str], places: dict[str, str], home: Path
) -> None:
    if is_answer(cell):
        raise ClassroomError(
            f"{key.name}: nbgrader needs the check of {names[0]} in a cell apart from its solution."
        )
    points = sum(key.exercises[name].points for name in names)
    _give_role(cell, "-".join(names), grade=True, locked=True, points=points)
    tests = [
        _HIDDEN_TEST.format(checks=key.course.checks, name=name, place=place, home=str(home))
        for name, place in places.items()
    ]
    cell.source = "".join([*tests, cell.source])


def _role(cell: NotebookNode, role: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(role))


def _give_role(cell: NotebookNode, name: str, **role: object) -> None:
    if not all(_role(cell, needed) for needed in {"solution", "grade"} & role.keys()):
        plain = {"grade": False, "solution": False, "locked": False, "task": False}
        cell.metadata.nbgrader = plain | role | {"grade_id": name, "schema_version": 3}
