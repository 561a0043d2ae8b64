"""The test of one pair: count the rows in three bins along the line between two centres.

One cloud has a single peak along the line, so a bin in the middle cannot be thinner than both bins
beside it. Half of the rows draw the line and the other half get places on it; then the halves swap.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import bdtr

LEVEL = 0.05  # two pieces are apart if the p-value of their valley is lower

# Places on a line that has the two pieces at 0 and 1.
_GRID = np.linspace(-1, 2, 601)
_AT_0, _AT_1 = 200, 400
_NARROWEST = 0.01  # a hill's standard deviation: the grid cannot show a narrower one
_DEEPEST = 0.1  # of the peak: the end bins then reach one and a half standard deviations each way
_EVEN_EDGES = np.array([-0.25, 0.25, 0.75, 1.25])

_BENT = 1.05  # a way that is this much longer than the straight one turns by about 35 degrees
_MOSTLY = 2 / 3  # simulated noisy curves had 0.7 to 0.9, and pairs of newsgroups 0.4 to 0.6
_RIVAL = 1 / 3  # of a piece's rows: a smaller rival must not push the strip off the rows

# A valley's floor is at most this share of its lower side. Given enough rows, any slight unevenness
# is significant, and no piece is perfectly straight.
_SHALLOWEST = 0.8


class Valley(NamedTuple):
    """What the test saw: the rows' places on the line, and the edges of the three bins."""

    p: float = 1.0
    places: np.ndarray = np.zeros(0)
    edges: np.ndarray = np.zeros(0)
    in_middle: int = 0  # the rows in the middle bin
    bent: bool = False  # whether the line turns a corner
    p_through: float = 0.0  # of the same valley on an all but straight way through the contact

    def reversed(self) -> "Valley":
        """As seen with the second piece at 0."""
        return self._replace(places=1 - self.places, edges=1 - self.edges[::-1])


class _Half(NamedTuple):
    """Half of the rows, to be placed on lines that the other half draws."""

    rows: np.ndarray
    pieces: np.ndarray
    centres: np.ndarray  # of the other half's rows, as are the residuals
    residuals: list[np.ndarray]  # each piece's rows, less their centre
    to_centres: np.ndarray  # squared distances: a row for each centre, a column for each row


class Lines:
    """The lines between pieces numbered from 0. Rows numbered -1 draw no line, but are counted.

    `owners` gives such rows to the nearest piece. The rows must be in random order.
    """

    def __init__(self, X: np.ndarray, pieces: np.ndarray, owners: np.ndarray) -> None:
        order = np.argsort(pieces, kind="stable")  # so that each half gets half of every piece
        self.X, self.members, self.halves = X, rows_of_each(pieces), []
        self.owned = rows_of_each(owners)
        self.sizes = np.array([len(rows) for rows in self.members])
        for drawing, placed in (order[::2], order[1::2]), (order[1::2], order[::2]):
            members = [X[drawing[at]] for at in rows_of_each(pieces[drawing])]
            centres = np.array([rows.mean(axis=0) for rows in members])
            residuals = [rows - centre for rows, centre in zip(members, centres, strict=True)]
            to_centres = cdist(centres, X[placed], "sqeuclidean")
            self.halves.append(_Half(X[placed], pieces[placed], centres, residuals, to_centres))

    def valley(self, a: int, b: int, contact: np.ndarray) -> Valley:
        """The test of two pieces, which touch at the rows `contact`, if at any.

        The straight line between the arms of a horseshoe crosses a valley, but the rows go round
        it. So there must also be a valley on the way that leads through the contact.
        """
        on_line = [_places(half, a, b) for half in self.halves]
        pieces, places = np.concatenate([half.pieces for half in self.halves]), np.hstack(on_line)
        through = Valley(p=0)
        if len(contact) and self._may_go_round(a, b, places[pieces == a], places[pieces == b]):
            through = self._through(a, b, contact)
            if through.p == 1 and through.bent:
                return through
        strips = [
            _strip(*each, a, b, self.sizes) for each in zip(self.halves, on_line, strict=True)
        ]
        inside = np.concatenate([strips[0], len(on_line[0]) + strips[1]])
        straight = _test(places[inside], pieces[inside] == a, pieces[inside] == b)
        if through.bent and through.p > straight.p:
            return through
        return straight._replace(p_through=through.p)

    def _may_go_round(self, a: int, b: int, of_a: np.ndarray, of_b: np.ndarray) -> bool:
        """No row goes round a gap wider than the pieces, and only a curve or a sheet bends."""
        if of_b.min() - of_a.max() > max(np.ptp(of_a), np.ptp(of_b)):
            return False
        rows = self.X[np.concatenate([self.members[a], self.members[b]])]
        centred = rows - rows.mean(axis=0)
        return could_bend(np.linalg.eigvalsh(centred.T @ centred))

    def _through(self, a: int, b: int, contact: np.ndarray) -> Valley:
        """The test along the way from a's centre to the centre of the contact, and on to b's."""
        corner = self.X[contact].mean(axis=0)
        of_a, of_b = self.X[self.owned[a]] - corner, self.X[self.owned[b]] - corner
        to_a, to_b = of_a.mean(axis=0), of_b.mean(axis=0)
        first, second, direct = np.linalg.norm([to_a, to_b, to_a - to_b], axis=1).clip(1e-300)
        places = np.concatenate([-of_a @ to_a / first, of_b @ to_b / second])
        in_a = np.arange(len(places)) < len(of_a)

        # With many features, chance alone puts the mean of a few rows well off the line.
        weights = np.bincount(contact) / len(contact)
        by_chance = self.X[contact].var(axis=0).sum() * np.sum(weights**2)
        way = np.sqrt(np.clip([first**2 - by_chance, second**2 - by_chance], 0, None)).sum()
        return _test(places, in_a, ~in_a)._replace(bent=bool(way > _BENT * direct))


def could_bend(variances: np.ndarray) -> bool:
    """Whether rows with these principal variances, smallest first, may be a curve or a sheet.

    Those lie mostly in three directions, once the noise in every direction is set aside. The
    topics of texts do not.
    """
    above_noise = (variances - np.median(variances)).clip(0)
    return bool(above_noise[-3:].sum() >= _MOSTLY * above_noise.sum())


def _test(places: np.ndarray, in_a: np.ndarray, in_b: np.ndarray) -> Valley:
    """Put one piece at 0 and the other at 1, choose the bins, and count."""
    of_a, of_b = places[in_a], places[in_b]
    if min(len(of_a), len(of_b)) < 2 or (start := of_a.mean()) >= (end := of_b.mean()):
        return Valley()
    places = (places - start) / (end - start)
    of_a, of_b = places[in_a], places[in_b]
    valley = _counted(places, bin_edges(of_a, of_b))
    if of_a.max() < of_b.min():  # bells fit a sharp edge badly, so try the gap itself as the middle
        edges = np.array([of_a.min(), of_a.max(), of_b.min(), of_b.max()])
        edges += [-_NARROWEST, -1e-9, 1e-9, _NARROWEST]  # the rows that mark the gap count in it
        gap = _counted(places, edges)
        return min(valley, gap, key=lambda each: each.p / (each.in_middle + 1))
    return valley


def _counted(places: np.ndarray, edges: np.ndarray) -> Valley:
    counts = np.bincount(np.searchsorted(edges, places), minlength=5)[1:4]
    return Valley(valley_p(counts, np.diff(edges)), places, edges, int(counts[1]))


def rows_of_each(labels: np.ndarray) -> list[np.ndarray]:
    """The positions of the rows labelled 0, of those labelled 1, and so on."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(labels.max() + 1)))[1:]


def valley_p(counts: np.ndarray, widths: np.ndarray) -> float:
    """The binomial test of the middle bin against each end, and the weaker of the two results.

    On level ground, a row that is in one of two bins falls in each in proportion to its width.

    >>> round(valley_p(np.array([12, 2, 9]), np.ones(3)) * 2048)
    67
    """
    heights = counts / widths
    if heights[1] > _SHALLOWEST * heights[::2].min():
        return 1.0
    chances = widths[1] / (widths[1] + widths[::2])
    return float(bdtr(counts[1], counts[1] + counts[::2], chances).max())


def bin_edges(of_a: np.ndarray, of_b: np.ndarray) -> np.ndarray:
    """Fit a bell to each piece, flood the valley between them, and take the shores.

    The water stands at the geometric mean of the floor and the lower peak. To follow the rows
    themselves, and not two smooth bells, would be to seek out chance gaps.
    """
    height = np.zeros(len(_GRID))
    for places in of_a, of_b:
        spread = max(places.std(ddof=1), _NARROWEST)
        height += len(places) / spread * np.exp(-0.5 * ((_GRID - places.mean()) / spread) ** 2)
    peak = min(height[_AT_0], height[_AT_1])
    floor = max(height[_AT_0 : _AT_1 + 1].min(), _DEEPEST * peak)
    water = np.sqrt(peak * floor)
    shores = _GRID[np.flatnonzero(np.diff(height > water))]
    return shores if len(shores) == 4 else _EVEN_EDGES


def _places(half: _Half, a: int, b: int) -> np.ndarray:
    """Where the half's rows lie on the line that has a's centre at 0 and b's at 1."""
    line = half.centres[b] - half.centres[a]
    across = _across(line, np.vstack([half.residuals[a], half.residuals[b]]))
    return (half.rows @ across - half.centres[a] @ across) / (line @ across or 1)


def _strip(half: _Half, places: np.ndarray, a: int, b: int, sizes: np.ndarray) -> np.ndarray:
    """The rows that would be nearest to a or b if they slid along the line to its middle.

    They fill a strip of constant width. The two pieces' own rows would not do: a third piece can
    take a bite out of the middle, which would look like a valley.
    """
    centres, to_a = half.centres, half.to_centres[a]
    line = centres[b] - centres[a]

    # As a row slides, its lead over a rival centre changes at a steady rate.
    slid, rates = 2 * places - 1, (centres - centres[a]) @ line
    own = np.minimum(0, half.to_centres[b] - to_a + rates[b] * slid)
    rivals = np.argsort(((centres - centres[a] - line / 2) ** 2).sum(axis=1))
    sizeable = sizes[rivals] >= _RIVAL * min(sizes[a], sizes[b])
    rivals = rivals[(rivals != a) & (rivals != b) & sizeable]
    inside = np.arange(len(places))
    for some in rivals[:6], rivals[6:]:  # the nearest few rule out most rows, which saves time
        leads = half.to_centres[np.ix_(some, inside)] + np.outer(rates[some], slid[inside])
        inside = inside[(leads >= to_a[inside] + own[inside]).all(axis=0)]
    return inside


def _across(line: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """Fisher's discriminant: the direction that crosses two long, slanting pieces squarely.

    The pieces are taken to be round as far as chance explains their shape. Chance would bring
    Bartlett's statistic for roundness to about its degrees of freedom.
    """
    n, d = len(residuals) - 2, len(line)
    if n <= d or d == 1:
        return line
    variances, axes = np.linalg.eigh(residuals.T @ residuals)
    variances = (variances / (variances.mean() or 1)).clip(1e-12)
    statistic, freedom = -(n - d / 3) * np.log(variances).sum(), d * (d + 1) / 2 - 1
    roundness = freedom / max(statistic, freedom)
    return axes @ (line @ axes / ((1 - roundness) * variances + roundness))
