"""Steps that were left out, each as the edit that would put it in."""

import ast
from collections.abc import Iterator
from typing import Any

from ._expressions import KEEPDIMS, OFF_BY_ONE, SIGN
from ._source import Edit, Source, called

_MAKE_PANDAS = {"crosstab", "value_counts"}


def _missing_steps(node: Any, parent: Any) -> Iterator[tuple[str, str]]:
    """What could be done to this node, where it stands, and the advice if that mends it."""
    is_term = isinstance(parent, ast.BinOp | ast.AugAssign | ast.Compare)
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    is_index = isinstance(parent, ast.Subscript) and parent.slice is node
    is_count = called(node) in {"len", "sum", "max", "argmax", "argmin"}
    if isinstance(node, ast.Attribute):
        yield "{}()", "A method is named but not called: its () are missing."
    if called(parent) in {"max", "min", "sum"} and node in parent.args:
        yield "{}.values()", "Going through a dict gives its keys, and its values are wanted."
    if is_term:
        yield "{}[:, None]", KEEPDIMS
        yield "-{}", SIGN
    if is_index:
        yield "slice(None), {}", "This picks rows where columns are wanted."
    if is_count or is_index or isinstance(parent, ast.Return):
        for change in ("{} + 1", "{} - 1"):
            yield change, OFF_BY_ONE
    is_rooted = called(parent) == "sqrt"  # then it is the root that is a step too many
    if (isinstance(node, ast.BinOp) or called(node) in {"norm", "cdist"}) and not is_rooted:
        yield "{} ** 2", "A square is missing here."
    if isinstance(node, ast.BinOp) or called(node) in {"sum", "dot"}:
        yield "__np__.sqrt({})", "A square root is missing here."
    if is_term or is_whole:
        yield "__np__.sum({})", "This still holds several values, where a single number is needed."


def omissions(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.BinOp):
        if not isinstance(getattr(node, "ctx", None), ast.Store):
            for form, advice in _missing_steps(node, source.parents[node]):
                yield source.edit(node, form.format(f"({source.of(node)})"), advice)


def _masks(source: Source) -> list[str]:
    return [f"{name} == {counter}" for name in source.arguments for counter in source.counters]


def selections(source: Source) -> Iterator[Edit]:
    """Inside a loop, a whole argument, one row or a position in place of this turn's rows."""
    masks = _masks(source)
    slices = dict.fromkeys(source.of(part) for part in source.each(ast.Slice) if part.lower)
    for node in source.each(ast.Name):
        if node.id in source.arguments and isinstance(node.ctx, ast.Load):
            advice = f"This takes all of `{node.id}`, where only this turn's rows are wanted."
            for rows in [*masks, *slices]:
                yield source.edit(node, f"{node.id}[{rows}]", advice)
        if node.id in source.counters and isinstance(source.parents[node], ast.Subscript):
            advice = f"This picks the one row at position `{node.id}`, not all with that label."
            for mask in masks:
                yield source.edit(node, mask, advice)
        if node.id in source.counters and isinstance(node.ctx, ast.Load):
            advice = f"`{node.id}` is a position, and what stands at that position is wanted."
            for name in source.arguments:
                yield source.edit(node, f"{name}[{node.id}]", advice)


def _rarer_steps(node: Any, parent: Any) -> Iterator[tuple[str, str]]:
    is_whole = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign)
    is_term = isinstance(parent, ast.BinOp)
    is_looped_over = getattr(parent, "iter", None) is node
    if is_term or is_looped_over or isinstance(parent, ast.Return) or called(parent) == "dot":
        yield "{}.T", "The rows and the columns are the wrong way round here."
    if called(node) == "index" or (is_term and not isinstance(node, ast.BinOp | ast.Call)):
        for change in ("{} + 1", "{} - 1"):
            yield change, OFF_BY_ONE
    if is_whole or called(node) in {"cdist", "einsum", "len"}:
        yield "__np__.sqrt({})", "A square root is missing here."
    if isinstance(node, ast.Compare):
        for test in ("__np__.all({})", "__np__.any({})"):
            yield test, "This gives a True or False for every entry, and a single one is needed."
    is_divisor = is_term and isinstance(parent.op, ast.Div) and parent.right is node
    if is_whole or is_divisor:
        for summary in ("__np__.min({})", "__np__.max({})", "__np__.mean({})"):
            yield summary, "This still holds several values, where a single number is needed."
    is_used = isinstance(parent, ast.BinOp | ast.AugAssign | ast.Compare | ast.Attribute)
    is_other_container = isinstance(node, ast.ListComp) or called(node) in _MAKE_PANDAS
    if is_other_container or (is_used and isinstance(node, ast.Name)):
        yield "__np__.asarray({})", "A list or a pandas object is used as if it were an array."
    if is_looped_over and called(node) != "range":
        yield "sorted(set({}))", "This loop should meet each different value once, and in order."
        yield "range(len({}))", "This loop gives the entries, but they are used as positions."
    if called(parent) in {"range", "zeros", "empty", "full"}:
        yield "len({})", "A size is needed here, and this is the array itself."


def rarer_omissions(source: Source) -> Iterator[Edit]:
    for node in source.values():
        for form, advice in _rarer_steps(node, source.parents[node]):
            yield source.edit(node, form.format(f"({source.of(node)})"), advice)


def divisors(source: Source) -> Iterator[Edit]:
    """Inside a loop, a sum that is not divided by the number of this turn's rows."""
    counts = [f"__np__.sum({mask}){less}" for mask in _masks(source) for less in ("", " - 1")]
    for node in source.each(ast.BinOp):
        if isinstance(node.op, ast.Div):
            advice = "This divides by the wrong count. How many rows went into the sum?"
            for count in counts:
                yield source.edit(node.right, count, advice)
    for call in source.each(ast.Call):
        if called(call) == "sum":
            for count in counts:
                mean = f"{source.of(call)} / ({count})"
                yield source.edit(call, mean, "This is a sum where a mean is wanted.")
