"""Methods side by side, and the clusters of one of them."""

from collections.abc import Hashable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils import check_array

from .._noise import cluster_codes
from .._pairing import check_row_order
from ..accuracy import match_clusters
from ..comparison import MOST_ROWS, Comparison, sample_rows
from ..comparison import silhouettes as silhouette_values
from ._fonts import use_fonts
from ._style import HIGHLIGHT, colour, legend, marker

_MOST_IN_LEGEND = 12  # more clusters than this are named on the map itself
_MOST_NAMED = 40
_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}


def _axes(ax: Axes | None, width: float, height: float) -> Axes:
    return plt.subplots(figsize=(width, height), layout="constrained")[1] if ax is None else ax


def _sampled(n_rows: int) -> str:
    return f"\n(a random {MOST_ROWS:,} of {n_rows:,} rows)" if n_rows > MOST_ROWS else ""


def _method_name(name: Hashable, row: pd.Series) -> str:
    if np.isnan(row["noise"]):
        return f"{name} (failed)"
    if "accuracy" in row or not row["separated"] < row["clusters"]:
        return str(name)
    if row["separated"] == 1:
        return f"{name}\n(no valley)"
    return f"{name}\n({row['separated']:.0f} separate groups)"


def comparison(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Each method's accuracy, with its refit interval and its chance level.

    Without classes, it shows the stability of each method's clusters, and says where valleys
    separate fewer groups than that.
    """
    if not isinstance(comparison, Comparison):
        raise ValueError(f"Pass the result of compare, not a {type(comparison).__name__}.")
    scores, places = comparison.scores, np.arange(len(comparison.scores))
    ax = _axes(ax, 8, 1.7 + 0.45 * len(scores))
    if "accuracy" in scores:
        entries = {
            "accuracy": ax.scatter(scores["accuracy"], places, 70, color=colour(0), zorder=3),
            "refit interval": ax.hlines(places, scores["low"], scores["high"], [colour(0)], lw=2.5),
            "chance level": ax.scatter(scores["chance"], places, 70, color="0.3", marker="x"),
        }
        ax.set(title="Accuracy of each method", xlabel="accuracy")
    else:
        each = comparison.stability
        owners = scores.index.get_indexer(each.index.get_level_values("method"))
        entries = {
            "a cluster": ax.scatter(each, owners, 70, color=colour(0), alpha=0.6),
            "their mean": ax.scatter(scores["stability"], places, 300, color=HIGHLIGHT, marker="|"),
        }
        ax.set(title="Stability of each method's clusters", xlabel="mean Jaccard overlap")
    names = [_method_name(name, row) for name, row in scores.iterrows()]
    ax.set_yticks(places, names, parse_math=False)
    ax.set(xlim=(-0.02, 1.02), ylim=(len(scores) - 0.5, -0.5), ylabel="method")
    legend(ax, entries, **_BESIDE)
    use_fonts(ax)
    return ax


def _plane(X: Any, names: list[Any]) -> tuple[np.ndarray, list[str]]:
    """Two coordinates for each row, and what they are."""
    if X.shape[1] > 2 and X.shape[0] > 2:
        pca = PCA(2, random_state=0)
        with np.errstate(invalid="ignore"):  # rows that are all alike have no variance to share
            points = pca.fit_transform(X)
        shares = np.nan_to_num(pca.explained_variance_ratio_)
        return points, [f"component {at} ({s:.0%} of variance)" for at, s in enumerate(shares, 1)]
    points = X[:, :2].toarray() if sparse.issparse(X) else X[:, :2]
    names = [str(name) for name in names[:2]] or ["feature 1", "feature 2"]
    if X.shape[1] == 1:
        return np.column_stack([points, np.arange(len(points))]), [names[0], "rows, in order"]
    return points, names


def cluster_map(
    X: Any, clusters: Any, labels: Any = None, *, noise: Hashable = "auto", ax: Axes | None = None
) -> Axes:
    """The rows on their first two principal components, or as they are if X has two features.

    Given the classes in `labels`, it names each cluster's class, and rings the misplaced rows.
    Of more than 5,000 rows, it draws a sample.
    """
    check_row_order(X=X, clusters=clusters, labels=labels)
    columns = list(X.columns) if isinstance(X, pd.DataFrame) else []
    X = check_array(X, accept_sparse="csr", dtype=np.float64, input_name="X")
    codes, found = cluster_codes(clusters, X.shape[0], noise)
    names, wrong = [f"cluster {name}" for name in found], None
    if labels is not None:
        classes, class_names = cluster_codes(labels, len(codes), None, "labels")
        matching = match_clusters(classes, codes, noise=-1)
        wrong = ~matching.rows["correct"].to_numpy()
        for code, matched in matching.mapping.items():
            names[code] = f"{found[code]}: {class_names[matched]}"
    rows = sample_rows(codes)
    points, axis_names = _plane(X[rows], columns)
    size = float(np.clip(10_000 / len(rows), 5, 36))
    ax, entries, shown = _axes(ax, 8.5, 5), {}, codes[rows]
    for code, name in enumerate(names):
        x, y = points[shown == code].T
        drawn = ax.scatter(x, y, size, color=colour(code), marker=marker(code), lw=0, alpha=0.85)
        if len(names) <= _MOST_IN_LEGEND:
            entries[name] = drawn
        elif len(names) <= _MOST_NAMED and len(x):
            text = ax.text(np.median(x), np.median(y), str(found[code]), ha="center", va="center")
            text.set(parse_math=False, path_effects=[withStroke(linewidth=3, foreground="white")])
    if (codes < 0).any():
        x, y = points[shown < 0].T
        entries["noise"] = ax.scatter(x, y, size, color="0.45", marker="x", lw=1, zorder=0.9)
    if wrong is not None:
        x, y = points[wrong[rows]].T
        rings = ax.scatter(x, y, 4 * size, fc="none", ec="black", lw=size / 30)
        entries[f"misplaced ({wrong.sum():,})"] = rings
    if entries:
        legend(ax, entries, markerscale=(36 / size) ** 0.5, **_BESIDE)
    ax.set_title("Map of the clusters" + _sampled(len(codes)))
    ax.set_xlabel(axis_names[0], parse_math=False)
    ax.set_ylabel(axis_names[1], parse_math=False)
    use_fonts(ax)
    return ax


def silhouettes(
    X: Any,
    clusters: Any,
    *,
    metric: str = "euclidean",
    noise: Hashable = "auto",
    ax: Axes | None = None,
) -> Axes:
    """Each row's silhouette, sorted within its cluster. Below 0, another cluster is nearer.

    `metric` should be the distance that made the clusters, such as "cosine" or "precomputed".
    Noise is left out. Of more than 5,000 rows, it uses a sample.
    """
    check_row_order(X=X, clusters=clusters)
    X = check_array(
        X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False, input_name="X"
    )
    all_codes, names = cluster_codes(clusters, X.shape[0], noise)
    codes, values, mean = silhouette_values(X, all_codes, metric=metric)
    present = np.unique(codes)
    ax = _axes(ax, 8, float(np.clip(0.3 * len(present) + 1.5, 4.2, 12)))
    top, middles = 0.0, []
    for code in present:
        own = np.sort(values[codes == code])[::-1]
        edges = top + np.arange(len(own) + 1)
        ax.stairs(own, edges, orientation="horizontal", fill=True, color=colour(code), lw=0)
        middles.append(edges.mean())
        top = edges[-1] + 0.1 * len(values) / len(present)
    # A name is drawn only where the one before has left it a fifth of an inch.
    room, named = 0.2 * top * ax.figure.dpi / ax.bbox.height, [0]
    for at, middle in enumerate(middles):
        if middle - middles[named[-1]] > room:
            named.append(at)
    ticks = [str(names[present[at]]) for at in named]
    ax.set_yticks([middles[at] for at in named], ticks, parse_math=False)
    legend(ax, {f"mean, {mean:.2f}": ax.axvline(mean, color="black", ls="--")}, **_BESIDE)
    ax.set(title="Silhouette of each row" + _sampled(len(all_codes)), ylabel="cluster")
    ax.set(xlabel=f"silhouette, by {metric} distance", xlim=(min(values.min(), 0) - 0.05, 1))
    ax.set_ylim(top, edges[-1] - top)
    ax.grid(False, axis="y")
    use_fonts(ax)
    return ax
