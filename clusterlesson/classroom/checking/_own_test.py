"""An instructor's own test of a result: how it is called, and its code for a handout."""

import ast
import copy
import inspect
import sys
from collections.abc import Callable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from ..runner import OwnCode, definition_of

_NAME = "test"  # that its code gives it


def run_test(test: Callable[..., Any], got: Any, offered: Mapping[str, Any]) -> bool:
    """It takes the result, and then whichever of the `offered` values it names."""
    _, *others = inspect.signature(test).parameters.values()
    if unknown := [p.name for p in others if p.name not in offered and p.default is p.empty]:
        raise TypeError(f"the `test` asks for `{unknown[0]}`, and can have {', '.join(offered)}.")
    named = {p.name: offered[p.name] for p in others if p.name in offered}
    return bool(test(*copy.deepcopy([got]), **copy.deepcopy(named)))


def source_of_test(test: Callable[..., Any]) -> str:
    """Code that defines the test again on a student's machine, and nothing else of the notebook."""
    if source := getattr(test, "source", ""):
        return source
    code = OwnCode(test)
    if not isinstance(test, FunctionType) or code.functions[:1] != [test]:
        raise TypeError("The `test` must be a function or lambda that you write in the notebook.")
    definition = definition_of(code.described()[0])
    outside = code.read_by(test)
    lines = [_line_for(name, value) for name, value in outside.items() if value is not test]
    for at, default in enumerate(test.__defaults__ or ()):
        definition.args.defaults[at] = ast.parse(_literal("a default", default), mode="eval").body
    if isinstance(definition, ast.Lambda):
        return "\n".join([*lines, f"{_NAME} = {ast.unparse(definition)}"])
    # Its annotations may name things that the code itself does not use.
    future = "from __future__ import annotations"
    return "\n".join([future, *lines, ast.unparse(definition), f"{_NAME} = {definition.name}"])


def compiled_test(source: str) -> Callable[..., Any]:
    names: dict[str, Any] = {}
    exec(source, names)
    names[_NAME].source = source
    return names[_NAME]


def _line_for(name: str, value: Any) -> str:
    if not OwnCode(value).functions:
        if isinstance(value, ModuleType):
            return f"import {value.__name__} as {name}"
        if home := _public_home(value):
            return f"from {home} import {value.__name__} as {name}"
    return f"{name} = {_literal(f'`{name}`', value)}"


def _public_home(value: Any) -> str:
    """The outermost module that offers it, since private ones move between versions."""
    parts = str(getattr(value, "__module__", "")).split(".")
    homes = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    name = getattr(value, "__name__", "")
    offers = (home for home in homes if getattr(sys.modules.get(home), name, None) is value)
    return next(offers, "") if name and parts != ["__main__"] else ""


def _literal(what: str, value: Any) -> str:
    if type(value) in (bool, int, float, str, type(None)):
        return f"float('{value}')" if isinstance(value, float) else repr(value)
    raise ValueError(
        f"The `test` uses {what}, but students get its code, so it may use only its arguments, "
        "libraries, numbers and text. To compare with the reference's result, give it an "
        "argument called `expected`."
    )
