"""The files in a folder or a zip, in one order on every system."""

import lzma
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ._source import check_count, check_size

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".csv.gz", ".tsv.gz")


class File(NamedTuple):
    name: str  # a relative POSIX path
    read: Callable[[], bytes] | None  # None for a broken link, a link to a folder, a pipe...


def _is_clutter(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _CLUTTER


def _ordered(files: list[File]) -> list[File]:
    # macOS stores an accent apart from its letter; other systems store the two as one.
    composed = [File(unicodedata.normalize("NFC", name), read) for name, read in files]
    return sorted(composed, key=lambda file: file.name.split("/"))


def folder_files(folder: Path) -> list[File]:
    files, size, pending = [], 0, [(folder, "")]
    while pending:
        here, prefix = pending.pop()
        with os.scandir(here) as entries:
            for entry in entries:
                if _is_clutter(entry.name):
                    continue
                # A class folder may be a link. Deeper links are not followed: they can loop.
                if entry.is_dir(follow_symlinks=not prefix):
                    pending.append((Path(entry), f"{prefix}{entry.name}/"))
                elif entry.is_file():
                    size += entry.stat().st_size
                    files.append(File(prefix + entry.name, Path(entry).read_bytes))
                else:
                    files.append(File(prefix + entry.name, None))
                check_size(size)
                check_count(len(files))
    return _ordered(files)


@contextmanager
def open_zip(source: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            yield archive
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        raise ValueError(
            f"this zip or xlsx file is damaged or incomplete ({error}). Download or save it again."
        ) from None
    except NotImplementedError:
        raise ValueError(
            "this zip uses a kind of compression that Python cannot read. Unpack it first."
        ) from None


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Whether a zip is an xlsx file. Other office formats, also zips, are refused."""
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return True
    if names & {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}:
        raise ValueError(
            "this is an office document (such as .docx, .ods or .numbers) and not an .xlsx "
            "workbook. Save it as CSV, xlsx or plain text."
        )
    return False


def zip_files(archive: zipfile.ZipFile) -> list[File]:
    """The members, named from inside the folder that wraps them all, if there is one."""
    found = []
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        name = name.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if parts and not name.endswith("/") and not any(map(_is_clutter, parts)):
            found.append(File("/".join(parts), partial(_read_member, archive, member)))
            check_count(len(found))
    start = len(common_folder([file.name for file in found]))
    return _ordered([File(name[start:], read) for name, read in found])


def common_folder(names: list[str]) -> str:
    """The folders, with a final slash, that every file is inside."""
    shared = os.path.commonprefix(names)  # noqa: RUF071
    return shared[: shared.rfind("/") + 1]


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise ValueError("this zip is protected by a password. Unpack it first.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)  # bounded, even where the stated size is false
