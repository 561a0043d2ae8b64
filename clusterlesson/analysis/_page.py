"""Show the parts of a report: as one HTML file, or in a notebook. All text is escaped here."""

import base64
import io
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import jinja2
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import display

from .. import notebook
from ..plots import use_fonts

_DPI = 120
_PIXELS_PER_INCH = 88  # on the page: fewer than _DPI, so that figures stay sharp when enlarged


class Text(NamedTuple):
    kind: str  # "h2", "h3", "headline", "p", "aside" or "code"
    text: str


class Grid(NamedTuple):
    table: pd.DataFrame  # of text. Its index is the first column


class Picture(NamedTuple):
    draw: Callable[[], Any]
    caption: str


Block = Text | Grid | Picture


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.j2")


def _style() -> Any:
    """The same look, whatever the caller's settings of Matplotlib."""
    return plt.style.context(["default", sns.axes_style("whitegrid", {"grid.color": "0.92"})])


def _image(picture: Picture) -> dict[str, Any]:
    png = io.BytesIO()
    with _style(), plt.ioff():
        figure = picture.draw().figure
        use_fonts(figure)
        figure.savefig(png, format="png", dpi=_DPI, metadata={"Software": None})
        plt.close(figure)
    width = round(figure.get_figwidth() * _PIXELS_PER_INCH)
    return {"data": base64.b64encode(png.getvalue()).decode(), "width": width}


def as_html(title: str, parts: dict[str, list[Block]]) -> str:
    """A whole page, with its figures inside it."""
    return _template().render(title=title, parts=parts, image=_image, page=True)


def show(blocks: Iterable[Block]) -> None:
    """Display each figure as an output of its own, which a notebook keeps even if not trusted."""
    for block in blocks:
        if isinstance(block, Picture):
            with _style(), plt.ioff():
                notebook.show(block.draw(), block.caption)
        else:
            html = _template().render(parts={"": [block]}, page=False).strip()
            text = block.text if isinstance(block, Text) else block.table.to_string()
            display({"text/html": html, "text/plain": text}, raw=True)
