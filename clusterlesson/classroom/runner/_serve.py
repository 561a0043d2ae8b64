"""The child's side: load an answer, call it, and say what it did."""

import ast
import asyncio
import builtins
import codeop
import functools
import gc
import importlib
import inspect
import io
import linecache
import os
import pickle
import signal
import socket
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from ._child import MOST_REPLY_BYTES
from ._code import OwnCode, is_stub
from ._moved import find_by_name
from ._opened import FileWatch
from ._pack import Shelf, keep
from ._plain import Opaque, to_json
from ._replies import Failure, Outcome, Outline
from ._watch import MEASURES, ForbiddenCalls, changed_argument

_SLOW_IMPORTS = ("scipy.optimize", "scipy.spatial.distance", "sklearn.metrics")
_MOST_PRINTED = 2000
_MOST_REQUEST_BYTES = 2**16  # to the warm process: a function's name, and a few variables
_NO_SECCOMP = "the library libseccomp is missing. Install it, as by `apt install libseccomp2`"


def main(role: str, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter interrupts a kernel's children too
    if role != "bare child":
        _import_libraries()
    if role == "forker":
        _fork_on_demand()
    else:
        threading.Thread(target=_end_with, args=[psutil.Process(parent)], daemon=True).start()
        _serve(os.dup(0), os.dup(1))


@functools.cache
def _import_libraries() -> None:
    for module in _SLOW_IMPORTS:
        importlib.import_module(module)
    gc.freeze()  # so that collecting after each answer is quick


def _end_with(parent: psutil.Process) -> None:
    parent.wait()
    os._exit(1)


def _fork_on_demand() -> None:
    with suppress(Exception):  # a child that needs it will say why it is missing
        from . import _confine  # noqa: F401
    gc.freeze()  # or each child's collector would touch, and so copy, all of these pages
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    parent = socket.socket(fileno=0)
    try:
        while True:
            request, pipes, *_ = socket.recv_fds(parent, _MOST_REQUEST_BYTES, 2)
            if not request:
                return
            if not pipes:
                _load_ahead(request)
            elif os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                _serve(*pipes)
            for pipe in pipes:
                os.close(pipe)
    finally:
        os.killpg(0, signal.SIGKILL)  # the parent is gone, and nobody else would end a runaway


def _load_ahead(request: bytes) -> None:
    """With an empty home and no programs, as in a sandbox.

    Otherwise Matplotlib would take this user's settings, and list fonts that no child may read.
    """
    environment = dict(os.environ)
    with suppress(Exception), tempfile.TemporaryDirectory(prefix="clusterlesson-") as home:
        load, variables = pickle.loads(request)
        os.environ.update(variables, HOME=home, PATH=home)
        load()  # if it fails, a child that needs the same will say why
    os.environ.clear()
    os.environ.update(environment)
    gc.freeze()


def _serve(request_pipe: int, reply_pipe: int) -> None:
    """A child's whole life."""
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        requests, replies = os.fdopen(request_pipe, "rb"), os.fdopen(reply_pipe, "wb")
        session = Session()
        while True:
            method, *arguments = pickle.load(requests)
            replies.write(_reply(getattr(session, method)(*arguments)).encode() + b"\n")
            replies.flush()
    finally:
        os._exit(0)


def _reply(result: Any) -> str:
    if not isinstance(result, Outcome):
        return to_json(result)
    fields = vars(result) | {"error": result.error and asdict(result.error)}
    with suppress(Exception):  # it holds itself, say, or is huge
        if len(reply := to_json(fields)) < MOST_REPLY_BYTES:
            return reply
    kind = type(result.got).__name__
    return to_json(fields | {"got": Opaque(kind, f"a {kind} that is too large or odd to show")})


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


class Session:
    """Its public methods are the requests that a parent can make."""

    def __init__(self) -> None:
        self._notebook = sys.modules["__main__"] = ModuleType("__main__")
        self._cells: set[str] = set()
        self._loaded: Any = None
        self._answer: Any = None
        self._code = OwnCode()
        self._shelf: Shelf | None = None
        self._files = FileWatch()
        self._last_value: Any = None
        self._compile = codeop.Compile()  # it remembers a `from __future__`
        self._compile.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        vars(builtins).update(display=print, get_ipython=self._shell, exit=sys.exit, quit=sys.exit)
        warnings.simplefilter("ignore")

    def _shell(self) -> Any:
        """For `%run` and its like. Most answers never need it, and it is slow to start."""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        if InteractiveShell.initialized():
            return InteractiveShell.instance()
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Any = InteractiveShell.instance(config=config, user_module=self._notebook)
        shell.enable_matplotlib = lambda gui=None: (None, "agg")  # `%matplotlib` has no screen here
        shell.system = shell.system_raw  # or a blocked `!command` is "out of pty devices"
        vars(self._notebook).pop("_", None)  # its empty one would hide that of `end_cell`
        return shell

    def process_id(self) -> int:
        return os.getpid()

    def take_baseline(self) -> None:
        from ._baseline import Baseline  # which imports scikit-learn

        _import_libraries()
        self._baseline = Baseline()

    def forget_answer(self) -> bool:
        """Returns whether the process is as it was at `take_baseline`, and so fit for another."""
        self._loaded = self._answer = None
        self._code = OwnCode()
        gc.collect()  # which closes any file that the answer left open
        warnings.simplefilter("ignore")
        return self._baseline.restore()

    def confine(self, scratch: Path, readable: list[Path], private: list[str]) -> str:
        """Returns what went wrong, if anything did."""
        try:
            from ._confine import confine

            confine(scratch, readable, private)
        except Exception as error:  # a library is missing, or the kernel refuses
            reason = " ".join(str(getattr(error, "reason", None) or error).split()).rstrip(".")
            return _NO_SECCOMP if "libseccomp" in reason else reason
        return ""

    def enter(self, folder: Path, import_path: list[str], environment: dict[str, str]) -> None:
        os.chdir(folder)
        sys.path[:0] = import_path
        os.environ.clear()
        os.environ.update(environment)
        tempfile.tempdir = None

    def find_by_name(self, places: list[Path]) -> None:
        find_by_name(places)

    def unpack(self, packed: bytes) -> Outcome:
        outcome = self._attempt(pickle.loads, packed)
        self._loaded, lines = outcome.got or (None, {})
        for file, text in lines.items():
            linecache.cache[file] = (0, None, text, file)
        return Outcome(error=outcome.error)

    def unpack_kept(self, path: Path) -> Outcome:
        """Take up an answer where its notebook left it."""
        folder, import_path, packed = pickle.loads(path.read_bytes())
        sys.path[1:] = import_path
        with suppress(OSError):  # an empty folder is not copied
            os.chdir(folder)
        return self.unpack(packed)

    def keep_answers(self) -> None:
        self._shelf = Shelf(Path.cwd())

    def watch_files(self) -> None:
        self._files.start()

    def execute(self, statement: str) -> dict[str, Any]:
        self._last_value = None
        return self._ran(self._attempt(self._run, statement, vars(self._notebook)))

    def end_cell(self) -> dict[str, Any]:
        """Jupyter calls a cell's last value `_`, and gives the next cell a new figure."""
        if self._last_value is not None:
            vars(builtins)["_"] = self._last_value
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            self._attempt(pyplot.close, "all")
        return self._ran(Outcome())

    def keep(self, code: str, name: str) -> dict[str, Any]:
        names = dict(vars(self._notebook))
        outcome = self._attempt(self._run, code, names)
        return self._ran(outcome if outcome.error else self._attempt(keep, name, names.get(name)))

    def evaluate(self, expression: str) -> Outcome:
        return self._attempt(eval, expression, vars(self._notebook))

    def _run(self, statement: str, names: dict[str, Any]) -> None:
        """As a notebook would, which allows `await` outside a function."""
        file = f"<ipython-input-{len(self._cells)}>"  # Numba's cache knows a cell by such a name
        self._cells.add(file)
        linecache.cache[file] = (0, None, f"{statement}\n".splitlines(keepends=True), file)
        is_expression = [type(node) for node in ast.parse(statement, file).body] == [ast.Expr]
        code = self._compile(statement, file, "single" if is_expression else "exec")
        sys.displayhook = lambda value: setattr(self, "_last_value", value)
        if (waiting := eval(code, names)) is not None:
            asyncio.run(waiting)

    def _ran(self, outcome: Outcome) -> dict[str, Any]:
        kept = []
        if self._shelf:
            kept, self._shelf.added = self._shelf.added, []
        error = outcome.error and asdict(outcome.error)
        return {"error": error, "kept": kept, "read": self._files.newly_read()}

    def value(self) -> Outcome:
        return Outcome(None if self._loaded is ... else self._loaded)

    def choose(self, part: str) -> dict[str, Any]:
        """Take this entry of the answer, or the whole of it, for the calls that follow."""
        answer = self._answer = self._loaded[part] if part else self._loaded
        self._code = OwnCode(answer)
        if answer is None or answer is ... or is_stub(answer):
            return asdict(Outline("blank", [], [], []))
        if callable(answer):
            arities = [count for count in range(20) if _takes(answer, count)]
            return asdict(Outline("function", [], arities, self._code.described()))
        if hasattr(answer, "keys"):
            return asdict(Outline("dict", list(map(str, answer.keys())), [], []))
        return asdict(Outline("value", [], [], []))

    def call(
        self,
        packed_case: bytes,
        forbidden: Sequence[str],
        measure: str,
        edits: dict[int, str],
        names: dict[str, Any],
    ) -> Outcome:
        case = pickle.loads(packed_case)
        calls = ForbiddenCalls(forbidden, self._code)

        def run() -> Any:
            with self._code.edited(edits, names):
                if measure:
                    return MEASURES[measure](self._answer, case, self._code)
                return calls.watch(self._answer, case)

        outcome = self._attempt(run)
        if measure:
            return Outcome(error=outcome.error, measured=outcome.got or 0)
        outcome.forbidden = calls.found
        if not edits:
            outcome.changed = changed_argument(pickle.loads(packed_case), case)
        return outcome

    def _attempt(self, function: Any, *arguments: Any) -> Outcome:
        printed = sys.stdout = _Printed()
        try:
            return Outcome(function(*arguments), printed=printed.getvalue())
        except BaseException as error:
            return Outcome(error=self._failure(error), printed=printed.getvalue())

    def _failure(self, error: BaseException) -> Failure:
        kind = type(error).__name__
        if isinstance(error, SyntaxError):
            return Failure(kind, str(error.msg), (error.text or "").strip())
        files = self._code.files | self._cells
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
        line = own[-1].line if own else ""
        name = error.name if isinstance(error, NameError) else ""
        functions = [frame.name for frame in own]
        return Failure(
            kind, str(error)[:1000], line or "", name or "", functions, _is_refusal(error)
        )


def _is_refusal(error: BaseException | None) -> bool:
    """A library may wrap the system's refusal in errors of its own."""
    chain = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return any(isinstance(link, PermissionError | socket.gaierror) for link in chain)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in with no signature to read
        pass
    return True
