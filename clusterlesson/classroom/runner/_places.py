"""Where a child works: in this user's own surroundings, or in a sandbox."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from ._child import Request
from ._launch import SETTINGS, bare_environment

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def as_this_user(folder: Path, variables: Mapping[str, str] | None = None) -> Request:
    import_path = [str(Path(entry).absolute()) for entry in sys.path]
    return (
        "enter",
        folder,
        [str(folder), *import_path],
        os.environ | SETTINGS | {**(variables or {})},
    )


def scratch_folder(held: ExitStack) -> Path:
    folder = tempfile.TemporaryDirectory(prefix="clusterlesson-", ignore_cleanup_errors=True)
    return Path(held.enter_context(folder)).resolve()


def files_in(folder: Path) -> dict[Path, Path]:
    """Each file, by its place in the folder. No link is followed."""
    paths = [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
    return {path.relative_to(folder): path for path in paths if not os.path.islink(path)}  # noqa: PTH114


@dataclass(frozen=True, kw_only=True)
class Sandbox:
    """A scratch folder for someone else's code, with only these environment `variables`.

    `files` says what to copy to each place in it. If `confined`, the code can read little else but
    `readable` and the Python environment, less its `private` folders. The files at the places
    `found_by_name` can be read by any path that ends in their name.
    """

    confined: bool
    files: Mapping[Path, Path] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    readable: Sequence[Path] = ()
    private: Sequence[str] = ()
    found_by_name: Sequence[Path] = ()

    def set_up(self, scratch: Path) -> list[Request]:
        """Fill the folder. Returns the requests that put a child in it."""
        for place, original in self.files.items():
            try:
                (scratch / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, scratch / place)
            except OSError as error:  # a file that someone's code made unreadable is its own loss
                if error.errno in _DISK_FULL:
                    raise
        homes = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(scratch))
        enter = ("enter", scratch, [str(scratch)], bare_environment() | homes | {**self.variables})
        confine = ("confine", scratch, self.readable, self.private)
        requests: list[Request] = [confine, enter] if self.confined else [enter]
        if self.found_by_name:
            requests.append(("find_by_name", self.found_by_name))
        return requests
