"""The exercises of lesson 3."""

import numpy as np
import pandas as pd

from ..classroom.checking import Case, CourseExercise, Exercise, Mistake
from ..error import split_sets
from .lesson2 import ERROR_MISTAKES, error_cases, set_errors


def _timing_cases() -> list[Case]:
    runs: list[dict[str, list[float]]] = [
        {"a": [2, 2, 8], "b": [1, 1, 1]},
        {"loop": [0.3, 0.1, 0.2], "join": [4, 9, 5], "matmul": [0.9, 0.05, 0.04]},
        {"x": [3, 1, 2, 10], "y": [6, 5, 5.5, 7, 20]},
        {"steady": [4, 5, 4], "erratic": [1, 7, 6], "slow": [9, 8, 9]},
    ]
    cases = []
    for run in runs:
        rows = [(method, float(seconds)) for method in run for seconds in run[method]]
        cases.append({"timings": pd.DataFrame(rows, columns=["method", "seconds"])})
    in_turns = cases[-1]["timings"].iloc[[2, 5, 8, 1, 4, 7, 0, 3, 6]].reset_index(drop=True)
    return [*cases, {"timings": in_turns}]


def _ratios(timings: pd.DataFrame, how: str = "median") -> pd.Series:
    seconds = timings.groupby("method")["seconds"].agg(how)
    return seconds / seconds.min()


def _medians(timings: pd.DataFrame) -> pd.Series:
    return timings.groupby("method")["seconds"].median()


def _blocked_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_011, 50))
    centers = rng.normal(size=(10, 50))
    sets = split_sets(len(X))
    sets[:2000] = sets[:2000].sort_values()  # so that some blocks lack a set
    return [*error_cases(), {"X": X, "centers": centers, "sets": sets}]


def _spread_cases() -> list[Case]:
    near = [np.array([[0.0], [2.0]]), *(case["X"] for case in error_cases()[1:5])]
    one_far_column = near[-1] + [0, 1.7e12, 0]  # milliseconds, beside two small features
    return [{"X": X} for X in [*near, *(X + 1.7e9 for X in near), one_far_column]]


EXERCISES = {
    "array_mib": Exercise(
        cases=lambda: [
            {"n": n, "d": d, "k": k}
            for n, d, k in [(1024, 64, 2), (150, 4, 2), (7291, 256, 5), (60_000, 784, 10)]
        ],
        reference=lambda n, d, k: n * d * k * 8 / 2**20,
        hints=[
            "How many numbers does the array hold, and how many bytes is a float64?",
            "It holds n × d × k numbers of 8 bytes. A MiB is `2**20` bytes.",
        ],
        mistakes=[
            Mistake("A float64 takes 8 bytes, not 1.", like=lambda n, d, k: n * d * k / 2**20),
            Mistake(
                "These are megabytes. A MiB is 2**20 bytes, a little more than a million.",
                like=lambda n, d, k: n * d * k * 8 / 1e6,
            ),
            Mistake(
                "A float64 has 64 bits, but sizes are counted in bytes, of 8 bits each.",
                like=lambda n, d, k: n * d * k * 64 / 2**20,
            ),
            Mistake(
                "4 bytes is the size of a float32.", like=lambda n, d, k: n * d * k * 4 / 2**20
            ),
            Mistake("These are bytes. Divide by 2**20.", like=lambda n, d, k: n * d * k * 8),
            Mistake(
                "These are GiB. A MiB is 2**20 bytes.", like=lambda n, d, k: n * d * k * 8 / 2**30
            ),
            Mistake(
                "These are KiB. A MiB is 1024 of them.", like=lambda n, d, k: n * d * k * 8 / 2**10
            ),
            Mistake(
                "This leaves out the features. The 3-D array holds a square for each of them.",
                like=lambda n, d, k: n * k * 8 / 2**20,
            ),
            Mistake(
                "This is the size of X alone. The 3-D array holds that much for every cluster.",
                like=lambda n, d, k: n * d * 8 / 2**20,
            ),
            Mistake(
                "This counts the numbers. Now turn that into bytes, and then into MiB.",
                like=lambda n, d, k: n * d * k,
            ),
            Mistake(
                "This adds the three sizes. An array holds their product.",
                like=lambda n, d, k: (n + d + k) * 8 / 2**20,
            ),
            Mistake(
                "This is X and the centres. The 3-D array holds each row's difference from each.",
                like=lambda n, d, k: (n + k) * d * 8 / 2**20,
            ),
        ],
    ),
    "slowdowns": Exercise(
        cases=_timing_cases,
        reference=_ratios,
        hints=[
            "First reduce each method's repeats to one number, then compare those numbers.",
            "Group by `method`, take the median of `seconds`, and divide by the smallest median.",
        ],
        mistakes=[
            Mistake(
                "This is the mean, which one slow repeat drags up. Use the median.",
                like=lambda timings: _ratios(timings, "mean"),
            ),
            Mistake(
                "These are the medians in seconds. Divide them by the smallest.",
                like=_medians,
            ),
            Mistake(
                "This divides by the slowest method. The fastest should come out as 1.",
                like=lambda timings: _ratios(timings) / _ratios(timings).max(),
            ),
            Mistake(
                "This divides by the fastest single repeat. Divide by the smallest of the medians.",
                like=lambda timings: _medians(timings) / timings.seconds.min(),
            ),
            Mistake(
                "This divides by the median of all the repeats, not the fastest method's.",
                like=lambda timings: _medians(timings) / timings.seconds.median(),
            ),
            Mistake(
                "This takes each method's fastest repeat. Use the median.",
                like=lambda timings: _ratios(timings, "min"),
            ),
            Mistake(
                "This divides by the first method, which need not be the fastest.",
                like=lambda timings: _medians(timings) / _medians(timings).iloc[0],
            ),
        ],
    ),
    "blocked_error": CourseExercise(
        cases=_blocked_cases,
        reference=set_errors,
        most_bytes=6 << 20,
        hints=[
            "The array method is fine on a few hundred rows. Give it only that many at a time.",
            "Make `nearest = np.empty(len(X))`. For `start` in `range(0, len(X), 256)`, fill "
            "`nearest[start : start + 256]` from the same slice of X. Sum by set at the end.",
        ],
        mistakes=[
            *ERROR_MISTAKES,
            Mistake(
                "It fails only when there are several blocks. To see why, try blocks of two rows "
                "on a small table, and print what each block adds.",
                when=lambda X, centers, sets: len(X) > 1000,
            ),
        ],
    ),
    "total_squares": Exercise(
        cases=_spread_cases,
        reference=lambda X: ((X - X.mean(axis=0)) ** 2).sum(),
        hints=[
            "With one cluster, the centre is the mean of the rows.",
            "Subtract `X.mean(axis=0)` first, while the digits are still there, and then square.",
        ],
        mistakes=[
            Mistake(
                "It is right near the origin and wrong far from it: this is cancellation. Subtract "
                "the mean before you square, not after.",
                when=lambda X: X.max() > 1e6,
            ),
            Mistake(
                "This variance divides by n - 1, so n times it is more than the sum of squares.",
                like=lambda X: len(X) * X.var(axis=0, ddof=1).sum(),
            ),
            Mistake(
                "This takes one mean for all the features. Each has its own: axis=0.",
                like=lambda X: X.var() * X.size,
            ),
            Mistake(
                "This takes the mean along the wrong axis. Each feature has its own: axis=0.",
                like=lambda X: ((X - X.mean(axis=1, keepdims=True)) ** 2).sum(),
            ),
            Mistake("This measures from the origin, not the mean.", like=lambda X: (X**2).sum()),
            Mistake(
                "These distances are not squared. The error adds up squared ones.",
                like=lambda X: np.linalg.norm(X - X.mean(axis=0), axis=1).sum(),
            ),
            Mistake(
                "This is a sum for each feature. Add those up too.",
                like=lambda X: len(X) * X.var(axis=0),
            ),
        ],
    ),
    "read_timings": Exercise(
        reference={"c", "e"},
        hints=[
            "Compare each difference with the spread of the runs.",
            "Ask also what was never varied. Two claims hold.",
        ],
        mistakes=[
            Mistake(
                "A and B overlap: their medians differ by less than either's runs do.", like="a"
            ),
            Mistake(
                "One run, the first, makes C's mean large. What happens only once to a compiled "
                "method?",
                like="b",
            ),
            Mistake("Every run had K = 5. The table says nothing of another size.", like="d"),
        ],
    ),
}
