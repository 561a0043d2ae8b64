"""Split a notebook into statements, and find those on which an answer depends.

Grading runs only these. So it skips a lesson's heavy cells, and whatever else is wrong with a
notebook costs nothing.
"""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from IPython.core.inputtransformer2 import TransformerManager

_WRAPPING_MAGIC = re.compile(r"\A\s*%%(?:time|timeit|capture|prun)\b.*|(?<![^\n])%time +")
_UNKNOWN_EFFECT = re.compile(
    r"from \S+ import \*|sys\.path\b|get_ipython\(\)\.\w+\('(?:run|writefile|file)'"
)
_STATEMENT_START = re.compile(r"^(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)
_NAME_BEING_DEFINED = re.compile(r"(?:def|class) +(\w+)|(\w+) *=")
_ONLY_LOOKS = {"print", "display", "show", "check", "hint", "solution"}
_BUILT_IN = {*dir(builtins), "display", "get_ipython"}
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
    alters: set[str] = field(default_factory=set)  # changes in place, or may

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node)) if self.node else []

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, _IMPORT)

    @property
    def is_opaque(self) -> bool:
        """Whether it may bind or provide any name, as `from m import *` and `%run` do."""
        return _UNKNOWN_EFFECT.match(self.source) is not None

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
    inside: dict[str, set[str]] = {}  # what each function alters when it is called
    for statement in statements:
        if isinstance(statement.node, _DEFINITION):
            inside[statement.node.name] = statement.alters
            statement.alters = set()
        else:
            statement.alters.update(*(inside.get(name, ()) for name in statement.reads))
    return statements


def _parse(source: str, cell: int) -> list[Statement] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            code = TransformerManager().transform_cell(source)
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
                if symbol.is_assigned() or symbol.is_imported():
                    (statement.binds if scope is top else statement.alters).add(symbol.get_name())
    statement.alters |= _altered(node) & statement.reads
    return statement


def _altered(statement: ast.stmt) -> set[str]:
    """The names in `a[0] = 1`, `b.append(1)` and `shuffle(c)`."""
    parts: list[ast.AST] = []
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Name(function))) if function in _ONLY_LOOKS:
                pass
            case ast.Expr(ast.Call()):
                parts.append(node)
            case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
                parts.append(node.value)
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def needed(statements: Sequence[Statement], names: Iterable[str]) -> list[Statement]:
    """In order, the statements that give `names` the values with which they end."""
    end = len(statements)
    chosen = {at for at in range(end) if statements[at].is_opaque}
    wanted = [(name, end) for name in names]
    wanted += [(name, at) for at in chosen for name in statements[at].reads]
    seen = set(wanted)
    for name, before in wanted:
        for at in _sources(statements, name, before):
            chosen.add(at)
            # A function reads its names when it is called, which may be as late as `before`.
            late = any(isinstance(part, _DEFINITION | ast.Lambda) for part in statements[at].nodes)
            places = {at, before} if late else {at}
            more = {(read, place) for read in statements[at].reads for place in places} - seen
            seen |= more
            wanted += more
    return [statements[at] for at in sorted(chosen)]


def _sources(statements: Sequence[Statement], name: str, before: int) -> list[int]:
    """The last statement that is sure to bind `name`, and the later ones that may change it."""
    found: list[int] = []
    for at in reversed(range(before)):
        statement = statements[at]
        if name in statement.binds | statement.alters:
            found.append(at)
        if name not in statement.binds:
            continue
        if isinstance(statement.node, ast.Assign):
            break
        if isinstance(statement.node, _IMPORT | _DEFINITION):  # to call these is not to alter them
            return [place for place in found if _rebinds(statements[place], name, statement)]
    if name in _BUILT_IN and not any(name in statements[at].binds for at in found):
        return []
    return found


def _rebinds(statement: Statement, name: str, origin: Statement) -> bool:
    """Whether it binds `name`, or sets an attribute of the notebook's own function or class."""
    sets_attribute = isinstance(statement.node, ast.Assign) and not origin.is_import
    return name in statement.binds or sets_attribute
