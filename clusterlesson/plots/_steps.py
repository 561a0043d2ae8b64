"""One step of each readable algorithm."""

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike

from ._style import HIGHLIGHT, colour, marker


def hungarian_step(
    cost: ArrayLike, step: tuple[str, np.ndarray, np.ndarray, np.ndarray], *, ax: Axes | None = None
) -> Axes:
    """The reduced costs at a step of `hungarian_steps`: zeros are shaded, matches outlined."""
    note, u, v, owner = step
    if ax is None:
        ax = plt.subplots(figsize=(5, 4.2), layout="constrained")[1]
    reduced = np.asarray(cost) - u[:, np.newaxis] - v
    reduced[np.abs(reduced) <= 1e-12 * np.abs(cost).max()] = 0  # fractional costs leave rounding
    sns.heatmap(
        reduced == 0,
        annot=reduced,
        fmt="g",
        cmap=["#f4f4f4", "#a6d3f0"],
        vmin=0,
        vmax=1,
        cbar=False,
        linewidths=1,
        xticklabels=[f"{j}\nv={value:g}" for j, value in enumerate(v)],
        yticklabels=[f"{i}\nu={value:g}" for i, value in enumerate(u)],
        ax=ax,
    )
    for column in np.flatnonzero(owner >= 0):
        corner = (float(column), float(owner[column]))
        ax.add_patch(Rectangle(corner, 1, 1, fill=False, ec=HIGHLIGHT, lw=3, clip_on=False))
    ax.tick_params(labelrotation=0, labelsize=11)
    ax.set_title(note, fontsize=12)
    ax.set(xlabel="column", ylabel="row")
    return ax


def spherical_step(
    X: ArrayLike, step: tuple[np.ndarray, np.ndarray, float], *, ax: Axes | None = None
) -> Axes:
    """Two-column rows on the unit circle at a step of `spherical_steps`, with centres as spokes."""
    centers, labels, objective = step
    if ax is None:
        ax = plt.subplots(figsize=(4.6, 4.6), layout="constrained")[1]
    points = np.asarray(X) / np.linalg.norm(np.asarray(X), axis=1, keepdims=True)
    ax.add_patch(Circle((0, 0), 1, fill=False, ec="0.7"))
    for k, (x, y) in enumerate(centers):
        across, up = points[labels == k].T
        ax.scatter(across, up, s=45, color=colour(k), marker=marker(k), zorder=2)
        ax.plot([0, x], [0, y], color=colour(k), lw=3)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set(aspect="equal", xlabel="feature 0", ylabel="feature 1")
    ax.set_title(f"sum of cosines {objective:.2f}", fontsize=12)
    return ax
