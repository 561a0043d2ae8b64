import os
import sys
import time
from pathlib import Path

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from jupyterlab.labapp import LabApp
from nbformat.v4 import new_code_cell, new_output

from clusterlesson.classroom.copies._lab import lab_arguments, split_words
from clusterlesson.cli import main
from clusterlesson.course import COURSE
from clusterlesson.exercises import Result


@pytest.fixture
def launches(monkeypatch):
    calls = []
    monkeypatch.setattr(LabApp, "launch_instance", lambda argv: calls.append(argv))
    return calls


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "my-lessons", ""),
        ("class", "class", ""),
        ("--port 9999", "my-lessons", "--port 9999"),
        ("--port 9999 class", "class", "--port 9999"),
        ("--port=9999 class", "class", "--port=9999"),
        ("--no-browser class", "class", "--no-browser"),
        ("--allow-root class", "class", "--allow-root"),
        ("-y class --ServerApp.port 1", "class", "-y --ServerApp.port 1"),
    ],
)
def test_the_folder_is_told_from_option_values(words, folder, options):
    assert split_words(words.split()) == (Path(folder), options.split())


def test_two_folders_are_refused(course, capsys):
    assert main(["lab", "my", "class", "--no-launch"]) == 1
    assert "Name one folder" in capsys.readouterr().err


def test_no_launch_only_copies(course, launches, capsys):
    assert main(["lab", "--no-launch"]) == 0
    assert launches == []
    assert Path("my-lessons/01_first.ipynb").is_file()
    assert "01_first.ipynb: new" in capsys.readouterr().out


def test_options_reach_jupyterlab(course, launches):
    assert main(["lab", "--port", "9999", "--solutions"]) == 0
    (first,) = launches
    assert first[-2:] == ["--port", "9999"]
    assert f"--ServerApp.root_dir={Path('my-lessons').resolve()}" in first
    assert "--ServerApp.ip=127.0.0.1" in first
    assert "--LabApp.default_url=/lab/tree/solutions/SOLUTIONS_01_first.ipynb" in first


def save(name, change, *, minutes_ago=0):
    path = Path("my-lessons", name)
    notebook = nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)
    os.utime(path, (time.time() - 60 * minutes_ago,) * 2)


def test_lab_opens_on_the_start_page_and_then_where_the_student_left_off(
    course, write_lesson, launches
):
    def opened():
        assert main(["lab"]) == 0
        (url,) = (word for word in launches[-1] if "default_url" in word)
        return url.rpartition("/")[2]

    write_lesson("00_start_here")
    assert [opened(), opened()] == ["00_start_here.ipynb"] * 2
    save("01_first.ipynb", lambda cells: cells[1].update(execution_count=1), minutes_ago=9)
    assert opened() == "01_first.ipynb"
    save("02_second.ipynb", lambda cells: cells[1].update(source="mine"), minutes_ago=5)
    write_lesson("02_second", "version_2")
    assert opened() == "02_second.ipynb"
    Path("my-lessons/02_second.ipynb").write_text("{", encoding="utf-8")
    assert opened() == "01_first.ipynb"


def test_progress_counts_each_exercise_once_by_its_saved_result_and_names_the_rest(
    write_lesson, capsys
):
    def answer(cells):
        cells.append(new_code_cell(cells[1].source))
        for cell, passed in zip(cells[1:], [True, False, True, True], strict=True):
            data, metadata = DisplayFormatter().format(Result(passed, "Any words."))
            cell.outputs = [new_output("display_data", data, metadata=metadata)]

    write_lesson("01_first", *(f'check("{name}", {name})' for name in "abc"))
    write_lesson("02_second", "1")
    main(["lab", "--no-launch"])
    assert "01_first.ipynb: new; 0 of 3 passed\n" in capsys.readouterr().out
    save("01_first.ipynb", answer)
    main(["lab", "--no-launch"])
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  01_first.ipynb: kept, with your changes; 2 of 3 passed; to do: b",
        "  02_second.ipynb: up to date",
    ]


def test_a_damaged_copy_is_named_with_the_fresh_one(course, capsys):
    main(["lab", "--no-launch"])
    Path("my-lessons/01_first.ipynb").write_text("{", encoding="utf-8")
    main(["lab", "--no-launch"])
    assert "but unreadable\n  01_first.new.ipynb: new" in capsys.readouterr().out


def test_without_jupyterlab_the_lessons_are_copied_and_the_remedy_named(
    course, monkeypatch, capsys
):
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", None)
    assert main(["lab"]) == 1
    assert "pip install jupyterlab" in capsys.readouterr().err
    assert Path("my-lessons/01_first.ipynb").is_file()
    assert main(["lab", "--no-launch"]) == 0


@pytest.mark.parametrize("options", [["--ip", "localhost"], ["--ServerApp.ip=localhost"]])
def test_our_setting_gives_way_to_the_users(options):
    assert "--ServerApp.ip=127.0.0.1" not in lab_arguments(COURSE, Path(), options, "")


@pytest.mark.parametrize(("user", "allowed"), [(0, True), (1000, False)])
def test_root_is_allowed_only_for_root(monkeypatch, user, allowed):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert ("--ServerApp.allow_root=True" in lab_arguments(COURSE, Path(), [], "")) == allowed
