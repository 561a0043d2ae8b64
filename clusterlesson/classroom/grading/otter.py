"""Write an Otter-Grader autograder, which gives the marks that `grade` gives."""

import io
import json
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from importlib import import_module, metadata
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..copies import Homework, Key
from ..course import Course
from ..errors import ClassroomError
from ..files import BLANK_STAMP, require_replaceable, stamped, write_whole
from ..runner import why_unconfined
from ._marking import mark_all
from ._submissions import read_work

try:
    from otter.generate import main as generate
    from otter.plugins import AbstractOtterPlugin
except ImportError as error:
    raise ClassroomError(
        f"--otter needs Otter-Grader ({error}). Install the extra `otter`, or run: "
        'python -m pip install "otter-grader>=7"'
    ) from error

_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}
points = {points!r}


@test_case(hidden=True)
def test_answer(marks):
    passed, message = marks[{name!r}]
    assert passed, message
"""
_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "{version}"
dependencies = {dependencies}
"""


class Plugin(AbstractOtterPlugin):
    """Otter would run every cell, and lose all to one loop. It gets our marks instead."""

    def before_execution(self, submission: NotebookNode) -> NotebookNode:
        path = Path(self.submission_path)
        work = read_work(path.name, path.read_bytes(), path.parent)
        key = Key.unpack(
            import_module(self.plugin_config["course"]).COURSE, self.plugin_config["key"]
        )
        # Gradescope's container may offer no confinement, and holds only this student's work.
        (marked,) = mark_all([(work, key)], confined=not why_unconfined())
        marks = {name: (m.passed, m.message) for name, m in marked.marks.items()}
        return new_notebook(cells=[new_code_cell(f"marks = {marks!r}")])


def write_autograders(handouts: Path, homeworks: Sequence[Homework]) -> list[str]:
    """One for each notebook that has exercises, since Otter takes one notebook at a time."""
    out = handouts.with_name(f"{handouts.name}-autograders")
    keys = [homework.key for homework in homeworks]
    paths = {out / f"autograder-{key.name}.zip": key for key in keys if key.questions}
    if not paths:
        raise ClassroomError("--otter needs a notebook that has exercises, and none of these has.")
    for path in paths:
        require_replaceable(path, "clusterlesson handout", "folder")
    out.mkdir(parents=True, exist_ok=True)
    for path, key in paths.items():
        write_whole(path, _autograder(key))
    return ["For Gradescope, and not for students:", *(f"  {path}" for path in paths)]


def _autograder(key: Key) -> bytes:
    # A verdict rests on hidden cases, so students see it only once the marks are published.
    config = {
        "plugins": [{f"{__name__}.Plugin": {"course": key.course.home, "key": key.pack()}}],
        "show_hidden": True,
        "force_public_test_summary": False,  # it would say that all passed, none being public
    }
    files = {
        f"{name}.py": _TEST.format(name=name, points=exercise.points)
        for name, exercise in key.exercises.items()
    }
    files |= {"config.json": json.dumps(config), "needs.txt": "/autograder/source/package\n"}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        generate(
            tests_dir=folder,
            output_path=f"{folder}/autograder.zip",
            config=f"{folder}/config.json",
            requirements=f"{folder}/needs.txt",
            no_environment=True,
            python_version=f"{sys.version_info.major}.{sys.version_info.minor}",
        )
        content = io.BytesIO(Path(folder, "autograder.zip").read_bytes())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        _add_package(archive, key.course)
        for place, path in key.paths(key.files).items():  # Otter puts them beside the notebook
            archive.write(path, f"files/{place.as_posix()}")
        archive.comment = BLANK_STAMP.encode()
    return stamped(content.getvalue())


def _add_package(archive: zipfile.ZipFile, course: Course) -> None:
    """As a project that pip can install, so that Gradescope has the instructor's very checks."""
    package = Path(import_module(course.name).__path__[0])
    for path in sorted(package.rglob("*.py")):
        archive.write(path, f"package/{course.name}/{path.relative_to(package).as_posix()}")
    for path in [*course.course_paths(), *course.assignment_paths()]:
        archive.write(path, f"package/{course.name}/lessons/{path.name}")
    needs = [line for line in metadata.requires(course.name) or [] if "extra ==" not in line]
    project = _PROJECT.format(
        name=course.name, version=metadata.version(course.name), dependencies=json.dumps(needs)
    )
    archive.writestr("package/pyproject.toml", project)
