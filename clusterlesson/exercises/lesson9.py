"""The exercises of lesson 9."""

from functools import partial

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.stats import binom

from ..classroom.checking import Case, CourseExercise, Exercise, Mistake


def _end_p_values(counts: list[int], widths: list[float], fault: str = "") -> list[float]:
    """The p-value of the middle against the left end, and against the right."""
    p_values = []
    for end in (0, 2):
        wrong_tosses = {"end's rows": counts[end], "all rows": sum(counts)}
        wrong_chances = {
            "end's share": widths[end] / (widths[1] + widths[end]),
            "all widths": widths[1] / sum(widths),
            "ratio": widths[1] / widths[end],
            "fair": 0.5,
        }
        tosses = wrong_tosses.get(fault, counts[1] + counts[end])
        chance = wrong_chances.get(fault, widths[1] / (widths[1] + widths[end]))
        p_values.append(binom.cdf(counts[1], tosses, chance))
    return p_values


def _uneven_p(counts: list[int], widths: list[float], fault: str = "") -> float:
    return max(_end_p_values(counts, widths, fault))


def _other_bins(case: Case, cases: list[Case], rng: np.random.Generator) -> Case:
    """There must stay three bins, which the general rule for varying a case does not know."""
    return {"counts": rng.integers(1, 20, 3).tolist(), "widths": rng.integers(1, 4, 3).tolist()}


def _groups_left(k: int, joined: list[tuple[int, int]]) -> int:
    table = np.zeros((k, k))
    for a, b in joined:
        table[a, b] = 1
    return int(connected_components(table, directed=False)[0])


def _paired(joined: list[tuple[int, int]]) -> list[int]:
    return [cluster for pair in joined for cluster in pair]


_TOSSES = "The tosses are the rows of the middle and of that one end, added up."
_CHANCE = "The chance of heads is the middle's width, over its own and that one end's together."
_UNEVEN_FAULTS = {
    "fair": "This uses a fair coin. A wider bin catches more rows even on level ground.",
    "end's rows": _TOSSES,
    "all rows": _TOSSES,
    "end's share": _CHANCE,
    "all widths": _CHANCE,
    "ratio": _CHANCE,
}
_BINS = [
    ([6, 1, 4], [1, 2, 1]),
    ([3, 2, 12], [1, 1, 2]),
    ([20, 9, 3], [1, 1, 1]),
    ([9, 4, 7], [3, 2, 1]),  # the end with fewer rows is the denser one
    ([4, 3, 11], [1, 3, 3]),  # and here the denser end gives the weaker evidence
]
_JOINS = [
    (3, [(0, 1)]),
    (4, []),
    (4, [(0, 1), (1, 2), (0, 2)]),
    (5, [(0, 1), (2, 3), (1, 2)]),
    (6, [(0, 3), (1, 3), (4, 5)]),
    (7, [(0, 1), (0, 2), (3, 4), (3, 5), (4, 1)]),  # a bridge, in whichever order they come
    (5, [(1, 3), (1, 4), (2, 0), (2, 4)]),
]

EXERCISES = {
    "so_few": Exercise(
        cases=[{"middle": m, "end": e} for m, e in [(1, 3), (2, 9), (0, 5), (7, 4), (10, 25)]],
        reference=lambda middle, end: binom.cdf(middle, middle + end, 0.5),
        forbidden=["scipy"],
        hints=[
            "There are `n = middle + end` tosses, and `2**n` ways for them to fall.",
            "Add up `math.comb(n, i)` for i from 0 to `middle`, and divide by `2**n`.",
        ],
        mistakes=[
            Mistake(
                "This is the chance of exactly that many rows in the middle. Fewer would be even "
                "better evidence, so add their chances too.",
                like=lambda middle, end: binom.pmf(middle, middle + end, 0.5),
            ),
            Mistake(
                "This leaves out the count that was seen. The question is about so few or fewer.",
                like=lambda middle, end: binom.cdf(middle - 1, middle + end, 0.5),
            ),
            Mistake(
                "Every row of both bins is a toss, so there are `middle + end` of them.",
                like=lambda middle, end: binom.cdf(middle, end, 0.5),
            ),
        ],
    ),
    "uneven_p": CourseExercise(
        cases=[{"counts": counts, "widths": widths} for counts, widths in _BINS],
        reference=_uneven_p,
        vary=_other_bins,
        hints=[
            "Take one end at a time. The coin falls in the middle with the chance: the middle's "
            "width, over the two widths together.",
            "`binom.cdf(middle, middle + end, chance)` is one end's p-value. Return the larger.",
        ],
        mistakes=[
            *(
                Mistake(advice, like=partial(_uneven_p, fault=fault))
                for fault, advice in _UNEVEN_FAULTS.items()
            ),
            Mistake(
                "This is the smaller p-value, which a mere slope would pass. A valley lies below "
                "both ends, so take the larger.",
                like=lambda counts, widths: min(_end_p_values(counts, widths)),
            ),
            Mistake(
                "The lower end need not give the weaker evidence, if the other has few rows. Test "
                "both, and take the larger p-value.",
                like=lambda counts, widths: _end_p_values(counts, widths)[
                    np.argmin(np.divide(counts, widths)[::2])
                ],
            ),
            Mistake(
                "The end with fewer rows need not be the lower one, if it is narrow. Test both.",
                like=lambda counts, widths: _end_p_values(counts, widths)[np.argmin(counts[::2])],
            ),
        ],
    ),
    "groups_left": Exercise(
        cases=[{"k": k, "joined": joined} for k, joined in _JOINS],
        reference=_groups_left,
        hints=[
            "Keep a list that gives each cluster's group. At first it is `list(range(k))`.",
            "For a pair (a, b), move every cluster of b's group to a's group. Then count them.",
        ],
        mistakes=[
            Mistake(
                "Not every pair removes a group: its clusters may be joined already, by way of "
                "a third.",
                like=lambda k, joined: k - len(joined),
            ),
            Mistake(
                "This leaves out the clusters that are in no pair. Each is a group by itself.",
                like=lambda k, joined: _groups_left(k, joined) - (k - len(set(_paired(joined)))),
            ),
            Mistake(
                "This takes all the pairs for one group, but two pairs may share no cluster.",
                like=lambda k, joined: k - len(set(_paired(joined))) + bool(joined),
            ),
            Mistake(
                "It fails only when a cluster is in several pairs. A pair must join the whole "
                "groups that its clusters are in by then, whichever of the two comes first.",
                when=lambda k, joined: len(set(_paired(joined))) < len(_paired(joined)),
            ),
        ],
    ),
    "read_valleys": Exercise(
        reference={"b", "e"},
        hints=[
            "A small p-value is evidence of a valley. A large one is only a lack of evidence.",
            "Ask of each claim whether one cloud, cut by k-means, would have given the same.",
        ],
        mistakes=[
            Mistake("Look again at (a). What does a t-test say of a mere cut?", like="a"),
            Mistake("Look again at (b). Is C separated from each of its neighbours?", like="b"),
            Mistake("Look again at (c). Can two real groups overlap?", like="c"),
            Mistake("Look again at (d). How stable was the cut through our one cloud?", like="d"),
            Mistake("Look again at (e). Join the pairs that have no valley, and count.", like="e"),
        ],
    ),
}
