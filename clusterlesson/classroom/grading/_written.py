"""Gather the answers that are marked by hand on one page, question by question."""

import html
from collections.abc import Iterator, Sequence

from ..copies import Cell, Key
from ..files import digest
from ._answers import ELSEWHERE, written_questions
from ._display import as_typed, cells_html, tag
from ._result import OTHER_CELLS, Student

_OPENING = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>Written answers</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 52rem; margin: auto; padding: 1rem }
h2 { position: sticky; top: 0; z-index: 1; background: white; border-bottom: 2px solid;
     margin-top: 3rem; font-size: 1.2rem }
h3 { margin-bottom: 0.3rem } h5 { margin: 0.3rem 0 } img { max-width: 100% }
section { border: 1px solid #bbb; padding: 0 0.8rem; contain: paint; overflow-x: auto }
pre { padding: 0 0.6rem; border-left: 3px solid #bbb; white-space: pre-wrap }
aside { background: #eef3f8; padding: 0.1rem 0.8rem } summary { color: #555; cursor: pointer }
h3, h5 { scroll-margin-top: 3rem }
pre.code { background: #f3f3f3 }
table { border-collapse: collapse; margin: 0.8rem 0 } td, th { padding: 0.1rem 0.6rem }
</style>
<h1>Written answers</h1>
<p>Outputs are shown as they were handed in. They were not computed again.</p>"""


def answers_page(keys: Sequence[Key], students: Sequence[Student]) -> bytes:
    parts = {name: part for key in keys for name, part in key.written.items()}
    questions = {name: cells for key in keys for name, cells in written_questions(key).items()}
    lines = [_OPENING]
    for name, part in parts.items():
        lines.append(tag("h2", f"{name} (out of {part.points:g})"))
        lines.append(f"<aside>{cells_html(questions[name], None)}</aside>")
        for student in students:
            if name in student.answers:
                lines += [_name(student, name), *_versions(student, name), *_see_also(student)]
        if silent := [student for student in students if name not in student.answers]:
            lines.append(tag("h3", "No answer here"))
            lines += [_where_to_look(student, list(parts)) for student in silent]
    if others := [student for student in students if student.wrote_elsewhere]:
        lines.append(tag("h2", ELSEWHERE))
        for student in others:
            lacks_a_part = bool(parts.keys() - student.answers.keys())
            lines += [_name(student, ELSEWHERE), *_versions(student, ELSEWHERE)]
            lines += [*_other_cells(student, is_open=lacks_a_part), *_beside(student)]
    return "\n".join([*lines, "</html>\n"]).encode("utf-8", "backslashreplace")


def _anchor(student: Student, part: str) -> str:
    return digest(f"{student.name}\n{part}".encode(errors="replace"))


def _name(student: Student, part: str) -> str:
    return tag(f'h3 id="{_anchor(student, part)}"', student.name)


def _where_to_look(student: Student, parts: Sequence[str]) -> str:
    places = [part for part in parts if part in student.answers]
    places += [ELSEWHERE] if student.wrote_elsewhere else []
    links = [tag(f'a href="#{_anchor(student, place)}"', place) for place in places]
    advice = f"look in {'; '.join(links)}" if links else "no words were found"
    files = f" ({', '.join(student.unread)})" if student.unread else ""
    return f"<p>{html.escape(student.name)}: {advice}{html.escape(files)}</p>"


def _see_also(student: Student) -> Iterator[str]:
    """An answer in its place may only say where the real one is."""
    places = list(student.unread)
    if student.submission.typed or student.submission.comments:
        places.append("what they typed into the platform")
    if ELSEWHERE in student.answers:
        places.append("their words elsewhere in the notebook")
    if places:
        link = tag(f'a href="#{_anchor(student, ELSEWHERE)}"', ", ".join(places))
        yield f"<p>See also {link}.</p>"


def _versions(student: Student, part: str) -> Iterator[str]:
    for answer in student.answers.get(part, []):
        if len(student.submission.works) > 1:
            yield tag("h5", f"In {answer.work.name}")
        yield _boxed(cells_html(answer.cells, answer.work.home)) + as_typed(answer.cells)


def _other_cells(student: Student, is_open: bool) -> Iterator[str]:
    if OTHER_CELLS in student.answers:
        yield f"<details{' open' * is_open}>{tag('summary', OTHER_CELLS)}"
        yield from _versions(student, OTHER_CELLS)
        yield "</details>"


def _beside(student: Student) -> Iterator[str]:
    submission = student.submission
    for kind, text in [*submission.typed, *(("text/plain", c) for c in submission.comments)]:
        yield tag("h5", "Typed into the platform")
        yield _boxed(cells_html([Cell("code", "", "", [], [{"data": {kind: text}}])], None))
    for name in student.unread:
        if name in submission.texts:
            yield tag("h5", f"In {name}") + _boxed(tag("pre", submission.texts[name]))
    if unshown := [name for name in student.unread if name not in submission.texts]:
        yield tag("p", f"Open from their submission: {', '.join(unshown)}")
    for note in submission.notes:
        yield tag("p", f"Not shown here: {note}")


def _boxed(markup: str) -> str:
    return f"<section>{markup}</section>"
