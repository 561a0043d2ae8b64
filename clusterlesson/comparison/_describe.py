"""Say what sets each cluster apart from the other rows."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .._checks import whole_number
from .._data import Corpus, Table
from .._noise import cluster_codes
from .._pairing import check_cluster_order
from ..text import make_lsi

_LEAST_SHIFT = 0.2  # standard deviations; Cohen's "small" effect


def describe_clusters(
    data: Table | Corpus,
    clusters: Any,
    *,
    n_top: int | None = None,
    noise: Hashable = "auto",
    **tfidf_options: Any,
) -> pd.DataFrame:
    """For each cluster (down), its size and its `n_top` most telling features (3) or terms (8).

    A feature comes with the cluster's mean less that of all other rows, in standard deviations of
    the whole column, leaving out far outliers. A term is telling if many of the cluster's
    documents have it, and few others do; `tfidf_options`, as in `make_lsi`, decide what a term is.
    Where too little sets a cluster apart, the remaining cells are "". Rows in no cluster come last.
    """
    if not isinstance(data, Table | Corpus):
        raise ValueError(
            f"data must be a Table or a Corpus, not {type(data).__name__}. read_table and "
            "read_corpus make one from a DataFrame."
        )
    check_cluster_order(data, clusters)
    codes, names = cluster_codes(clusters, len(data.ids), noise)
    groups = dict(zip(names, range(len(names)), strict=True))
    if (codes < 0).any():
        label = -1 if noise == "auto" else noise
        groups["" if label in groups else label] = -1  # blanks, beside clusters -1 and +1
    members = (codes == code for code in groups.values())
    if isinstance(data, Corpus):
        width = whole_number(8 if n_top is None else n_top, "n_top")
        found = _terms(data, members, width, tfidf_options)
    elif tfidf_options:
        raise TypeError(f"{', '.join(tfidf_options)} can be set for a Corpus only, not a Table.")
    else:
        width = min(whole_number(3 if n_top is None else n_top, "n_top"), data.X.shape[1])
        found = _features(data, members, width)
    rows = [
        [np.count_nonzero(codes == code), *top, *[""] * (width - len(top))]
        for code, top in zip(groups.values(), found, strict=True)
    ]
    index = pd.Index(list(groups), name="cluster", tupleize_cols=False)
    return pd.DataFrame(rows, index, ["size", *range(1, width + 1)])


def _largest(scores: np.ndarray, n_top: int, above: float) -> np.ndarray:
    """Rounded, so that scores that tie on paper stay in order on every processor."""
    order = np.argsort(-scores.round(9), kind="stable")[:n_top]
    return order[scores[order] > above]


def _ordinary(column: np.ndarray) -> np.ndarray:
    """False for an outlier: a value that is three times their span beyond the middle 90%.

    Only distinct values are counted, so that a rare "yes" is no outlier.
    """
    values = np.unique(column)
    tail = math.ceil(len(values) / 20) if len(values) > 3 else 0
    low, high = values[tail], values[-1 - tail]
    reach = 3 * (high - low)
    return (low - reach <= column) & (column <= high + reach)


def _means(X: np.ndarray, ordinary: np.ndarray) -> np.ndarray:
    """Each column's mean without its outliers, unless they are half of these rows or more."""
    mostly_outliers = ordinary.mean(axis=0) <= 0.5
    return X.mean(axis=0, where=ordinary | mostly_outliers)


def _features(table: Table, members: Iterator[np.ndarray], n_top: int) -> Iterator[list[str]]:
    X = table.X - np.median(table.X, axis=0)  # a constant column becomes exactly 0
    ordinary = np.apply_along_axis(_ordinary, 0, X)
    spread = np.where(X.any(axis=0), X.std(axis=0, where=ordinary), 1)
    for inside in members:
        others = inside if inside.all() else ~inside
        shift = (_means(X[inside], ordinary[inside]) - _means(X[others], ordinary[others])) / spread
        top = _largest(np.abs(shift), n_top, _LEAST_SHIFT)
        yield [f"{table.feature_names[at]} {shift[at]:+.1f} sd" for at in top]


def _terms(
    corpus: Corpus, members: Iterator[np.ndarray], n_top: int, options: dict[str, Any]
) -> Iterator[list[str]]:
    lsi = make_lsi(**{"binary": True} | options)  # one long document must not speak for the rest
    weights = lsi["tfidf"].fit_transform(lsi["vect"].fit_transform(corpus.documents))
    terms, overall = lsi["vect"].get_feature_names_out(), np.ravel(weights.mean(axis=0))
    for inside in members:
        share = np.ravel(weights[inside].mean(axis=0))
        # The term's part in the Kullback-Leibler divergence of the cluster from the corpus. It is
        # near 0 for "the" and its like in any language, so no list of stop words is needed.
        scores = share * np.log(np.maximum(share / overall, 1))
        yield terms[_largest(scores, n_top, 1e-9)].tolist()
