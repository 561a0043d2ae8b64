"""Put figures, source code, sliders and notes on a notebook's page."""

import html
import inspect
import io
import os
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import seaborn as sns
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from .plots import use_fonts

__all__ = ["as_the_text_says", "print_warnings", "show", "show_source", "slider", "use_style"]

_DPI = 120
_PIXELS_PER_INCH = 88  # on the page: fewer than _DPI, so that figures stay sharp when enlarged


def use_style() -> None:
    """Large type and a colour-blind-safe palette, for a projector."""
    sns.set_theme(
        style="whitegrid",
        palette="colorblind",
        font="DejaVu Sans",
        font_scale=1.1,
        rc={"figure.constrained_layout.use": True, "figure.figsize": (7, 4), "grid.color": "0.9"},
    )


def _png(drawing: Figure | Axes) -> tuple[bytes, int]:
    """The image, on white so that it reads in a dark theme, and its width on the page."""
    figure: Any = drawing.figure
    use_fonts(figure)
    image = io.BytesIO()
    plt.close(figure)
    figure.set(dpi=_DPI, facecolor="white")
    FigureCanvasAgg(figure).print_png(image, metadata={"Software": None})  # savefig draws twice
    return image.getvalue(), round(figure.get_figwidth() * _PIXELS_PER_INCH)


def show(drawing: Figure | Axes, alt: str) -> None:
    """Display a figure with `alt`, its description, as both its alt text and its caption.

    Outside IPython there is no page to draw it on, so only the caption is printed.
    """
    if get_ipython() is None:
        plt.close(drawing.figure)  # type: ignore[arg-type]
        print(f"Figure. {alt}")
        return
    image, width = _png(drawing)
    display(
        {"image/png": image, "text/plain": f"<Figure: {alt}>"},
        metadata={"image/png": {"alt": alt, "width": width}},
        raw=True,
    )
    # JupyterLab drops an output's alt text, and shows only one form of each output.
    caption = f'<p class="caption"><b>Figure.</b> {html.escape(alt, quote=False)}</p>'
    display({"text/html": caption, "text/plain": f"Figure. {alt}"}, raw=True)


def show_source(function: Callable[..., Any]) -> None:
    """Display the code that a function really runs."""
    source = inspect.getsource(function)
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


class _Slider(ipywidgets.VBox):
    def __repr__(self) -> str:  # what a reader with no kernel sees
        return "<A slider. Run this cell in JupyterLab to use it.>"


def slider(draw: Callable[[Any], Figure | Axes], steps: Iterable[Any]) -> ipywidgets.VBox:
    """A slider over `steps`, above the figure that `draw(step)` returns."""
    steps = list(steps)
    if not steps:
        raise ValueError("A slider needs at least one step, and steps is empty.")

    @cache
    def frame(at: int) -> tuple[bytes, int]:
        with plt.ioff():
            return _png(draw(steps[at]))

    control = ipywidgets.IntSlider(0, min=0, max=len(steps) - 1, description="step")
    image = ipywidgets.Image(value=frame(0)[0], format="png", width=frame(0)[1])
    control.observe(lambda change: setattr(image, "value", frame(change["new"])[0]), "value")
    return _Slider([control, image])


@contextmanager
def print_warnings() -> Iterator[None]:
    """Within this block, a warning is printed as a plain note, with no file name or code."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}")
        yield


@contextmanager
def as_the_text_says() -> Iterator[None]:
    """Within this block, asserts hold a lesson's results to its text, and never stop a student.

    If one fails, or cannot be worked out, a note says so and the cell goes on. The error is raised
    only where the variable CLUSTERLESSON_STRICT is set, as it is for the tests.
    """
    try:
        yield
    except Exception as error:
        if os.environ.get("CLUSTERLESSON_STRICT"):
            raise
        _, in_the_block, *_ = traceback.extract_tb(error.__traceback__)
        print(
            "Note: the lesson's text may not describe this result. That is to be expected if you "
            f"have changed the code or the data. This line noticed it:\n    {in_the_block.line}"
        )
