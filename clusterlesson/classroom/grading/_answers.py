"""Find the written questions in a key, and all that a student added to their copy of it."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Sequence

from ..copies import Cell, Key, sections

ELSEWHERE = "Elsewhere in the submission"
# `handout` adds these cells, and a key has them in another form or not at all.
_SET_UP = re.compile(r"# Run this cell.*(\n(?![ \t]*#).*)*")
_MORE_THAN_A_NAME = re.compile(r"\S\s+\S|[^\x00-\x7f]")  # Chinese, for one, has no spaces


def written_questions(key: Key) -> dict[str, list[Cell]]:
    """The handout's prose under each part's heading, and any that leads up to it from above."""
    questions: dict[str, list[Cell]] = {part: [] for part in key.written}
    since_last_answer: list[Cell] = []
    for heading, cell in sections(key.cells, key.cells):
        part = key.part_name(heading)
        if cell.is_written or "exercise" in cell.tags:
            if part in questions:
                questions[part][:0] = since_last_answer
            since_last_answer = []
        elif cell.kind == "markdown":
            questions.get(part, since_last_answer).append(cell)
    return questions


def written_answers(cells: Sequence[Cell], key: Key) -> dict[str, list[Cell]]:
    """For each part, its cells wherever they were moved, and whatever is new under its heading.

    Other new prose is kept too, since a student may have changed the headings.
    """
    if not key.written:
        return {}
    given = _given(key)
    homes = {id: part for part, written in key.written.items() for id in written.cell_ids}
    answers: dict[str, list[Cell]] = {}
    for heading, cell in sections(cells, key.cells):
        part = homes.get(cell.id, key.part_name(heading))
        if cell.source.strip() in given or _is_checked(cell):
            continue
        if part in key.written:
            answers.setdefault(part, []).append(cell)
        elif cell.kind != "code" or cell.is_written:
            answers.setdefault(ELSEWHERE, []).append(cell)
    return answers


def other_cells(cells: Sequence[Cell], key: Key) -> list[Cell]:
    """The student's own cells that `written_answers` leaves, but for an exercise's bare code."""
    given = _given(key)
    taken = {id(cell) for answer in written_answers(cells, key).values() for cell in answer}
    given_words = {words for cell in key.cells if _is_checked(cell) for words in _words(cell)}
    return [
        cell
        for cell in cells
        if id(cell) not in taken
        and cell.source.strip() not in given
        and not _SET_UP.fullmatch(cell.source)
        and (not _is_checked(cell) or cell.outputs or _words(cell) - given_words)
    ]


def _given(key: Key) -> set[str]:
    return {cell.source.strip() for cell in key.cells} | {""}


def _is_checked(cell: Cell) -> bool:
    return "exercise" in cell.tags and not cell.is_written


def _words(cell: Cell) -> set[str]:
    """A code cell's comments and phrases in quotes, or all of it if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(cell.source)))
        tokens = list(tokenize.generate_tokens(io.StringIO(cell.source).readline))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return {cell.source}
    comments = {token.string.strip() for token in tokens if token.type == tokenize.COMMENT}
    quoted = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    return comments | set(filter(_MORE_THAN_A_NAME.search, quoted))
