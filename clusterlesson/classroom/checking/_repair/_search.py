"""Try edits, the likeliest first, until one mends the answer."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, pairwise, takewhile

import numpy as np

from ...runner import Answer
from .._exercise import CourseExercise
from .._trial import try_case
from . import _expressions, _omissions, _orders, _statements, _words
from ._source import Edit, Source, sources

_Rule = Callable[[Source], Iterator[Edit]]

# The search is bounded by a count, so that a slow or busy computer gives the same advice.
_MOST_TRIES = 3000  # a try takes about a millisecond
_MOST_LAST_TRIES = 1000  # pairs of edits are many, and seldom mend
_MOST_SECONDS = 5.0  # of the processor: for an answer so slow that its author would tire of waiting
_MOST_TURNS = 300  # of the `while` loops in an edited function
_MOST_STEPS = 500_000  # of its `for` loops: enough to visit each row and centre of a large case

# An edit can make up for a slip without removing it, so the vaguer rules come last.
_COMMON: list[_Rule] = [
    _statements.loop_edges,
    _statements.loop_sources,
    _statements.unused,
    partial(_words.swaps, _words.COMMON),
    _expressions.options,
    _expressions.ranges,
    _orders.sides,
    _expressions.fixed_numbers,
    _expressions.sizes,
    _orders.brackets,
    _orders.reaches,
]
_RULES: list[_Rule] = [
    *_COMMON,
    _statements.lost_values,
    _expressions.number_types,
    _omissions.omissions,
    _omissions.selections,
    _orders.arguments,
    _statements.loop_contents,
    _orders.overreaches,
    _orders.calls,
    _expressions.variables,
    _expressions.surplus,
    _orders.pairs,
    partial(_words.swaps, _words.RARER),
    _statements.assignments,
    _expressions.formulas,
    _omissions.rarer_omissions,
    _omissions.divisors,
]
_VAGUE: list[_Rule] = [
    _statements.sequence,
    _expressions.surplus_terms,
    _expressions.numbers,
]


def repairs(
    exercise: CourseExercise, answer: Answer, failed_at: int, *, is_last_resort: bool
) -> Iterator[Edit]:
    """The first edit that mends the answer, if any does. `failed_at` numbers a case that it fails.

    Where two lines clash, either can be the faulty one. So the same kind of edit on another line
    follows, if that mends the answer too. The last resort is a shorter search: among the vague
    edits, and then any two common edits.
    """
    tries = iter(range(_MOST_LAST_TRIES if is_last_resort else _MOST_TRIES, 0, -1))
    deadline = time.thread_time() + answer.seconds + _MOST_SECONDS
    functions = list(sources(answer))
    cases = list(exercise.worked_cases)
    large = cases[-1][0] if exercise.most_bytes else None  # the case that measures memory
    if cases[failed_at][0] is not large:
        cases.insert(0, cases.pop(failed_at))

    def may_try(_: object) -> bool:
        return next(tries, 0) > 0 and time.thread_time() + answer.seconds < deadline

    def edits_by(rules: list[_Rule]) -> list[Edit]:
        return [edit for rule in rules for source in functions for edit in rule(source)]

    def mends(edits: list[Edit]) -> bool:
        texts = {}
        for source in functions:
            own = [edit for edit in edits if edit.source is source]
            if own or source.has_while:
                texts[source.number] = source.edited(own)
        for case, expected in cases:
            if not try_case(exercise, answer, case, expected, edits=texts, names=_names()).right:
                return False
        if large and exercise.most_bytes:
            peak = answer.call(large, measure="peak bytes", edits=texts, names=_names()).measured
            return peak <= exercise.most_bytes
        return True

    edits = edits_by(_VAGUE if is_last_resort else _RULES)
    groups = _repeated(edits)
    if is_last_resort:
        groups = chain(groups, map(list, combinations(edits_by(_COMMON), 2)))
    if first := next((edit for edit in takewhile(may_try, edits) if mends([edit])), None):
        yield first
        alike = (edit for edit in edits[edits.index(first) :] if edit.advice == first.advice)
        for other in takewhile(may_try, alike):
            if other.line != first.line and mends([other]):
                yield other
                return
    else:
        for group in takewhile(may_try, filter(_are_apart, groups)):
            if mends(group):
                yield group[0]
                return


def _are_apart(edits: list[Edit]) -> bool:
    ordered = sorted(edits, key=lambda edit: (edit.source.number, edit.start))
    neighbours = [(one, other) for one, other in pairwise(ordered) if one.source is other.source]
    return all(one.end <= other.start and one.start < other.start for one, other in neighbours)


def _names() -> dict[str, object]:
    """What edited code can use. `__turn__` and `__step__` raise when their counts run out."""
    return {
        "__np__": np,
        "__turn__": iter(range(1, _MOST_TURNS)).__next__,
        "__step__": iter(range(_MOST_STEPS)).__next__,
    }


def _repeated(edits: list[Edit]) -> Iterator[list[Edit]]:
    """The same change in two places, or in all that allow it, since a slip is often a habit."""
    groups = defaultdict(list)
    for edit in edits:
        old = edit.source.text[edit.start : edit.end]
        is_removal = edit.text.startswith("(") and edit.text[1:-1] in old
        change = "" if is_removal else edit.text.replace(old, "", 1)
        groups[edit.source, edit.advice, change].append(edit)
    for group in groups.values():
        group.sort(key=lambda edit: edit.start)
        yield from map(list, combinations(group[:6], 2))
        if len(group) > 2:
            yield group
