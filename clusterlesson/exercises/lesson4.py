"""The exercises of lesson 4."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from ..accuracy import hungarian_steps
from ..classroom.checking import Case, CourseExercise, Exercise, Mistake
from ..spherical import spherical_steps
from ._tables import SQUARE, uneven_labels
from .lesson2 import per_cluster


def _unit(X: np.ndarray) -> np.ndarray:
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def _reduce(cost: np.ndarray, axes: tuple[int, ...] = (1, 0)) -> np.ndarray:
    for axis in axes:
        cost = cost - cost.min(axis=axis, keepdims=True)
    return cost


def _costs() -> list[np.ndarray]:
    return [np.array([[1, 2], [3, 5]]), *(np.max(t) + 1 - np.array(t) for t in SQUARE[5:])]


def _proof_cases() -> list[Case]:
    """For each table: a proof, one with slack on a matched cell, and one with a negative cell.

    Then one proof, altered in a single cell at a time.
    """
    cases = []
    for at, cost in enumerate(_costs()):
        *_, (_, u, v, owner) = hungarian_steps(cost)
        u, v = u.astype(int), v.astype(int)
        best = np.argsort(owner)
        worse = np.roll(best, 1)
        tight = cost[np.arange(len(cost)), worse] - v[worse]
        lowered = u.copy()
        lowered[at // 2] -= 1
        slack = (u, worse) if at % 2 else (lowered, best)
        for offsets, columns in ((u, best), slack, (tight, worse)):
            cases.append({"cost": cost, "u": offsets, "v": v, "columns": columns})
    u, v = np.array([4, 1, 7]), np.array([2, -1, 3])
    columns = np.array([1, 2, 0])
    changes = [((0, 0), 0), ((0, 0), -1), ((1, 0), -1), ((2, 2), -1), ((0, 1), 1), ((2, 0), 1)]
    changes += [((0, 2), -1), ((1, 2), 1)]
    for cell, reduced in changes:
        cost = np.array([[3, 0, 2], [1, 4, 0], [0, 5, 6]])
        cost[cell] = reduced
        cases.append({"cost": cost + np.add.outer(u, v), "u": u, "v": v, "columns": columns})
    return cases


def _shifted_proof(case: Case, cases: list[Case], rng: np.random.Generator) -> Case:
    """Other costs and offsets, which leave the same reduced costs."""
    rows, columns = rng.integers(0, 20, (2, len(case["cost"])))
    cost = case["cost"] + np.add.outer(rows, columns)
    return case | {"cost": cost, "u": case["u"] + rows, "v": case["v"] + columns}


def _conditions(cost: np.ndarray, u: np.ndarray, v: np.ndarray, columns: np.ndarray) -> list[bool]:
    reduced = cost - u[:, np.newaxis] - v
    return [bool((reduced >= 0).all()), not reduced[np.arange(len(cost)), columns].any()]


def _rows(seed: int, n: int, d: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    return (rng.normal(0.6, size=(n, d)) * rng.uniform(0.5, 9, (n, 1))).round(1)


def _center_cases() -> list[Case]:
    first = {"X": np.array([[10.0, 0], [0, 1]]), "labels": np.array([0, 0])}
    sizes = [(4, 2, 2), (9, 3, 3), (20, 5, 4)]
    return [first, *({"X": _rows(0, n, d), "labels": uneven_labels(n, k)} for n, d, k in sizes)]


def _run_cases() -> list[Case]:
    """Starts that are rows of X, and that never leave a cluster empty."""
    sizes = [(6, 2, 2), (8, 2, 2), (12, 2, 3), (30, 3, 3), (60, 4, 4), (90, 5, 4), (150, 6, 5)]
    tables = [(_rows(seed, n, d), k) for seed, (n, d, k) in enumerate(sizes, 1)]
    cases = [{"X": X, "centers": X[:k].copy()} for X, k in tables]
    trading = _rows(16, 20, 3)  # in one round rows change clusters, and no cluster changes size
    slow = _rows(29, 200, 3)  # it takes 25 rounds, in some of which the centres hardly move
    return [*cases, {"X": trading, "centers": trading[-3:]}, {"X": slow, "centers": slow[-5:]}]


def _run(
    X: np.ndarray, centers: np.ndarray, move: Callable[..., np.ndarray], metric: str
) -> np.ndarray:
    """The labels when none changes any more. A "dot" metric takes the largest dot product."""
    labels = np.full(len(X), -1)
    for _ in range(100):
        distances = -X @ centers.T if metric == "dot" else cdist(X, centers, metric)
        if (distances.argmin(axis=1) == labels).all():
            break
        labels = distances.argmin(axis=1)
        centers = move(X, labels)
    return labels


def _spherical_centers(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _unit(per_cluster(_unit(X), labels))


def _same_groups(got: Any, expected: np.ndarray) -> bool:
    """Whatever each cluster is called."""
    if np.ndim(got) != 1:
        return False
    return np.array_equal(pd.factorize(np.asarray(got))[0], pd.factorize(np.asarray(expected))[0])


_SUM_FOR_LENGTH = "This divides by the sum of the entries, and not by the length."
_UNNORMALISED = "These look like unnormalised centres. Scale each centre to length 1, every time."

EXERCISES = {
    "reduce_costs": Exercise(
        cases=lambda: [{"cost": cost} for cost in [*_costs(), _costs()[-1] - 1]],  # one with a 0
        reference=_reduce,
        hints=[
            "Two subtractions, one after the other. The second works on the result of the first.",
            "`cost.min(axis=1, keepdims=True)` is a column of row minima, ready to subtract.",
        ],
        mistakes=[
            Mistake(
                "The rows are done, but not the columns, whose minima are axis=0.",
                like=partial(_reduce, axes=(1,)),
            ),
            Mistake(
                "Both sets of minima come from the original costs. Take the column minima from "
                "what is left after the rows.",
                like=lambda cost: _reduce(cost, axes=(1,)) - cost.min(axis=0),
            ),
            Mistake(
                "This starts on the wrong axis. Rows come first, and their minima are axis=1.",
                like=partial(_reduce, axes=(0, 1)),
            ),
            Mistake(
                "Only the columns are reduced. The rows' step is missing, or has no effect.",
                like=partial(_reduce, axes=(0,)),
            ),
            Mistake(
                "This subtracts one minimum from the whole table. Each row has its own.",
                like=lambda cost: cost - cost.min(),
            ),
        ],
    ),
    "proves_optimal": CourseExercise(
        forbidden=["scipy.optimize"],
        cases=_proof_cases,
        vary=_shifted_proof,
        reference=lambda *proof: all(_conditions(*proof)),
        hints=[
            "Work out the reduced costs. Two things must be true of them.",
            "They are `cost - u[:, None] - v`. None may be negative, and those at "
            "`[np.arange(len(cost)), columns]` must all be zero.",
        ],
        mistakes=[
            Mistake(
                "No reduced cost is negative, good; but the matched cells must also be zero.",
                like=lambda *proof: _conditions(*proof)[0],
            ),
            Mistake(
                "The matched cells are zero, good; but a negative cell elsewhere spoils the proof.",
                like=lambda *proof: _conditions(*proof)[1],
            ),
            Mistake(
                "This looks for the zeros on the diagonal. Row i's matched cell is in column "
                "columns[i].",
                like=lambda cost, u, v, columns: all(_conditions(cost, u, v, np.arange(len(u)))),
            ),
            Mistake(
                "This rejects every proof, even a sound one. Print the reduced costs of the case "
                "below, and try each of your conditions on them.",
                like=lambda *proof: False,
            ),
        ],
    ),
    "spherical_centers": Exercise(
        cases=_center_cases,
        reference=_spherical_centers,
        hints=[
            "Lengths are thrown away twice: once for the rows, and once for the centres.",
            "`np.linalg.norm(X, axis=1, keepdims=True)` gives the lengths to divide by. Between "
            "the two divisions, add up each cluster's rows.",
        ],
        mistakes=[
            Mistake(
                _SUM_FOR_LENGTH,
                like=lambda X, labels: normalize(per_cluster(normalize(X, "l1"), labels), "l1"),
            ),
            Mistake(
                _SUM_FOR_LENGTH,
                like=lambda X, labels: _unit(per_cluster(X / X.sum(axis=1, keepdims=True), labels)),
            ),
            Mistake(
                "Long rows are pulling harder than short ones. Scale the rows to length 1 first.",
                like=lambda X, labels: _unit(per_cluster(X, labels)),
            ),
            Mistake(_UNNORMALISED, like=lambda X, labels: per_cluster(_unit(X), labels)),
            Mistake(_UNNORMALISED, like=lambda X, labels: per_cluster(_unit(X), labels, np.sum)),
            Mistake(_UNNORMALISED, like=per_cluster),
            Mistake(
                "This normalises along the wrong axis. Each row needs length 1: use axis=1.",
                like=lambda X, labels: _unit(per_cluster(_unit(X), labels, np.sum).T).T,
            ),
            Mistake(
                "This is the centre of all rows. Each cluster has its own.",
                like=lambda X, labels: _unit(_unit(X).sum(axis=0, keepdims=True)),
            ),
        ],
    ),
    "spherical_kmeans": CourseExercise(
        cases=_run_cases,
        reference=lambda X, centers: list(spherical_steps(X, centers))[-1][1],
        same=_same_groups,
        hints=[
            "Alternate two steps: assign the rows, then move the centres. You wrote the second.",
            "With unit centres, `(X @ centers.T).argmax(axis=1)` is each row's nearest by cosine. "
            "The centres that you are given need scaling too.",
            "Loop: work out the labels; if they equal the last ones, return them; otherwise call "
            "your function for the centres.",
        ],
        mistakes=[
            Mistake(
                "This stops after one assignment. Go on until no label changes.",
                like=lambda X, centers: (X @ _unit(centers).T).argmax(axis=1),
            ),
            Mistake(
                "The starting centres need scaling to length 1 too, before the loop.",
                like=partial(_run, move=_spherical_centers, metric="dot"),
            ),
            Mistake(
                _UNNORMALISED,
                like=lambda X, centers: _run(_unit(X), _unit(centers), per_cluster, "dot"),
            ),
            Mistake(
                "Long rows are pulling harder than short ones. Scale the rows to length 1 first.",
                like=lambda X, centers: _run(
                    X, _unit(centers), lambda *rows: _unit(per_cluster(*rows)), "dot"
                ),
            ),
            Mistake(
                "This is ordinary k-means. Compare directions, by the cosine.",
                like=partial(_run, move=per_cluster, metric="euclidean"),
            ),
            Mistake(
                _UNNORMALISED,
                like=lambda X, centers: _run(
                    _unit(X), _unit(centers), partial(per_cluster, how=np.sum), "dot"
                ),
            ),
            Mistake(
                _UNNORMALISED,
                like=lambda X, centers: _run(_unit(X), _unit(centers), per_cluster, "euclidean"),
            ),
        ],
    ),
    "read_grid": Exercise(
        reference=4,
        hints=[
            "Start at row 4's zero. Who owns that column, and where else has that owner a zero?",
            "The chain visits three rows and two columns. Take the smallest cost in those "
            "rows, outside those columns.",
        ],
        mistakes=[
            Mistake(
                "That looks only at row 4. The owner of every visited column is visited "
                "too: follow the chain to its end.",
                like=7,
            ),
            Mistake(
                "That is the smallest positive cost in the whole grid, but no chain reaches its "
                "row. A way out starts in a visited row.",
                like=1,
            ),
            Mistake(
                "That cell is in a visited column, so it leads to nothing new. A way out ends "
                "in a column that is not visited.",
                like=3,
            ),
            Mistake(
                "That stops the chain at row 0, or looks only at the free column. Follow it to its "
                "end; a way out may end in any column that is not visited, taken or free.",
                like=5,
            ),
            Mistake(
                "The visited rows' zeros all lie in visited columns: that is why row 4 is "
                "stuck. Look in the other columns.",
                like=0,
            ),
            Mistake(
                "That cell is in a row that no chain reaches. A way out starts in a visited row.",
                like=2,
            ),
        ],
    ),
    "paper_shifts": Exercise(
        reference=[2, 1, 3],
        hints=[
            "After step 1 the first row is 5 3 3 0, and takes column 3. Row 1 wants that "
            "column too.",
            "Row 1 is stuck once, row 2 not at all, and row 3 twice. After each shift, "
            "check that no cost is negative and that every matched cell is still 0.",
        ],
        mistakes=[
            Mistake(
                "Right so far, but the new zero is in a taken column, so the last row is stuck "
                "again. That column and its owner are now visited too.",
                like=[2, 1],
            ),
            Mistake(
                "The last row's first shift is smaller: a way out may end in a taken column, as "
                "long as it is not visited.",
                like=[2, 4],
            ),
            Mistake(
                "That is the best matching. Give the amounts of the shifts that led to it.",
                like=[0, 3, 2, 1],
            ),
            Mistake(
                "Those are the rows' smallest costs, from step 1. List only the shifts, made "
                "when a row is stuck.",
                like=[4, 0, 1, 3],
            ),
            Mistake("That is right so far. Go on until all four rows have a column.", like=[2]),
            Mistake(
                "Step 1 reduces the rows alone. If the columns are left as they are, some rows "
                "get stuck.",
                like=[],
            ),
        ],
    ),
}
