"""Colours, markers and their legend. Groups differ in both, so none depends on colour alone."""

from collections.abc import Mapping
from typing import Any

import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_COLOURS = [sns.color_palette("colorblind")[at] for at in (0, 1, 2, 4, 3, 9, 5, 7)]
_MARKERS = "os^DvPX"
HIGHLIGHT = _COLOURS[4]


def colour(group: int) -> tuple[float, float, float]:
    return _COLOURS[group % len(_COLOURS)]


def marker(group: int) -> str:
    return _MARKERS[group % len(_MARKERS)]


def legend(owner: Axes | Figure, entries: Mapping[str, Artist], **options: Any) -> None:
    """Names as typed. Matplotlib would read $ as mathematics, and hide a name starting with _."""
    box = owner.legend(list(entries.values()), ["name"] * len(entries), **options)
    for text, name in zip(box.get_texts(), entries, strict=True):
        text.set(text=name, parse_math=False)
