"""From bytes in an unknown encoding to text."""

import codecs
import re

import charset_normalizer

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SAMPLE = 2**16
# What other encodings look like as Windows-1252: runs of accents, or symbols inside words.
_GARBLED = re.compile(
    r"[^\x00-\x7f\xa0«»“”„‘’…–—]{4,}|[a-zA-Z][¡-¬¯-³¶¸-¼¾¿ƒ†‡ˆ‰˜][a-z]|[a-z][À-ÖØ-ÞŽŠŸ]|\ufffd"  # noqa: RUF001
    r"|\b[À-ÿ]{3}\b"
)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19]")


class NotTextError(ValueError):
    """The bytes are not text in any encoding."""


def check_encoding(encoding: str | None) -> None:
    try:
        if encoding is not None:
            "a".encode(encoding)
    except (LookupError, TypeError):
        raise ValueError(
            f'encoding={encoding!r} is unknown. Use a name such as "utf-8" or "cp1252".'
        ) from None


def decode(data: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text with \\n line ends, and the encoding's name if that had to be guessed."""
    guess = None
    if encoding := encoding or _evident(data):
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise ValueError(
                f"it is not valid {encoding} ({error}). Pass the right encoding=, "
                "or save it again as UTF-8."
            ) from None
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text, guess = _legacy(data.removeprefix(codecs.BOM_UTF8))
    if "\0" in text:
        raise NotTextError
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a"), guess  # DOS ends a file with Ctrl-Z


def to_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """As `decode`, but to UTF-8. To spare a copy, a file that is UTF-8 already keeps any CRLF."""
    if encoding is None and b"\0" not in data and _is_utf8(data):
        if b"\r" in data:
            data = _LONE_RETURN.sub(b"\n", data)
        while data.startswith(codecs.BOM_UTF8):
            data = data.removeprefix(codecs.BOM_UTF8)
        return data.removesuffix(b"\x1a")
    text, guess = decode(data, encoding)
    if guess:
        notes.append(f"the encoding was guessed to be {guess}. If text looks odd, pass encoding=.")
    return text.encode("utf-8")


def _evident(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by a byte-order mark or by a zero in every other byte."""
    for mark, name in _MARKS.items():
        if data.startswith(mark):
            return name
    head = data[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > len(head) / 4 + 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _legacy(data: bytes) -> tuple[str, str | None]:
    head = data[:_SAMPLE]
    if b"\0" in data or len(_BINARY.findall(head)) > len(head) / 50:
        raise NotTextError
    lines = data.splitlines(keepends=True)
    accented = [line for line in lines if not line.isascii()]
    if sum(map(_is_utf8, accented)) >= len(accented) / 4:
        mixed = (line.decode("utf-8" if _is_utf8(line) else "cp1252", "replace") for line in lines)
        return "".join(mixed), "a mix of UTF-8 and Windows-1252"
    # A detector has too little to go on in a few accents, so Windows-1252 stands unless it
    # reads as nonsense.
    sample = b"".join(accented[:1000])
    western = re.sub(r"(.)\1+", r"\1", sample.decode("cp1252", "replace"))  # olééé is one é
    if len(_GARBLED.findall(western)) <= len(re.findall(rb"[\x80-\xff]", sample)) / 25:
        text, guess = data.decode("cp1252", "replace"), None
        if "\ufffd" not in text:
            return text, guess
    best = charset_normalizer.from_bytes(sample).best()
    name = best.encoding if best and not best.encoding.startswith("utf") else "cp1252"
    return data.decode(name, "replace"), name


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _SAMPLE):  # in pieces, to make no large string
            decoder.decode(data[start : start + _SAMPLE], final=start + _SAMPLE >= len(data))
    except UnicodeDecodeError:
        return False
    return True
