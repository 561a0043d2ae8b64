"""Each notebook of the course, with no data and no model. nbval runs them with both."""

import pytest
from bs4 import BeautifulSoup

from clusterlesson.classroom.checking._result import STATUS_KEY
from clusterlesson.classroom.copies._execute import execute
from clusterlesson.classroom.copies._notebook import code_cells, read_notebook, tags
from clusterlesson.classroom.copies._student import student_version
from clusterlesson.classroom.site._pages import Page, notebook_page
from clusterlesson.course import COURSE, used_stand_in

RUNNABLE = [path for path in COURSE.course_paths() if code_cells(read_notebook(path))]
pytestmark = pytest.mark.parametrize("path", RUNNABLE, ids=lambda path: path.stem)


@pytest.fixture(autouse=True)
def nothing_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTERLESSON_DATA", str(tmp_path / "no-data"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no-model"))


def checks_that_say_otherwise(notebook, status):
    checks = [cell for cell in notebook.cells if "check" in tags(cell)]
    return [c.source for c in checks if {o.metadata[STATUS_KEY] for o in c.outputs} != {status}]


@pytest.mark.slow
def test_a_student_copy_runs_with_nothing_filled_in(path):
    blank = student_version(read_notebook(path), path.name)
    execute(blank, path.name)
    assert checks_that_say_otherwise(blank, "not attempted") == []
    code = "".join(cell.source for cell in code_cells(blank))
    assert used_stand_in(blank) == ("lesson_corpus(" in code or "lesson_digits(" in code)

    page = Page(path, blank, blank)
    shown = BeautifulSoup(notebook_page(page, [page]), "html.parser").select("main > .text")
    prose = [cell for cell in blank.cells if cell.cell_type == "markdown"]
    assert len(shown) == sum("needs-figure" not in tags(cell) for cell in prose)


@pytest.mark.release
def test_the_solutions_pass_their_checks(path):
    lesson = read_notebook(path)
    execute(lesson, path.name)
    assert checks_that_say_otherwise(lesson, "passed") == []
