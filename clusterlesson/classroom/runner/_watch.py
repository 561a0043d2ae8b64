"""In the child, watch how an answer gets its value: what it calls, alters, loops over and holds."""

import functools
import inspect
import pkgutil
import sys
import threading
import tracemalloc
from collections.abc import Callable, Sequence
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ._code import OwnCode

Case = dict[str, Any]


class ForbiddenCalls:
    """It sees what really runs, so an alias or a helper hides nothing."""

    def __init__(self, forbidden: Sequence[str], code: OwnCode) -> None:
        self.found = ""
        self._code = code
        self._packages: list[str] = []
        self._functions: dict[Any, str] = {}
        self._names: set[str] = set()  # theirs, which are far quicker to look up than their code
        self._package_of = functools.cache(self._banned_package)
        for name in [*forbidden, "sys.setprofile"] if forbidden else []:
            target = inspect.unwrap(pkgutil.resolve_name(name))
            if isinstance(target, ModuleType):
                self._packages.append(name)
            else:
                members = vars(target).values() if isinstance(target, type) else [target]
                routines = [inspect.unwrap(member) for member in members if callable(member)]
                self._functions |= {getattr(r, "__code__", r): name for r in routines}
                self._names |= {r.__code__.co_name for r in routines if hasattr(r, "__code__")}

    def watch(self, answer: Callable[..., Any], case: Case) -> Any:
        profile = self._see if self._functions else None
        threading.setprofile(profile)
        sys.setprofile(profile)
        try:
            return answer(*case.values())
        finally:
            sys.setprofile(None)

    def _see(self, frame: FrameType, event: str, callee: Any) -> None:
        if event == "call":
            code = frame.f_code
            banned = self._functions.get(code) if code.co_name in self._names else None
            banned = banned or self._package_of(frame.f_globals.get("__name__"))
            if banned and not self.found and self._is_learners_call(frame):
                self.found = banned
        elif event == "c_call" and frame.f_code.co_filename in self._code.files and not self.found:
            self.found = self._functions.get(callee) or self._package_of(callee.__module__)

    def _banned_package(self, module: str | None) -> str:
        if str(module).startswith(f"{__package__}."):  # such as what takes the place of the screen
            return ""
        return next((name for name in self._packages if f"{module}.".startswith(f"{name}.")), "")

    def _is_learners_call(self, called: FrameType) -> bool:
        """And not an import's, or one that an allowed library makes for its own ends."""
        if called.f_code.co_filename in self._code.files:
            return False
        frame, between = called.f_back, set()
        while frame and frame.f_code is not ForbiddenCalls.watch.__code__:
            if frame.f_code.co_filename in self._code.files:
                break
            if not frame.f_code.co_flags & inspect.CO_VARARGS:  # not a mere wrapper
                between.add(str(frame.f_globals.get("__name__")).partition(".")[0])
            frame = frame.f_back
        is_passed_on = "importlib" not in between and self._code.mentions(called.f_code.co_name)
        return not between or is_passed_on


def changed_argument(before: Case, after: Case) -> str:
    return next((name for name in before if _differs(before[name], after[name])), "")


def _differs(before: Any, after: Any) -> bool:
    if hasattr(before, "equals"):  # anything from pandas
        return not before.equals(after)
    if issparse(before):
        before, after = before.toarray(), after.toarray()
    if isinstance(before, np.ndarray) and before.dtype != object:
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    if not isinstance(before, np.ndarray | list | tuple | dict | set):
        return False
    try:
        np.testing.assert_equal(after, before)
    except AssertionError:
        return True
    return False


def _trace(answer: Any, case: Case, code: OwnCode, see: Callable[[FrameType], Any]) -> None:
    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in code.files:
            return None
        see(frame)
        return trace

    sys.settrace(trace)
    try:
        answer(*case.values())
    finally:
        sys.settrace(None)


def _steps(answer: Any, case: Case, code: OwnCode) -> int:
    """How many lines of its author's own code run."""
    steps: list[None] = []
    _trace(answer, case, code, lambda frame: steps.append(None))
    return len(steps)


def _peak_bytes(answer: Any, case: Case, code: OwnCode) -> int:
    tracemalloc.start()
    try:
        answer(*case.values())
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _holds_copy(answer: Any, case: Case, code: OwnCode) -> bool:
    """Whether its variables ever hold another array with many rows of the largest argument."""
    rows = max(case.values(), key=lambda value: getattr(value, "nbytes", 0))
    holders: dict[int, np.ndarray] = {}

    def see(frame: FrameType) -> None:
        for value in frame.f_locals.values():
            if len(holders) < 2 and isinstance(value, np.ndarray):
                whole = value.base if isinstance(value.base, np.ndarray) else value
                alike = whole.shape[1:] == rows.shape[1:] and 4 * whole.size > rows.size
                if alike and id(whole) not in holders and np.isin(whole[0], rows).all():
                    holders[id(whole)] = whole

    _trace(answer, case, code, see)
    return len(holders) > 1


MEASURES = {"steps": _steps, "peak bytes": _peak_bytes, "holds copy": _holds_copy}
