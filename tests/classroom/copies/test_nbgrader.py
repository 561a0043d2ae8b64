"""The real nbgrader releases no solution, marks rightly, and shows no hidden case."""

import base64
import csv
import os
import re
import subprocess
import sys
import tomllib
import zlib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

ROOT = Path(__file__).parents[3]
REGISTER = """\
from clusterlesson.exercises import Exercise, check, register

def secret_double(x):
    return x + x

register("double", Exercise(reference=secret_double, cases=[{"x": 2}], hidden=[{"x": 271828}]))
register("number", Exercise(reference=314159))"""
SOLUTION = """\
### BEGIN SOLUTION
double, number = lambda x: 2 * x, 314159
### END SOLUTION"""
ANSWERS = {
    "right": "double, number = lambda x: x * 2, 314159",
    "rote": "double, number = lambda x: 4, 0",
    "blank": "double = number = ...",
}


def cell(source, name, **flags):
    flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3} | flags
    return new_code_cell(source, metadata={"nbgrader": {"grade_id": name, **flags}})


def write(path, notebook):
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def with_sealed_text(path):
    text = path.read_text(encoding="utf-8")
    packed = re.findall(r"exercise-\d:([\w+/=]+)", text)
    return text + "".join(zlib.decompress(base64.b64decode(p)).decode() for p in packed)


@pytest.mark.release
def test_a_homework_from_release_to_feedback(tmp_path):
    pytest.importorskip("nbgrader")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    installed = project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"]
    (config,) = (
        name for name in installed if installed[name] == "etc/jupyter/nbgrader_config.json"
    )
    environment = os.environ | {"JUPYTER_CONFIG_PATH": str((ROOT / config).parent)}

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    cells = [new_code_cell(REGISTER), cell(SOLUTION, "answers", solution=True)]
    for name in ("double", "number"):
        cells.append(cell(f'check("{name}", {name})', name, grade=True, locked=True, points=1))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    write(tmp_path / "source/week/work.ipynb", notebook)
    nbgrader("generate_assignment", "week")
    released = tmp_path / "release/week/work.ipynb"
    assert not re.search("secret_double|271828|314159", with_sealed_text(released))

    for student, answer in ANSWERS.items():
        notebook = nbformat.read(released, 4)
        notebook.cells[1].source = answer
        write(tmp_path / f"submitted/{student}/week/work.ipynb", notebook)
    nbgrader("autograde", "week")
    nbgrader("export")
    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"right": 2, "rote": 0, "blank": 0}

    nbgrader("generate_feedback", "week", "--student", "rote")
    feedback = with_sealed_text(tmp_path / "feedback/rote/week/work.html")
    assert "not on others of their kind" in feedback
    assert not re.search("secret_double|271828|314159", feedback)
