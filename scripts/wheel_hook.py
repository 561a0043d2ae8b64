"""Hatchling's hook: put the package in a wheel or, for an editable install, on the import path."""

import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A checkout that has been worked in may hold anything else, such as a class's marks.
SUFFIXES = {".py", ".typed", ".ipy", ".j2", ".css", ".js"}


class PackageHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":
            build_data["force_include_editable"] = self._path_file()
        else:
            build_data["force_include"] |= self._package_files()

    def _path_file(self) -> dict[str, str]:
        """In ASCII. Hatchling's own would name the checkout in UTF-8.

        On Windows, Python before 3.12.4 reads that in the system's code page, and so cannot find a
        checkout under a name such as Zoë.
        """
        file = Path(self._folder.name, "clusterlesson-checkout.pth")
        file.write_text(f"import sys; sys.path.append({self.root!a})\n", encoding="ascii")
        return {str(file): file.name}

    def _package_files(self) -> dict[str, str]:
        paths = (path for path in Path(self.root, "clusterlesson").rglob("*") if path.is_file())
        places = {path: path.relative_to(self.root).as_posix() for path in paths}
        return {
            str(path): place
            for path, place in places.items()
            if path.suffix in SUFFIXES and "/." not in place
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
