"""Remember keys and marks between runs, so that a regrade marks only what has changed.

Each is filed under a digest of all that went into it. The file is only a cache, and may be deleted.
"""

import json
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from .. import files
from ..copies import Key, key_of
from ..course import Course
from ..runner import files_in
from ._files import MARKS_CACHE
from ._marks import Mark, MarkedWork
from ._saving import save
from ._submissions import Work


class Memory:
    def __init__(self, course: Course, folder: Path, confined: bool) -> None:
        self._course = course
        self._path = folder / MARKS_CACHE
        self._machine = _digest([confined, _machine(course)])
        self._before: dict[str, Any] = {}
        self._now: dict[str, Any] = {}
        self._key_digests: dict[Key, str] = {}
        with suppress(OSError, ValueError):
            self._before = json.loads(self._path.read_bytes())

    def key(self, original: Path) -> Key:
        """Making an instructor's key means running their notebook."""
        name = _digest([self._machine, str(original), files.digest(original.read_bytes())])
        key = None
        if name in self._before:
            packed, shared, private, contents = self._before[name]
            key = Key.unpack(self._course, packed)
            key = replace(key, original=original, files=shared, private_files=private)
            key = key if _contents_of(key) == contents else None
        key = key or key_of(self._course, original)
        entry = [key.pack(), key.files, key.private_files, _contents_of(key)]
        self._key_digests[key] = _digest([name, entry])
        if not self._course.holds(original):
            self._now[name] = entry
        return key

    def recall(self, work: Work, key: Key) -> MarkedWork | None:
        name = self._name(work, key)
        if name not in self._before:
            return None
        fields, notes, cautions = self._now[name] = self._before[name]
        marks = {exercise: Mark(*mark) for exercise, mark in fields.items()}
        return MarkedWork(work, key, marks, list(notes), list(cautions))

    def add(self, marked: MarkedWork) -> None:
        marks = {name: astuple(mark) for name, mark in marked.marks.items()}
        entry = [marks, list(marked.notes), list(marked.cautions)]
        self._now[self._name(marked.work, marked.key)] = entry

    def save(self, is_complete: bool) -> None:
        """After an interruption, what was not reached is kept too."""
        entries = self._now if is_complete else self._before | self._now
        save(self._path, json.dumps(entries).encode())

    def _name(self, work: Work, key: Key) -> str:
        own = _contents(files_in(work.home)) if work.home else []
        kinds = [cell.kind for cell in work.cells]
        return _digest([self._key_digests[key], work.fingerprint, kinds, own])


def _digest(parts: Iterable[Any]) -> str:
    return files.digest(json.dumps(parts).encode())


def _contents(paths: Mapping[Path, Path]) -> list[list[str]]:
    found = [(place, path) for place, path in paths.items() if path.is_file()]
    return sorted([place.as_posix(), files.digest(path.read_bytes())] for place, path in found)


def _contents_of(key: Key) -> list[list[str]]:
    return _contents(key.paths([*key.files, *key.private_files]))


def _machine(course: Course) -> list[Any]:
    """Python, the installed libraries, the course's data, and the code that gives the marks."""
    libraries = sorted(f"{one.name} {one.version}" for one in metadata.distributions())
    data = [[str(path), path.is_file() and path.stat().st_size] for path in course.data()]
    homes = {Path(__file__).parents[1], Path(sys.modules[course.home].__file__ or "").parent}
    code = [
        _contents({p.relative_to(home): p for p in home.rglob("*.py")}) for home in sorted(homes)
    ]
    return [sys.version, libraries, data, code]
