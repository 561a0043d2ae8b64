"""Copy an answer, with all that it reaches, so that another process can run it."""

import functools
import hashlib
import io
import marshal
import os
import pickle
import sys
from contextlib import ExitStack
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from ._code import OwnCode

KEPT = ".kept"  # in a kernel's folder, it holds the packed answers
_shelves: list["Shelf"] = []  # this process's, if it is a kernel


def pack(answer: Any) -> bytes:
    """The answer and the text of its code. Raises PicklingError if it cannot be copied.

    A learner's own modules are copied too: their files may have changed since the import.
    """
    code = OwnCode(answer)
    packed = io.BytesIO()
    with ExitStack() as stack:
        for module in code.modules():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(packed).dump((answer, code.lines()))
        except Exception as error:  # each kind of object refuses in its own way
            raise pickle.PicklingError(f"{type(error).__name__}: {error}") from error
    return packed.getvalue()


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its cell or file
            return marshal.loads, (marshal.dumps(value),)
        if type(value).__name__.endswith("ExitAutocall"):  # a notebook's `exit` and `quit`
            return getattr, (sys, "exit")
        if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


class Shelf:
    """Where a kernel leaves its answers as they stand, each in a file named by its digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.added: list[list[str]] = []  # the fields of each `Kept`
        _shelves.append(self)

    def add(self, label: str, answer: Any) -> None:
        try:
            here = os.path.relpath(Path.cwd(), self._folder)
            content = pickle.dumps((here, sys.path, pack(answer)))
        except pickle.PicklingError as error:
            self.added.append([label, "", str(error)[:1000]])
            return
        path = self._folder / KEPT / hashlib.sha256(content).hexdigest()
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        self.added.append([label, path.name, ""])


def keep(label: str, answer: Any) -> None:
    """If this process is a `Kernel`, leave the answer for its parent to judge."""
    for shelf in _shelves:
        shelf.add(str(label), answer)
