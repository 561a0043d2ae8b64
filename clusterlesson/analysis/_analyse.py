"""Read a source, cluster it, and doubt the result."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from .._checks import whole_number
from .._data import Corpus, Table
from ..template import read_file
from . import _doubts
from ._clusterings import find_groups, find_segments
from ._findings import Findings
from ._result import Analysis
from ._rows import FEWEST_ROWS, Rows
from ._settings import Settings
from ._table import TableRows
from ._texts import TextRows
from ._words import counted


def analyse(
    source: str | os.PathLike[str] | pd.DataFrame | Table | Corpus,
    *,
    label: str | int | None = None,
    text: str | int | None = None,
    group: str | int | None = None,
    columns: Iterable[str | int] | None = None,
    k: int | None = None,
    roles: Mapping[str, str] | None = None,
    scaling: str | None = None,
    method: str | None = None,
    stop_words: str | Iterable[str] | None = "english",
    random_state: int = 0,
    progress: bool = False,
    **options: Any,
) -> Analysis:
    """Look for separated groups in a table or in documents, and offer segments in any case.

    Parameters
    ----------
    source : a path (a table, or a folder or zip of documents), a DataFrame, a Table or a Corpus.
    label : a column of known classes. They are compared with the clusters, and never clustered.
    text : a column of documents, to cluster in place of the other columns.
    group : a column that names the person or thing that a row is about, where several rows have
        the same one. By default it is a column of ids whose rows are alike; False takes none.
    columns : the columns to cluster. By default, all the measurements and categories.
    k : the number of clusters to describe and save. By default, the separated groups, or if there
        are none the most stable segments.
    roles : for some columns, "number", "log", "category" or "leave out", in place of our choice.
    scaling : "standardised" or "unscaled". By default the numbers are standardised, and their own
        units are tried only if that shows no gap.
    method : how segments are cut: "k-means", which is the default, "Ward" or "mixture".
    stop_words : for documents, the words to ignore: "english", a list or None.
    random_state : the seed of every sample and start.
    progress : whether to print each step as it begins.
    options : for the reader, such as `header`, `decimal`, `sheet` or `missing`; see `read_table`.

    Examples
    --------
    >>> weights = np.random.default_rng(0).normal([100, 300] * 30, 10)
    >>> analyse(pd.DataFrame({"weight": weights})).n_groups
    2
    """
    if isinstance(columns, Mapping) or not isinstance(roles, Mapping | None):
        raise ValueError('columns= takes a list of names, and roles= a dict: {"price": "log"}.')
    settings = Settings(
        source=source,
        label=label,
        text=text,
        group=group,
        columns=[columns] if isinstance(columns, str | int) else _as_list(columns),
        k=None if k is None else whole_number(k, "k", least=2),
        roles=None if roles is None else dict(roles),
        scaling=scaling,
        method=method,
        stop_words=stop_words if isinstance(stop_words, str) else _as_list(stop_words),
        random_state=whole_number(random_state, "random_state", least=0),
        options=options,
    )

    def say(step: str) -> None:
        if progress:
            print(f"{step}...", flush=True)

    say("Reading")
    data, notes = _read(settings)
    # The fits are many and small, which threads slow down. With one, sums also round alike.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # as when half the rows are all alike
        say(f"Preparing {counted(len(data.ids), 'row')}")
        return Analysis(_find(_prepare(data, settings), notes, say))


def _as_list(values: Iterable[Any] | None) -> list[Any] | None:
    """Plain values in a fixed order, so that the report's call can be typed as it is printed."""
    if values is None:
        return None
    plain = [value.item() if isinstance(value, np.generic) else value for value in values]
    return sorted(plain, key=str) if isinstance(values, Set) else plain


def _read(settings: Settings) -> tuple[Table | Corpus, list[str]]:
    """The data, and what the reader had to say, which goes into the report."""
    if isinstance(settings.source, Table | Corpus):
        given = [name for name in ("label", "text") if getattr(settings, name) is not None]
        if given := [*given, *settings.options]:
            raise ValueError(f"{given[0]}= is for reading, and this source has been read already.")
        return settings.source, []
    options = dict(settings.options)
    if settings.columns is not None:
        options["columns"] = settings.columns
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        data = read_file(settings.source, settings.label, settings.text, **options)
    return data, [str(each.message) for each in caught if each.category is UserWarning]


def _prepare(data: Table | Corpus, settings: Settings) -> Rows:
    rows = counted(len(data.ids), "row")
    if len(data.ids) < FEWEST_ROWS:
        dropped = f", after {len(data.dropped):,} were dropped" if data.dropped else ""
        raise ValueError(f"Clustering takes at least {FEWEST_ROWS} rows; got {rows}{dropped}.")
    if data.target_names and 2 * len(data.target_names) > len(data.ids):
        raise ValueError(
            f"There are {len(data.target_names):,} classes for {rows}. label= must be a column of "
            "classes, or else False, which also ignores the subfolders of a folder."
        )
    return TextRows(data, settings) if isinstance(data, Corpus) else TableRows(data, settings)


def _find(rows: Rows, notes: list[str], say: Callable[[str], None]) -> Findings:
    say("Looking for separated groups")
    groups = find_groups(rows)
    if groups is None:
        rows = rows.without_groups()
    say("Cutting the rows into segments")
    segments, asked_for = find_segments(rows)
    kept = asked_for or groups or segments[0]
    if groups and rows.settings.k == groups.k and rows.settings.method is None:
        kept = groups
    say("Trying other methods and scalings")
    return Findings(
        rows=rows,
        notes=notes,
        groups=groups,
        gap_column=_doubts.gap_column(groups, rows),
        segments=segments,
        kept=kept,
        profile=rows.profile(kept.labels),
        apart=list(_doubts.standing_apart(kept, groups)),
        repeated_categories=_doubts.repeated_categories(kept, rows),
        clusters_of_far_values=_doubts.clusters_of_far_values(kept, rows),
        rivals=_doubts.rivals(kept, rows),
    )
