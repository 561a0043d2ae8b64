"""Where the lessons are, in a wheel and in a checkout."""

from pathlib import Path

_PATTERN = "[0-9][0-9]_*.ipynb"


def lessons_folder() -> Path:
    """`lessons` inside an installed package, else `notebooks` beside a checked-out one."""
    package = Path(__file__).resolve().parent
    packaged = package / "lessons"
    return packaged if packaged.is_dir() else package.parent / "notebooks"


def lesson_paths() -> list[Path]:
    """The lessons' notebooks, in teaching order."""
    return sorted(lessons_folder().glob(_PATTERN))
