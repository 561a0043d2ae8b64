"""Gather the answers that are marked by hand on one page, question by question."""

from collections.abc import Iterator, Mapping, Sequence

from ..copies import Cell
from ._display import cells_html, tag
from ._result import ELSEWHERE, Student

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
pre.code { background: #f3f3f3 }
table { border-collapse: collapse; margin: 0.8rem 0 } td, th { padding: 0.1rem 0.6rem }
</style>
<h1>Written answers</h1>
<p>Outputs are shown as they were handed in. They were not computed again.</p>"""


def answers_page(parts: Mapping[str, float], students: Sequence[Student]) -> bytes:
    lines = [_OPENING]
    for part, points in parts.items():
        lines.append(tag("h2", f"{part} (out of {points:g})"))
        for student in students:
            if part in student.answers:
                lines += [tag("h3", student.name), *_versions(student, part)]
        if silent := [student.name for student in students if part not in student.answers]:
            lines += [tag("h3", "No answer here"), tag("p", "; ".join(silent))]
    if others := [student for student in students if student.wrote_elsewhere]:
        lines.append(tag("h2", ELSEWHERE))
        for student in others:
            lines += [tag("h3", student.name), *_versions(student, ELSEWHERE), *_beside(student)]
    return "\n".join([*lines, "</html>\n"]).encode("utf-8", "backslashreplace")


def _versions(student: Student, part: str) -> Iterator[str]:
    for answer in student.answers.get(part, []):
        if len(student.submission.works) > 1:
            yield tag("h5", f"In {answer.work.name}")
        yield _boxed(cells_html(answer.cells, answer.work.home))


def _beside(student: Student) -> Iterator[str]:
    for kind, text in student.submission.typed:
        yield tag("h5", "Typed into the platform")
        yield _boxed(cells_html([Cell("code", "", "", [], [{"data": {kind: text}}])], None))
    if documents := student.submission.documents:
        yield tag("p", f"Open from their submission: {', '.join(documents)}")


def _boxed(markup: str) -> str:
    return f"<section>{markup}</section>"
