"""The classroom serves a course on another subject, through its `Course` alone."""

import csv
import importlib
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlesson.classroom.copies import handout
from clusterlesson.classroom.grading import grade
from clusterlesson.classroom.runner import why_unconfined

SPELLING = """\
from functools import partial
from pathlib import Path
from clusterlesson.classroom import checking
from clusterlesson.classroom.course import Course

CASES = [{"word": "ox"}, {"word": "stressed"}]
EXERCISES = {"backwards": checking.Exercise(reference=lambda word: word[::-1], cases=CASES)}
COURSE = Course(name=__name__, title="Spelling", home=__name__, checks=__name__,
    folder=Path(__file__).parent / "notebooks", exercises=EXERCISES.copy, forbidden=["textwrap"])
check = partial(checking.check, COURSE)
"""
SOLUTION = "def backwards(word):\n    # BEGIN SOLUTION\n    return word[::-1]\n    # END SOLUTION"


@pytest.fixture
def spelling(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("spelling.py").write_text(SPELLING, encoding="utf-8")
    Path("notebooks").mkdir()
    code = ["from spelling import check", SOLUTION, 'check("backwards", backwards)']
    cells = [new_markdown_cell("# Words"), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), "notebooks/01_words.ipynb")
    yield importlib.import_module("spelling")
    del sys.modules["spelling"]


def test_it_checks_by_that_courses_rules(spelling):
    import textwrap

    assert spelling.check("backwards", lambda word: "".join(reversed(word)))
    assert "'xo'" in spelling.check("backwards", lambda word: word).message
    banned = spelling.check("backwards", lambda word: textwrap.dedent(word)[::-1])
    assert "calls `textwrap`" in banned.advice
    with pytest.raises(ValueError, match=r"The names are: backwards\.$"):
        spelling.check("purity", len)


def test_it_hands_out_and_grades(spelling):
    handout(spelling.COURSE, Path("out"), [])
    notebook = nbformat.read("out/01_words.ipynb", 4)
    assert "[::-1]" not in str(notebook)
    Path("class").mkdir()
    for student, answer in {"ann": "word[::-1]", "bo": "word.upper()"}.items():
        notebook.cells[2].source = f"def backwards(word):\n    return {answer}"
        nbformat.write(notebook, f"class/{student}.ipynb")
    grade(spelling.COURSE, Path("class"), Path("grades.csv"), confined=not why_unconfined())
    with Path("grades.csv").open(encoding="utf-8") as file:
        totals = {row["student"]: row["total"] for row in csv.DictReader(file)}
    assert totals == {"ann": "1", "bo": "0"}
