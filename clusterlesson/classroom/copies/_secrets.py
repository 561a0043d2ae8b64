"""Find the cells that hold an instructor's exercises, and refuse a handout that would leak one."""

import ast
import re
from collections.abc import Sequence

from nbformat import NotebookNode

from ..errors import ClassroomError
from ._key import calls
from ._statements import Statement, split
from ._student import is_answer

_CELL_MAGIC = re.compile(r"\A\s*%%.*")


def _statements(cells: Sequence[NotebookNode]) -> list[Statement]:
    """Even those under a magic such as `%%capture`: a reader sees them, whatever it does."""
    code = [(at, cell) for at, cell in enumerate(cells, 1) if cell.cell_type == "code"]
    return split((at, _CELL_MAGIC.sub("", cell.source)) for at, cell in code)


def registers(cell: NotebookNode) -> bool:
    """Whether the cell makes or registers an exercise, and so holds its solution."""
    return any(calls(s, "register") or _secrets(s) for s in _statements([cell]))


def _secrets(statement: Statement) -> list[ast.expr]:
    """The solution and the hidden cases that the statement gives to `Exercise`."""
    return [
        keyword.value
        for node in statement.nodes
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "Exercise"
        for keyword in node.keywords
        if keyword.arg in ("reference", "hidden", None)
    ]


def require_secrets_apart(original: NotebookNode, handout: NotebookNode, name: str) -> None:
    """A solution or hidden case may build on a cell that students see, if they need it too."""
    statements = _statements(original.cells)
    private_cells = {at for at, cell in enumerate(original.cells, 1) if registers(cell)}
    private = [statement for statement in statements if statement.cell in private_cells]
    others = [statement for statement in statements if statement.cell not in private_cells]
    if any(calls(s, "check") or is_answer(original.cells[s.cell - 1]) for s in private):
        raise ClassroomError(
            f"{name}: a cell that calls `register` is left out of the handout, so it cannot "
            "hold a solution or a check too. Give those cells of their own."
        )
    secrets = [secret for statement in private for secret in _secrets(statement)]
    given_whole = {secret.id for secret in secrets if isinstance(secret, ast.Name)}
    ingredients = {n.id for s in secrets for n in ast.walk(s) if isinstance(n, ast.Name)}
    for statement in private[::-1] * 2:  # twice, since a function may call one defined after it
        if statement.binds & ingredients:
            ingredients |= statement.reads
    ingredients -= {bound for statement in private for bound in statement.binds}
    shown = {s.source for s in _statements(handout.cells) if not s.is_import}
    for statement in (statement for statement in others if statement.source in shown):
        for bound in statement.binds & ingredients:
            is_shared = any(_uses(other, bound) for other in others if other is not statement)
            if bound in given_whole or not is_shared:
                raise ClassroomError(
                    f"{name}: the handout would show cell {statement.cell}, from which a solution "
                    "or a hidden case is made. Move that code into the cell that calls `register`."
                )


def _uses(statement: Statement, name: str) -> bool:
    """Whether it reads the name for more than to fill it, as `a.append(1)` and `a[0] = 1` do."""
    for node in statement.nodes:
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(filled), "append" | "extend" | "update")))
                | ast.Subscript(value=ast.Name(filled), ctx=ast.Store())
            ) if filled == name:
                return False
    return name in statement.reads
