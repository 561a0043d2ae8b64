"""Tell a file that we wrote, and nobody has changed, from every other file.

Each file carries its own bookkeeping: a stamp, `clusterlesson-stamp-1:` and the SHA-256 of the
file with that digest zeroed. The 1 is the format's version. A file whose stamp is missing,
damaged or of another format counts as somebody's work.
"""

import hashlib
import re
import uuid
from pathlib import Path

_PREFIX = "clusterlesson-stamp-1:"
_STAMP = re.compile(f"{_PREFIX}[0-9a-f]{{64}}".encode("ascii"))
BLANK_STAMP = _PREFIX + "0" * 64


def stamped(text: str) -> bytes:
    """The text as UTF-8, with its `BLANK_STAMP` filled in."""
    return _restamped(text.encode("utf-8"))


def _restamped(content: bytes) -> bytes:
    digest = hashlib.sha256(_STAMP.sub(BLANK_STAMP.encode("ascii"), content)).hexdigest()
    return _STAMP.sub((_PREFIX + digest).encode("ascii"), content)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def is_replaceable(path: Path) -> bool:
    """Whether nothing is at the path, or a file that is byte for byte as we wrote it."""
    if path.is_symlink():
        return False
    if not path.exists():
        return True
    content = _read(path)
    return _STAMP.search(content) is not None and content == _restamped(content)


def began_as(path: Path, content: bytes) -> bool:
    """Whether the file, changed since or not, was first written with this content."""
    return _STAMP.findall(_read(path)) == _STAMP.findall(content)


def write_whole(path: Path, content: bytes) -> None:
    """Write under another name and rename, so that an interruption leaves no half of a file."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
