"""The exercises of lesson 7."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..classroom.checking import Exercise, Mistake

_STARTS = [
    ([[0], [1], [3]], [[0]]),
    ([[0], [2], [7], [10]], [[10], [0]]),
    ([[0, 0], [1, 2], [5, 3], [6, 6], [2, 7]], [[6, 6], [0, 0], [2, 7]]),
    ([[1, 0, 2], [4, 4, 0], [0, 3, 3], [9, 1, 1], [5, 5, 5], [8, 0, 3]], [[1, 0, 2], [9, 1, 1]]),
]
_FITS = [(-500.0, 100, 2, 3), (-80.5, 40, 1, 2), (-2400.0, 300, 5, 4), (35.0, 60, 4, 1)]
_CROWDS = [
    ([[1], [2], [3], [4], [8]], 3),
    ([[9], [0], [4], [1]], 2),
    ([[5], [5], [0], [7], [5], [12]], 3),  # equal rows are neighbours at a distance of 0
    ([[0, 0], [3, 4], [1, 1], [7, 2], [2, 6], [9, 9]], 4),
    ([[1, 0, 2], [4, 4, 0], [0, 3, 9], [2, 1, 7]], 2),
]


def _shares(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum()


def _squares(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return cdist(rows, centres, "sqeuclidean")


def _start_chances(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return _shares(KDTree(centres).query(rows)[0] ** 2)


def _tied_bic(total: float, n: int, d: int, k: int, *, fault: str = "") -> float:
    triangle = sum(range(d + 1))
    weights = {"every weight": k, "no weight": 0}.get(fault, k - 1)
    means = {"one mean": d, "one number": k}.get(fault, k * d)
    covariance = {"untied": k * triangle, "square": d * d, "variances": d}.get(fault, triangle)
    price = {"log10": math.log10(n), "aic": 2}.get(fault, math.log(n))
    fit = {"mean": n * total, "sign": -total}.get(fault, total)
    return (weights + means + covariance) * price - 2 * fit


_BIC_FAULTS = {
    "every weight": "This counts all `k` weights. They add up to 1, so the last is not free.",
    "no weight": "The weights are parameters too. Only the covariance matrix is shared.",
    "one mean": "Each bell has its own mean. Only the covariance matrix is shared.",
    "one number": "A bell's mean has a number for each of the `d` features.",
    "untied": "This gives each bell its own covariance matrix. Tied bells share one.",
    "square": "A covariance matrix is the same on both sides of its diagonal, so it has "
    "d(d + 1)/2 parameters, and not d².",
    "variances": "This counts the variances alone. The matrix also has a covariance for each pair "
    "of features.",
    "log10": "BIC uses the natural logarithm, `np.log`.",
    "aic": "This charges 2 for each parameter, which makes another criterion, AIC. BIC charges "
    "ln n.",
    "mean": "`total` is already added up over the rows, so do not multiply it by `n`.",
    "sign": "A higher log-likelihood must give a lower BIC, so multiply it by −2.",
}


def _core_distances(rows: np.ndarray, min_samples: int, p: int = 2) -> np.ndarray:
    return KDTree(rows).query(rows, [min_samples], p=p)[0].ravel()


def _from_each_line(pick: Callable[[np.ndarray, int], float]) -> Callable[..., list[float]]:
    """An answer that takes `pick(distances, min_samples)` for each row."""
    return lambda rows, min_samples: [pick(line, min_samples) for line in cdist(rows, rows)]


EXERCISES = {
    "start_chances": Exercise(
        cases=[{"rows": np.array(r, float), "centres": np.array(c, float)} for r, c in _STARTS],
        reference=_start_chances,
        hints=[
            "`cdist(rows, centres)` has a line for each row. You need one number from each line.",
            "Take each line's smallest distance, and square it. Then divide by the sum of those "
            "squares, so that the chances add up to 1.",
        ],
        mistakes=[
            Mistake(
                "These chances follow the plain distances. Square each distance first.",
                like=lambda rows, centres: _shares(cdist(rows, centres).min(axis=1)),
            ),
            Mistake(
                "These are the squared distances. Divide them by their sum, to make chances.",
                like=lambda rows, centres: _squares(rows, centres).min(axis=1),
            ),
            Mistake(
                "This uses the distances from all the centres. Only the nearest one counts, so a "
                "row that is already a centre has no chance.",
                like=lambda rows, centres: _shares(_squares(rows, centres).sum(axis=1)),
            ),
            Mistake(
                "This uses each row's furthest centre. It should be the nearest.",
                like=lambda rows, centres: _shares(_squares(rows, centres).max(axis=1)),
            ),
            Mistake(
                "This looks only at the last centre. A row must be far from every centre.",
                like=lambda rows, centres: _start_chances(rows, centres[-1:]),
            ),
            Mistake(
                "This looks only at the first centre. A row must be far from every centre.",
                like=lambda rows, centres: _start_chances(rows, centres[:1]),
            ),
        ],
    ),
    "tied_bic": Exercise(
        cases=[dict(zip(["total", "n", "d", "k"], fit, strict=True)) for fit in _FITS],
        reference=_tied_bic,
        hints=[
            "Count the parameters in three parts: the weights, the means and the covariance.",
            "There are `k - 1` free weights, `k * d` numbers in the means, and one covariance "
            "matrix. Put their sum in the formula for BIC.",
        ],
        mistakes=[
            Mistake(advice, like=partial(_tied_bic, fault=fault))
            for fault, advice in _BIC_FAULTS.items()
        ],
    ),
    "core_distances": Exercise(
        cases=[{"rows": np.array(rows, float), "min_samples": m} for rows, m in _CROWDS],
        reference=_core_distances,
        forbidden=["sklearn"],
        hints=[
            "Let `eps` grow from 0. A row gains its neighbours in order of distance, and the first "
            "is the row itself. At what distance does it have enough?",
            "Sort each line of `cdist(rows, rows)`. The answer is one column of the result.",
        ],
        mistakes=[
            Mistake(
                "This goes one neighbour too far. The row itself is the first, at position 0.",
                like=lambda rows, min_samples: _core_distances(rows, min_samples + 1),
            ),
            Mistake(
                "This stops one neighbour short. With the row itself, there must be `min_samples`.",
                like=lambda rows, min_samples: _core_distances(rows, min_samples - 1),
            ),
            Mistake(
                "This is the mean distance of the nearest rows. `eps` must reach the last of them.",
                like=_from_each_line(lambda line, m: np.sort(line)[:m].mean()),
            ),
            Mistake(
                "This counts rows that are equally far away only once. Each is a neighbour.",
                like=_from_each_line(lambda line, m: np.unique(line)[m - 1]),
            ),
            Mistake(
                "This drops every distance of 0. Another row with the same values is a neighbour.",
                like=_from_each_line(lambda line, m: np.sort(line[line > 0])[m - 2]),
            ),
            Mistake(
                "This adds up the differences in the features. Use the straight-line distance, as "
                "`cdist` does.",
                like=partial(_core_distances, p=1),
            ),
        ],
    ),
    "read_methods": Exercise(
        reference={"b", "e"},
        hints=[
            "Ask of each number which rows it was worked out on, and what it takes for granted.",
            "Think of the moons: how many bells did BIC pick, and how sure was the mixture?",
        ],
        mistakes=[
            Mistake("Look again at (a). Are the three silhouettes of the same rows?", like="a"),
            Mistake("Look again at (b). Is a lower BIC better or worse?", like="b"),
            Mistake("Look again at (c). Must each group be a single bell?", like="c"),
            Mistake("Look again at (d). How sure was the mixture of the moons?", like="d"),
            Mistake("Look again at (e). What makes a row noise?", like="e"),
        ],
    ),
}
