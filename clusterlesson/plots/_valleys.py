"""The valley between two clusters, or its absence."""

import math

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .._checks import whole_number
from ..valleys import Separation, Valley
from ._style import HIGHLIGHT, colour


def separation(
    result: Separation, *, most: int = 12, title: str = "Is there a valley between the clusters?"
) -> Figure:
    """A histogram for each pair of neighbours in the result of `cl.separation`.

    It shows the rows along the line between the two clusters, under the three bins that the test
    compared. Of more than `most` pairs, those with the largest p-values are drawn.
    """
    if not isinstance(result, Separation):
        raise ValueError(f"result must come from cl.separation, not be a {type(result).__name__}.")
    pairs = result.pairs.nlargest(whole_number(most, "most"), "p").sort_index()
    across = 2 if len(pairs) in (0, 4) else min(3, len(pairs))
    down = max(1, math.ceil(len(pairs) / across))
    figure = plt.figure(figsize=(max(5.5, 3.7 * across), 2.5 * down + 0.9), layout="constrained")
    if len(pairs) < len(result.pairs):
        title += f" (the weakest {len(pairs)} of {len(result.pairs)} pairs)"
    figure.suptitle(title, parse_math=False)
    if pairs.empty:
        figure.text(0.5, 0.5, result.verdict, ha="center", wrap=True)
        return figure
    for panel, (at, a, b, p, separated) in enumerate(pairs.itertuples(name=None), 1):
        ax = figure.add_subplot(down, across, panel)
        _draw(ax, result.valleys[at], colour(0) if separated else "0.7")
        shown = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        ax.set_title(f"{a} and {b}: {'a valley' if separated else 'no valley'}, {shown}")
        ax.set_xticks([0, 1], [f"cluster {a}", f"cluster {b}"])
        ax.set(xlabel="place on the line between them", ylabel="rows")
    figure.legend(
        [plt.Line2D([], [], color=HIGHLIGHT, lw=2.5)],
        ["mean height in each of the test's three bins"],
        loc="outside lower center",
        frameon=False,
    )
    return figure


def _draw(ax: Axes, valley: Valley, fill: str | tuple[float, float, float]) -> None:
    if not len(valley.places):
        ax.text(0.5, 0.5, "too few rows on the line", ha="center", transform=ax.transAxes)
        return
    if valley.bent:
        ax.text(0.5, 0.88, "the line follows a bend", ha="center", transform=ax.transAxes)
        ax.margins(y=0.3)
    n_bars = int(np.clip(1.5 * np.sqrt(len(valley.places)), 12, 40))
    counts, edges = np.histogram(valley.places, n_bars, (-1, 2))
    ax.stairs(counts, edges, fill=True, color=fill)
    heights = np.histogram(valley.places, valley.edges)[0] / np.diff(valley.edges)
    per_bar = heights * (edges[1] - edges[0])
    ax.stairs(per_bar, valley.edges, baseline=None, color=HIGHLIGHT, lw=2.5)
