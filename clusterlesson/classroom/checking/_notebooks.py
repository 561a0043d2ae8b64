"""Where notebooks set their exercises: `solution` cells, then a `check` cell."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..course import Course

SOLUTION_BOUNDARY = re.compile(r"^[ \t]*# (BEGIN|END) SOLUTION[ \t]*$", re.MULTILINE)
_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*["'](\w+)["']""", re.MULTILINE)
_DEFINED = re.compile(r"^def (\w+)", re.MULTILINE)


def without_boundaries(source: str) -> str:
    """The code of a cell as a reader wants it, less the lines that bound its solution."""
    return "\n".join(line for line in source.splitlines() if not SOLUTION_BOUNDARY.match(line))


def _exercises(notebook: Mapping[str, Any]) -> Iterator[tuple[str, list[str], str]]:
    """Each exercise's name, the code of its solution cells, and that of its check cell."""
    solutions: list[str] = []
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if "solution" in cell["metadata"].get("tags", []):
            solutions.append(without_boundaries(source).strip())
        if cell["cell_type"] == "code" and (names := _CHECK.findall(source)):
            yield from ((name, solutions, source) for name in names)
            solutions = []


def check_cells(notebook: Mapping[str, Any]) -> dict[str, str]:
    """The names of a notebook's exercises, in order, each with the code that checks it."""
    return {name: source for name, _, source in _exercises(notebook)}


def _by_notebook(course: Course) -> Iterator[list[tuple[str, list[str], str]]]:
    for path in sorted(course.folder.glob("*.ipynb")):
        yield list(_exercises(json.loads(path.read_text(encoding="utf-8"))))


def exercise_of(course: Course, function_name: str) -> str | None:
    """The exercise of the course that asks for a function of this name."""
    for exercises in _by_notebook(course):
        for name, solutions, _ in exercises:
            if function_name in _DEFINED.findall("\n".join(solutions)):
                return name
    return None


def stored_solution(course: Course, name: str) -> str:
    """An answer may build on the answers to earlier exercises, so those come in front of it."""
    for exercises in _by_notebook(course):
        earlier: list[str] = []
        for other, solutions, _ in exercises:
            if other == name and solutions:
                code = "\n\n\n".join(solutions)
                for cell in reversed(earlier):
                    if any(re.search(rf"(?<![\w.]){f}\(", code) for f in _DEFINED.findall(cell)):
                        code = f"{cell}\n\n\n{code}"
                return code
            earlier += solutions
    raise FileNotFoundError(f"No lesson holds the solution of {name!r}. Install the course again.")
