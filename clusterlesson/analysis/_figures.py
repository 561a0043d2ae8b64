"""The report's own figures."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plots
from ..accuracy import Matching
from ._clusterings import Clustering
from ._rows import Profile, Rows
from ._table import TableRows

_MOST_ANNOTATED = 12  # clusters; with more, the cells are too narrow for numbers
_LONGEST_NAME = 36
_DARKEST = 2  # standard deviations


def _short(name: str) -> str:
    name = " ".join(name.split())
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def profile_figure(profile: Profile) -> Axes:
    """Traits down and clusters across, coloured by how unusual the cluster's value is."""
    shifts, shown = profile.shifts, profile.shown
    n_traits, k = shifts.shape
    size = (4.8 + 0.9 * min(k, _MOST_ANNOTATED), max(1.3 + 0.36 * n_traits, 2.8))
    ax = plt.subplots(figsize=size, layout="constrained")[1]
    image = ax.imshow(shifts, cmap="RdBu_r", vmin=-_DARKEST, vmax=_DARKEST, aspect="auto")
    if k <= _MOST_ANNOTATED:
        for (row, column), text in np.ndenumerate(shown.to_numpy()):
            ink = "white" if abs(shifts.iat[row, column]) > 0.6 * _DARKEST else "black"
            ax.text(column, row, text, color=ink, ha="center", va="center")
    names = [
        " = ".join(filter(None, trait)) if isinstance(trait, tuple) else trait
        for trait in shifts.index
    ]
    ax.set_yticks(range(n_traits), map(_short, names), parse_math=False)
    ax.set_xticks(range(0, k, k // 25 + 1))
    ax.set(title="Profile of each cluster", xlabel="cluster")
    ax.grid(False)
    bar = ax.figure.colorbar(image, ticks=[-_DARKEST, 0, _DARKEST], aspect=4 * size[1])
    bar.set_ticklabels(["far lower", "average", "far higher"])
    return ax


def map_figure(clustering: Clustering, rows: Rows, ax: Axes | None = None) -> Axes:
    """The rows in their own units if one or two numbers are all there is, or else flattened."""
    points, labels = clustering.space.points, clustering.labels
    if not isinstance(rows, TableRows) or not points.shape[1] == len(rows.numbers) <= 2:
        return plots.cluster_map(points, labels, ax=ax)
    own = rows.frame[rows.numbers].mask(rows.outliers).dropna()
    own.columns = pd.Index(map(_short, own.columns))
    return plots.cluster_map(own, labels[own.index], ax=ax)


def classes_figure(matching: Matching) -> Axes:
    ax = plots.confusion_heatmap(matching)
    ax.set_title("Classes and clusters")
    return ax


def segments_figure(cuts: Sequence[Clustering], rows: Rows) -> Figure:
    """A map for each cut, side by side."""
    figure, axes = plt.subplots(
        1, len(cuts), figsize=(3.6 * len(cuts), 4.3), layout="constrained", squeeze=False
    )
    for cut, ax in zip(cuts, axes[0], strict=True):
        map_figure(cut, rows, ax).set_title(f"{cut.k} segments")
        ax.legend(
            ax.collections,
            range(cut.k),
            loc="upper center",
            bbox_to_anchor=(0.5, -0.18),
            ncols=cut.k,
            frameon=False,
            columnspacing=0.4,
            handlelength=1.2,
            handletextpad=0,
        )
    return figure
