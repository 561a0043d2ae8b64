"""From a path to text: a plain file, a gzip, a zip, a folder or a workbook."""

import gzip
import io
import lzma
import re
import warnings
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import chardet
import pandas as pd

from ._request import Request, counted, listing

MAX_BYTES = 2**30
_SAVE_AS = "Save the data as CSV or xlsx, or documents as text files in a folder or zip."
_NOT_TEXT: dict[str, bytes | tuple[bytes, ...]] = {
    "a PDF": b"%PDF-",
    "rich text": b"{\\rtf",
    "an .xls or .doc": b"\xd0\xcf\x11\xe0",
    "a .docx or zip": b"PK\x03\x04",
    "a picture": (b"\x89PNG", b"\xff\xd8\xff"),
}
# What spreadsheets save: Windows' code pages, the East Asian encodings, and Unicode.
_SAVED_ENCODINGS = re.compile(
    r"(?i)(windows-|cp)(125\d|874|932|949)|iso-8859-1|tis-620|big5.*|gb.*|shift_jis.*|euc.[jk].*"
    r"|utf-(16|32).*"
)
_NOT_TABLES = {"HTML or XML": r"<([!?]\w|html|table)", "JSON": r'\{\s*"|\[\s*[\[{]'}
_NOT_TABLES["ARFF"] = r"(%.*\s*)*+@relation"
_CLUTTER = r"(?i)(^|/)(\.[^./]|~\$|(__macosx|__pycache__|(eh)?thumbs\.db|desktop\.ini|icon\r)(/|$))"
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)


class NotTextError(ValueError):
    """The bytes are not text in any encoding."""


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError("it holds more than 1 GiB, once unpacked. Save a sample and read that.")


def read_files(path: Path) -> dict[str, bytes]:
    """The files in a folder or zip, by relative path. A lone file is unpacked, and called ""."""
    if path.is_dir():  # a class folder may be a link; ** follows no deeper one, which could loop
        paths = [p for p in [*path.glob("*"), *path.glob("*/**/*")] if not p.is_dir()]
        named = {p.relative_to(path).as_posix(): p for p in paths}
        named = {name: p for name, p in named.items() if not re.search(_CLUTTER, name)}
        _check_size(sum(p.stat().st_size for p in named.values() if p.is_file()))
        # A broken link or a pipe counts as a binary file, so that it is named as skipped.
        return {name: p.read_bytes() if p.is_file() else b"\0" for name, p in named.items()}
    _check_size(path.stat().st_size)
    data = path.read_bytes() if path.is_file() else b""
    try:
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(path) as file:  # measured first, so that it cannot fill the memory
                while file.read(2**20):
                    _check_size(file.tell())
            data = gzip.decompress(data)
        is_zip = data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        return _unzip(data) if is_zip and not _is_workbook(data) else {"": data}
    except _DAMAGE as error:
        raise ValueError(f"this zip or gzip file is damaged ({error}). Get it again.") from None
    except RuntimeError:
        raise ValueError("this zip has a password or rare compression. Unpack it first.") from None


def _is_workbook(data: bytes) -> bool:
    """Whether the bytes are an xlsx file. Other office formats, which are zips too, are refused."""
    if not data.startswith(b"PK\x03\x04") or not zipfile.is_zipfile(io.BytesIO(data)):
        return False
    sizes = {m.filename: m.file_size for m in zipfile.ZipFile(io.BytesIO(data)).infolist()}
    _check_size(sum(sizes.values()))
    office = sizes.keys() & {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}
    if office and "xl/workbook.xml" not in sizes:
        raise ValueError(f"this is an office document, such as .docx or .ods. {_SAVE_AS}")
    return bool(office)


def _unzip(data: bytes) -> dict[str, bytes]:
    files = {}
    archive = zipfile.ZipFile(io.BytesIO(data))
    _check_size(sum(member.file_size for member in archive.infolist()))
    for member in archive.infolist():
        name = re.sub(r"^(\.?/)+", "", member.filename.replace("\\", "/"))
        with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so
            name = name.encode("cp437").decode("utf-8")
        if name and not name.endswith("/") and not re.search(_CLUTTER, name):
            files[name] = archive.open(member).read(member.file_size + 1)  # the size may be false
    return files


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, with \\n line ends, and the encoding's name where that is a guess."""
    for kind, signature in _NOT_TEXT.items():
        if data.startswith(signature):
            raise NotTextError(f"this is {kind}, which cannot be read. {_SAVE_AS}")
    text, guess = "", None
    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise ValueError(f"it is not valid {encoding} ({error}). Change encoding=.") from None
    elif data:
        try:
            text = data.decode("utf-8")
        except UnicodeError:
            text, guess = _guess_encoding(data)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NotTextError(
            f"line {line:,} holds a NUL byte, so the file is damaged or binary. {_SAVE_AS} "
            'If it is text, remove that byte, or pass an encoding= such as "utf-16-le".'
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text.lstrip("\ufeff").removesuffix("\x1a"), guess  # DOS ends a file with Ctrl-Z


def _guess_encoding(data: bytes) -> tuple[str, str | None]:
    """Text that is not UTF-8, and its encoding's name unless that is Unicode, which is certain."""
    # chardet knows prose. A table's digits and repeated cells would drown its few words.
    words = dict.fromkeys(re.findall(rb"[^\d,;.\t\r\n]+", data[: 2**20]))
    guesses = chardet.detect_all(b"\n".join([*words, b""]), ignore_threshold=True)
    ranked = [guess["encoding"] for guess in guesses if guess["encoding"]]
    if not ranked:
        raise NotTextError(f"this is a binary file. {_SAVE_AS} If it is text, pass encoding=.")
    best = next(filter(_SAVED_ENCODINGS.fullmatch, ranked), "cp1252")
    name = best.lower().replace("windows-", "cp").replace("iso-8859-1", "cp1252")
    try:
        return data.decode(name), None if name.startswith("utf") else name
    except UnicodeError:
        raise NotTextError(
            f"it is neither UTF-8 nor {name}, so it may be binary or mix encodings. {_SAVE_AS} If "
            "it is text, pass encoding=."
        ) from None


def encoding_doubt(text: str, guess: str) -> str:
    """A word as it was read, by which a user can judge a guess, and what to do if it is wrong."""
    at = odd.start() if (odd := re.search(r"[^\x00-\x7f]", text)) else 0
    before = re.split(r"\W", text[max(at - 20, 0) : at])[-1]
    after = re.split(r"\W", text[at + 1 : at + 20])[0]
    word = before + text[at : at + 1] + after
    other = "cp1250" if guess == "cp1252" else "cp1252"
    region = "Central" if guess == "cp1252" else "Western"
    return f'If {word!r} is wrong, pass encoding=, such as encoding="{other}" for {region} Europe.'


def table_text(files: dict[str, bytes], request: Request) -> tuple[str, str | None]:
    """The text of a source that holds one table, and its separator if that is known."""
    if len(files) != 1:
        holds = f"this zip holds {counted(len(files), 'file')}: {listing([*files], 6)}"
        raise ValueError(f"{holds}. Unpack the table, or use read_corpus for documents.")
    _, data = files.popitem()
    if _is_workbook(data):
        return _sheet_as_csv(data, request), ","
    request.refuse(["sheet"], "not an xlsx workbook")
    text, guess = decode(data, request.encoding)
    if guess:
        request.notes.append(f"guessed the encoding {guess}. {encoding_doubt(text, guess)}")
    for kind, start in _NOT_TABLES.items():
        if not request.sep and not request.skip and re.match(rf"(?i)\s*({start})", text):
            raise ValueError(f"this looks like {kind}. {_SAVE_AS} If it is a table, pass sep=.")
    return text, request.sep


def cell_text(value: object, decimal: str = ".") -> str:
    """A cell of a workbook or DataFrame, as a CSV file would hold it."""
    if pd.isna(value) is True:
        return ""
    text = str(value)
    return text.removesuffix(".0").replace(".", decimal) if isinstance(value, float) else text


def _sheet_as_csv(data: bytes, request: Request) -> str:
    """One sheet of a workbook as CSV, so that both formats follow the same rules."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = pd.read_excel(io.BytesIO(data), None, header=None, dtype=object, na_filter=False)
    except (LookupError, TypeError, SyntaxError, *_DAMAGE) as error:
        raise ValueError(f"this workbook is damaged ({error}). Open and save it again.") from None
    if (key := request.sheet) is None:
        filled = [title for title, sheet in book.items() if sheet.size] or [*book][:1]
        titles = [title for title in filled if not _is_remarks(book[title])] or filled
        if len(titles) == 1 < len(filled):
            others = listing([title for title in filled if title not in titles])
            request.notes.append(f"read the sheet {titles[0]!r} and not {others}. Pass sheet=.")
    else:
        names = {t: (i, i - len(book), t.strip().lower()) for i, t in enumerate(book)}
        titles = [t for t in book if key in names[t] or str(key).strip().lower() in names[t]]
    if len(titles) != 1:
        fault = "it has several sheets" if titles else f"there is no sheet {key!r}"
        raise ValueError(f"{fault}. Choose one of {listing(titles or [*book])} with sheet=.")
    sheet = book[titles[0]].map(cell_text, decimal=request.decimal or ".")
    _check_size(sheet.map(len).to_numpy().sum())  # one stored string can fill many cells
    return re.sub("\r\n?", "\n", sheet.to_csv(header=False, index=False, lineterminator="\r\n"))


def _is_remarks(sheet: pd.DataFrame) -> bool:
    """Whether a sheet is only a few lines of text, as a "Read me" is."""
    return sheet.shape[1] == 1 and len(sheet) <= 40 and all(isinstance(c, str) for c in sheet[0])
