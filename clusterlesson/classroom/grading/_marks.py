"""What marking a notebook gives."""

import re
from dataclasses import dataclass, field

from ..copies import Key
from ._submissions import Work

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LONGEST_TEXT = 10_000  # several pages; no message of ours comes near it


@dataclass(frozen=True)
class Mark:
    """The `status`, `advice` and `message` of a check."""

    status: str
    advice: str = ""
    message: str = "Not attempted."

    @property
    def passed(self) -> bool:
        return self.status == "passed"


@dataclass
class MarkedWork:
    """The student sees the `notes` too. The `cautions` are for the instructor alone."""

    work: Work
    key: Key
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)

    def count(self, status: str) -> int:
        return sum(mark.status == status for mark in self.marks.values())


def printable(text: str) -> str:
    """An answer chooses some of these words, and they go to files and to a terminal."""
    return _UNPRINTABLE.sub("\ufffd", text[:_LONGEST_TEXT])
