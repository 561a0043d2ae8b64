"""Cut clusters into straight pieces.

Seen along a straight line, a curve piles up wherever it turns away, and so seems to have valleys.
Between two short, straight pieces of it there is none.
"""

import numpy as np
from scipy.spatial import KDTree

from ._graph import CROWD, Graph, with_nearest
from ._line import could_bend, rows_of_each

FEWEST_ROWS = 4  # in a piece: each half of the rows needs two, to draw a line and to show a spread

_STRAY = 6  # times the usual distance from the centre: at least 4 standard deviations of a bell
_THIN = 0.1  # an arc that is this thin for its length turns by under 45 degrees
_HOLLOW = 0.1  # made-up rows that land a tenth further off: in a plane, a fifth of it is empty
_STANDARD_ERRORS = 1.5  # few, since a needless cut costs some power, and a missed bend a false find


def straight_pieces(graph: Graph, clusters: np.ndarray) -> np.ndarray:
    """Each row's piece, or -1. The clusters are cut until every part is whole and straight."""
    pieces, n_pieces = np.full(len(clusters), -1), 0
    parts = clusters
    while parts.max() >= 0:
        stretches, smaller = graph.stretches(parts), np.full(len(clusters), -1)
        for rows in rows_of_each(parts):
            if len(rows) < FEWEST_ROWS:
                continue
            cut = _cut(graph.X[rows], stretches[rows])
            if cut.any():
                smaller[rows] = smaller.max() + 1 + cut
            else:
                pieces[rows], n_pieces = n_pieces, n_pieces + 1
        parts = smaller
    return pieces


def _cut(rows: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """Number the smaller parts into which a part must be cut. A piece needs no cut, and gets 0.

    Strays go, since they would pull the centre away. Stretches that do not connect are parted, but
    small ones only if the part is hollow: every cloud has a few. Any other hollow part is halved.
    """
    distances = np.linalg.norm(rows - np.median(rows, axis=0), axis=1)
    is_stray = distances > _STRAY * np.median(distances)
    components = _components(rows)
    if is_stray.any() or components.shape[1] < 2:
        return is_stray.astype(int)
    is_hollow = _is_hollow(components)
    large = np.flatnonzero(np.bincount(stretches) >= (FEWEST_ROWS if is_hollow else CROWD))
    if len(large) > 1:
        numbers = np.where(np.isin(stretches, large), large.searchsorted(stretches), -1)
        return with_nearest(rows, numbers)
    return (is_hollow & (components[:, 0] > 0)).astype(int)


def _components(rows: np.ndarray) -> np.ndarray:
    """The principal components in which a part could bend: at most three, as for a sheet.

    A thin part has only one. A part that is no curve or sheet has none.
    """
    centred = rows - rows.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    if not could_bend(variances):
        return centred[:, :0]
    wide = np.flatnonzero(variances > _THIN**2 * variances[-1])
    return centred @ axes[:, wide[::-1][:3]]


def _is_hollow(real: np.ndarray) -> bool:
    """Whether a piece has empty space within it, such as the inside of a bend.

    Make up rows that take each component from a different real row. In a straight piece they land
    as near to the real rows as the real rows lie to each other.
    """
    if len(real) < 2 * FEWEST_ROWS:
        return False
    made_up = np.column_stack([np.roll(column, -at) for at, column in enumerate(real.T)])
    tree = KDTree(real)
    to_two_nearest = tree.query(made_up, 2)[0].sum(axis=1)
    to_two_others = tree.query(real, 3)[0].sum(axis=1)  # the nearest of all is the row itself
    excess = np.log(to_two_nearest.clip(1e-300) / to_two_others.clip(1e-300))
    return bool(excess.mean() > max(_HOLLOW, _STANDARD_ERRORS * excess.std() / np.sqrt(len(real))))
