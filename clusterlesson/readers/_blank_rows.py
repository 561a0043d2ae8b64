"""Where a table has blank rows among its data, so that saved clusters can line up with it."""

import numpy as np

from .._threads import cut, thread_map
from ._layout import Layout


def blank_rows(layout: Layout, n_rows: int) -> list[int]:
    """For each blank row between two of the `n_rows` rows of data, the id of the next of those."""
    if layout.count("\n") - layout.data.endswith(b"\n") < n_rows:  # no line to spare
        return []
    blank = _empty_lines(layout.body_bytes())
    if len(blank) - blank.sum() != n_rows:  # a row holds a line break, or separators alone
        blank = np.array([layout.is_blank(row.cells) for row in layout.body()])
    at = np.flatnonzero(blank)
    following = at - np.arange(len(at))
    return following[following < n_rows].tolist()


def _empty_lines(text: np.ndarray) -> np.ndarray:
    def line_ends(part: slice) -> np.ndarray:
        return part.start + np.flatnonzero(text[part] == ord("\n"))

    ends = np.concatenate([*thread_map(line_ends, cut(len(text), 2**20)), [len(text)]])
    lengths = np.diff(ends, prepend=-1) - 1
    empty, single = lengths == 0, np.flatnonzero(lengths == 1)
    empty[single] = text[ends[single] - 1] == ord("\r")
    return empty
