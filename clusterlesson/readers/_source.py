"""From a path to the bytes it holds, within the size limits."""

import difflib
import gzip
import os
import re
import zlib
from pathlib import Path

from ._messages import listing

MAX_BYTES = 2**30
MAX_DOCUMENTS = 1_000_000

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
GZIP = b"\x1f\x8b"
_FORMATS = {
    "a PDF": rb"%PDF-",
    "an old or password-protected Office file (.xls, .doc)": rb"\xd0\xcf\x11\xe0",
    "a rich-text (RTF) file": rb"\{\\rtf",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a Parquet file": rb"PAR1\x15",
    "a NumPy file": rb"\x93NUMPY",
    "an R data file": rb"RD[XA]\d\n|X\n\x00\x00",
    "an SQLite database": rb"SQLite format 3\x00",
    "a tar archive": rb"(?s:.{257})ustar[\x00 ][0 ][0\x00]",
    "a bzip2, xz, 7z or RAR archive": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
    "an archive inside an archive": rb"PK\x03\x04|\x1f\x8b",
}
_SIGNATURES = re.compile(b"|".join(b"(%s)" % pattern for pattern in _FORMATS.values()))


def as_path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        got = "an empty string" if isinstance(path, str) else f"a {type(path).__name__}"
        raise ValueError(f'path must name a file or folder, such as "data.csv"; got {got}.')
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def locate(path: str | os.PathLike[str]) -> Path:
    """The absolute path of something that exists."""
    found = as_path(path)
    if os.path.exists(found):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return found
    advice = "Check the spelling, or give the full path."
    if re.match(r"(https?|ftp):", str(path)):
        advice = "Download the file first, and give the path of your copy."
    elif re.search(r"[\x00-\x1f]", str(path)):
        advice = r'Python reads \t, \n and the like as escapes: write r"C:\..." or use /.'
    elif os.path.isdir(found.parent) and os.access(found.parent, os.R_OK):  # noqa: PTH112
        names = sorted(entry.name for entry in found.parent.iterdir())
        if close := difflib.get_close_matches(found.name, names):
            advice += f" Similar names in that folder: {listing(close)}."
    raise FileNotFoundError(f"There is no file or folder {found}. {advice}")


def stem(path: Path) -> str:
    return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            "it holds more than the limit of 1 GiB, counted after decompression. "
            "Save a sample of the data and read that."
        )


def check_count(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise ValueError(
            f"it holds more than the limit of {MAX_DOCUMENTS:,} documents. "
            "Save a sample of them and read that."
        )


def foreign_format(data: bytes) -> str | None:
    """What the bytes are, where they start like a known format that is not text."""
    match = _SIGNATURES.match(data)
    return list(_FORMATS)[match.lastindex - 1] if match and match.lastindex else None


def starts_with(path: Path, magic: bytes | tuple[bytes, ...]) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(magic)


def read_bytes(path: Path) -> bytes:
    """The content of a file, decompressed if it is gzip."""
    if not path.is_file():
        raise ValueError("this is not an ordinary file. Save the data to a file and read that.")
    size = path.stat().st_size
    check_size(size)
    if not starts_with(path, GZIP):
        return path.read_bytes()
    try:
        return _gunzip(path, keep=50 * size)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(
            f"this gzip file is damaged or incomplete ({error}). Download or compress it again."
        ) from None


def _gunzip(path: Path, keep: int) -> bytes:
    # The size in a gzip trailer wraps at 4 GiB and covers one member only, so count. Past `keep`
    # bytes nothing is stored until the count is known: a small file cannot fill the memory.
    chunks, total = [], 0
    with gzip.open(path, "rb") as file:
        while chunk := file.read(2**20):
            total += len(chunk)
            check_size(total)
            if total <= keep:
                chunks.append(chunk)
        if total <= keep:
            return b"".join(chunks)
        file.seek(0)
        return file.read(total)
