"""Copies that students already hold upgrade when untouched, and keep every edit.

The samples are byte for byte what `clusterlesson lab` wrote in each format. They are named `.json`
so that neither nbval nor ruff takes them for lessons.
"""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from clusterlesson.classroom.copies._copies import copy_lessons, copy_solutions
from clusterlesson.classroom.copies._notebook import code_cells, tags
from clusterlesson.classroom.copies._progress import progress, where_to_resume
from clusterlesson.course import COURSE

SAMPLES = Path(__file__).with_name("old_copies")
FOLDER = Path("mine")
each_format = pytest.mark.parametrize("sample", ["stamp-1", "stamp-2"])


def hold(sample, change=None, folder=FOLDER):
    """Put the sample in the first lesson's place, and save it there if there is a change."""
    folder.mkdir(parents=True)
    path = shutil.copy(SAMPLES / f"{sample}.json", folder / "01_first.ipynb")
    if change:
        notebook = nbformat.read(path, 4)
        notebook.metadata.language_info.version = "3.11.2"
        change(notebook)
        nbformat.write(notebook, path)
    return path


def run_all(notebook):
    for count, cell in enumerate(code_cells(notebook), start=1):
        cell.update(execution_count=count, outputs=[new_output("stream", text="0.5\n")])
    notebook.cells.append(new_code_cell(""))


def answer(notebook):
    code_cells(notebook)[0].source += "\n# my note"
    check = next(cell for cell in notebook.cells if "check" in tags(cell))
    check.outputs = [new_output("display_data", {"text/plain": "Passed: right on all."})]


@each_format
@pytest.mark.parametrize("use", [None, lambda _: None, run_all], ids=["unopened", "saved", "run"])
def test_an_untouched_copy_becomes_todays(course, sample, use):
    path = hold(sample, use)
    assert [copy.state for copy in copy_lessons(COURSE, FOLDER)] == ["updated", "new"]
    assert path.read_bytes() == copy_lessons(COURSE, Path("fresh"))[0].path.read_bytes()


@each_format
def test_an_edited_copy_keeps_every_byte_and_its_progress(course, sample):
    path = hold(sample, answer)
    saved = path.read_bytes()
    for state in ["new", "up to date"]:
        kept, beside, _ = copy_lessons(COURSE, FOLDER)
        assert path.read_bytes() == saved
        assert "01_first.ipynb: kept, with your changes; 1 of" in progress(kept)
        assert str(beside) == f"01_first.new.ipynb: {state}"


@pytest.mark.parametrize(("use", "kept"), [(None, False), (run_all, False), (answer, True)])
def test_solutions_under_a_lessons_own_name_stay_only_if_edited(course, use, kept):
    path = hold("stamp-2-solutions", use, FOLDER / "solutions")
    saved = path.read_bytes()
    copy_solutions(COURSE, FOLDER)
    assert [file.read_bytes() for file in path.parent.glob("01_*")] == ([saved] if kept else [])


def test_our_solutions_are_not_counted_as_the_students_progress(course):
    hold("stamp-2-solutions", answer)
    assert progress(copy_lessons(COURSE, FOLDER)[0]).endswith("; holds our solutions")


@each_format
@pytest.mark.parametrize(("use", "kept"), [(None, False), (run_all, False), (answer, True)])
def test_a_renumbered_lesson_stays_under_its_old_name_only_if_edited(course, sample, use, kept):
    old = hold(sample, use).rename(FOLDER / "07_your_own_data.ipynb")
    beside = shutil.copy(SAMPLES / f"{sample}.json", FOLDER / "07_your_own_data.new.ipynb")
    saved = old.read_bytes()
    copies = copy_lessons(COURSE, FOLDER)
    listed = [copy.path for copy in copies]
    assert where_to_resume(copies) != old
    assert [path.read_bytes() for path in FOLDER.glob("07_*")] == ([saved] if kept else [])
    assert (old in listed, beside in listed) == (kept, False)
