"""The commands work in an empty environment, away from the checkout."""

import shutil
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from clusterlesson._lessons import lesson_paths
from clusterlesson.datasets._files import FILES, data_folder

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
WHEELS = ROOT / "build" / "wheels"
OFFLINE = ("--no-index", "--find-links", WHEELS)
LESSONS = [path.name for path in lesson_paths()]


@pytest.fixture
def source(tmp_path):
    """A copy of the project, with the litter that working on the lessons leaves."""
    assert WHEELS.is_dir(), "Run `make test-more`, which collects the wheels that these tests need."
    copy = tmp_path / "source"
    for folder in ("clusterlesson", "notebooks"):
        shutil.copytree(ROOT / folder, copy / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    (copy / "notebooks" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    for name in ("notes.txt", "Untitled.ipynb", ".ipynb_checkpoints/01_a-checkpoint.ipynb"):
        (copy / "notebooks" / name).touch()
    return copy


@pytest.fixture
def wheel(source, shell, tmp_path):
    shell(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--no-deps", "-w", "dist", source)
    (built,) = (tmp_path / "dist").iterdir()
    return built


@pytest.fixture
def git_url(source, shell):
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    shell("git", "init", source)
    shell("git", "-C", source, "add", ".")
    shell("git", "-C", source, *author, "commit", "--no-gpg-sign", "--message", "Test")
    return f"git+{source.as_uri()}"


def test_the_wheel_carries_the_lessons_and_nothing_else_of_their_folder(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    carried = sorted(name for name in names if name.startswith("clusterlesson/lessons/"))
    assert carried == [f"clusterlesson/lessons/{name}" for name in LESSONS]
    assert [name for name in names if not name.startswith("clusterlesson")] == []


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_the_commands_work_once_installed(origin, request, source, shell, tmp_path):
    home = tmp_path / "an environment"
    venv.create(home, with_pip=True)
    programs = home / ("Scripts" if sys.platform == "win32" else "bin")
    shell(programs / "python", "-m", "pip", "install", *OFFLINE, request.getfixturevalue(origin))
    source.rename(tmp_path / "moved")
    command = programs / "clusterlesson"

    assert f"{len(LESSONS)} in {home.resolve()}" in shell(command, "doctor")
    shell(command, "lab", "--no-launch")
    assert sorted(path.name for path in (tmp_path / "my-lessons").iterdir()) == LESSONS
    assert "on stand-in data" in shell(command, "run", "1", data=False)
    has_data = all((data_folder() / file.name).is_file() for file in FILES)
    assert ("on stand-in data" in shell(command, "run", "1")) != has_data
    assert len(list((tmp_path / "site").glob("*.html"))) == len(LESSONS) + 1
    shutil.rmtree(home, ignore_errors=True)  # a gigabyte, which pytest would keep
