"""The k-means error as a picture."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .._checks import in_column_order
from .._pairing import check_row_order
from ._fonts import use_fonts
from ._style import colour, legend, marker


def _check(X: np.ndarray, centers: np.ndarray, sets: np.ndarray, columns: Sequence[int]) -> None:
    if X.ndim != 2 or centers.shape[1:] != X.shape[1:] or sets.shape != X.shape[:1]:
        raise ValueError(
            f"X has shape {X.shape}, centers {centers.shape} and sets {sets.shape}. They must be "
            "(rows, features), (clusters, features) and (rows,). For one feature, reshape(-1, 1)."
        )
    width = X.shape[1]
    if width > 1 and (len(columns) != 2 or not all(-width <= at < width for at in columns)):
        raise ValueError(f"columns must be two numbers from 0 to {width - 1}, not {columns}.")


def residuals(
    X: ArrayLike,
    centers: ArrayLike,
    sets: ArrayLike,
    *,
    columns: tuple[int, int] = (0, 1),
    feature_names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each row, marked by set, with a line to its nearest centre.

    Two `columns` are drawn, but the nearest centre is found from all of them. A single
    feature is drawn across, with the rows one above another.
    """
    check_row_order(X=X, sets=sets)
    named = getattr(X, "columns", None)
    centers = in_column_order(centers, "centers", named)
    X, centers, sets = np.asarray(X, float), np.asarray(centers, float), np.asarray(sets)
    _check(X, centers, sets, columns)
    if ax is None:
        ax = plt.subplots(figsize=(8.5, 4.4), layout="constrained")[1]
    nearest = np.argmin([((X - center) ** 2).sum(axis=1) for center in centers], axis=0)
    names = named if feature_names is None else feature_names
    if names is None:
        names = [f"feature {at}" for at in range(X.shape[1])]
    if X.shape[1] == 1:
        points = np.column_stack([X, range(len(X))])
        ends = np.column_stack([centers[nearest], range(len(X))])
        across, up = names[0], "row"
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
        hubs: Artist = ax.vlines(centers[:, 0], -0.5, len(X) - 0.5, color="black", lw=2)
    else:
        points, ends = X[:, columns], centers[nearest][:, columns]
        across, up = (names[at] for at in columns)
        ax.set_aspect("equal")
        x, y = centers[:, columns].T
        hubs = ax.scatter(x, y, s=220, color="black", ec="white", marker="X", zorder=3)
    entries = {}
    for at, name in enumerate(np.unique(sets)):
        rows = sets == name
        lines = list(np.stack([points[rows], ends[rows]], axis=1))
        ax.add_collection(LineCollection(lines, color=colour(at), lw=1.1, alpha=0.6))
        x, y = points[rows].T
        # Later sets are hollow, so that they hide no row of the first.
        size, face = (60, "none") if at else (30, colour(at))
        entries[str(name)] = ax.scatter(
            x, y, s=size, fc=face, ec=colour(at), lw=1.4, marker=marker(at), zorder=2
        )
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    ax.set_title("Each row's residual: the line to its nearest centre")
    legend(ax, {**entries, "centre": hubs}, loc="upper left", bbox_to_anchor=(1, 1))
    use_fonts(ax)
    return ax
