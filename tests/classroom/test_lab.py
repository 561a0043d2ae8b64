import os
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

from clusterlesson.classroom._lab import lab_arguments, split_words
from clusterlesson.cli import main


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


def test_options_reach_jupyterlab_and_only_the_first_launch_opens_a_lesson(course, launches):
    for _ in range(2):
        assert main(["lab", "--port", "9999", "--solutions"]) == 0
    first, second = launches
    assert first[-2:] == ["--port", "9999"]
    assert f"--ServerApp.root_dir={Path('my-lessons').resolve()}" in first
    assert "--ServerApp.ip=127.0.0.1" in first
    assert set(first) - set(second) == {"--LabApp.default_url=/lab/tree/01_first.ipynb"}


@pytest.mark.parametrize("options", [["--ip", "localhost"], ["--ServerApp.ip=localhost"]])
def test_our_setting_gives_way_to_the_users(options):
    assert "--ServerApp.ip=127.0.0.1" not in lab_arguments(Path(), options)


@pytest.mark.parametrize(("user", "allowed"), [(0, True), (1000, False)])
def test_root_is_allowed_only_for_root(monkeypatch, user, allowed):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    assert ("--ServerApp.allow_root=True" in lab_arguments(Path(), [])) == allowed
