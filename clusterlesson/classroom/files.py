"""Write a file whole, and only where nobody's work would be lost.

A file is ours to replace if its SHA-256 is the one that we recorded on writing it. Most files carry
that record inside, as a stamp: `clusterlesson-stamp-1:` and the digest of the file with the stamp's
digits zeroed. For a file with no room for a stamp, such as a CSV, the caller keeps the record.
"""

import hashlib
import re
import shutil
import uuid
from pathlib import Path

from .errors import ClassroomError

BYTES_STAMP = "clusterlesson-stamp-1:"
BLANK_STAMP = BYTES_STAMP + "0" * 64
_STAMP = re.compile(f"{BYTES_STAMP}[0-9a-f]{{64}}".encode("ascii"))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def stamped(content: bytes) -> bytes:
    """The content with its `BLANK_STAMP` filled in."""
    blank = _STAMP.sub(BLANK_STAMP.encode("ascii"), content)
    return _STAMP.sub((BYTES_STAMP + digest(blank)).encode("ascii"), content)


def is_replaceable(path: Path, recorded: str | None = None) -> bool:
    """Whether nothing is at the path, or a file that is byte for byte as we wrote it."""
    if path.is_symlink():
        return False
    try:
        content = path.read_bytes()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    if recorded:
        return digest(content) == recorded
    return _STAMP.search(content) is not None and content == stamped(content)


def require_replaceable(path: Path, command: str, out: str, recorded: str | None = None) -> None:
    """`out` says what the command's --out names: a file or a folder."""
    if not is_replaceable(path, recorded):
        raise ClassroomError(
            f"{path} was not written by `{command}`, or has been changed since, so it is left "
            f"alone. Move it, or name another {out} with --out."
        )


def can_write(folder: Path) -> bool:
    """Make the folder if need be, and try one file in it.

    `tempfile` will not do: on Windows, where an access list forbids writing, it takes the refusal
    for a clash of names and tries some two billion more.
    """
    probe = folder / f".{uuid.uuid4().hex}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError:
        return False
    return True


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name and rename, so that an interruption leaves no half of a file."""
    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)  # a private file stays private
        partial.replace(path)
    finally:
        if partial.exists():
            partial.unlink()
