"""What the `clusterlesson` command does: student copies, JupyterLab, the site, and check-ups.

A name is imported when it is first used, so that the command starts quickly and `doctor` runs on
a broken install. The names serve the command and the project's scripts, and are not public.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "ClassroomError": "_errors",
    "doctor": "_doctor",
    "execute": "_execute",
    "fetch": "_fetch",
    "forget_widgets": "_notebook",
    "grade": "_grading._grade",
    "handout": "_handout",
    "lab": "_lab",
    "read_notebook": "_notebook",
    "run": "_site._run",
    "used_stand_in": "_notebook",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
