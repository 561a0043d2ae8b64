"""Where this package may keep files, and how it writes one."""

import shutil
import uuid
from pathlib import Path

from platformdirs import user_cache_dir


def cache_folder() -> Path:
    """This package's folder in the platform's cache. It may not exist yet."""
    return Path(user_cache_dir("clusterlesson"))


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
