"""Wording shared by errors and warnings."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


def shown(text: str) -> str:
    """A name or a cell in quotes, cut to fit a message."""
    return repr(text if len(text) <= 80 else text[:77] + "...")


def listing(names: Sequence[str], most: int = 30) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + rest


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


@contextmanager
def reporting(path: Path) -> Iterator[list[str]]:
    """Put the file's name on errors, and turn the notes collected into warnings.

    To be used directly in a public function: the warnings point at that function's caller.
    """
    notes: list[str] = []
    try:
        yield notes
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    except OSError as error:
        raise ValueError(
            f"{error.filename or path} cannot be opened ({error.strerror or error}). Close any "
            "program that has it open, and check that you have permission to use it."
        ) from error
    for note in notes:
        warnings.warn(f"{path.name}: {note}", UserWarning, stacklevel=4)
