from pathlib import Path

import pytest

from clusterlesson.classroom import _run
from clusterlesson.cli import main


def page(name):
    return Path("site", f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture
def executed(monkeypatch):
    """The lessons that would have been executed, for tests that need no kernel."""
    names = []
    monkeypatch.setattr(_run, "execute", lambda notebook, name: names.append(name))
    return names


def test_a_failure_names_lesson_and_cell_and_the_rest_still_run(write_lesson, capsys):
    write_lesson("01_first", "x = 0", "1 / x", "print('never', 'reached')")
    write_lesson("02_second", "open('stray.csv', 'wb').close(); print(6 * 111)")
    assert main(["run"]) == 1
    out, err = capsys.readouterr()
    assert "[2/2] 02_second.ipynb" in out
    assert "01_first.ipynb failed in code cell 2: ZeroDivisionError" in err
    assert "    1 / x" in err
    assert "failed in code cell 2" in page("01_first")
    assert "never reached" not in page("01_first")
    assert "<pre>666" in page("02_second")
    assert list(Path().rglob("stray.csv")) == []


@pytest.mark.parametrize("name", ["2", "02", "second", "02_second", "notebooks/02_second.ipynb"])
def test_a_lesson_is_chosen_by_number_or_name(course, name):
    assert _run.choose(course, [name]) == [course[1]]


def test_an_unknown_lesson_lists_the_known(course, capsys):
    assert main(["run", "9"]) == 1
    assert "no lesson '9'. Give a number or one of: 01_first, 02_second" in capsys.readouterr().err


def test_lessons_not_chosen_show_stored_outputs_or_keep_their_page(course, executed):
    assert main(["run", "1"]) == 0
    first = page("01_first")
    assert "not run here" not in first
    assert "not run here" in page("02_second")
    assert "stored × output" in page("02_second")
    assert main(["run", "2"]) == 0
    assert page("01_first") == first
    assert "not run here" not in page("02_second")
    assert executed == ["01_first.ipynb", "02_second.ipynb"]


@pytest.mark.parametrize("name", ["index.html", "02_second.html"])
def test_a_foreign_file_stops_the_run_before_it_starts(course, executed, capsys, name):
    Path("out").mkdir()
    Path("out", name).write_bytes(b"mine")
    assert main(["run", "--out", "out"]) == 1
    assert f"{name} was not written by" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {name: b"mine"}
    assert executed == []


def test_an_edited_page_is_kept(course, executed):
    assert main(["run"]) == 0
    Path("site/index.html").write_text(page("index") + "my footer", encoding="utf-8")
    assert main(["run"]) == 1
    assert page("index").endswith("my footer")


def test_an_unusable_folder_is_named(course, executed, capsys):
    Path("site").touch()
    assert main(["run"]) == 1
    assert "cannot be written to site" in capsys.readouterr().err
