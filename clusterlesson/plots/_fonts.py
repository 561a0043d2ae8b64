"""Find fonts for names in a script that Matplotlib's own font lacks, such as Chinese."""

import unicodedata
import warnings
from contextlib import suppress
from typing import Any

from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def lacking(text: str, font: FontProperties) -> set[str]:
    """The visible characters of `text` that none of the font's families can draw."""
    if text.isascii():
        return set()
    letters = {letter for letter in text if unicodedata.category(letter)[0] != "C"}
    for family in font.get_family():
        one = font.copy()
        one.set_family(family)
        face = font_manager.get_font(font_manager.findfont(one))
        letters = {letter for letter in letters if not face.get_char_index(ord(letter))}
    return letters


def _installed(letters: set[str]) -> dict[str, set[str]]:
    """Which of `letters` each installed family has, with plain sans-serif faces first."""
    manager = font_manager.fontManager
    # Matplotlib lists the system's fonts once, and so misses any installed since.
    for path in sorted({*font_manager.findSystemFonts()} - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):  # a bitmap font, or a damaged one
            manager.addfont(path)
    found: dict[str, set[str]] = {}
    for font in sorted(manager.ttflist, key=lambda f: (f.weight != 400, "Sans" not in f.name)):
        # A "last resort" font has a box for every character.
        if font.name not in found and "lastresort" not in font.name.lower().replace(" ", ""):
            with suppress(OSError, RuntimeError):
                face = FT2Font(font.fname)
                found[font.name] = {each for each in letters if face.get_char_index(ord(each))}
    return found


def use_fonts(drawing: Any) -> None:
    """Give every text of a figure, or of an Axes' figure, installed fonts that can draw it.

    A character that no font has becomes a box, with one warning in place of one for each.
    """
    figure = drawing.figure
    ticks = {axis: axis.get_ticklabels() for axis in figure.findobj(Axis)}
    texts = {
        text: lacking(text.get_text(), text.get_fontproperties()) for text in figure.findobj(Text)
    }
    missing = set().union(*texts.values())
    if not missing:
        return
    installed, families = _installed(missing), []
    while any(letters & missing for letters in installed.values()):
        families.append(max(installed, key=lambda name: len(installed[name] & missing)))
        missing -= installed[families[-1]]
    boxes = dict.fromkeys(map(ord, missing), "□")
    for axis, labels in ticks.items():  # an axis writes its labels afresh each time it is drawn
        if any(texts[label] & missing for label in labels):
            axis.set_ticks(
                axis.get_ticklocs(), [label.get_text().translate(boxes) for label in labels]
            )
    for text, letters in texts.items():
        if letters:
            text.set(text=text.get_text().translate(boxes), family=text.get_fontfamily() + families)
    if missing:
        warnings.warn(
            f"No installed font has {' '.join(sorted(missing)[:5])}, so the figure shows boxes. "
            "Install a font for that script, such as Noto Sans CJK for Chinese, Japanese and "
            "Korean (fonts-noto-cjk on Debian and Ubuntu), and draw the figure again.",
            stacklevel=3,
        )
