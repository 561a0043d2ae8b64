"""Things in the wrong order, each as the edit that would undo it."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from ._expressions import OFF_BY_ONE, REDUCERS, SIGN
from ._source import Edit, Source, called, with_fields

_ORDERED = {ast.Sub: "-", ast.MatMult: "@", ast.Pow: "**"}
_BRACKETS = (
    "The operations happen in the wrong order. Check the brackets: ** comes before * and /, and "
    "those before + and -."
)


def sides(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.BinOp):
        swapped = ast.unparse(with_fields(node, left=node.right, right=node.left))
        if isinstance(node.op, ast.Div):
            yield source.edit(node, swapped, "A ratio is upside down.")
        elif sign := _ORDERED.get(type(node.op)):
            yield source.edit(node, swapped, f"The two sides of `{sign}` are the wrong way round.")
        if isinstance(node.op, ast.Add | ast.Sub):
            if source.of(node.right) == "1":
                yield source.edit(node, source.of(node.left), OFF_BY_ONE)
            yield source.edit(node.right, f"-({source.of(node.right)})", SIGN)
    for pair in source.each(ast.Tuple):
        if len(pair.elts) == 2 and isinstance(cell := source.parents[pair], ast.Subscript):
            swapped = ast.unparse(with_fields(cell, slice=with_fields(pair, elts=pair.elts[::-1])))
            yield source.edit(cell, swapped, "The row and the column are swapped in this index.")
    for node in source.each(ast.Compare):
        if isinstance(node.ops[0], ast.In):
            swapped = f"({source.of(node.comparators[0])}) in ({source.of(node.left)})"
            yield source.edit(node, swapped, "The two sides of `in` are the wrong way round.")


def _terms(node: ast.AST) -> list[ast.AST]:
    return _terms(node.left) + _terms(node.right) if isinstance(node, ast.BinOp) else [node]


def brackets(source: Source) -> Iterator[Edit]:
    """Bracket each run of terms. A run that crosses a bracket undoes it: `(a + (b) * c)`."""
    for node in source.each(ast.BinOp):
        if isinstance(source.parents[node], ast.BinOp):
            continue
        for first, last in combinations(_terms(node), 2):
            start, end = source.span(first)[0], source.span(last)[1]
            yield Edit(source, start, end, f"({source.text[start:end]})", _BRACKETS, start)
        above, line, below = source.of(node).partition(" / ")
        if line and above.count("(") == above.count(")"):  # a fraction typed as it is read
            yield source.edit(node, f"({above}) / ({below})", _BRACKETS)


def reaches(source: Source) -> Iterator[Edit]:
    """A function that takes in too little, as in `sum(a) ** 2` for `sum(a ** 2)`."""
    for call in source.each(ast.Call):
        inner = source.operand(call)
        outer = source.parents[call]
        is_term = isinstance(outer, ast.BinOp | ast.UnaryOp | ast.Compare)
        if inner and is_term and called(call) in {*REDUCERS, "sqrt", "all"}:
            advice = f"`{called(call)}` is applied too early, to only a part of the expression."
            whole = source.around(outer, call, source.of(inner))
            yield source.edit(outer, source.around(call, inner, whole), advice)
            wider = source.parents[outer]  # as in 2 * sqrt(a) / n
            if isinstance(wider, ast.BinOp) and wider.left is outer:
                whole = source.around(wider, outer, source.of(inner))
                yield source.edit(wider, source.around(outer, inner, whole), advice)


def arguments(source: Source) -> Iterator[Edit]:
    """Two arguments in each other's places, which is undone by swapping them in the heading."""
    heading = source.text.partition("\n")[0]
    for one, other in combinations(source.arguments, 2):
        swapped = re.sub(rf"\b({one})\b(.*)\b({other})\b", r"\3\2\1", heading)
        advice = f"`{one}` and `{other}` have changed places. Check the arguments' order, too."
        yield Edit(source, 0, len(heading), swapped, advice, 0)


def overreaches(source: Source) -> Iterator[Edit]:
    """A function that takes in too much, as in `sum(a + 1)` for `sum(a) + 1`."""
    for call in source.each(ast.Call):
        inner = source.operand(call)
        if isinstance(inner, ast.BinOp) and called(call) in {*REDUCERS, "sqrt", "abs", "len"}:
            advice = f"`{called(call)}` is applied too late, to too much of the expression."
            for side in (inner.left, inner.right):
                part = source.around(call, inner, source.of(side))
                yield source.edit(call, source.around(inner, side, part), advice)


def calls(source: Source) -> Iterator[Edit]:
    """The arguments of a call, or two calls of which one works on the other."""
    for call in source.each(ast.Call):
        if len(call.args) > 1:
            swapped = with_fields(call, args=[call.args[1], call.args[0], *call.args[2:]])
            advice = f"The arguments of `{called(call)}` are in the wrong order."
            yield source.edit(call, ast.unparse(swapped), advice)
        inner = source.operand(call)
        if not (isinstance(inner, ast.Call) and {called(call), called(inner)} & REDUCERS):
            continue
        if core := source.operand(inner):
            advice = f"`{called(inner)}` comes before `{called(call)}` here. The order matters."
            first = source.around(call, inner, source.of(core))
            yield source.edit(call, source.around(inner, core, first), advice)
            names = {called(call): called(inner), called(inner): called(call)}
            words = re.split(r"(\w+)", source.around(call, core, "…"))
            renamed = "".join(names.get(word, word) for word in words)
            yield source.edit(call, renamed.replace("…", source.of(core)), advice)


def pairs(source: Source) -> Iterator[Edit]:
    for pair in source.each(ast.Tuple):
        if len(pair.elts) == 2 and not isinstance(source.parents[pair], ast.Subscript):
            swapped = ast.unparse(with_fields(pair, elts=pair.elts[::-1]))
            yield source.edit(pair, swapped, "The two parts of this pair are the wrong way round.")
    for entries in source.each(ast.DictComp):
        swapped = ast.unparse(with_fields(entries, key=entries.value, value=entries.key))
        yield source.edit(entries, swapped, "The keys and the values are swapped.")
