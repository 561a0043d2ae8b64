"""Split a notebook's cells into statements, so that a fault in one need not cost the others."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from IPython.core.inputtransformer2 import TransformerManager

# Those that only watch the code run. `%%capture NAME` also sets a variable, and is left to IPython.
_WRAPPING_MAGIC = re.compile(
    r"\A\s*%%(?:(?:time|prun)\b.*|capture(?: +-\S+)* *(?=\n))|(?<![^\n])%time +"
)
_STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
_NAME_BEING_DEFINED = re.compile(r"(?:def|class) +(\w+)|(\w+) *=")
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORT = ast.Import | ast.ImportFrom


@dataclass(eq=False)
class Statement:
    """One top-level statement, and the global names that it uses. `node` is None if invalid."""

    source: str
    cell: int
    node: ast.stmt | None = None
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @cached_property
    def calls(self) -> list[tuple[list[str], ast.Call]]:
        """Each call in it, after the parts of its function's dotted name."""
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        return [(ast.unparse(call.func).split("."), call) for call in calls]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, _IMPORT)

    @property
    def is_stub(self) -> bool:
        """Whether this is an answer as it was handed out."""
        match self.node:
            case ast.Assign(value=ast.Constant(value)):
                return value is ...
            case ast.FunctionDef(body=[*_, ast.Raise(exc=ast.Name("NotImplementedError"))]):
                return not any(isinstance(node, ast.Return) for node in self.nodes)
        return False


def split(cells: Iterable[tuple[int, str]]) -> list[Statement]:
    """The statements of numbered code cells, with IPython's commands turned into Python."""
    statements: list[Statement] = []
    for number, source in cells:
        source = _WRAPPING_MAGIC.sub("", re.sub(r"\r\n?", "\n", source))
        parsed = _parse(source, number)
        statements += _salvage(source, number) if parsed is None else parsed
    return statements


@lru_cache(maxsize=1000)  # most cells are the same in every notebook of a class
def _as_python(source: str) -> str:
    return TransformerManager().transform_cell(source)


def _parse(source: str, cell: int) -> list[Statement] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = _as_python(source)
            lines = code.split("\n")
            return [_describe(node, lines, cell) for node in ast.parse(code).body]
    except Exception:  # mostly SyntaxError, but IPython and the parser have others for odd text
        return None


def _salvage(source: str, cell: int) -> Iterator[Statement]:
    """A syntax error spoils the statement that holds it, and not the rest of its cell."""
    pieces = _STATEMENT_START.split(source)
    while pieces:
        for end in range(1, min(len(pieces), 20) + 1):  # as for a decorator, or a long string
            if (parsed := _parse("".join(pieces[:end]), cell)) is not None:
                yield from parsed
                break
        else:
            end = 1
            found = _NAME_BEING_DEFINED.match(pieces[0])
            yield Statement(pieces[0], cell, binds={found[1] or found[2]} if found else set())
        del pieces[:end]


def _source(node: ast.stmt, lines: list[str]) -> str:
    if isinstance(node, _DEFINITION):
        first = min(part.lineno for part in [node, *node.decorator_list])
        return "\n".join(lines[first - 1 : node.end_lineno])
    own = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]  # columns are bytes
    own[-1] = own[-1][: node.end_col_offset]
    return b"\n".join(own)[node.col_offset :].decode()


def _describe(node: ast.stmt, lines: list[str], cell: int) -> Statement:
    statement = Statement(_source(node, lines), cell, node)
    top = symtable.symtable(statement.source, "cell", "exec")
    scopes = [top]
    for scope in scopes:
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if scope is top or symbol.is_global():
                if symbol.is_referenced():
                    statement.reads.add(symbol.get_name())
                if scope is top and (symbol.is_assigned() or symbol.is_imported()):
                    statement.binds.add(symbol.get_name())
    return statement
