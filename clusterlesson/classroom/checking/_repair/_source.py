"""The text of a learner's function, in a form that is easy to edit and to run again."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, cast

from ...runner import Answer, Function, definition_of


@dataclass(frozen=True)
class Edit:
    """Put `text` between `start` and `end`. If that mends the function, `advice` is the cause.

    The text can use NumPy as `__np__`, whatever the learner imported.
    """

    source: "Source"
    start: int
    end: int
    text: str
    advice: str
    about: int  # where the fault lies

    @property
    def line(self) -> str:
        return self.source.line_as_typed(self.about)


class Source:
    """A function as `ast.unparse` writes it: a statement on each line, and regular spaces."""

    def __init__(self, number: int, function: Function) -> None:
        self.number = number
        self.function = function
        node = definition_of(function)
        if isinstance(node, ast.Lambda):
            body: list[ast.stmt] = [ast.copy_location(ast.Return(node.body), node.body)]
        else:
            body = node.body
        inside = textwrap.indent("\n".join(map(ast.unparse, body)), "    ")
        self.text = f"def edited({ast.unparse(node.args)}):\n{inside}\n"
        self._lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

        tree = cast(ast.FunctionDef, ast.parse(self.text).body[0])
        self._nodes = [node for statement in tree.body for node in ast.walk(statement)]
        self.parents: dict[ast.AST, Any] = {
            child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)
        }
        typed = [node for line in body for node in ast.walk(line) if isinstance(node, ast.stmt)]
        pairs = zip(self.each(ast.stmt), typed, strict=False)
        self._typed_at = {here.lineno: there.lineno for here, there in pairs}

        self.arguments = [argument.arg for argument in tree.args.args]
        stored = [node.id for node in self.each(ast.Name) if isinstance(node.ctx, ast.Store)]
        self.variables = list(dict.fromkeys(self.arguments + stored))
        targets = [loop.target for loop in self.each(ast.For | ast.comprehension)]
        self.counters = list(dict.fromkeys(re.findall(r"\w+", " ".join(map(self.of, targets)))))
        self.defaulted = self.arguments[len(self.arguments) - len(tree.args.defaults) :]
        self.has_while = any(self.each(ast.While))

    def each(self, kind: Any) -> Iterator[Any]:
        return (node for node in self._nodes if isinstance(node, kind))

    def span(self, node: Any) -> tuple[int, int]:
        def offset(line: int, byte: int) -> int:
            return self._starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def is_library(self, node: ast.AST) -> bool:
        """Whether it is a name such as `np` or `np.linalg`."""
        names = self.of(node).split(".")
        return all(map(str.isidentifier, names)) and self.function.outside.get(names[0]) == "module"

    def operand(self, call: ast.Call) -> ast.expr | None:
        """What a call works on: the x of `x.sum(axis=1)`, `np.sum(x)` or `sum(x)`."""
        if isinstance(call.func, ast.Attribute) and not self.is_library(call.func.value):
            return call.func.value
        return call.args[0] if call.args else None

    def around(self, outer: ast.AST, inner: ast.AST, text: str) -> str:
        """The text of `outer`, with `text` in the place of `inner`."""
        start, end = self.span(outer)
        first, last = self.span(inner)
        return f"{self.text[start:first]}({text}){self.text[last:end]}"

    def values(self) -> list[Any]:
        """The expressions that stand for data, shortest first."""
        found = []
        kinds = ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.BinOp | ast.Compare
        for node in self.each(kinds | ast.ListComp | ast.List):
            is_called = getattr(self.parents[node], "func", None) is node
            is_assigned = isinstance(getattr(node, "ctx", None), ast.Store)
            if not (is_called or is_assigned or self.is_library(node)):
                found.append(node)
        return sorted(found, key=lambda node: len(self.of(node)))

    def block_of(self, line: ast.stmt) -> list[Any]:
        """The run of statements that a line belongs to."""
        parent = self.parents[line]
        blocks = (getattr(parent, field, []) for field in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if line in block)

    def is_in_loop(self, node: ast.AST) -> bool:
        parent = self.parents.get(node)
        if parent is None:
            return False
        return isinstance(parent, ast.For | ast.While) or self.is_in_loop(parent)

    def edit(self, node: ast.AST, text: str, advice: str) -> Edit:
        """Replace a node. An expression gets brackets, so that it binds as the old one did."""
        start, end = self.span(node)
        text = f"({text})" if isinstance(node, ast.expr) else text
        return Edit(self, start, end, text, advice, start)

    def line_as_typed(self, offset: int) -> str:
        number = self._typed_at.get(self.text.count("\n", 0, offset) + 1, 0)
        return self.function.text.split("\n")[number - 1].strip() if number else ""

    def edited(self, edits: Sequence[Edit]) -> str:
        """Its text with these edits. Its loops count their turns, since they may now be endless."""
        text = self.text
        for edit in sorted(edits, key=lambda edit: -edit.start):
            text = text[: edit.start] + edit.text + text[edit.end :]
        text = re.sub(r"^( +)for .*:$", r"\g<0>\n\1    __step__()", text, flags=re.M)
        return re.sub(r"^( +)while (.*):$", r"\1while __turn__() and (\2):", text, flags=re.M)


def called(node: ast.AST) -> str:
    """The last name of the function that a node calls, or ""."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", "") or getattr(function, "id", "")


def with_fields(node: Any, **fields: Any) -> Any:
    """A copy of a node, with some of its fields replaced."""
    return ast.copy_location(type(node)(**dict(ast.iter_fields(node)) | fields), node)


def sources(answer: Answer) -> Iterator[Source]:
    """Of those functions whose text can be found."""
    for number, function in enumerate(answer.functions):
        with suppress(SyntaxError, ValueError):
            yield Source(number, function)
