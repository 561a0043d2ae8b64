"""Turn the ways in which nbgrader and Otter mark a solution into ours, or refuse the notebook."""

import ast
import copy
import re

from nbformat import NotebookNode

from ..checking import SOLUTION_BOUNDARY, without_boundaries
from ..errors import ClassroomError
from ._notebook import tags

_BOUNDARY = re.compile(
    r"^([ \t]*)#+[ \t]*(BEGIN|END) SOLUTION(?: NO PROMPT)?[ \t#]*$", re.MULTILINE | re.IGNORECASE
)
_HIDDEN_TESTS = re.compile(
    r"^[ \t]*#+ *BEGIN HIDDEN TESTS.*?^[ \t]*#+ *END HIDDEN TESTS[ \t#]*$\n?",
    re.MULTILINE | re.DOTALL,
)
_SOLUTION_LINE = re.compile(r"^([ \t]*)([^#\s].*?)#+ *SOLUTION(?: NO PROMPT)?[ \t]*$", re.MULTILINE)
# Whatever any of these tools might mean as a mark, in any kind of cell and of comment.
_ANY_MARKER = re.compile(
    r"(?i:^[^\w\n]*(?:BEGIN|END)[ _](?:SOLUTION|HIDDEN[ _]TESTS?|TESTS|MARK SCHEME)[^\w\n]*$)"
    r"|(?:BEGIN|END)[ _](?:SOLUTION|HIDDEN)|(?:#|\*\*) *(?:SOLUTION|HIDDEN)\b",
    re.MULTILINE,
)


def with_our_boundaries(original: NotebookNode, name: str) -> NotebookNode:
    """A copy with the same cells, from which `student_version` takes every solution."""
    notebook = copy.deepcopy(original)
    for number, cell in enumerate(notebook.cells, 1):
        cell.source = re.sub(r"\r\n?", "\n", cell.source)
        if cell.cell_type == "code":
            cell.source = _BOUNDARY.sub(_our_boundary, _HIDDEN_TESTS.sub("", cell.source))
            cell.source = _SOLUTION_LINE.sub(_as_region, cell.source)
        has_region = cell.cell_type == "code" and SOLUTION_BOUNDARY.search(cell.source)
        if cell.metadata.get("nbgrader", {}).get("solution") and not has_region:
            cell.metadata.tags = list(dict.fromkeys([*tags(cell), "written"]))
        if _goes_whole(cell):
            continue
        rest = without_boundaries(cell.source) if has_region else cell.source
        if found := _ANY_MARKER.search(rest):
            raise ClassroomError(
                f"{name}, cell {number}: `{found[0].strip()}` marks something that students must "
                "not see, but not clearly where it ends. Put code between `# BEGIN SOLUTION` and "
                "`# END SOLUTION` lines in one cell, give a model answer a cell of its own with "
                "the tag `written`, and delete anything else that is not for students."
            )
    return notebook


def bounds_a_solution(source: str) -> bool:
    return bool(_BOUNDARY.search(source))


def _goes_whole(cell: NotebookNode) -> bool:
    return "written" in tags(cell) or ("solution" in tags(cell) and cell.cell_type != "code")


def _our_boundary(line: re.Match[str]) -> str:
    return f"{line[1]}# {line[2].upper()} SOLUTION"


def _as_region(line: re.Match[str]) -> str:
    """Otter's `x = 1  # SOLUTION`. One line of a longer statement is left, and so refused."""
    indent, code = line[1], line[2].rstrip()
    before = line.string[: line.start()]
    try:
        ast.parse(code)
    except SyntaxError:
        return line[0]
    if sum(map(before.count, "([{")) > sum(map(before.count, ")]}")) or before.endswith("\\\n"):
        return line[0]
    return f"{indent}# BEGIN SOLUTION\n{indent}{code}\n{indent}# END SOLUTION"
