"""What a cell says when it is run before the cells that it needs."""

import json
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import clusterlesson
from clusterlesson.course import COURSE

STARTUP = Path(clusterlesson.__file__).with_name("startup.ipy")
IMPORTS = "%time import math as m\nimport numpy as np\nfrom clusterlesson.exercises import check"
CELLS = [IMPORTS, "half an answer (", "def double(x):\n    y = 2", 'check("a", double)', "late = 1"]


@pytest.fixture
def advice(tmp_path, monkeypatch):
    """Runs a cell in a fresh IPython, and returns what it displays beside any traceback."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setattr(COURSE, "folder", tmp_path / "course")
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.safe_execfile_ipy(STARTUP, raise_exceptions=True)
    shown = []
    monkeypatch.setattr(shell.display_pub, "publish", lambda data: shown.append(data["text/plain"]))
    monkeypatch.setattr(shell, "showtraceback", lambda *_, **__: None)

    def run(source):
        shown.clear()
        assert not shell.run_cell(source).success
        return "".join(shown)

    yield run
    shell.restore_sys_module_state()
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.fixture
def opened(write_lesson, monkeypatch):
    path = write_lesson("01_first", *CELLS, "print(later)", "later = 1").rename("mine.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    return path


def test_a_name_from_a_cell_above_gets_the_remedy_whichever_cell_is_run(advice, opened):
    cases = {CELLS[3]: "check", "np.ones(2)": "np", "double(1)": "double", "late += 1": "late"}
    for source, name in cases.items():
        assert advice(source).startswith(f"`{name}` comes from a cell above")
        assert "Run All Above Selected Cell" in advice(source)


def test_other_errors_get_none(advice, opened):
    for source in ["dubble(1)", "y", "print(later)", "1 / 0", "half an answer ("]:
        assert advice(source) == ""


def test_other_notebooks_get_none(advice, opened):
    other = {"cells": [{"cell_type": "code", "source": "import numpy as np"}]}
    for content in [json.dumps(other), "{"]:
        opened.write_text(content, encoding="utf-8")
        assert advice("np.ones(2)") == ""


def test_where_no_editor_names_the_notebook_a_cell_of_the_course_is_recognised(
    advice, write_lesson
):
    write_lesson("01_first", *CELLS)
    assert advice(CELLS[3]).startswith("`check` comes from a cell above")
    assert advice("check(1)") == ""
