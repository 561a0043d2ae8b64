"""Colours and markers. Groups differ in both, so that no figure depends on colour alone."""

import seaborn as sns

_COLOURS = [sns.color_palette("colorblind")[at] for at in (0, 1, 2, 4, 3, 9, 5, 7)]
_MARKERS = "os^DvPX"
HIGHLIGHT = _COLOURS[4]


def colour(group: int) -> tuple[float, float, float]:
    return _COLOURS[group % len(_COLOURS)]


def marker(group: int) -> str:
    return _MARKERS[group % len(_MARKERS)]
