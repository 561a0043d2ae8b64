"""Hints, and the solutions, which are read from the lessons themselves."""

import json
import re
from collections import Counter
from dataclasses import dataclass

from .._lessons import lesson_paths, without_solution_markers
from ._catalogue import find

_given: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class _Page:
    text: str
    markdown: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def hint(name: str) -> _Page:
    """The hints so far and one more: each call goes further, from a nudge to the method."""
    hints = find(name).hints
    _given[name] = count = min(_given[name] + 1, len(hints))
    lines = [f"Hint {at} of {len(hints)}: {text}" for at, text in enumerate(hints[:count], 1)]
    more = f'`hint("{name}")` again' if count < len(hints) else f'`solution("{name}")`'
    text = "\n\n".join([*lines, f"Still stuck? Call {more}."])
    return _Page(text, text)


def _with_what_it_calls(code: str, earlier: list[str]) -> str:
    """An answer may build on the answers to earlier exercises: put those in front of it."""
    for other in reversed(earlier):
        names = re.findall(r"^def (\w+)", other, re.MULTILINE)
        if any(re.search(rf"(?<![\w.]){name}\(", code) for name in names):
            code = f"{other}\n\n\n{code}"
    return code


def solution(name: str) -> _Page:
    """The code of one right answer."""
    find(name)
    for path in lesson_paths():
        earlier: list[str] = []
        cells: list[str] = []
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
            if "solution" in tags:
                cells.append(without_solution_markers(source).strip())
            elif "check" in tags and f'check("{name}"' in source:
                code = _with_what_it_calls("\n\n\n".join(cells), earlier)
                return _Page(code, f"```python\n{code}\n```")
            elif "check" in tags:
                earlier, cells = earlier + cells, []
    raise FileNotFoundError(f"No lesson holds the solution of {name!r}. Install the course again.")
