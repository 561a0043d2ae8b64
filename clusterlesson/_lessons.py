"""Where the lessons are, in a wheel and in a checkout, and how they mark their solutions."""

import re
from pathlib import Path

_PATTERN = "[0-9][0-9]_*.ipynb"
SOLUTION_MARKER = re.compile(r"^[ \t]*# (BEGIN|END) SOLUTION[ \t]*$", re.MULTILINE)


def lessons_folder() -> Path:
    """`lessons` inside an installed package, else `notebooks` beside a checked-out one."""
    package = Path(__file__).resolve().parent
    packaged = package / "lessons"
    return packaged if packaged.is_dir() else package.parent / "notebooks"


def lesson_paths() -> list[Path]:
    """The lessons' notebooks, in teaching order."""
    return sorted(lessons_folder().glob(_PATTERN))


def without_solution_markers(source: str) -> str:
    """The code of a cell as a reader wants it, less the lines that mark its solution."""
    return "\n".join(line for line in source.splitlines() if not SOLUTION_MARKER.match(line))
