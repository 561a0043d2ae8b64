"""List a folder or a zip, and read one student's share of it, within limits and through no link."""

import io
import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import ClassroomError

REPORT_RECORD = ".clusterlesson-report"  # marks a folder that `grade` wrote
MARKS_CACHE = ".clusterlesson-marks"  # as does this, after a run that was interrupted
CLASS_FILES, CLASS_BYTES = 250_000, 20 * 10**9
STUDENT_FILES, STUDENT_BYTES = 2_000, 200 * 10**6
MOST_FOLDERS, MOST_ZIPS = 20, 2  # one inside another
_SIGNS_OF_LITTER = ("pyvenv.cfg", "conda-meta", REPORT_RECORD, MARKS_CACHE)
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*\\]')


@dataclass(frozen=True)
class File:
    """An entry of a folder or zip. `fault` says why it is not to be read."""

    path: PurePosixPath
    size: int = 0
    read: Callable[[], bytes] = bytes
    fault: str = ""
    is_folder: bool = False


def is_notebook(path: PurePosixPath | Path) -> bool:
    """A browser may add `.txt` or `.json` to a notebook that it saves."""
    return bool(re.search(r"\.ipynb([-( \d)]*\.(txt|json))?$", path.name, re.IGNORECASE))


def is_zip(path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip"


def plain(name: str) -> str:
    """The same on every system: macOS stores accents apart, and Linux allows stray bytes."""
    text = unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "replace"))
    return _NOT_IN_A_NAME.sub("_", text)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in {"__MACOSX", "__pycache__"}


def _is_litter(path: Path) -> bool:
    """Checkpoints, resource forks, environments, and the reports of earlier runs."""
    return _is_hidden(path.name) or any(os.path.lexists(path / sign) for sign in _SIGNS_OF_LITTER)


def require_within_limits(files: int = 0, size: int = 0) -> None:
    if files > CLASS_FILES or size > CLASS_BYTES:
        raise ClassroomError(
            f"The submissions hold more than {CLASS_FILES:,} files or {CLASS_BYTES / 1e9:g} GB. "
            "Take out what is not students' work, or grade the class in parts."
        )


def list_folder(folder: Path, place: PurePosixPath | None = None) -> Iterator[File]:
    for source in sorted(folder.iterdir()):
        if _is_litter(source):
            continue
        path, status = (place or PurePosixPath()) / plain(source.name), source.lstat()
        # On Windows a junction is a link too, but passes for a folder.
        if source.resolve() != folder.resolve() / source.name:
            yield File(path, fault="is a link", is_folder=source.is_dir())
        elif stat.S_ISREG(status.st_mode):
            yield File(path, status.st_size, source.read_bytes)
        elif not stat.S_ISDIR(status.st_mode) or not os.access(source, os.R_OK | os.X_OK):
            yield File(path, fault="cannot be read", is_folder=source.is_dir())
        elif len(path.parts) > MOST_FOLDERS:
            yield File(path, fault="lies too deep", is_folder=True)
        else:
            yield File(path, is_folder=True)
            yield from list_folder(source, path)


def list_zip(source: Path | IO[bytes], place: PurePosixPath | None = None) -> list[File]:
    """Nothing is unpacked yet, and no member will give more bytes than its stated size."""
    try:  # macOS and Linux write UTF-8 names without saying so
        archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        archive = zipfile.ZipFile(source)
    require_within_limits(files=len(archive.infolist()))
    files = []
    for member in archive.infolist():
        parts = [plain(p) for p in re.split(r"[/\\]", member.filename) if p not in ("", ".", "..")]
        path, fault = PurePosixPath(place or "", *parts[: MOST_FOLDERS + 1]), ""
        if stat.S_ISLNK(member.external_attr >> 16):
            fault = "is a link"
        elif len(parts) > MOST_FOLDERS + 1:
            fault = "lies too deep"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            fault = "is not compressed in the usual way"  # Python cannot unpack it bit by bit
        read = partial(_unpack, archive, member)
        files.append(File(path, member.file_size, read, fault, member.is_dir()))
    litter = {file.path.parent for file in files if file.path.name in _SIGNS_OF_LITTER}
    litter.discard(PurePosixPath(place or ""))
    return [
        file
        for file in sorted(files, key=lambda file: file.path)
        if not any(map(_is_hidden, file.path.parts))
        and litter.isdisjoint([file.path, *file.path.parents])
    ]


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # `read()` would inflate it all, then cut it short


@dataclass
class Allowance:
    """What one student has used of the limits, and what was left out, by its reason."""

    files: int = 0
    size: int = 0
    left_out: dict[str, list[PurePosixPath]] = field(default_factory=dict)

    def read(self, files: Iterable[File], zips: int = 0) -> Iterator[tuple[PurePosixPath, bytes]]:
        """Notebooks come first, so that bulky data costs no marks. Zips of work are opened."""
        for file in sorted(
            files, key=lambda f: (not is_notebook(f.path), not is_zip(f.path), f.size)
        ):
            if file.fault:
                self.leave_out(file.path, file.fault)
            elif self.files >= STUDENT_FILES or self.size + file.size > STUDENT_BYTES:
                limit = f"{STUDENT_FILES:,} files and {STUDENT_BYTES / 1e6:g} MB"
                self.leave_out(file.path, f"is over the limit of {limit} for a student")
            elif not file.is_folder:
                self.files += 1
                self.size += file.size
                yield from self._opened(file, zips)

    def _opened(self, file: File, zips: int) -> Iterator[tuple[PurePosixPath, bytes]]:
        try:
            content = file.read()
            inside = list_zip(io.BytesIO(content), file.path) if is_zip(file.path) else []
        except Exception:  # a damaged or encrypted zip fails in many ways, with no common class
            self.leave_out(file.path, "cannot be read")
            return
        if not any(is_notebook(member.path) or is_zip(member.path) for member in inside):
            yield file.path, content
        elif zips < MOST_ZIPS:
            yield from self.read(inside, zips + 1)
        else:
            self.leave_out(file.path, "lies inside too many zips")

    def leave_out(self, path: PurePosixPath, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(path)

    @property
    def notes(self) -> list[str]:
        return [
            f"left out: {first}, which {reason}" + (f", and {len(more)} more" if more else "")
            for reason, (first, *more) in self.left_out.items()
        ]
