"""Check an installation, and give the remedy for each fault.

Each check imports what it needs itself, so that one broken library does not stop the report.
"""

import platform
import sys
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from .course import COURSE

_REINSTALL = "Reinstall, in a new environment if need be: `python -m pip install .` in the project."
_KERNEL_PROBE = """\
import clusterlesson, clusterlesson.datasets
import ipywidgets, matplotlib.pyplot, numba, pandas, scipy, seaborn, sklearn
"""


class Finding(NamedTuple):
    """A `note` does not stop a class; a `FAULT` may."""

    level: Literal["ok", "note", "FAULT"]
    text: str


def doctor() -> int:
    """Print the report. Returns 1 if there is a fault."""
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Versions": _versions,
        "Lessons": _lessons,
        "Jupyter": _jupyter,
        "Checks and grading": _runner,
        "Data": _data,
        "Embedding model": _model,
    }
    faults = 0
    for heading, check in checks.items():
        print(heading)
        for level, text in _survive(check):
            print(f"  {level:<6}{text}", flush=True)
            faults += level == "FAULT"
    print(f"Faults found: {faults}." if faults else "Ready for the lessons.")
    return 1 if faults else 0


def _survive(check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except Exception as error:  # a broken library can raise anything as it is imported
        yield Finding("FAULT", f"{type(error).__name__}: {error}. {_REINSTALL}")


def _versions() -> Iterator[Finding]:
    from packaging.requirements import Requirement

    yield Finding("ok", f"Python {platform.python_version()} on {platform.platform()}")
    yield Finding("ok", f"clusterlesson {metadata.version('clusterlesson')}")
    for needed in map(Requirement, metadata.requires("clusterlesson") or []):
        if needed.marker and not needed.marker.evaluate({"extra": ""}):
            continue
        remedy = f'Run: python -m pip install "{needed}"'
        try:
            version = metadata.version(needed.name)
        except metadata.PackageNotFoundError:
            yield Finding("FAULT", f"{needed.name} is not installed. {remedy}")
            continue
        if needed.specifier.contains(version, prereleases=True):
            yield Finding("ok", f"{needed.name} {version}")
        else:
            yield Finding("FAULT", f"{needed.name} {version} is too old. {remedy}")


def _lessons() -> Iterator[Finding]:
    if paths := COURSE.lesson_paths():
        yield Finding("ok", f"{len(paths)} in {COURSE.folder}")
    else:
        yield Finding("FAULT", f"There are none in {COURSE.folder}. {_REINSTALL}")


def _jupyter() -> Iterator[Finding]:
    from jupyter_core.paths import jupyter_path
    from nbformat.v4 import new_code_cell, new_notebook

    from .classroom.copies import ExecutionError, execute

    try:
        execute(new_notebook(cells=[new_code_cell(_KERNEL_PROBE)]), "The import check")
    except ExecutionError as error:
        yield Finding("FAULT", f"{error.summary.rstrip('.')}. {_REINSTALL}")
    else:
        yield Finding("ok", f"The kernel, {sys.executable}, imports clusterlesson")
    places = jupyter_path("labextensions", "@jupyter-widgets", "jupyterlab-manager")
    if any(Path(place).is_dir() for place in places):
        yield Finding("ok", "JupyterLab can show sliders")
    else:
        remedy = "Run: python -m pip install --force-reinstall jupyterlab-widgets"
        yield Finding("FAULT", f"JupyterLab lacks the extension that shows sliders. {remedy}")


def _runner() -> Iterator[Finding]:
    from .classroom.runner import Answer, why_unconfined

    with Answer.of_object(len):
        yield Finding("ok", "Answers can be run in a process of their own")
    if reason := why_unconfined():
        remedy = "It runs only with --unconfined; Linux 5.13 or later, as in WSL 2, needs no flag."
        yield Finding("note", f"`grade` cannot confine students' code here: {reason}. {remedy}")
    else:
        yield Finding("ok", "`grade` confines students' code, with Landlock and seccomp")


def _data() -> Iterator[Finding]:
    from .datasets import FILES, DataError, DataMissingError, verify

    for file in FILES:
        try:
            yield Finding("ok", f"{file.title}: {verify(file, download=False)}")
        except DataMissingError as error:
            yield Finding("note", f"{file.title} is missing, so a stand-in may be used. {error}")
        except DataError as error:
            yield Finding("FAULT", f"{file.title}: {error}")


def _model() -> Iterator[Finding]:
    from .datasets import DEFAULT_MODEL, DataError, DataMissingError, locate_model
    from .text import make_embedder

    try:
        folder = locate_model(download=False)[1].parent
        make_embedder().fit()
    except DataMissingError as error:
        yield Finding("note", f"Lesson 8 will skip its section on embeddings. {error}")
    except DataError as error:
        yield Finding("FAULT", str(error))
    else:
        yield Finding("ok", f"{DEFAULT_MODEL}: {folder}")
