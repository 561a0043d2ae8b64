"""The code that a learner wrote: an answer, and the helper functions that it reaches."""

import ast
import dis
import inspect
import linecache
import sys
import sysconfig
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from ._launch import PACKAGE
from ._replies import Function

_LIBRARIES = [Path(sysconfig.get_path("stdlib")).resolve(), PACKAGE]


@cache
def _is_own_file(name: str) -> bool:
    path = Path(name).resolve()
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not installed and not any(map(path.is_relative_to, _LIBRARIES))


def is_own(value: Any) -> bool:
    """Whether a function, class or module is from a notebook or a file that is not installed."""
    if isinstance(value, FunctionType):
        file = value.__code__.co_filename
        return not file.startswith("<frozen") and _is_own_file(file)
    module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
    path = vars(module).get("__file__") if module else None
    return _is_own_file(path) if path else getattr(module, "__name__", "") == "__main__"


def _names(code: CodeType, *operations: str) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner, *operations)


def _globals_read(function: FunctionType) -> dict[str, Any]:
    names = _names(function.__code__, "LOAD_GLOBAL")
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def _kind(value: Any) -> str:
    if isinstance(value, ModuleType):
        return "module"
    if callable(value):
        return "function"
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Categorical):
        return "array"
    return "number" if hasattr(value, "__float__") else "other"


def _described(function: FunctionType) -> Function:
    code = function.__code__
    steps = [[line, start] for line, _, start, end in code.co_positions() if start != end]
    return Function(
        code.co_name,
        "".join(linecache.getlines(code.co_filename)),
        code.co_firstlineno,
        steps if code.co_name == "<lambda>" else [],  # type: ignore[arg-type]
        list(code.co_varnames),
        {name: _kind(value) for name, value in _globals_read(function).items()},
    )


def _compiled(definition: str, like: CodeType) -> CodeType:
    """The code of `def edited(...)`, with the same closure as the code that it will replace."""
    free = ", ".join(like.co_freevars)
    text = f"def outer({free}):\n{textwrap.indent(definition, '    ')}        if 0: [{free}]"
    code = compile(text, "<edited>", "exec", dont_inherit=True)
    for name in ("outer", "edited"):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return code


class OwnCode:
    """The learner's `functions` that `roots` reach."""

    def __init__(self, *roots: Any) -> None:
        self.functions: list[FunctionType] = []
        seen, waiting = {}, list(roots)
        while waiting:
            value = waiting.pop(0)
            if id(value) not in seen:
                seen[id(value)] = value
                waiting += self._visit(value)
        self.files = {function.__code__.co_filename for function in self.functions}

    def _visit(self, value: Any) -> list[Any]:
        if isinstance(value, FunctionType) and is_own(value):
            self.functions.append(value)
            reached = [*_globals_read(value).values(), value.__defaults__, value.__kwdefaults__]
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # not yet assigned
                    reached.append(cell.cell_contents)
            return reached
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, list | tuple | dict):
            members = value.values() if isinstance(value, dict) else value
            return list(members) if len(value) <= 100 else []
        if isinstance(value, type | ModuleType):
            return list(filter(inspect.isroutine, vars(value).values())) if is_own(value) else []
        return [type(value), inspect.getattr_static(value, "__wrapped__", None)]

    @staticmethod
    def read_by(function: FunctionType) -> dict[str, Any]:
        """What the names stand for that the function takes from outside itself."""
        return _globals_read(function) | dict(inspect.getclosurevars(function).nonlocals)

    def modules(self) -> set[ModuleType]:
        names = {function.__module__ for function in self.functions} - {"__main__"}
        return {
            sys.modules[name] for name in names if name in sys.modules and is_own(sys.modules[name])
        }

    def lines(self) -> dict[str, list[str]]:
        """The text of the cells and files, which another process could not look up."""
        for file in self.files:
            linecache.checkcache(file)
        return {file: linecache.getlines(file) for file in self.files}

    def described(self) -> list[Function]:
        return [_described(function) for function in self.functions]

    @contextmanager
    def edited(self, edits: Mapping[int, str], names: Mapping[str, Any]) -> Iterator[None]:
        """Give some of the functions other code for a while, with `names` among their globals."""
        originals = {self.functions[at]: self.functions[at].__code__ for at in edits}
        try:
            for (function, code), definition in zip(originals.items(), edits.values(), strict=True):
                function.__globals__.update(names)
                function.__code__ = _compiled(definition, code)
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code

    def mentions(self, name: str) -> bool:
        loads = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")
        return any(name in _names(function.__code__, *loads) for function in self.functions)


def is_stub(function: Any) -> bool:
    """Whether the body is only `raise NotImplementedError`, `pass`, `...` or a docstring."""
    if not isinstance(function, FunctionType):
        return False
    steps = [s for s in dis.get_instructions(function) if s.opname not in {"RESUME", "NOP"}]
    return len(steps) <= 2 and all(
        step.opname == "RAISE_VARARGS" or step.argval in (None, ..., "NotImplementedError")
        for step in steps
    )


def definition_of(function: Function) -> ast.FunctionDef | ast.Lambda:
    """Several lambdas can share a line, so take the innermost that holds all the code's steps."""
    found: list[ast.Lambda] = []
    for node in ast.walk(ast.parse(function.text)):
        if isinstance(node, ast.FunctionDef) and node.name == function.name:
            if function.first_line in [node.lineno, *(part.lineno for part in node.decorator_list)]:
                return node
        elif isinstance(node, ast.Lambda) and function.name == "<lambda>":
            body: Any = node.body
            start = (body.lineno, body.col_offset)
            end = (body.end_lineno, body.end_col_offset)
            if all(start <= tuple(step) <= end for step in function.steps):
                found.append(node)
    return max(found, key=lambda node: (node.lineno, node.col_offset))
