"""In the child, tell whether an answer has left the process as it found it.

This guards a learner against accidents, such as a patched library that spoils the next check. Code
can hide from it, so a child that ran someone else's code is never used again.
"""

import contextlib
import importlib
import io
import operator
import os
import random
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
import psutil
import sklearn

from ._code import is_own

_ABSENT = object()


class Baseline:
    """The process as it stands before an answer is loaded."""

    def __init__(self) -> None:
        importlib.invalidate_caches()  # the learner may have saved a new module
        self._import_path = list(sys.path)
        self._folder = Path.cwd()
        self._stdout = sys.stdout
        self._modules = dict(sys.modules)
        self._settings = _settings()
        self._namespaces = [(vars(owner), dict(vars(owner))) for owner in _modules_and_classes()]

    def restore(self) -> bool:
        """Undo what every check changes. Returns whether nothing else has changed."""
        sys.path[:] = self._import_path
        os.chdir(self._folder)
        sys.stdout = self._stdout
        random.seed()
        np.random.seed()  # noqa: NPY002 (it is the global generator that an answer may have seeded)
        imported = [m for name, m in list(sys.modules.items()) if m is not self._modules.get(name)]
        return (
            not any(isinstance(module, ModuleType) and is_own(module) for module in imported)
            and all(_same_public_names(now, before) for now, before in self._namespaces)
            and _settings() == self._settings
        )


def _modules_and_classes() -> list[Any]:
    """Every loaded module, and the classes that it defines or imports."""
    modules = [module for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    values = (value for module in modules for value in list(vars(module).values()))
    classes = {id(value): value for value in values if issubclass(type(value), type)}
    return [*modules, *classes.values()]


def _same_public_names(now: Mapping[str, Any], before: Mapping[str, Any]) -> bool:
    """Private names are left out, as a library's own caches, and so are newly imported modules."""
    if len(now) == len(before) and all(map(operator.is_, now.values(), before.values())):
        return True  # the usual case, which this settles quickly
    return all(
        now.get(name, _ABSENT) is before.get(name, _ABSENT)
        or (name not in before and isinstance(now[name], ModuleType))
        for name in {*now, *before}
        if not name.startswith("_")
    )


def _settings() -> list[Any]:
    """What is still running, and the options that Python and the course's libraries keep."""
    with contextlib.redirect_stdout(io.StringIO()) as pandas_options:
        pd.describe_option("")
    return [
        threading.active_count(),
        {process.pid for process in psutil.Process().children()},
        sys.getrecursionlimit(),
        np.geterr(),
        np.get_printoptions(),
        pandas_options.getvalue(),
        sklearn.get_config(),
    ]
