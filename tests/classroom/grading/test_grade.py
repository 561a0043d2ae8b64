"""Classes of generated submissions get the marks that their answers deserve."""

import csv
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from clusterlesson.classroom.checking import course_exercises
from clusterlesson.classroom.checking._notebooks import check_cells, without_boundaries
from clusterlesson.classroom.copies import cells_of
from clusterlesson.classroom.copies._homework import key_of
from clusterlesson.classroom.copies._notebook import choose, read_notebook, tags
from clusterlesson.classroom.copies._student import student_version
from clusterlesson.classroom.grading import _marking
from clusterlesson.classroom.grading._marking import mark_all
from clusterlesson.classroom.grading._submissions import Work
from clusterlesson.classroom.runner import why_unconfined
from clusterlesson.cli import main
from clusterlesson.course import COURSE

NAMES = ["class_recalls", "rename_clusters", "clustering_accuracy", "read_heatmap"]
RECALLS = "def class_recalls(t):\n    return np.diag(t) / t.sum(axis=1)"
PRECISIONS = RECALLS.replace("axis=1", "axis=0")
HEATMAP = "read_heatmap = 28"


def grade_here(*arguments):
    """The command, confined if this system can."""
    return main(["grade", *arguments, *(["--unconfined"] if why_unconfined() else [])])


def copy_of(name, *cells):
    """A student's copy, with more cells at its end."""
    (path,) = choose(COURSE, [name])
    notebook = student_version(read_notebook(path), path.name)
    notebook.cells += [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return notebook


def solved(notebook):
    for cell in notebook.cells:
        cell.source = without_boundaries(cell.source)
    return notebook


def alone(*cells):
    return new_notebook(cells=[new_code_cell(cell) for cell in cells])


def hand_in(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(content)
        path.write_text(text, encoding="utf-8")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def rows(path="grades.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def assert_graded(cases):
    """Each case is a student's notebook, their marks in lesson 1, and words of their note."""
    hand_in(Path("class"), {f"{name}.ipynb": case[0] for name, case in cases.items()})
    before = contents(Path("class"))
    assert grade_here("class") == 0
    assert contents(Path("class")) == before
    table = rows()
    got = {name: "".join(table[name][exercise] for exercise in NAMES) for name in cases}
    assert got == {name: case[1] for name, case in cases.items()}, table
    for name, (_, marks, words) in cases.items():
        note = table[name]["note"]
        assert table[name]["total"] == str(marks.count("1"))
        assert words in note if words else not note, (name, note)


def feedback(student):
    return Path("grades-report", "feedback", f"{student}.txt").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def original_untried(monkeypatch):
    """Saves a whole run of the lesson, which the first test makes."""
    monkeypatch.setattr(_marking, "_try_original", lambda *_: None)


@pytest.mark.slow
def test_a_class_is_marked_by_running_its_answers(capsys):
    forged = copy_of("1", PRECISIONS, "check = lambda *_: print('Passed')", "print('Passed')")
    for cell in forged.cells:
        if "check" in tags(cell):
            cell.source = "class_recalls_ = check('clustering_accuracy', cl.clustering_accuracy)"
            cell.outputs = [new_output("stream", text="Passed: right on all 5 cases.")]
    untidy = alone(
        "SIDE = HALF * 2 // 2\nHALF = ONE * 1",
        "def class_recalls(t):\n    return np.diag(t) / sizes(t)\nprint('oops'",
        "%%time\ndef sizes(t):\n    return t.sum(axis=SIDE)",
        "ONE = 1",
        HEATMAP,
        "read_heatmap = ...",
        "import os; os._exit(1)",
    )
    assert_graded(
        {
            "complete": (solved(read_notebook(choose(COURSE, ["1"])[0])), "1111", ""),
            "untouched": (copy_of("1"), "0000", "blank: nothing was attempted"),
            "forged": (forged, "0000", 'clustering_accuracy shows "Passed"'),
            "untidy": (untidy, "1001", "cell 2 stopped with SyntaxError"),
            "empty": (alone(), "0000", "no known exercise"),
            "cut short": ('{"cells": [', "0000", "not valid JSON"),
        }
    )
    assert list(rows()["empty"]) == ["student", *NAMES, "total", "note"]
    printed = capsys.readouterr().out
    assert "(class_recalls): 2 passed, 1 failed, 1 not attempted\n    1  This is the wr" in printed
    assert "forged: 0 of 4" in feedback("forged") and "gives precision" in feedback("forged")
    assert "Exercise 1: which class suffers? (class_recalls): 0 of 1" in feedback("forged")
    assert Path("grades-report/mistakes.png").read_bytes().startswith(b"\x89PNG")


def test_names_stay_text():
    hand_in(Path("class"), {f"{name}.ipynb": alone() for name in ("=1+1", "@x", "a, b", "李雷")})
    for _ in range(2):  # the second run must not take the first one's folder for a student's
        assert grade_here("class", "--key", "1", "--out", "class/new/marks.csv") == 0
    assert set(rows("class/new/marks.csv")) == {"'=1+1", "'@x", "a, b", "李雷"}


def test_only_an_untouched_report_is_replaced(capsys):
    hand_in(Path(), {"ann.ipynb": copy_of("1"), "bo.ipynb": copy_of("1")})
    assert grade_here(".", "--key", "1") == 0
    Path("bo.ipynb").unlink()
    assert grade_here(".", "--key", "1") == 0
    assert list(rows()) == ["ann"]
    assert [path.name for path in Path("grades-report/feedback").iterdir()] == ["ann.txt"]
    for path in map(Path, ["grades-report/feedback/ann.txt", "grades.csv"]):
        path.write_bytes(path.read_bytes() + b"Well done.")
        before = contents(Path())
        assert grade_here(".", "--key", "1") == 1
        assert f"{path} was not written by" in capsys.readouterr().err
        assert contents(Path()) == before
    assert grade_here(".", "--key", "1", "--out", "ann.ipynb") == 1
    assert contents(Path()) == before


def test_a_private_gradebook_stays_private_when_graded_again():
    hand_in(Path("class"), {"ann.ipynb": copy_of("1")})
    assert grade_here("class") == 0
    Path("grades.csv").chmod(0o600)
    private = Path("grades.csv").stat().st_mode
    hand_in(Path("class"), {"bo.ipynb": copy_of("1")})
    assert grade_here("class") == 0
    assert list(rows()) == ["ann", "bo"]
    assert Path("grades.csv").stat().st_mode == private


@pytest.mark.slow
def test_a_mixed_class_has_every_column_and_solutions_never_beat_own_work(original_untried):
    solutions = read_notebook(choose(COURSE, ["1"])[0])
    solutions.cells = [cell for cell in solutions.cells if "solution" in tags(cell)]
    files = {
        "ann/a.ipynb": copy_of("1"),
        "ann/b.ipynb": copy_of("assignment_2"),
        "bo/work.ipynb": copy_of("1"),
        "bo/solutions/01.ipynb": solutions,
        "cy/work.pdf": "",
    }
    hand_in(Path("class"), files)
    Path("class/di").mkdir()
    assert grade_here("class") == 0
    table = rows()
    assert {"class_recalls", "array_bytes"} < set(table["ann"])
    assert [row["total"] for row in table.values()] == ["0"] * 4
    assert [row["note"] for row in table.values()] == [
        "blank: nothing was attempted",
        "of 2 copies, work.ipynb counts; not handed in: assignment_2_class_means; "
        "blank: nothing was attempted, but there is text outside the answers",
        "no notebook; also handed in: work.pdf",
        "no notebook",
    ]


@pytest.mark.parametrize(
    "path", [*COURSE.course_paths(), *COURSE.assignment_paths()], ids=lambda p: p.stem
)
def test_a_key_knows_every_exercise_and_its_answer(path):
    notebook = read_notebook(path)
    key = key_of(COURSE, path)
    assert list(key.questions) == list(check_cells(notebook))
    assert all(question.names & key.stubs for question in key.questions.values())


@pytest.mark.slow
def test_every_solution_gets_its_mark():
    paths = [*COURSE.course_paths(), *COURSE.assignment_paths()]
    works = [Work(p.name, cells=cells_of(solved(read_notebook(p)))) for p in paths]
    keys = [replace(key_of(COURSE, path), original=None) for path in paths]  # run each only once
    results = mark_all(
        list(zip(works, keys, strict=True)), workers=2, confined=not why_unconfined()
    )
    statuses = {name: mark.status for marked in results for name, mark in marked.marks.items()}
    assert statuses == dict.fromkeys(course_exercises(COURSE), "passed")
    assert [note for marked in results for note in marked.notes] == []


@pytest.fixture
def stored():
    """A homework, its handout, two answers and their report, all as version 1.1 wrote them;
    and in `lesson`, a student's copy from version 1.0."""
    with zipfile.ZipFile(Path(__file__).with_name("samples") / "graded_by_1.1.zip") as archive:
        archive.extractall()


@pytest.mark.slow
@pytest.mark.parametrize("key", ["homework.ipynb", "handout/homework.ipynb"])
def test_a_stored_homework_is_graded_again_with_its_columns_in_place(stored, key, capsys):
    before = Path("grades.csv").read_text(encoding="utf-8").splitlines()
    assert grade_here("class", "--key", key) == 0
    after = Path("grades.csv").read_text(encoding="utf-8").splitlines()
    assert before == ["student,singleton_share,total,note", "ann,1,1,", "bo,0,0,"]
    assert after == [f"{before[0]},homework: Explain", f"{before[1]},0", f"{before[2]},0"]
    assert "This is a count" in feedback("bo")
    assert "singleton_share has no hidden cases" in capsys.readouterr().out


@pytest.mark.slow
def test_a_workbook_of_version_2_0_keeps_every_mark_and_gains_the_exercises():
    """The sample has an export, a roster, and a workbook and report that 2.0 wrote from them."""
    with zipfile.ZipFile(Path(__file__).with_name("samples") / "graded_by_2.0.zip") as archive:
        archive.extractall()
    table, before = rows(), list(openpyxl.load_workbook("grades-written.xlsx").active.values)
    assert [row["total"] for row in table.values()] == ["5.5", "3", "3", "2"]
    assert grade_here("export.zip", "--key", "homework.ipynb", "--roster", "book.csv") == 0
    assert rows() == table and "Très bien." in feedback("leeann")
    book = openpyxl.load_workbook("grades-written.xlsx")
    after = list(book.active.values)
    assert [row[:7] + row[8:] for row in after[:9]] == [row[:7] + row[8:] for row in before]
    assert [row[0] for row in after[9:]] == ["double (checked)"] * 4
    assert book["Stock"]["A1"].value == "Say why."


def test_a_key_is_never_taken_from_the_submissions(stored, capsys):
    before = contents(Path())
    assert grade_here("class") == 1
    assert "--key homework.ipynb" in capsys.readouterr().err
    assert contents(Path()) == before
    hand_in(Path("class"), {"cy.ipynb": copy_of("1")})
    assert grade_here("class") == 0
    assert "needs --key" in rows()["ann"]["note"] and "singleton_share" not in rows()["ann"]


@pytest.mark.slow
def test_a_stored_copy_of_a_lesson_loses_only_the_newer_exercises(stored, original_untried):
    old = read_notebook(Path("lesson/01_clustering_accuracy.ipynb"))
    old.cells.append(new_code_cell(RECALLS))
    hand_in(Path(), {"old.ipynb": old})
    assert grade_here("old.ipynb", "--out", "old.csv") == 0
    row = rows("old.csv")["old"]
    assert (row["total"], row["note"]) == ("1", "not in this notebook: read_heatmap")


@pytest.mark.parametrize("path", COURSE.assignment_paths(), ids=lambda path: path.stem)
def test_an_assignments_points_add_up_to_twenty(path):
    key = key_of(COURSE, path)
    scored = [*key.exercises.values(), *key.written.values()]
    assert sum(item.points for item in scored) == 20
