"""The commands work in an empty environment, away from the checkout."""

import shutil
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from clusterlesson.course import COURSE
from clusterlesson.datasets import FILES, data_folder

pytestmark = pytest.mark.release

ROOT = Path(__file__).parents[2]
WHEELS = ROOT / "build" / "wheels"
OFFLINE = ("--no-index", "--find-links", WHEELS)
COLAB_PINS = ROOT / "tests" / "colab-pins.txt"
PAGES = [path.name for path in COURSE.course_paths()]
LITTER = [
    "notebooks/01_clustering_accuracy-Copy1.ipynb",
    "notebooks/06_choosing_k copy.ipynb",
    "clusterlesson/grades.csv",
    "clusterlesson/.ipynb_checkpoints/cli-checkpoint.py",
]


@pytest.fixture
def source(tmp_path):
    """A copy of the project, with the litter that working on the lessons leaves."""
    assert WHEELS.is_dir(), "Run `make test-release`, which collects the wheels for these tests."
    copy = tmp_path / "source"
    for folder in ("clusterlesson", "notebooks", "scripts"):
        shutil.copytree(ROOT / folder, copy / folder)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    (copy / "notebooks" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    for name in ("notes.txt", "Untitled.ipynb", ".ipynb_checkpoints/01_a-checkpoint.ipynb"):
        (copy / "notebooks" / name).touch()
    (copy / "clusterlesson" / ".ipynb_checkpoints").mkdir(exist_ok=True)
    for name in LITTER:
        (copy / name).touch()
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
    notebooks = sorted(path.name for path in COURSE.course_paths() + COURSE.assignment_paths())
    assert carried == [f"clusterlesson/lessons/{name}" for name in notebooks]
    assert [name for name in names if not name.startswith("clusterlesson")] == []
    assert set(names).isdisjoint(LITTER)


@pytest.fixture
def programs(tmp_path):
    """The folder of programs of an empty environment."""
    home = tmp_path / "an environment"
    venv.create(home, with_pip=True)
    yield home / ("Scripts" if sys.platform == "win32" else "bin")
    shutil.rmtree(home, ignore_errors=True)  # a gigabyte, which pytest would keep


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_the_commands_work_once_installed(origin, request, source, programs, shell, tmp_path):
    shell(programs / "python", "-m", "pip", "install", *OFFLINE, request.getfixturevalue(origin))
    source.rename(tmp_path / "moved")
    command = programs / "clusterlesson"

    assert f"{len(COURSE.lesson_paths())} in {programs.parent.resolve()}" in shell(
        command, "doctor"
    )
    assert (programs.parent / "etc" / "ipython" / "startup" / "clusterlesson.ipy").is_file()
    shell(command, "lab", "--no-launch")
    assert sorted(path.name for path in (tmp_path / "my-lessons").glob("*.ipynb")) == PAGES
    assert "on stand-in data" in shell(command, "run", "1", data=False)
    has_data = all((data_folder() / file.name).is_file() for file in FILES)
    assert ("on stand-in data" in shell(command, "run", "1")) != has_data
    assert all((tmp_path / "site" / name).with_suffix(".html").is_file() for name in PAGES)
    assert "match_clusters" in (tmp_path / "site" / "api.html").read_text(encoding="utf-8")


def test_on_colabs_versions_nothing_is_replaced_and_every_lesson_runs(wheel, programs, shell):
    pip = (programs / "python", "-m", "pip")
    shell(*pip, "install", *OFFLINE, "--no-compile", "-r", COLAB_PINS)
    before = set(shell(*pip, "freeze").splitlines())
    assert "ipykernel==6.17.1" in before
    shell(*pip, "install", *OFFLINE, "--no-compile", wheel)
    assert before <= set(shell(*pip, "freeze").splitlines())
    report = shell(programs / "clusterlesson", "run")
    assert all(path.stem in report for path in COURSE.lesson_paths())
