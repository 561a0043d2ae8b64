"""What `analyse` returns: the findings, and the means to show, save and use them."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._data import Corpus, Table
from .._folders import write_whole
from ..readers import write_clusters
from ._clusterings import independent_rows
from ._doubts import are_far
from ._findings import Findings
from ._verdict import details, headline

PathLike = str | os.PathLike[str]
_MOST_NEIGHBOURS = 5000  # old rows with which each new row is compared


class Analysis:
    """The result of `analyse`. In a notebook it shows its report.

    Attributes
    ----------
    verdict : the conclusion, in a few plain sentences.
    n_groups : the number of separated groups, which is 1 if no gap was found.
    segments : a DataFrame indexed by K, best first: the `stability` of the least stable segment,
        and the segments' `sizes`.
    clusters : a Series with each row's cluster, from 0 for the largest, or -1 for a row that was
        set aside. They are `k` clusters if that was given, or else the separated groups, or else
        the best segments.
    summary : a DataFrame with each cluster's `size`, `stability`, `apart` and `description`.
    name : the source's name, K and a mark of this very result. Saved files are named after it.
    """

    def __init__(self, found: Findings) -> None:
        self._found = found
        rows, kept = found.rows, found.kept
        self.verdict = "\n".join([headline(found), *details(found)])
        self.n_groups = found.groups.k if found.groups else 1
        self.segments = pd.DataFrame(
            [(cut.stabilities.min(), cut.sizes.tolist()) for cut in found.segments],
            pd.Index([cut.k for cut in found.segments], name="K"),
            ["stability", "sizes"],
        )
        clusters = rows.for_every_row(kept.labels)
        self.clusters = _by_row(rows.settings.source, rows.data, clusters, -1).rename("cluster")
        self.summary = pd.DataFrame(
            {
                "size": kept.sizes,
                "stability": kept.stabilities,
                "apart": np.isin(range(kept.k), found.apart),
                "description": ["; ".join(phrases) for phrases in found.profile.descriptions],
            }
        ).rename_axis("cluster")
        self.name = found.name

    def __repr__(self) -> str:
        return self.verdict

    def _ipython_display_(self) -> None:
        self.show()

    def show(self, *parts: str) -> None:
        """Display some parts of the report in a notebook, or by default all of them.

        They are "conclusion", "clusters", "segments", "choices", "classes", "columns", "rows" and
        "call".
        """
        from . import _page, _report  # which load Matplotlib

        if unknown := [part for part in parts if part not in _report.PARTS]:
            raise ValueError(f"There is no part {unknown[0]!r}. Choose from {[*_report.PARTS]}.")
        for part in parts or _report.PARTS:
            _page.show(_report.PARTS[part](self._found))

    def write_report(self, path: PathLike = ".", *, overwrite: bool = False) -> Path:
        """Write the report as one HTML file that needs no network, and return its path.

        `path` is a file, or a folder in which to name one after `name`. A file with other content
        is never replaced, unless `overwrite=True`.
        """
        from . import _page, _report

        parts = {name: list(part(self._found)) for name, part in _report.PARTS.items()}
        title = f"Cluster analysis: {self._found.rows.data.name}"
        page = _page.as_html(title, {name: blocks for name, blocks in parts.items() if blocks})
        content = page.encode("utf-8", "backslashreplace")

        def write(target: Path) -> Path:
            if not overwrite and target.exists() and target.read_bytes() != content:
                advice = "Choose another name, or pass overwrite=True to replace it."
                raise FileExistsError(f"{target.name} already exists, with other content. {advice}")
            write_whole(target, content)
            return target

        return _write(write, path, self.name, ".html")

    def save(self, path: PathLike = ".", *, overwrite: bool = False) -> Path:
        """Save the source's table as CSV with each row's cluster, and return the file's path.

        `path` and `overwrite` are as in `write_report`.
        """

        rows = self._found.rows
        data, clusters = rows.data, rows.for_every_row(self._found.kept.labels)

        def write(target: Path) -> Path:
            return write_clusters(target, data, clusters, keep_columns=True, overwrite=overwrite)

        return _write(write, path, self.name, ".csv")

    def predict(
        self,
        source: PathLike | pd.DataFrame | Table | Corpus,
        *,
        save_to: PathLike | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Each new row's `cluster`, and whether it is `far` from all the rows that were analysed.

        The source needs the columns that were used, in any order and any case. It is read as the
        first was, but for any `options`. A row that is mostly empty gets -1. With `save_to`, a file
        or a folder as in `save`, its table is saved with those two columns, and the result's
        `attrs["saved"]` is the path.
        """
        rows, kept = self._found.rows, self._found.kept
        data, frame = rows.read_like(source, options)
        usable = rows.is_usable(frame)
        clusters, far = np.full(len(frame), -1), np.zeros(len(frame), bool)
        if usable.any():
            points = kept.space.transform(frame[usable])
            clusters[usable] = kept.predict(points)
            far[usable] = are_far(points, self._neighbours()) | rows.are_beyond(frame[usable])
        result = _by_row(source, data, clusters, -1).to_frame("cluster")
        result["far"] = _by_row(source, data, far, False).to_numpy()
        if save_to is not None:

            def write(target: Path) -> Path:
                marks = {"far": np.where(far, "yes", "no")}
                return write_clusters(target, data, clusters, keep_columns=True, extra=marks)

            result.attrs["saved"] = _write(write, save_to, f"{data.name} by {self.name}", ".csv")
        return result

    def _neighbours(self) -> np.ndarray:
        """The old rows with which new ones are compared: one for each unit, of every cluster."""
        kept = self._found.kept
        independent = independent_rows(self._found.rows)
        if len(independent) > _MOST_NEIGHBOURS:
            independent = np.intersect1d(independent, kept.sample)
        return kept.space.points[independent]


def _by_row(source: object, data: Table | Corpus, values: np.ndarray, dropped: Any) -> pd.Series:
    """A value for each row that was read, by its id; or for every row of a DataFrame, by its index.

    `dropped` is the value for a DataFrame's rows that the reader left out.
    """
    by_id = pd.Series(values, data.ids)
    if not isinstance(source, pd.DataFrame):
        return by_id
    return by_id.reindex(range(len(source)), fill_value=dropped).set_axis(source.index)


def _write(write: Callable[[Path], Path], path: PathLike, name: str, suffix: str) -> Path:
    """Write to a file, or else into a folder, under the first name that holds nothing else."""
    target = Path(path).expanduser()
    if not target.is_dir():
        if target.suffix.lower() != suffix:
            raise ValueError(
                f"{target} is neither a folder that exists nor a {suffix} file's name."
            )
        if not target.parent.is_dir():
            raise FileNotFoundError(f"There is no folder {target.parent}. Create it first.")
        return write(target)
    numbers = count(2)
    file = target / f"{name}{suffix}"
    while True:
        try:
            return write(file)
        except FileExistsError:
            file = target / f"{name} ({next(numbers)}){suffix}"
