"""The refit interval is what it says, and a short run of the simulation that measures it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.cluster import KMeans

from benchmarks.comparison import CASES, ROUND, UNSTABLE, called_different, coverage, two_seeds
from clusterlesson.comparison._intervals import Evidence, accuracy_interval, difference_interval

ROWS = np.arange(100)


def test_an_interval_worked_on_paper():
    # 41 evenly spaced scores: the middle 95% leaves out one at each end.
    halves = np.linspace(0.45, 0.85, 41)
    # Wilson's interval for 81 of 263 is 0.2553 to 0.3662 (Newcombe, 1998).
    evidence = Evidence(np.arange(263) < 81, halves, np.arange(263))
    assert accuracy_interval(evidence) == pytest.approx((0.2553, 0.84), abs=1e-4)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 100), st.lists(st.floats(0, 1), min_size=2, max_size=30))
def test_it_is_the_shortest_that_holds_the_middle_refits_and_wilsons(right, halves):
    wilson = stats.binomtest(right, 100).proportion_ci(method="wilson")
    ends = [*wilson, *np.percentile(halves, [2.5, 97.5])]
    low, high = accuracy_interval(Evidence(right > ROWS, np.array(halves), ROWS))
    assert (low, high) == pytest.approx((min(ends), max(ends)), abs=1e-7)
    assert 0 <= low <= right / 100 <= high <= 1


def test_a_subject_counts_once_however_often_it_was_measured():
    halves, correct = np.array([0.8, 0.8]), ROWS < 80
    once = Evidence(correct, halves, ROWS), Evidence(ROWS < 70, halves - 0.1, ROWS)
    often = [Evidence(e.correct.repeat(9), e.halves, ROWS.repeat(9)) for e in once]
    assert accuracy_interval(often[0]) == pytest.approx(accuracy_interval(once[0]))
    assert difference_interval(*often) == pytest.approx(difference_interval(*once))


def test_a_difference_worked_on_paper():
    # A gain on 10 rows of 100 has a standard error of 0.03. The halves differ by 0.1 to 0.3.
    b = Evidence(ROWS < 70, np.linspace(0.6, 0.2, 41), ROWS)
    a = Evidence(ROWS < 80, b.halves + np.linspace(0.1, 0.3, 41), ROWS)
    assert difference_interval(a, b) == pytest.approx((0.1 - 1.96 * 0.03, 0.295), abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", ["round groups", "long groups, one start", "20 subjects of 15 rows"]
)
def test_refitting_covers_more_often_than_fixed_clusters(case):
    draw, method, options = CASES[case]
    found = coverage(draw, method, trials=20, fresh=100, **options)
    assert found["compare"] >= max(found["clusters fixed"], 0.9)
    assert found["mean width"] < 0.5


@pytest.mark.slow
def test_two_seeds_are_seldom_called_different_and_a_wrong_k_is():
    assert called_different(UNSTABLE, two_seeds(2), trials=20) <= 0.1
    assert called_different(ROUND, lambda _: (KMeans(3, n_init=3), KMeans(2)), trials=3) == 1
