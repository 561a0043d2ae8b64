"""What the child says of an answer. Each record crosses as a dict of plain values."""

from dataclasses import dataclass, field, fields
from typing import Any, Self, get_origin

from ._plain import require_modest

_MOST_TEXT = 2**21  # of an answer's functions, which its judge will parse


@dataclass(eq=False)
class _Reply:
    def __post_init__(self) -> None:
        """The child may send anything, so the parent holds it to these types."""
        for entry in fields(self):
            kind: Any = get_origin(entry.type) or entry.type
            if kind in (str, int, list, dict) and not isinstance(getattr(self, entry.name), kind):
                raise TypeError(f"`{entry.name}` must be a {kind.__name__}.")


@dataclass(eq=False)
class Failure(_Reply):
    """An exception. `line` and `functions`, outermost first, are from its author's own code."""

    kind: str
    text: str = ""
    line: str = ""
    name: str = ""  # the one that a NameError is about
    functions: list[str] = field(default_factory=list)
    is_refusal: bool = False  # it came of being denied a file, the network or a process


@dataclass(eq=False)
class Outcome(_Reply):
    """What one call did."""

    got: Any = None
    error: Failure | None = None
    printed: str = ""
    changed: str = ""  # the first argument that it altered
    forbidden: str = ""  # the first forbidden thing that it called
    measured: int = 0

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Self:
        require_modest(reply.get("got"))
        error = reply.pop("error")
        return cls(**reply, error=None if error is None else Failure(**error))


@dataclass(eq=False)
class Kept(_Reply):
    """An answer that a kernel was asked to keep: its `file`, or else why it could not be copied."""

    label: str
    file: str
    fault: str


@dataclass(eq=False)
class Ran(_Reply):
    """What one statement did."""

    error: Failure | None
    kept: list[Kept]
    read: list[str]  # the files that it was the first to open, and opened to read

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Self:
        error = reply["error"] and Failure(**reply["error"])
        return cls(error or None, [Kept(*kept) for kept in reply["kept"]], reply["read"])


@dataclass(eq=False)
class Function(_Reply):
    """One of its author's own functions, which an answer is or calls."""

    name: str
    text: str  # of its whole cell or file, or ""
    first_line: int
    steps: list[list[int]]  # the line and column of each, to tell lambdas on one line apart
    variables: list[str]
    outside: dict[str, str]  # each global that it reads: module, function, array, number or other


@dataclass(eq=False)
class Outline(_Reply):
    """What an answer is: a "blank", a "function", a "dict" or another "value"."""

    kind: str
    keys: list[str]
    arities: list[int]  # how many arguments it can take
    functions: list[Function]

    @classmethod
    def of(cls, reply: dict[str, Any]) -> Self:
        functions = [Function(**function) for function in reply.pop("functions")]
        is_short = sum(len(function.text) for function in functions) <= _MOST_TEXT
        return cls(**reply, functions=functions if is_short else [])
