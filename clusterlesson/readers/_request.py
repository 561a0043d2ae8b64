"""A reader's arguments, and the notes and errors that go back to its caller."""

import difflib
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ._codes import Code, as_codes

_POLICIES = ("error", "drop", "keep")


def listing(names: Sequence[str], most: int = 30) -> str:
    """Names or cells in quotes, cut to fit a message."""
    quoted = (repr(name if len(name) <= 80 else name[:77] + "...") for name in names[:most])
    return ", ".join(quoted) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise ValueError(f'path must name a file or folder, such as "data.csv"; got {path!r:.40}.')
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


@dataclass(kw_only=True)
class Request:
    """Used in `with`, it puts the file's name on errors, and turns its notes into warnings."""

    source: Any  # a path or a DataFrame
    label: str | int | None
    missing: Any  # one of the policies, or codes for "no answer"
    if_missing: str | None = None
    header: bool | None
    sep: str | None
    skip: int | None
    header_rows: int | None
    footer: int | None
    encoding: str | None
    sheet: str | int | None
    decimal: str | None = None
    columns: list | None = None
    identifier: str | int | None = None  # False if the first column of numbers is none
    text: str | int | None = None
    prose: bool = False  # whether it is for documents
    codes: list[Code] = field(default_factory=list)  # from `missing`, for every column
    column_codes: dict[Any, list[Code]] = field(default_factory=dict)  # and for single ones
    title: str = "DataFrame"  # what messages call the source
    name: str = "table"  # and what the result is called
    notes: list[str] = field(default_factory=list)

    def __enter__(self) -> "Request":
        self._split_missing()
        sep = self.sep
        one_character = isinstance(sep, str) and len(sep) == 1 and sep.isascii() and sep != '"'
        for name, valid, expected in [
            ("if_missing", self.if_missing in _POLICIES, '"error", "drop" or "keep"'),
            ("decimal", self.decimal in (None, ".", ","), '"." or ","'),
            ("header", isinstance(self.header, bool | None), "True or False"),
            ("sep", sep is None or one_character, r'one character, such as ";", "\t" or " "'),
            ("skip", _is_count(self.skip), "a number of lines"),
            ("footer", _is_count(self.footer), "a number of rows"),
            ("header_rows", _is_count(self.header_rows, least=1), "1 or more"),
        ]:
            if not valid:
                raise ValueError(f"{name} must be {expected}; got {getattr(self, name)!r}.")
        if self.header_rows:
            if self.header is False:
                raise ValueError("header=False contradicts header_rows=. Leave one of them out.")
            self.header = True
        try:
            "a".encode(str(self.encoding or "utf-8"))
        except LookupError:
            raise ValueError(f'encoding={self.encoding!r} is unknown. Try "cp1252".') from None
        if not isinstance(self.source, pd.DataFrame):
            self.source = path = _locate(self.source)
            self.title = path.name
            self.name = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
        return self

    def _split_missing(self) -> None:
        """Set the codes, and `if_missing` unless it was given, from the two forms of `missing`."""
        policy = "keep"  # someone who names codes expects gaps
        if isinstance(self.missing, str):
            policy = self.missing
            if policy not in _POLICIES:
                raise ValueError(
                    f'missing must be "error", "drop" or "keep"; got {policy!r}. If that text '
                    f'means "no answer", put it in a list: missing=[{policy!r}].'
                )
        elif isinstance(self.missing, Mapping):
            self.column_codes = {key: as_codes(codes) for key, codes in self.missing.items()}
        else:
            self.codes = as_codes(self.missing)
        self.if_missing = self.if_missing or policy

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ValueError):
            raise ValueError(f"{self.title}: {error}") from None
        if isinstance(error, OSError):
            advice = "Close any program that has it open, and check that you may read it."
            raise ValueError(f"{self.title} cannot be opened ({error}). {advice}") from error
        for note in self.notes if error is None else []:
            warnings.warn(f"{self.title}: {note}", UserWarning, stacklevel=3)

    def refuse(self, arguments: list[str], kind: str) -> None:
        if given := [f"{name}=" for name in arguments if getattr(self, name) is not None]:
            raise ValueError(f"this is {kind}. Leave out {' and '.join(given)}.")


def _is_count(value: object, least: int = 0) -> bool:
    return value is None or (type(value) is int and value >= least)


def _locate(path: object) -> Path:
    found = as_path(path)
    if os.path.exists(found):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return found
    advice = r"Check the spelling, and write / for \ in a path. Download a web address first."
    if close := difflib.get_close_matches(found.name, [p.name for p in found.parent.glob("*")]):
        advice = f"Similar names in that folder: {listing(close)}."
    raise FileNotFoundError(f"There is no file or folder {found}. {advice}")
