"""Try to knock a clustering down, and find what it rests on."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from ..accuracy import clustering_accuracy
from ._clusterings import VALLEYS, Clustering, make_method
from ._codes import FarValue
from ._rows import Rows
from ._settings import METHODS
from ._table import TableRows

SAME = 0.9  # two divisions of the rows are much the same if they agree on this share
FAR = 0.99  # a new row is far if it is further from its nearest old row than this share of them
_FEW_CODES = 12  # as many values as a category of text may always have


class GapColumn(NamedTuple):
    name: str
    groups_without: int
    n_codes: int | None  # its different values, if they are a few whole numbers


def rivals(clustering: Clustering, rows: Rows) -> pd.DataFrame:
    """For each other method and scaling, the share of rows that it `moved`, and its `accuracy`."""
    sample = clustering.sample
    points = clustering.space.points
    methods = [name for name in METHODS if name != clustering.method]
    if points.shape[1] > len(sample) and "mixture" in methods:
        methods.remove("mixture")  # it cannot learn a shape in more directions than it has rows
    choices = [("method", name, name, points) for name in methods]
    for name, rescaled in rows.rescaled(clustering.space).items():
        choices.append(("scaling", name, clustering.method, rescaled))
    lines = {}
    for kind, name, method, points in choices:
        points = points[sample]
        found = make_method(method, clustering.k, points, rows).fit_predict(points)
        line = {"moved": round(1 - clustering_accuracy(clustering.labels[sample], found), 2)}
        if rows.classes is not None:
            line["accuracy"] = clustering_accuracy(rows.classes[sample], found)
        lines[kind, name] = line
    return pd.DataFrame.from_dict(lines, "index")


def standing_apart(clustering: Clustering, groups: Clustering | None) -> dict[int, int]:
    """The clusters that are much the same as one or more whole separated groups, and how many."""
    if groups is None:
        return {}
    counts = pd.crosstab(clustering.labels, groups.labels)
    apart = {}
    for cluster, shared in counts.iterrows():
        own_groups = shared > counts.sum() / 2
        in_both = shared[own_groups].sum()
        in_either = shared.sum() + counts.sum()[own_groups].sum() - in_both
        if in_both >= SAME * in_either:
            apart[int(cluster)] = int(own_groups.sum())
    return apart


def gap_column(groups: Clustering | None, rows: Rows) -> GapColumn | None:
    """The column in which the groups differ most, if it shows a gap that is lost without it.

    Where groups are lost without the next column too, as on a map, no one column is named. A column
    of a few whole numbers is named whenever a group is lost without it, since it may hold codes.
    """
    if groups is None or not isinstance(rows, TableRows):
        return None
    points = pd.DataFrame(groups.space.points[groups.sample], columns=rows.numbers)
    means = points.groupby(groups.labels[groups.sample]).transform("mean")
    name, *runner_up = (means.var() / points.var()).fillna(0).nlargest(2).index

    def count(some: pd.DataFrame) -> int:
        values = some.to_numpy()
        return make_method(VALLEYS, 0, values, rows).fit(values).n_clusters_ if values.size else 1

    # A sample may show fewer groups than all the rows did, and no column is to blame for that.
    with_it = groups.k if groups.scores is None else min(groups.k, groups.scores["clusters"])
    without = count(points.drop(columns=name))
    if without >= with_it:
        return None
    values = rows.frame[name].dropna().unique()
    if len(values) <= _FEW_CODES and not (values % 1).any():
        return GapColumn(name, without, len(values))
    if count(points[[name]]) == 1:
        return None
    if runner_up and count(points.drop(columns=runner_up)) < with_it:
        return None
    return GapColumn(name, without, None)


def repeated_categories(clustering: Clustering, rows: Rows) -> dict[str, float]:
    """The categories that divide the rows much as the clusters do, and the share that agrees."""
    names = rows.categories if isinstance(rows, TableRows) else []
    labels = clustering.labels
    # Agreement counts only beyond the largest cluster, which a nearly constant column matches.
    enough = 1 - (1 - SAME) * 2 * (1 - clustering.sizes.max() / len(labels))
    shares = {name: clustering_accuracy(rows.frame[name], labels) for name in names}
    return {name: share for name, share in shares.items() if share >= enough}


def clusters_of_far_values(clustering: Clustering, rows: Rows) -> dict[FarValue, list[int]]:
    """For each far value that was kept, the clusters in which most rows have it, if any."""
    found = {}
    for far in rows.far if isinstance(rows, TableRows) else []:
        shares = (rows.frame[far.column] == far.value).groupby(clustering.labels).mean()
        if clusters := shares.index[shares > 0.5].tolist():
            found[far] = clusters
    return found


def typical_rows(clustering: Clustering, rows: Rows, count: int) -> np.ndarray:
    """For each cluster in turn, the positions of the fullest rows that are nearest to its mean."""
    points, labels = pd.DataFrame(clustering.space.points), clustering.labels
    offsets = points - points.groupby(labels).transform("mean")
    ranks = pd.DataFrame(
        {
            "cluster": labels,
            "empty cells": rows.frame.isna().sum(axis=1),
            "distance": (offsets**2).sum(axis=1).round(9),
        }
    )
    return ranks.sort_values(list(ranks)).groupby("cluster").head(count).index.to_numpy()


def are_far(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Which new points are further from every old one than nearly all old ones are from another."""
    search = NearestNeighbors(n_neighbors=1).fit(old)
    limit = np.quantile(search.kneighbors()[0], FAR).round(6)
    return search.kneighbors(new)[0][:, 0].round(6) > limit
