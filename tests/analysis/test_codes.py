"""A repeated far value is found, and is taken for "missing" only if it is written as codes are."""

import numpy as np
import pandas as pd
import pytest

from clusterlesson.analysis._codes import far_values

RNG = np.random.default_rng(0)
ANSWERS = RNG.integers(1, 6, 200)
AGES = RNG.integers(18, 70, 200)
INCOMES = RNG.lognormal(10.5, 0.5, 200).round()


def found_in(**columns):
    frame = pd.DataFrame({name: pd.Series(values, dtype=float) for name, values in columns.items()})
    return {(far.value, far.count_of_rows, far.is_code) for far in far_values(frame)}


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (ANSWERS, [99]),
        (ANSWERS, [9]),
        (ANSWERS, [8, 9]),
        (ANSWERS, [97, 98, 99]),
        (ANSWERS, [-1, 99]),
        (ANSWERS % 2, [9]),
        (AGES, [999]),
        (AGES, [-1]),
        (INCOMES, [-999]),
        (INCOMES, [-9, -8]),
        (INCOMES, [9_999_999]),
        (RNG.normal(size=200), [-99.9]),
    ],
)
@pytest.mark.parametrize("times", [2, 30, 150])
def test_codes_are_found_however_common(values, codes, times):
    assert found_in(x=[*values, *codes * times]) == {(code, times, True) for code in codes}


@pytest.mark.parametrize(
    "values",
    [
        RNG.integers(1, 10, 200),
        RNG.integers(0, 100, 2000),
        RNG.integers(-1, 2, 200),
        RNG.integers(-1, 6, 200),
        [0, 99] * 50,
        [*ANSWERS, 99],
        [np.nan] * 5,
    ],
)
def test_the_end_of_a_scale_and_a_lone_value_are_no_codes(values):
    assert found_in(x=values) == set()


def test_one_use_of_a_code_counts_if_another_column_has_it():
    assert found_in(x=[*ANSWERS, 99], y=[*ANSWERS, 99, 99]) == {(99, 1, True), (99, 2, True)}


def test_another_far_value_is_pointed_out_but_kept():
    assert found_in(pressure=[*RNG.normal(72, 10, 200), *[0] * 9]) == {(0, 9, False)}


@pytest.mark.parametrize("draw", ["normal", "lognormal", "poisson", "exponential"])
def test_ordinary_rounded_columns_seldom_lose_a_value(draw):
    rng = np.random.default_rng(1)
    columns = [(3 * getattr(rng, draw)(size=300)).round() for _ in range(100)]
    assert sum(is_code for column in columns for *_, is_code in found_in(x=column)) <= 2
