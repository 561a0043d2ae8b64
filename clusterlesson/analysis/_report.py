"""What the report says, part by part, to a reader who has not taken the course."""

import os
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from .. import __version__
from ..accuracy import clustering_accuracy, match_clusters
from ._clusterings import MOST_SEGMENTS, STABLE, VALLEYS, VERY_STABLE, Clustering
from ._doubts import SAME, standing_apart, typical_rows
from ._figures import classes_figure, map_figure, profile_figure, segments_figure
from ._findings import Findings
from ._page import Block, Grid, Picture, Text
from ._verdict import details, headline
from ._words import counted

_TYPICAL_ROWS = 3  # of each cluster, unless there are more than MOST_SEGMENTS clusters
_TIE = "\N{NO-BREAK SPACE}"
_CHOICES = {
    VALLEYS: "keeps rows together unless a gap (a valley in their density) lies between them",
    "k-means": "looks for round clusters of similar width",
    "Ward": "keeps merging the two most similar clusters (hierarchical clustering)",
    "mixture": "allows stretched clusters (a Gaussian mixture)",
    "standardised": "gives every column of numbers the same spread (z-scores)",
    "min-max": "gives every column of numbers the same range",
    "no logarithms": "standardises every column of numbers as it stands",
    "unscaled": "leaves every column of numbers in its own units",
}


def _conclusion(found: Findings) -> Iterator[Block]:
    yield Text("h2", "Conclusion")
    yield Text("headline", headline(found))
    yield from (Text("p", paragraph) for paragraph in details(found))
    groups = found.groups.space if found.groups else None
    yield Text("aside", found.rows.basis(groups, found.segments[0].space))


def _size(count: int, total: int) -> str:
    share = "<1%" if count < total / 100 else f"{count / total:.0%}"
    return f"{count:,}{_TIE}({share})"


def _stability(value: float) -> str:
    word = "low" if value < STABLE else "fair" if value < VERY_STABLE else "high"
    return f"{value:.2f}{_TIE}({word})"


def _clusters(found: Findings) -> Iterator[Block]:
    kept = found.kept
    kind = "separated groups" if kept is found.groups else "clusters" if found.apart else "segments"
    yield Text("h2", f"The {kept.k} {kind}")
    yield from _summary(found)
    yield from _pictures(found)
    yield from _typical_rows(found)


def _summary(found: Findings) -> Iterator[Block]:
    kept = found.kept
    table = pd.DataFrame(
        {
            "rows": [_size(size, len(kept.labels)) for size in kept.sizes],
            "stability": [_stability(value) for value in kept.stabilities],
            "stands apart": ["yes" if at in found.apart else "no" for at in range(kept.k)],
            "description": ["\n".join(phrases) for phrases in found.profile.descriptions],
        }
    )
    yield Grid(table.rename_axis("cluster"))
    yield Text(
        "aside",
        f"Stability says how well a cluster came back when we clustered {kept.n_refits} random "
        "halves of the rows (its mean Jaccard overlap). It is 1 if the cluster always came back "
        f"exactly. Below {STABLE}, the cluster needs more evidence. A cluster stands apart if a "
        "gap lies between it and all the others. A segment can be stable without standing apart.",
    )
    if found.rows.is_text:
        yield Text("aside", "A description lists the terms that are most particular to a cluster.")
    else:
        yield Text(
            "aside",
            "A description gives the cluster's middle value (its median) of a number, or the "
            "share of its rows in a category. The figure in brackets is for all the other rows.",
        )


def _pictures(found: Findings) -> Iterator[Block]:
    kept, rows = found.kept, found.rows
    if len(found.profile.shifts):
        if rows.is_text:
            cells = "The share of each cluster's documents that contain a term."
        else:
            cells = "Each cluster's median of a number, or its share of rows in a category."
        colours = "Red is above the average of all the rows, and blue is below it."
        yield Picture(partial(profile_figure, found.profile), f"{cells} {colours}")
    caption = "Each point is a row, and similar rows lie near each other."
    if kept.space.points.shape[1] > 2:
        caption += (
            " The axes are the two directions in which the rows differ most (the principal "
            "components). Clusters that overlap here may be apart in a third direction."
        )
    if kept.space.has_categories:
        caption += " Categories can make stripes or clumps on this map, which are not gaps."
    yield Picture(partial(map_figure, kept, rows), caption)


def _typical_rows(found: Findings) -> Iterator[Block]:
    kept, rows = found.kept, found.rows
    yield Text("h3", "Typical rows")
    positions = typical_rows(kept, rows, _TYPICAL_ROWS if kept.k <= MOST_SEGMENTS else 1)
    shown = rows.shown(positions, found.profile)
    names = rows.names(np.flatnonzero(rows.usable)[positions])
    places = [name.replace("row ", f"row{_TIE}", 1) for name in names]
    shown.insert(0, "where", places, allow_duplicates=True)
    yield Grid(shown.set_axis(pd.Index(kept.labels[positions], name="cluster")))
    yield Text("aside", "These are the rows that lie nearest to the centre of their cluster.")


def _segments(found: Findings) -> Iterator[Block]:
    cuts = sorted(found.segments, key=lambda cut: cut.k)
    yield Text("h2", "Ways to cut the rows into segments")
    yield Text(
        "p",
        "Segments divide the rows for a purpose, as a shop divides its shirts into sizes. They "
        "need no gaps between them, so their number, K, is yours to choose. Of the values of K "
        "that we tried, those below gave the most stable segments. Choose the one whose "
        "descriptions you can act on.",
    )
    table = pd.concat({f"K = {cut.k}": _column_for(cut, found) for cut in cuts}, axis=1, sort=False)
    yield Grid(table.fillna("").rename_axis(""))
    yield Picture(partial(segments_figure, cuts, found.rows), "A map of the rows under each cut.")


def _column_for(cut: Clustering, found: Findings) -> pd.Series:
    """One cut, as a column of the table that sets the cuts side by side."""
    arguments = f"k={cut.k}"
    if found.groups and cut.k == found.groups.k:  # k alone would give the separated groups
        arguments += f", method={cut.method!r}"
    lines = {
        "to get this cut": "described above" if cut is found.kept else f"run with {arguments}",
        "lowest stability": _stability(cut.stabilities.min()),
    }
    if found.rows.classes is not None:
        lines["accuracy"] = f"{clustering_accuracy(found.rows.classes, cut.labels):.0%}"
    apart = standing_apart(cut, found.groups)
    for at, brief in enumerate(found.rows.profile(cut.labels).briefs):
        size = counted(cut.sizes[at], "row")
        if at in apart:
            size += f", which form {counted(apart[at], 'separated group')}"
        lines[f"segment{_TIE}{at}"] = "\n".join([size, *brief])
    return pd.Series(lines)


def _choices(found: Findings) -> Iterator[Block]:
    kept, rivals = found.kept, found.rivals
    yield Text("h2", "Does the result depend on our choices?")
    ours = [f"Our method was {kept.method}, which {_CHOICES[kept.method]}."]
    if "scaling" in rivals.index.unique(0):
        ours.append(f"Our scaling was “{kept.space.scaling}”: it {_CHOICES[kept.space.scaling]}.")
    elif found.rows.has_only_categories:
        ours.append("There were no columns of numbers to scale.")
    ours.append("We changed one choice at a time, and counted the rows that changed cluster.")
    yield Text("p", " ".join(ours))
    table = rivals.map("{:.0%}".format).rename(columns={"moved": "rows moved"})
    table.insert(0, "what it does", [_CHOICES[name] for _, name in rivals.index])
    names = pd.Index([f"{kind}: {name}" for kind, name in rivals.index], name="other choice")
    yield Grid(table.set_axis(names))
    if not found.depends_on:
        yield Text("p", f"No other choice moved more than {1 - SAME:.0%} of the rows.")
        return
    choices = " and the ".join(found.depends_on)
    finding = f"The clusters depend on the {choices}. Say so when you report them."
    if kept is found.groups and "method" in found.depends_on:
        finding += (
            " This does not mean that the gaps are false. The other methods do not look for gaps, "
            "so they may cut through a group."
        )
    yield Text("p", finding)


def _classes(found: Findings) -> Iterator[Block]:
    agreement, classes, k = found.agreement, found.rows.classes, found.kept.k
    if agreement is None or classes is None:
        return
    yield Text("h2", "The clusters and the known classes")
    yield Text(
        "p",
        "We paired each cluster with a different class, in the way that makes the most rows "
        f"agree. The share of rows that then agree is the accuracy: {agreement.accuracy:.0%}. "
        f"Another sample of rows might well give from {agreement.low:.0%} to "
        f"{agreement.high:.0%} (the refit interval). Clusters dealt at random would get "
        f"{agreement.chance:.0%}.",
    )
    if agreement.n_classes != k:
        yield Text(
            "p",
            f"With {agreement.n_classes} classes and {k} clusters, some have no partner, and their "
            "rows count as wrong. To get as many clusters as classes, run again with "
            f"k={agreement.n_classes}.",
        )
    matching = match_clusters(classes, found.kept.labels)
    caption = "How many rows of each class are in each cluster (the confusion matrix)."
    yield Picture(partial(classes_figure, matching), f"{caption} Each pair is outlined.")


def _columns(found: Findings) -> Iterator[Block]:
    rows = found.rows
    yield Text("h2", f"What was done with {'the documents' if rows.is_text else 'each column'}")
    yield Grid(rows.treatment())
    yield from (Text("aside", note) for note in rows.notes_on_treatment())


def _rows(found: Findings) -> Iterator[Block]:
    rows = found.rows
    yield Text("h2", "Rows and values")
    used, total = len(rows.frame), len(rows.usable) + len(rows.data.dropped)
    remarks = [*found.notes, *rows.remarks()]
    if used < total:
        yield Text("p", f"Of the {total:,} rows, {used:,} were given a cluster.")
    elif remarks:
        yield Text("p", f"All {total:,} rows were given a cluster.")
    else:
        yield Text("p", f"All {total:,} rows were given a cluster, and none looks wrong.")
    yield from (Text("p", remark) for remark in remarks)
    if (fitted := len(found.segments[0].sample)) < used:
        yield Text(
            "p",
            f"We cut and checked the segments on a random sample of {fitted:,} rows, and then "
            "assigned all the other rows.",
        )
    if found.groups and (checked := len(found.groups.sample)) < used:
        yield Text("p", f"We checked the separated groups on a sample of {checked:,} rows.")
    if isinstance(rows.settings.source, pd.DataFrame):
        yield Text("aside", "In this report, rows are counted from 0.")
    elif isinstance(rows.settings.source, str | os.PathLike) and rows.data._origin:
        yield Text("aside", "In this report, rows have the numbers that a spreadsheet gives them.")


def _call(found: Findings) -> Iterator[Block]:
    settings = found.rows.settings
    yield Text("h2", "To reproduce this report")
    text = f"Run this in Python, with clusterlesson {__version__}."
    if not isinstance(settings.source, str | os.PathLike):
        text += f" Here, data is the same {type(settings.source).__name__} as was analysed."
    yield Text("p", text)
    yield Text("code", f"import clusterlesson as cl\n\nresult = {settings.call()}")
    yield Text(
        "p",
        f"This result is named “{found.name}”. Saved files that have this name in theirs share "
        "its cluster numbers.",
    )


PARTS: dict[str, Callable[[Findings], Iterator[Block]]] = {
    "conclusion": _conclusion,
    "clusters": _clusters,
    "segments": _segments,
    "choices": _choices,
    "classes": _classes,
    "columns": _columns,
    "rows": _rows,
    "call": _call,
}
