"""Hatchling's hook for an editable install: put the checkout on the import path.

Hatchling would write the folder's name in UTF-8. On Windows, Python before 3.12.4 reads it in the
system's code page, and so cannot find a checkout under a name such as Zoë. ASCII suits them all.
"""

import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PathInAscii(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        if version == "editable":
            file = Path(self._folder.name, "clusterlesson-checkout.pth")
            file.write_text(f"import sys; sys.path.append({self.root!a})\n", encoding="ascii")
            build_data["force_include_editable"] = {str(file): file.name}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
