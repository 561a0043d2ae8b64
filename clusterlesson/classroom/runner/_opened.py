"""In the child, see which files a notebook depends on: those that it reads before writing them."""

import os
import sys
from pathlib import Path
from typing import Any


class FileWatch:
    def __init__(self) -> None:
        self._seen: set[Path] = set()
        self._read: list[str] = []

    def start(self) -> None:
        """Watch the working folder and all below it, from now on."""
        self._folder = Path.cwd()
        sys.addaudithook(self._see)

    def _see(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "sqlite3.connect") or isinstance(arguments[0], int):
            return
        path = Path(os.path.abspath(os.fsdecode(arguments[0])))  # noqa: PTH100 (links stay as named)
        if path.parent.name == "__pycache__":  # it stands for its module
            path = path.parent.with_name(f"{path.name.partition('.')[0]}.py")
        is_inside = path.is_relative_to(self._folder) and not path.is_relative_to(sys.prefix)
        if is_inside and path not in self._seen:
            self._seen.add(path)
            replaces = event == "open" and arguments[2] & (os.O_TRUNC | os.O_WRONLY)
            if path.is_file() and not replaces:
                self._read.append(path.relative_to(self._folder).as_posix())

    def newly_read(self) -> list[str]:
        read, self._read = self._read, []
        return read
