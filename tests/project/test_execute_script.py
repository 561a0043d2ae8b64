import runpy
from pathlib import Path
from uuid import uuid4

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.datasets import STAND_IN_KEY

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "execute.py"))
SLIDER = "application/vnd.jupyter.widget-view+json"


def store(path, monkeypatch, output):
    """Store the notebook, as if each cell had shown what `output()` returns."""

    def execute(notebook, name):
        notebook.metadata.language_info = {"name": "python", "version": path.stem}
        for cell in notebook.cells:
            cell.outputs = [output()]

    monkeypatch.setitem(SCRIPT["store"].__globals__, "execute", execute)
    SCRIPT["store"](path)


def write(path, *sources):
    cells = [new_code_cell(s, metadata={"tags": ["kept"], "scrolled": True}) for s in sources]
    path.write_text(nbformat.writes(new_notebook(cells=cells)), encoding="utf-8")
    return path.read_bytes()


def test_the_same_cells_are_stored_as_the_same_bytes(tmp_path, monkeypatch):
    def slider():
        return new_output("display_data", {"text/plain": "A slider", SLIDER: {"id": uuid4().hex}})

    paths = [tmp_path / "a.ipynb", tmp_path / "b.ipynb"]
    for path in paths:
        write(path, "slider", "slider")
        store(path, monkeypatch, slider)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    notebook = nbformat.reads(paths[0].read_text(encoding="utf-8"), 4)
    assert [cell.outputs[0].data for cell in notebook.cells] == [{"text/plain": "A slider"}] * 2
    assert [cell.metadata for cell in notebook.cells] == [{"tags": ["kept"]}] * 2
    assert notebook.metadata == SCRIPT["METADATA"]


def test_nothing_is_stored_without_the_real_data(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CLUSTERLESSON_DATA", str(tmp_path))
    before = write(tmp_path / "a.ipynb", "print(1)")
    assert SCRIPT["main"]([str(tmp_path / "a.ipynb")]) == 1
    assert "must come from the real data" in capsys.readouterr().err
    assert (tmp_path / "a.ipynb").read_bytes() == before


def failure():
    raise ClassroomError("failed in code cell 1")


def stand_in():
    return new_output("display_data", metadata={STAND_IN_KEY: "digits"})


@pytest.mark.parametrize(
    ("output", "message"), [(failure, "failed in code cell 1"), (stand_in, "ran on stand-in data")]
)
def test_a_bad_run_is_not_stored(tmp_path, monkeypatch, output, message):
    before = write(tmp_path / "a.ipynb", "load()")
    with pytest.raises(ClassroomError, match=message):
        store(tmp_path / "a.ipynb", monkeypatch, output)
    assert (tmp_path / "a.ipynb").read_bytes() == before
