"""Save the results, and name the remedy when the grader's machine refuses."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import ClassroomError
from ..files import write_whole

DISK_IS_FULL = (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in DISK_IS_FULL:
            remedy = "Make room on that disk"
        elif isinstance(error, PermissionError):
            remedy = "Close it if it is open in Excel or another program, or else make it writable"
        else:
            remedy = "Mend that, or name another file with --out"
        raise ClassroomError(
            f"{path} cannot be written ({error.strerror or error}). {remedy}. Then run this "
            "command again, before you upload anything."
        ) from error


def require_free(path: Path) -> None:
    """Do to a file what replacing it needs, and change nothing. Windows refuses if it is open."""
    with writing_to(path):
        path.open("r+b").close()
        path.replace(path)  # some programs share a file for writing, but not for renaming


def save(path: Path, content: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
