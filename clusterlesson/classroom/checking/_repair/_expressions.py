"""Slips within an expression, each as the edit that would undo it."""

import ast
import re
from collections.abc import Iterator

from .._describe import cut_short
from ._source import Edit, Source, called, with_fields
from ._words import INTEGERS, SIZE

REDUCERS = {"sum", "mean", "median", "min", "max", "argmin", "argmax", "norm", "var", "std"}
REDUCERS |= {"all", "any", "amin", "amax", "average"}
_OPERATIONS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}
OFF_BY_ONE = "A number is off by one: it needs a 1 added or taken away."
SIGN = "A sign is wrong. Compare the line with the formula."
KEEPDIMS = (
    "A value for each row is lined up with the columns instead. It must stay a column, as "
    "keepdims=True or [:, None] makes it."
)
_RANGE = (
    "A range or a slice is off by one. It begins at its start, 0 by default, and stops just "
    "before its end."
)


def _with_option(source: Source, call: ast.Call, option: str, advice: str) -> Edit:
    """Nested calls can each gain one, since only the closing bracket is touched."""
    end = source.span(call)[1] - 1
    text = f", {option}" if call.args or call.keywords else option
    return Edit(source, end, end, text, advice, end)


def options(source: Source) -> Iterator[Edit]:
    for call in source.each(ast.Call):
        name = called(call)
        has_axis = any(keyword.arg == "axis" for keyword in call.keywords)
        if name == "linear_sum_assignment":
            advice = f"This is the worst matching. {name} minimises unless maximize=True."
            yield _with_option(source, call, "maximize=True", advice)
        elif name in REDUCERS:
            if not has_axis:
                advice = f"`{name}` has no axis here, so it gives no value for each row or column."
                for axis in ("0", "1", "1, keepdims=True"):
                    yield _with_option(source, call, f"axis={axis}", advice)
            yield _with_option(source, call, "keepdims=True", KEEPDIMS)


def fixed_numbers(source: Source) -> Iterator[Edit]:
    """A number typed in, or kept in the notebook, that should come from the arguments."""
    for node in source.each(ast.Constant | ast.Name):
        text = source.of(node)
        if called(source.parents[node]) == "range" and node in source.parents[node].args[2:]:
            continue  # the size of a block is the learner's to choose
        if source.function.outside.get(text) == "number":
            advice = f"Your function reads `{text}` from the notebook."
        elif text in source.defaulted:
            advice = f"`{text}` keeps its default value, which suits only some data."
        elif text.isdigit() and int(text) > 1:
            advice = f"The number {text} is fixed in your code, and suits only some data."
        else:
            continue
        for form in ("len({})", "len({}) + 1", "len(set({}))", "{}.shape[1]", "len({}) - 1"):
            for name in source.arguments:
                yield source.edit(node, form.format(name), f"{advice} Use the arguments.")


def ranges(source: Source) -> Iterator[Edit]:
    bounds = [end for part in source.each(ast.Slice) for end in (part.lower, part.upper) if end]
    for call in source.each(ast.Call):
        if called(call) in {"range", "arange"}:
            bounds += call.args
    for bound in bounds:
        if source.of(bound).isdigit() and int(source.of(bound)) > 2:
            continue  # any other fixed size would be as wrong
        for change in ("+ 1", "- 1"):
            yield source.edit(bound, f"({source.of(bound)}) {change}", _RANGE)


def sizes(source: Source) -> Iterator[Edit]:
    for call in source.each(ast.Call):
        inner = source.operand(call)
        if inner and called(call) == "len":
            advice = (
                "`len` counts all the entries, a mask's False ones too, or a table's rows. What "
                "they add up to is wanted."
            )
            yield source.edit(call, f"__np__.asarray({source.of(inner)}).sum()", advice)
            advice = "This takes the wrong size: of the rows, where that of the columns is wanted."
            yield source.edit(call, f"({source.of(inner)}).shape[1]", advice)
            for size in ("({}).size", "len(set({}))"):
                yield source.edit(call, size.format(source.of(inner)), SIZE)
        elif inner and called(call) in {"sum", "count_nonzero"}:
            advice = (
                f"`{cut_short(source.of(call), 60)}` adds the values up, or counts only those that "
                "are True. The number of all the entries is wanted."
            )
            yield source.edit(call, f"len({source.of(inner)})", advice)


def _is_overwritten(source: Source, name: ast.Name) -> bool:
    """Whether it is read by a statement, in a loop, that also writes to a part of it."""
    line: ast.AST = name
    while not isinstance(line, ast.stmt):
        line = source.parents[line]
    if not (isinstance(line, ast.Assign) and source.is_in_loop(line)):
        return False
    return source.of(line).startswith(f"{name.id}[") and name in ast.walk(line.value)


def variables(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Name):
        if node.id in source.variables and isinstance(node.ctx, ast.Load):
            advice = f"`{node.id}` is not the variable that is needed here."
            if _is_overwritten(source, node):
                advice = f"`{node.id}` is read while the loop is changing it. Read the original."
            for other in source.variables:
                if other != node.id:
                    yield source.edit(node, other, advice)
    for node in source.each(ast.Constant):
        advice = f"`{node.value}` stays the same, where something should move on with the loop."
        for counter in source.counters:
            yield source.edit(node, counter, advice)


def formulas(source: Source) -> Iterator[Edit]:
    """The wrong operation, or a factor left out."""
    for node in source.each(ast.BinOp):
        if sign := _OPERATIONS.get(type(node.op)):
            advice = f"`{sign}` is not the operation that is needed here."
            for other in _OPERATIONS:
                yield source.edit(node, ast.unparse(with_fields(node, op=other())), advice)
        for name in source.arguments:
            advice = f"`{name}` is left out of this formula."
            yield source.edit(node, f"({source.of(node)}) * {name}", advice)
            advice = f"A division by the length of `{name}` is left out of this formula."
            yield source.edit(node, f"({source.of(node)}) / len({name})", advice)


def surplus(source: Source) -> Iterator[Edit]:
    for call in source.each(ast.Call):
        # A table that is too small is mended by any larger size, such as the number of rows.
        counts_values = called(call) in {"set", "unique"} and called(source.parents[call]) == "len"
        if (inner := source.operand(call)) and not counts_values:
            yield source.edit(call, source.of(inner), f"`{called(call)}` is a step too many here.")
    for node in source.each(ast.BinOp):
        if isinstance(node.right, ast.Constant):
            step = " ".join(source.of(node).split()[-2:])  # the sign and the number
            yield source.edit(node, source.of(node.left), f"`{step}` is a step too many here.")


def number_types(source: Source) -> Iterator[Edit]:
    for call in source.each(ast.Call):
        if re.fullmatch(r"\w+_like|copy|array|asarray|arange|to_numpy", called(call)):
            yield source.edit(call, f"__np__.array({source.of(call)}, float)", INTEGERS)
        elif called(call) in {"zeros", "empty", "ones"}:
            advice = "This array holds floats, which cannot serve as positions."
            yield source.edit(call, f"{source.of(call)}.astype(int)", advice)


def surplus_terms(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.BinOp):
        if sign := _OPERATIONS.get(type(node.op)):
            advice = f"The step with `{sign}` does not belong here. Compare it with the formula."
            yield source.edit(node, source.of(node.left), advice)
            if sign in "+*":
                yield source.edit(node, source.of(node.right), advice)


def numbers(source: Source) -> Iterator[Edit]:
    for node in source.each(ast.Constant):
        if type(node.value) not in (int, float):
            continue
        if called(source.parents[node]) == "range":
            advice = "The loop stops after a fixed number of turns, too few for some data."
            yield source.edit(node, "50", advice)
        advice = f"`{node.value}` stays the same, where something should move on with the loop."
        for counter in source.counters:
            yield source.edit(node, f"{counter} + {node.value}", advice)
        advice = f"The number {node.value} is not the one that is needed here."
        for other in dict.fromkeys([node.value + 1, node.value - 1, 0, 2, 0.5]):
            yield source.edit(node, str(other), advice)
