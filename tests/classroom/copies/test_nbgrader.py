"""The real nbgrader releases no solution, marks rightly, and shows no hidden case."""

import base64
import csv
import re
import subprocess
import sys
import zlib
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlesson.cli import main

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
def test_a_homework_from_release_to_feedback(tmp_path, monkeypatch):
    pytest.importorskip("nbgrader")
    monkeypatch.chdir(tmp_path)
    course = tmp_path / "course"

    def nbgrader(*arguments):
        subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)

    written = new_markdown_cell("The secret_double of it.", metadata={"tags": ["written"]})
    cells = [new_code_cell(REGISTER), new_code_cell(SOLUTION), written]
    cells.append(new_code_cell('check("double", double)'))
    cells.append(cell('check("number", number)', "mine", grade=True, locked=True, points=3))
    write(tmp_path / "own/work.ipynb", new_notebook(cells=cells))
    assert main(["handout", "own/work.ipynb", "--out", "week", "--nbgrader"]) == 0
    Path("week-nbgrader").rename(course)
    assert "271828" not in with_sealed_text(course / "source/week/work.ipynb")
    by_api = (
        "import nbgrader.apps as n; assert n.NbGraderAPI().generate_assignment('week')['success']"
    )
    subprocess.run([sys.executable, "-c", by_api], cwd=course, check=True)
    released = course / "release/week/work.ipynb"
    assert not re.search("secret_double|271828|314159", with_sealed_text(released))

    for student, answer in ANSWERS.items():
        notebook = nbformat.read(released, 4)
        notebook.cells[1].source = answer
        write(course / f"submitted/{student}/week/work.ipynb", notebook)
    nbgrader("autograde", "week")
    nbgrader("export")
    with (course / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"right": 4, "rote": 0, "blank": 0}

    nbgrader("generate_feedback", "week", "--student", "rote")
    feedback = with_sealed_text(course / "feedback/rote/week/work.html")
    assert "not on others of their kind" in feedback
    assert not re.search("secret_double|271828|314159", feedback)
