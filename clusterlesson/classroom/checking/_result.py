"""What `check` gives back."""

import html
from dataclasses import dataclass
from typing import Any, Literal

# In the metadata of an output, this key holds the status of the check whose result it shows.
STATUS_KEY = "clusterlesson_status"

Status = Literal["passed", "failed", "not attempted", "unmarked"]
_COLOURS = {"passed": "#029e73", "failed": "#d55e00"}


@dataclass(frozen=True, repr=False)
class Result:
    """Whether an answer `passed`, and the `message` for its author. True if it passed.

    `advice` is the likely cause that the message names, or "". A `runaway` looped, exited, waited
    for input or filled the memory. One that was `refused` met a PermissionError.
    """

    passed: bool
    message: str
    advice: str = ""
    runaway: bool = False
    _otherwise: Status = "failed"
    refused: bool = False
    final_message: str = ""  # the same for one who can no longer change the answer, if it differs

    @property
    def status(self) -> Status:
        """One of "passed", "failed", "not attempted" and, in a handout, "unmarked"."""
        return "passed" if self.passed else self._otherwise

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, str]]:
        """Store the status with the output, where `clusterlesson lab` counts progress."""
        return {}, {STATUS_KEY: self.status}

    def _repr_html_(self) -> str:
        colour = _COLOURS.get(self.status, "#949494")
        return (
            f'<pre style="border-left: 5px solid {colour}; padding: 0.4em 0.8em; '
            'margin: 0; white-space: pre-wrap; word-break: normal">'
            f"{html.escape(self.message)}</pre>"
        )


def not_yet(name: str, advice: str, *details: str, part: str = "", nudge: bool = True) -> Result:
    """A failure: the advice, any lines of detail, and how to get a hint."""
    where, detail = f": {part}" if part else "", "\n".join(filter(None, details))

    def worded(opening: str, *more: str) -> str:
        return "\n\n".join(filter(None, [f"{opening}{where}. {advice}".strip(), detail, *more]))

    message = worded("Not yet", _nudge(name) if nudge else "")
    return Result(False, message, advice, final_message=worded("Not right"))


def not_attempted(name: str, what_to_do: str) -> Result:
    message = f"Not attempted. {what_to_do}, and run that cell again. {_nudge(name)}"
    return Result(False, message, _otherwise="not attempted", final_message="Not attempted.")


def _nudge(name: str) -> str:
    return f'For a nudge, call hint("{name}").'
