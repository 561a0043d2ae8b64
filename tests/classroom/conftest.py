"""A course of two small lessons, in place of the real ones."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson import _lessons

SOLUTION = "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION"


@pytest.fixture
def write_lesson(tmp_path, monkeypatch):
    """Writes a lesson from cells, or from the source of code cells, and returns its path."""
    folder = tmp_path / "course"
    folder.mkdir()
    monkeypatch.setattr(_lessons, "lessons_folder", lambda: folder)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)

    def write(stem, *cells):
        number, name = stem.split("_", 1)
        opening = new_markdown_cell(f"# {int(number)}. {name.title()}\n\n**Why {name}?**")
        cells = [opening, *(new_code_cell(c) if isinstance(c, str) else c for c in cells)]
        for place, cell in enumerate(cells):
            cell.id = f"cell-{place}"
        path = folder / f"{stem}.ipynb"
        path.write_text(nbformat.writes(new_notebook(cells=cells)), encoding="utf-8")
        return path

    return write


@pytest.fixture
def course(write_lesson):
    stored = new_output("display_data", {"text/html": "<b>stored × output</b>"})
    return [
        write_lesson(
            "01_first",
            new_code_cell(SOLUTION, metadata={"tags": ["solution"]}, execution_count=1),
            new_code_cell("print(double(21))", outputs=[stored], execution_count=2),
        ),
        write_lesson("02_second", new_code_cell("6 * 9", outputs=[stored], execution_count=1)),
    ]
