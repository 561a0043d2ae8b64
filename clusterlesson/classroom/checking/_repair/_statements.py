"""Slips in a whole statement, or in its place, each as the edit that would undo it."""

import ast
import textwrap
from collections.abc import Iterator
from typing import Any

from ._source import Edit, Source, called, with_fields

_EARLY = "The `return` is inside the loop, so the function ends in the loop's first turn."
_BOTH = "Both branches `return`, so the loop never gets beyond its first turn."
_AFRESH = "This is set afresh at every turn of the loop, which loses the earlier turns."
_INSIDE = "This line is inside the loop, so it runs at every turn. It belongs after it."
_ONCE = "This is set only once, before the loop, but each turn needs it set afresh."
_LATE = "This line is after the loop, so it sees only the last turn. It belongs inside."


def _rewritten(source: Source, old: list[Any], new: list[Any], advice: str, about: ast.AST) -> Edit:
    """Replace a run of statements."""
    lines = "\n".join(map(ast.unparse, new))
    text = textwrap.indent(lines, " " * old[0].col_offset).lstrip()
    start, end = source.span(old[0])[0], source.span(old[-1])[1]
    return Edit(source, start, end, text, advice, source.span(about)[0])


def loop_edges(source: Source) -> Iterator[Edit]:
    """A statement on the wrong side of a loop's edge."""
    for loop in source.each(ast.For | ast.While):
        *earlier, last = loop.body
        if earlier and isinstance(last, ast.Return):
            yield _rewritten(source, [loop], [with_fields(loop, body=earlier), last], _EARLY, last)
        if isinstance(last, ast.If) and last.orelse and isinstance(last.orelse[-1], ast.Return):
            shorter = with_fields(loop, body=[*earlier, with_fields(last, orelse=[])])
            yield _rewritten(source, [loop], [shorter, *last.orelse], _BOTH, last.orelse[-1])
        for line in earlier:
            if isinstance(line, ast.Assign):
                rest = with_fields(loop, body=[other for other in loop.body if other is not line])
                yield _rewritten(source, [loop], [line, rest], _AFRESH, line)
        block = source.block_of(loop)
        following = block[block.index(loop) + 1 :][:3]
        for count in range(1, len(following) + 1):
            after = following[:count]
            longer = with_fields(loop, body=[*loop.body, *after])
            yield _rewritten(source, [loop, *after], [longer], _LATE, after[0])


def loop_contents(source: Source) -> Iterator[Edit]:
    """Lines that run at every turn and should run once, or the reverse."""
    for loop in source.each(ast.For | ast.While):
        for keep in reversed(range(1, len(loop.body))):
            shorter = with_fields(loop, body=loop.body[:keep])
            moved = loop.body[keep:]
            advice = _EARLY if isinstance(moved[-1], ast.Return) else _INSIDE
            yield _rewritten(source, [loop], [shorter, *moved], advice, moved[0])
        block = source.block_of(loop)
        for line in block[: block.index(loop)]:
            if isinstance(line, ast.Assign):
                longer = with_fields(loop, body=[line, *loop.body])
                yield _rewritten(source, [loop], [longer], _ONCE, line)


def lost_values(source: Source) -> Iterator[Edit]:
    for line in source.each(ast.Expr):
        advice = "This line works out a new value, and then drops it. Assign it to a name."
        for name in source.variables:
            yield source.edit(line, f"{name} = {source.of(line)}", advice)
    for line in source.each(ast.Assign):
        if isinstance(entry := line.targets[0], ast.Subscript):
            so_far = f"{source.of(entry.value)}.get({source.of(entry.slice)}, 0)"
            added = f"{source.of(entry)} = {so_far} + ({source.of(line.value)})"
            yield source.edit(line, added, "`=` replaces this key's total at each turn. Add to it.")
        elif source.of(entry) in source.counters:
            advice = (
                "Assigning to a loop's variable only moves the name. The array stays as it was."
            )
            yield source.edit(line, f"{source.of(entry)}[...] = {source.of(line.value)}", advice)


def unused(source: Source) -> Iterator[Edit]:
    """A result kept under a new name, often a misspelling, when it should replace an old one."""
    read = {node.id for node in source.each(ast.Name) if isinstance(node.ctx, ast.Load)}
    for line in source.each(ast.Assign):
        if isinstance(target := line.targets[0], ast.Name) and target.id not in read:
            advice = f"`{target.id}` is set here, and never used. Is that the name you meant?"
            for name in source.variables:
                yield source.edit(line, f"{name} = {source.of(line.value)}", advice)


def loop_sources(source: Source) -> Iterator[Edit]:
    for loop in source.each(ast.For | ast.comprehension):
        if (name := source.of(loop.iter)) in source.arguments:
            advice = "This loop should meet each different value once, and in order."
            yield source.edit(loop.iter, f"sorted(set({name}))", advice)
        advice = "A loop cannot run over a number, only over a `range` of it."
        yield source.edit(loop.iter, f"range({name})", advice)
        if isinstance(loop.target, ast.Tuple):
            advice = "This loop is written for pairs, but is not given the pairs that it expects."
            for form in ("zip(*{})", "{}.items()", "enumerate({})"):
                yield source.edit(loop.iter, form.format(name), advice)


def assignments(source: Source) -> Iterator[Edit]:
    for line in source.each(ast.Assign):
        target = source.of(line.targets[0])
        value = source.of(line.value)
        advice = "This makes no copy: both names now stand for one array, and change together."
        yield source.edit(line, f"{target} = ({value}).copy()", advice)
        if called(line.value) in {"append", "sort", "extend"}:
            advice = "This method works in place and gives None, so do not assign its result."
            yield source.edit(line, value, advice)
        if source.is_in_loop(line):
            advice = "Each turn of the loop replaces the last one's result. Keep the best so far."
            for best in ("minimum", "maximum"):
                yield source.edit(line, f"{target} = __np__.{best}({target}, {value})", advice)
            if isinstance(source.parents[line], ast.If):
                advice = "The loop goes on after its first find, and a later one replaces it."
                yield source.edit(line, f"{source.of(line)}; break", advice)
    for line in source.each(ast.AugAssign):
        whole = ast.unparse(ast.BinOp(line.target, line.op, line.value))
        advice = "This works in place, so it alters the original, and keeps integers as integers."
        yield source.edit(line, f"{source.of(line.target)} = {whole}", advice)
    for line in source.each(ast.Expr):
        text = source.of(line)
        yield source.edit(line, f"return {text}", "This line's `return` is missing.")
        yield source.edit(line, text.replace(" == ", " = ", 1), "`==` compares. It cannot assign.")


def sequence(source: Source) -> Iterator[Edit]:
    """Two lines in the wrong order, or a line or a condition too many."""
    for line in source.each(ast.stmt):
        block = source.block_of(line)
        if line is not block[-1]:
            after = block[block.index(line) + 1]
            if not isinstance(after, ast.Return):
                advice = "This step and the next are in the wrong order."
                yield _rewritten(source, [line, after], [after, line], advice, line)
    for line in source.each(ast.If):
        if source.is_in_loop(line) and not line.orelse:
            advice = "This condition leaves out turns that should count."
            yield _rewritten(source, [line], line.body, advice, line)
    for line in source.each(ast.Assign | ast.AugAssign | ast.Break):
        yield source.edit(line, "pass", "This line is a step too many.")
