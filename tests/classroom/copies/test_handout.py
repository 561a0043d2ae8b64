"""Handouts hold no answer, and an instructor's own exercise goes from the manual to a mark."""

import base64
import json
import re
import subprocess
import sys
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from clusterlesson.classroom.copies._execute import execute
from clusterlesson.classroom.copies._notebook import read_notebook, tags
from clusterlesson.classroom.copies._student import STUB, is_answer
from clusterlesson.cli import main
from clusterlesson.course import COURSE

MANUAL = Path(__file__).parents[3] / "docs" / "grading.md"
RIGHT = "return np.mean(np.bincount(labels) == 1)"
WRONG = "return np.sum(np.bincount(labels) == 1)"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()


def as_cell(cell):
    return new_code_cell(cell) if isinstance(cell, str) else cell


def save(path, *cells, **metadata):
    cells = [new_markdown_cell("# Homework"), *(as_cell(cell) for cell in cells)]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


def manual_cells():
    section = MANUAL.read_text(encoding="utf-8").partition("## Write the homework")[2]
    return re.findall(r"```python\n(.*?)\n```", section.partition("\n## ")[0], re.DOTALL)


def answered(path, code):
    notebook = read_notebook(Path(path))
    cell = next(cell for cell in notebook.cells if STUB in cell.source)
    cell.source = cell.source.replace(STUB, code)
    return notebook


def readable(content):
    """A file's text, and all that can be had from it by undoing base64 and compression."""
    texts = [content]
    for text in texts:
        with suppress(zlib.error):
            texts.append(zlib.decompress(text))
        for run in re.findall(rb"[A-Za-z0-9+/]{16,}", text):
            texts.append(base64.b64decode(run[: len(run) - (len(run) % 4 == 1)] + b"=="))
    return b"\n".join(texts).decode("latin-1")


def test_the_whole_course_is_the_default():
    assert main(["handout", "--out", "out"]) == 0
    assert {path.name for path in Path("out").iterdir()} == {
        path.name for path in COURSE.course_paths()
    }


@pytest.mark.parametrize("path", COURSE.assignment_paths(), ids=lambda path: path.stem)
def test_an_assignment_goes_out_without_its_answers(path):
    assert main(["handout", path.stem[:12], "--out", "out"]) == 0
    copy, original = read_notebook(Path("out", path.name)), read_notebook(path)
    answers = [cell.source for cell in original.cells if is_answer(cell)]
    assert any("written" in tags(cell) for cell in copy.cells)
    assert not {cell.source for cell in copy.cells} & set(answers)
    assert not any(cell.get("outputs") for cell in copy.cells)
    marks = re.findall(r"^## Part .*\((\d+) mark", "\n".join(c.source for c in copy.cells), re.M)
    assert sum(map(int, marks)) == 20


@pytest.mark.parametrize(("missing", "status"), [(False, 0), (True, 0), (True, 1)])
def test_the_first_cell_installs_only_a_missing_package(monkeypatch, missing, status):
    source = 'git+https://example.org/it\'s "ours".git'
    assert main(["handout", "1", "--out", "out", "--install", source]) == 0
    first = read_notebook(next(Path("out").iterdir())).cells[0].source
    commands = []

    def pip(command, **_):
        commands.append(command)
        return subprocess.CompletedProcess(command, status, "", "No such repository.")

    monkeypatch.setattr(subprocess, "run", pip)
    if missing:
        monkeypatch.setitem(sys.modules, "clusterlesson", None)
    if status:
        with pytest.raises(RuntimeError, match="No such repository"):
            exec(first, {})
    else:
        exec(first, {})
    assert commands == [[sys.executable, "-m", "pip", "install", "--quiet", source]] * missing


@pytest.mark.parametrize(
    ("cells", "out", "words"),
    [
        (["1"], ".", "holds the originals"),
        (["check('mine', f)"], "out", "not an exercise of the course"),
        (["register('mine', e)\ncheck('mine', f)"], "out", "cells of their own"),
        (["def f(): pass", "register('mine', Exercise(reference=f))"], "out", "would show"),
        (["def f(): pass", "e = Exercise(reference=lambda: f())"], "out", "would show cell 2"),
        (["C = []", "C.append(1)", "e = Exercise(hidden=C[:3])"], "out", "would show"),
        (["x = max(\n    4242  # SOLUTION\n)"], "out", "cell 2: `# SOLUTION`"),
        (["if 4242:  # SOLUTION\n    pass"], "out", "cell 2: `# SOLUTION`"),
        (["### BEGIN SOLUTION\n4242"], "out", "cannot be found"),
        (["1", "### BEGIN HIDDEN TESTS\n4242"], "out", "cell 3"),
        (["# HIDDEN\nassert f() == 4242"], "out", "cell 2"),
        ([new_raw_cell("# BEGIN SOLUTION"), "4242"], "out", "cell 2"),
        ([new_markdown_cell("# BEGIN SOLUTION\n4242\n# END SOLUTION")], "out", "cell 2"),
        ([new_markdown_cell("<!-- begin solution -->\n4242")], "out", "cell 2"),
        ([new_markdown_cell("Why?\n=== BEGIN MARK SCHEME ===\n4242")], "out", "cell 2"),
        ([new_markdown_cell("**SOLUTION:** 4242")], "out", "cell 2"),
    ],
)
def test_a_handout_that_would_fail_or_leak_is_refused(capsys, cells, out, words):
    save("homework.ipynb", *cells)
    assert main(["handout", "homework.ipynb", "--out", out]) == 1
    assert words in capsys.readouterr().err
    assert not Path("out").exists()


def test_a_changed_handout_is_kept():
    save("homework.ipynb", "1")
    Path("out").mkdir()
    save("out/homework.ipynb", "2")
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0
    sources = {path.name: read_notebook(path).cells[1].source for path in Path("out").iterdir()}
    assert sources == {"homework.ipynb": "2", "homework.new.ipynb": "1"}


NBGRADER = {"nbgrader": {"solution": True, "grade": True, "grade_id": "a", "points": 1}}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("cell", "left"),
    [
        ("def f():\n    # BEGIN SOLUTION\n    return 'secret'\n    # END SOLUTION", STUB),
        ("def f():\n    ### BEGIN SOLUTION\n    return 'secret'\n    ### END SOLUTION", STUB),
        ("# BEGIN SOLUTION NO PROMPT\nx = 'secret'\n# END SOLUTION\nx", "x = ..."),
        ("x = 'secret' # SOLUTION\ny = '#secret'  # SOLUTION\nx", "y = ..."),
        ("def f():\n    return 'secret'  # SOLUTION", f"def f():\n    {STUB}"),
        ("assert 1\n### BEGIN HIDDEN TESTS\nassert 'secret'\n### END HIDDEN TESTS", "assert 1"),
        (new_markdown_cell("It is secret.", metadata=NBGRADER), "Write your answer"),
        (new_code_cell("plot('secret')", metadata=NBGRADER), "Write your code"),
        (new_code_cell("1 + 1", metadata={"history": ["secret"]}), "1 + 1"),
        (new_markdown_cell("## Solution space\n\nBegin solutions with a plan."), "## Solution"),
    ],
)
def test_a_solution_is_taken_out_however_it_is_marked(cell, left, line_end):
    cell = nbformat.from_dict(as_cell(cell))
    cell.source = cell.source.replace("\n", line_end)
    save("homework.ipynb", cell, otter={"tests": "secret"})
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0
    assert "secret" not in readable(Path("out/homework.ipynb").read_bytes())
    assert left in read_notebook(Path("out/homework.ipynb")).cells[1].source


@pytest.mark.parametrize("magic", ["%%time", "%%capture out", "%%timeit -n1 -r1"])
def test_an_exercise_under_a_cell_magic_is_still_kept_from_students(magic):
    save(
        "homework.ipynb",
        "from clusterlesson.exercises import Exercise, check, register",
        "register('other', Exercise(reference='a'))",
        f"{magic}\nregister('word', Exercise(reference='secret'))",
        "word = 'secret'  # SOLUTION",
        "check('word', word)",
    )
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0
    assert "secret" not in readable(Path("out/homework.ipynb").read_bytes())


@pytest.mark.slow
def test_nothing_given_to_students_holds_a_solution_or_a_hidden_case(capsys):
    save(
        "homework.ipynb",
        "from clusterlesson.exercises import Exercise, check, register\nSTEP = 1",
        "def model(n):\n    print(n)\n    return n + STEP + 0 * 717171\nCASES = [{'n': 828282}]\n"
        "after = Exercise(reference=model, cases=[{'n': 535353}], hidden=CASES)",
        "register('after', after)\nregister('word', Exercise(reference='zebra'))\n"
        "register('rote', Exercise(reference=lambda: 1, cases=[{}]))",
        "def after(n):\n    return n + STEP + 0 * 939393  # SOLUTION",
        "word = 'zebra'  # SOLUTION",
        "check('after', after)\ncheck('word', word)\ncheck('rote', print)",
    )
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0
    assert re.findall(r"(\w+) has no hidden cases", capsys.readouterr().out) == ["rote"]
    tell_tale = "assert n == 535353, n\n    return n + 1"
    for name, code in {"a": tell_tale, "b": "print(n)\n    return 535354"}.items():
        notebook = answered("out/homework.ipynb", code)
        notebook.cells.append(new_code_cell("word = 'horse'"))
        nbformat.write(notebook, f"class/{name}_1{ord(name)}_9_work.ipynb")
    assert main(["grade", "class", "--key", "homework.ipynb"]) == 0
    assert "after): 0 passed, 2 failed" in capsys.readouterr().out
    with zipfile.ZipFile("grades-report/upload-feedback.zip") as archive:
        given = [archive.read(name) for name in archive.namelist()]
    paths = [*Path("out").iterdir(), *Path("grades-report/feedback").iterdir()]
    text = "\n".join(map(readable, [*given, *(path.read_bytes() for path in paths)]))
    assert "535353" in text  # the visible case, so the search does see through the encoding
    assert not re.findall("717171|82828[23]|939393|zebra", text)


@pytest.mark.slow
def test_the_manuals_exercise_is_handed_out_checked_and_graded(capsys):
    save("homework.ipynb", *manual_cells())
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0
    assert "== 1" not in readable(Path("out/homework.ipynb").read_bytes())

    wrong = answered("out/homework.ipynb", WRONG)
    wrong.cells += [new_code_cell(f"{call}('singleton_share')") for call in ("hint", "solution")]
    execute(wrong, "homework")
    verdict, hint, solution = (cell.outputs[0].data["text/plain"] for cell in wrong.cells[-3:])
    assert "This is a count" in verdict and "Hint 1" in hint and "== 1" not in solution

    forged = answered("out/homework.ipynb", "return 0")
    forged.cells[1].source = "register('singleton_share', Exercise(reference=0))"
    forged.cells[-1].source = "check('singleton_share', 0)"
    right = answered("out/homework.ipynb", RIGHT)
    for name, notebook in {"a": forged, "b": right, "c": wrong}.items():
        nbformat.write(notebook, f"class/{name}.ipynb")
    assert main(["grade", "class", "--key", "homework.ipynb"]) == 0
    table = Path("grades.csv").read_text(encoding="utf-8").splitlines()
    assert table == ["student,singleton_share,total,note", "a,0,0,", "b,2,2,", "c,0,0,"]
    assert "1  This is a count" in capsys.readouterr().out


@pytest.mark.release
def test_otter_gives_the_same_marks():
    for _ in range(2):  # the second replaces the first
        assert main(["handout", "1", "--out", "out", "--otter"]) == 0
    autograder = "out-autograders/autograder-01_clustering_accuracy.zip"
    notebook = answered(
        "out/01_clustering_accuracy.ipynb", "return np.diag(reordered) / reordered.sum(1)"
    )
    notebook.cells += [new_code_cell("import os; os._exit(0)"), new_code_cell("read_heatmap = 1")]
    nbformat.write(notebook, "renamed.ipynb")
    subprocess.run(
        [sys.executable, "-m", "otter", "run", "-a", autograder, "renamed.ipynb"], check=True
    )
    tests = json.loads(Path("results.json").read_bytes())["tests"]
    assert {test["name"]: test["score"] for test in tests if "score" in test} == {
        "class_recalls": 1,
        "rename_clusters": 0,
        "clustering_accuracy": 0,
        "read_heatmap": 0,
    }
    assert {test["visibility"] for test in tests} == {"after_published"}
    assert [path.suffix for path in Path("out").iterdir()] == [".ipynb"]
    with zipfile.ZipFile(autograder) as archive:
        assert "/autograder/source/package" in archive.read("environment.yml").decode()
        assert "scikit-learn" in archive.read("package/pyproject.toml").decode()
        assert "package/clusterlesson/exercises/lesson1.py" in archive.namelist()
