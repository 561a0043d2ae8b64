"""The refit interval: the middle 95% of the refits, widened to hold the full fit's own interval.

It reports what the refits did. It is no confidence interval, since a sample cannot foresee what
it does not hold. `python -m benchmarks.comparison` measures how often it covers.
"""

from dataclasses import dataclass

import numpy as np

_MIDDLE = (0.025, 0.975)
_Z = 1.959964  # a normal variable lies within this many standard deviations 95% of the time


@dataclass(frozen=True)
class Evidence:
    """What is known of one method's accuracy."""

    correct: np.ndarray  # for each row, in the fit to all of them
    halves: np.ndarray  # the accuracy on each half, NaN if the refit failed
    groups: np.ndarray  # each row's subject, from 0; an independent row is a subject of its own


def accuracy_interval(method: Evidence) -> tuple[float, float]:
    """Widened to hold Wilson's interval, with each subject counted once. A failure scores 0."""
    if np.isnan(method.halves).all():
        return 0.0, 1.0
    fixed = _wilson(method.correct.mean(), _effective_size(method.groups))
    return _widened(np.nan_to_num(method.halves), fixed)


def difference_interval(a: Evidence, b: Evidence) -> tuple[float, float]:
    """The same for `a` less `b`, paired by half, and in the full fit by row."""
    if np.isnan(a.halves).all() or np.isnan(b.halves).all():
        return -1.0, 1.0
    gains = a.correct.astype(float) - b.correct
    margin = _Z * _standard_error(gains, a.groups)
    fixed = max(gains.mean() - margin, -1), min(gains.mean() + margin, 1)
    return _widened(np.nan_to_num(a.halves) - np.nan_to_num(b.halves), fixed)


def _widened(refits: np.ndarray, fixed: tuple[float, float]) -> tuple[float, float]:
    low, high = np.quantile(refits, _MIDDLE)
    return float(min(low, fixed[0])), float(max(high, fixed[1]))


def _wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's interval for a share of n, which has a width even if the share is 1."""
    pull = _Z**2 / n
    middle = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    # Rounding must not take an end past the share, or past 0 or 1.
    return np.clip(middle - margin, 0, share), np.clip(middle + margin, share, 1)


def _effective_size(groups: np.ndarray) -> float:
    """The number of subjects, or fewer if some outweigh the others (Kish's formula)."""
    return len(groups) ** 2 / np.sum(np.bincount(groups) ** 2.0)


def _standard_error(values: np.ndarray, groups: np.ndarray) -> float:
    """Of the mean of the rows' values, where only the subjects are independent."""
    surplus_by_subject = np.bincount(groups, values - values.mean())
    return np.sqrt(np.sum(surplus_by_subject**2)) / len(values)
