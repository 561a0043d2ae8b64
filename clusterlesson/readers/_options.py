"""The keywords that settle how a table was saved, checked once."""

from dataclasses import dataclass

from ._encoding import check_encoding


@dataclass(frozen=True, kw_only=True)
class Options:
    missing: str = "error"
    decimal: str | None = None
    header: bool | None = None
    sep: str | None = None
    skip: int | None = None
    encoding: str | None = None
    sheet: str | int | None = None

    def __post_init__(self) -> None:
        sep, skip = self.sep, self.skip
        one_character = isinstance(sep, str) and len(sep) == 1 and sep.isascii() and sep != '"'
        rules = {
            "missing": (self.missing in ("error", "drop"), '"error" or "drop"'),
            "decimal": (self.decimal in (None, ".", ","), '"." or ","'),
            "header": (isinstance(self.header, bool | None), "True or False"),
            "sep": (sep is None or one_character, r'one character, such as ";", "\t" or " "'),
            "skip": (skip is None or (type(skip) is int and skip >= 0), "a number of lines"),
        }
        for name, (valid, expected) in rules.items():
            if not valid:
                raise ValueError(f"{name} must be {expected}; got {getattr(self, name)!r}.")
        check_encoding(self.encoding)
