"""Count the causes that the checks named, to show what to teach again."""

import io
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from matplotlib.figure import Figure

from ._marks import Mark

MOST_SHOWN = 3  # causes for each exercise
_UNNAMED = "Wrong, and the check could name no cause."
_BAR, _INCHES_PER_LINE = "#d55e00", 0.23


@dataclass(frozen=True)
class Tally:
    heading: str
    commonest: list[tuple[str, int]]

    @classmethod
    def of(cls, name: str, marks: Sequence[Mark]) -> Self:
        statuses = Counter(mark.status for mark in marks)
        counts = ", ".join(f"{statuses[s]} {s}" for s in ("passed", "failed", "not attempted"))
        causes = Counter(mark.advice or _UNNAMED for mark in marks if mark.status == "failed")
        commonest = causes.most_common(MOST_SHOWN)
        if others := causes.total() - sum(count for _, count in commonest):
            commonest.append(("Other mistakes.", others))
        return cls(f"{name}: {counts}", commonest)

    def __str__(self) -> str:
        lines = [
            textwrap.fill(advice, 100, initial_indent=f"{count:5}  ", subsequent_indent=" " * 7)
            for advice, count in self.commonest
        ]
        return "\n".join([self.heading, *lines])


def chart(tallies: Sequence[Tally], finish: Callable[[Any], None]) -> bytes:
    """A PNG with a bar for each cause, under its exercise."""
    rows: list[tuple[str, int]] = []
    for tally in tallies:
        rows.append((textwrap.fill(tally.heading, 80), 0))
        for advice, count in tally.commonest:
            rows.append((textwrap.fill(advice, 90, max_lines=3, placeholder=" …"), count))
    heights = [text.count("\n") + (1.5 if count else 2) for text, count in rows]
    figure = Figure(figsize=(11, 1.4 + _INCHES_PER_LINE * sum(heights)), layout="constrained")
    words, bars = figure.subplots(1, 2, sharey=True, width_ratios=(7, 3))
    top = 0.0
    for (text, count), height in zip(rows, heights, strict=True):
        middle = top + height / 2 + 0.3 * (not count)
        style = {"size": 11, "va": "center", "parse_math": False, "in_layout": False}
        words.text(0.02 * bool(count), middle, text, weight="normal" if count else "bold", **style)
        if count:
            bars.bar_label(bars.barh(middle, count, 1, color=_BAR), padding=4, size=11)
        top += height
    words.set_axis_off()
    most = max((count for _, count in rows), default=0)
    bars.set(xlabel="students", xlim=(0, 1.15 * max(most, 1)), ylim=(max(top, 1), 0), yticks=[])
    bars.locator_params(axis="x", integer=True)
    bars.spines[["top", "right"]].set_visible(False)
    figure.suptitle("The class's commonest mistakes", size=14)
    finish(words)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    return image.getvalue()
