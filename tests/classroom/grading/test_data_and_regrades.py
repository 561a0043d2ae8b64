"""A homework's data goes out with it and is there in grading; a regrade marks only what changed."""

import csv
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlesson.classroom.copies import _homework
from clusterlesson.classroom.grading import _marking, _report
from clusterlesson.classroom.runner import why_unconfined
from clusterlesson.classroom.runner._moved import namesake
from clusterlesson.cli import main

pytestmark = [pytest.mark.slow, pytest.mark.windows]

FILES = {
    "data/shop.txt": "20",
    "extra.txt": "8",
    "hidden.txt": "28",
    "crib.txt": "0",
    "result.txt": "left by an earlier run",
    "grades-of-last-year.csv": "never read",
    "given.py": "ZERO = 0",
    "model.py": "def read(name): return int(open(name).read())",
}
CELLS = [
    "from clusterlesson.exercises import Exercise, check, register\nfrom given import ZERO",
    "from model import read\nregister('total', Exercise(reference=read('hidden.txt')))",
    "import os\nshop = int(open(os.path.join('data', 'sh' + 'op.txt')).read())",
    "# BEGIN SOLUTION\nprint(8 + read('crib.txt'), file=open('result.txt', 'w'), flush=True)\n"
    "total = shop + read('extra.txt') + 0 * read('result.txt')\n# END SOLUTION",
    "check('total', total)",
]
RIGHT = "total = shop + int(open('extra.txt').read()) + ZERO"


@pytest.fixture(autouse=True)
def homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_report, "chart", lambda *_: b"chart")
    Path("data").mkdir()
    Path("class").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    save(CELLS)
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 0


def save(cells):
    task = new_markdown_cell("Add `extra.txt` to the shop's, and save it as `result.txt`.")
    nbformat.write(new_notebook(cells=[task, *map(new_code_cell, cells)]), "homework.ipynb")


def hand_in(student, answer):
    notebook = nbformat.read("out/homework.ipynb", 4)
    notebook.cells[-2].source = answer
    nbformat.write(notebook, f"class/{student}.ipynb")


def grade():
    options = ["--unconfined"] if why_unconfined() else []
    return main(["grade", "class", "--key", "homework.ipynb", *options])


def totals():
    assert grade() == 0
    with Path("grades.csv").open(encoding="utf-8") as file:
        return {row["student"]: row["total"] for row in csv.DictReader(file)}


def test_students_get_what_their_cells_read_or_name_and_nothing_else(capsys):
    given = {path.relative_to("out").as_posix() for path in Path("out").rglob("*.*")}
    assert given == {"homework.ipynb", "data/shop.txt", "extra.txt", "given.py"}
    assert "import read" not in Path("out/homework.ipynb").read_text(encoding="utf-8")
    hand_in("ann", RIGHT)
    hand_in("bo", "total = int(open('hidden.txt').read())")
    assert totals() == {"ann": "1", "bo": "0"}
    Path("out/extra.txt").write_text("changed", encoding="utf-8")
    assert main(["handout", "homework.ipynb", "--out", "out"]) == 1
    assert "extra.txt, so it is left alone" in capsys.readouterr().err


def test_the_homeworks_data_is_found_by_any_path_that_ends_in_its_name():
    reads = {
        "colab": "import google.colab\nn = open('/content/drive/MyDrive/extra.txt').read()",
        "windows": r"import pandas; n = pandas.read_csv(r'C:\\Me\\Extra.TXT').columns[0]",
        "numpy": "import numpy; n = numpy.loadtxt('data/extra.txt')",
        "own cache": "if not os.path.exists('data/shop/shop.txt'): n = 8",
        "private": "n = int(open('data/hidden.txt').read()) - shop",
    }
    for student, read in reads.items():
        hand_in(student, f"{read}\ntotal = shop + int(n)")
    assert totals() == dict.fromkeys(reads, "1") | {"private": "0"}


def test_folders_tell_apart_data_files_of_one_name():
    places = [Path("train/x.csv"), Path("test/x.csv")]
    assert namesake(r"C:\week\test\x.csv", places) == places[1]
    assert namesake("x.csv", places) is None


def test_a_caution_reaches_the_instructor_on_every_run_and_never_the_student():
    hand_in("ann", f"check('total', 0)\n{RIGHT}")
    for _ in range(2):
        assert totals() == {"ann": "1"}
        assert "a wrong value" in Path("grades.csv").read_text("utf-8")
        assert "wrong" not in Path("grades-report/feedback/ann.txt").read_text("utf-8")


def test_a_regrade_runs_only_what_has_changed(monkeypatch):
    hand_in("ann", RIGHT)
    hand_in("bo", "total = 0")
    assert totals() == {"ann": "1", "bo": "0"}
    ran, mark, rehearse = [], _marking._mark, _homework._rehearse
    monkeypatch.setattr(_marking, "_mark", lambda w, *rest: ran.append(w.name) or mark(w, *rest))
    monkeypatch.setattr(
        _homework, "_rehearse", lambda *given: ran.append("key") or rehearse(*given)
    )
    assert (totals(), ran) == ({"ann": "1", "bo": "0"}, [])
    hand_in("bo", "total = 28")
    assert (totals(), ran) == ({"ann": "1", "bo": "1"}, ["bo.ipynb"])
    Path("hidden.txt").write_text("29", encoding="utf-8")
    assert totals() == {"ann": "0", "bo": "0"}


def test_a_library_that_this_machine_lacks_is_no_students_zero(capsys):
    hand_in("ann", RIGHT)
    save([*CELLS[:3], "from not_installed import EIGHT", "total = shop + EIGHT", CELLS[-1]])
    assert grade() == 1
    assert "No module named 'not_installed'" in capsys.readouterr().err
    assert not Path("grades.csv").exists()
