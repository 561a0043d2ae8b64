"""The k-means error as a picture."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from ._style import colour, legend, marker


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

    Two `columns` are drawn, but the nearest centre is found from all of them.
    """
    X, centers, sets = np.asarray(X, float), np.asarray(centers, float), np.asarray(sets)
    if ax is None:
        ax = plt.subplots(figsize=(8.5, 4.4), layout="constrained")[1]
    nearest = np.argmin([((X - center) ** 2).sum(axis=1) for center in centers], axis=0)
    points, hubs = X[:, columns], centers[:, columns]
    entries = {}
    for at, name in enumerate(np.unique(sets)):
        rows = sets == name
        lines = list(np.stack([points[rows], hubs[nearest[rows]]], axis=1))
        ax.add_collection(LineCollection(lines, color=colour(at), lw=0.7, alpha=0.5))
        x, y = points[rows].T
        # Later sets are hollow, so that they hide no row of the first.
        size, face = (48, "none") if at else (22, colour(at))
        entries[str(name)] = ax.scatter(
            x, y, s=size, fc=face, ec=colour(at), lw=1.4, marker=marker(at), zorder=2
        )
    x, y = hubs.T
    entries["centre"] = ax.scatter(x, y, s=220, color="black", ec="white", marker="X", zorder=3)
    names = [f"feature {at}" if feature_names is None else feature_names[at] for at in columns]
    ax.set_xlabel(names[0], parse_math=False)
    ax.set_ylabel(names[1], parse_math=False)
    ax.set(title="Each row's residual: the line to its nearest centre", aspect="equal")
    legend(ax, entries)
    return ax
