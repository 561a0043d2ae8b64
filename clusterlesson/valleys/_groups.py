"""From the tests of pairs to groups: pieces that no valley parts belong to one group."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ._graph import Graph, Pair, with_nearest
from ._hills import Hills
from ._line import LEVEL, Lines, Valley


class Joined(NamedTuple):
    """Each piece's group, and the valleys that were tested, with the allowance in their p."""

    groups: np.ndarray
    valleys: dict[Pair, Valley]


def join(
    graph: Graph,
    pieces: np.ndarray,
    n_rows: float,
    clusters: np.ndarray | None = None,
    hills: Hills | None = None,
) -> Joined:
    """Join the neighbouring pieces that have no valley between them.

    At first each piece is a group. Given each piece's cluster, each of the `clusters` is one, and
    all the neighbours between two clusters are tested. Pieces on different `hills` are apart.

    The allowance for many tries grows with the pieces for each group, and so with every join.
    So the joining is repeated until it leaves as many groups as its allowance assumed.
    """
    start = np.arange(pieces.max() + 1) if clusters is None else clusters
    n_groups = len(set(start))
    if n_groups < 2:
        return Joined(np.zeros(len(start), int), {})
    owners = with_nearest(graph.X, pieces)
    lines, neighbours = Lines(graph.X, pieces, owners), graph.neighbours(pieces, owners)
    contacts = {at: rows for at, rows in neighbours.items() if np.ptp(start[[*at]])}
    hill_of = [np.bincount(hills.labels[rows]).argmax() if hills else 0 for rows in lines.members]

    @cache
    def tested(a: int, b: int) -> Valley:
        return lines.valley(a, b, contacts[a, b])

    while True:
        groups, p_values, p_as_first = start.copy(), {}, {}
        for a, b in contacts:
            if clusters is not None or groups[a] != groups[b]:
                as_first, as_further = _allowed(
                    tested(a, b), n_rows, len(start), n_groups, clusters is None
                )
                at_pass = hills.p if hills and hill_of[a] != hill_of[b] else 1.0
                p_as_first[a, b], p_values[a, b] = min(as_first, at_pass), min(as_further, at_pass)
                if p_values[a, b] >= LEVEL:
                    groups[groups == groups[b]] = groups[a]
        assumed, n_groups = n_groups, len(set(groups))
        if n_groups in (1, assumed):
            break

    between_groups = [p for (a, b), p in p_as_first.items() if groups[a] != groups[b]]
    any_valley = min(between_groups or p_as_first.values())
    if any_valley >= LEVEL:
        groups[:] = 0
    valleys = {
        at: tested(*at)._replace(p=min(1.0, max(p, any_valley))) for at, p in p_values.items()
    }
    return Joined(np.unique(groups, return_inverse=True)[1], valleys)


def _allowed(
    valley: Valley, n_rows: float, n_pieces: int, n_groups: int, is_search: bool
) -> tuple[float, float]:
    """The one allowance for many tries: a valley's p-value as the first, and as a further one.

    The first valley decides whether there are groups at all. So it allows for every place where a
    method could have put it: a valley that holds a tenth of the rows had ten places. In a search
    of many cuts, one that no contact confirms allows for the pieces for each group too.

    Further valleys share their tries, as in Benjamini and Hochberg's rule: one valley among many
    borders proves less than a valley at every border. The pieces for each group count twice, for
    the borders in this cut and for the other cuts like it.

    A valley that is all but empty is how a chance gap looks. So it shares fewer of its tries.

    Where a group has several pieces it may be a curve, so a valley must also show on the way
    through the contact, even if that way is all but straight.
    """
    rows_in_it, pieces_per_group = valley.in_middle + 1, n_pieces / n_groups
    places = n_rows / rows_in_it
    as_first = places
    if is_search:
        seen_twice = valley.bent or valley.p_through > 0
        as_first *= max(n_pieces / rows_in_it, 1 if seen_twice else pieces_per_group)
    as_further = pieces_per_group * max(pieces_per_group, places / rows_in_it / n_groups)
    p = max(valley.p, valley.p_through) if n_pieces > n_groups else valley.p
    return p * as_first, p * as_further
