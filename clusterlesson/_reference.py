"""The API reference, as a notebook made from the docstrings of what is installed."""

import inspect
import pkgutil
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

import clusterlesson

_OPENING = """\
# API reference

**What can the package do for your own code?**

The lessons begin with `import clusterlesson as cl`. In a notebook, `help(cl.purity)` gives the
same text as this page."""
_EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
_UNDERLINED = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
_PARAMETER = re.compile(r"^(\w+(?:, \w+)*) : ", re.MULTILINE)


def reference_notebook() -> NotebookNode:
    texts = [_OPENING, "## cl"]
    for name in sorted(clusterlesson.__all__, key=str.casefold):
        texts += _describe(f"cl.{name}", getattr(clusterlesson, name))
    for found in pkgutil.iter_modules(clusterlesson.__path__):
        if found.name.startswith("_"):
            continue
        module = import_module(f"clusterlesson.{found.name}")
        if names := _own_names(module):
            texts.append(f"## cl.{found.name}\n\n{_prose(module)}")
            for name in names:
                texts += _describe(f"cl.{found.name}.{name}", getattr(module, name))
    return new_notebook(cells=[new_markdown_cell(text) for text in texts])


def _own_names(module: ModuleType) -> list[str]:
    """Its public names, but for the things that `cl` has too. One name can be two things."""
    in_cl = {name: getattr(clusterlesson, name) for name in clusterlesson.__all__}
    public = getattr(module, "__all__", [])
    return sorted(name for name in public if getattr(module, name) is not in_cl.get(name))


def _describe(name: str, thing: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if not callable(thing):
        yield ", ".join(f"`{member}`" for member in thing)
    elif not inspect.isclass(thing):
        yield _call(name, thing)
    elif issubclass(thing, Exception):
        yield f"A kind of `{thing.__mro__[1].__name__}`. {_prose(thing)}"
    else:
        yield _call(name, thing)
        for key, member in inspect.getmembers(thing):
            if key.startswith("_") or not _is_ours(member):
                continue
            if isinstance(member, property | cached_property):
                yield f"```python\n{thing.__name__}.{key}\n```\n\n{_prose(member)}"
            else:
                yield _call(f"{thing.__name__}.{key}", member)


def _is_ours(member: Any) -> bool:
    """Whether this is a method or property of the package's, and not one of scikit-learn's."""
    function = getattr(member, "fget", getattr(member, "func", member))
    return inspect.isfunction(function) and function.__module__.startswith("clusterlesson")


def _call(name: str, function: Any) -> str:
    """How to call it, less the annotations, then its docstring."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for key, parameter in inspect.signature(function).parameters.items()
        if key != "self" and not key.startswith("_")
    ]
    call = textwrap.fill(
        f"{name}{inspect.Signature(parameters)}",
        88,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"```python\n{call}\n```\n\n{_prose(function)}"


def _prose(thing: object) -> str:
    """A docstring as Markdown."""
    text = _EXAMPLE.sub(r"```pycon\n\g<0>\n```", inspect.getdoc(thing) or "")
    return _PARAMETER.sub(r"- `\1`: ", _UNDERLINED.sub(r"**\1**\n", text))
