"""Values cross as JSON unchanged, and no JSON can harm its reader."""

import json
from collections import Counter, deque
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from clusterlesson.classroom.runner._plain import Opaque, from_json, to_json
from clusterlesson.classroom.runner._replies import Outcome


def crossed(value):
    return from_json(to_json(value))


@pytest.mark.parametrize(
    "value", [None, True, 10**30, 0.1, 1 + 2j, "é\n", [1, (2, {3})], {(1, 2): {"array": 1}}]
)
def test_pythons_own_values_come_back_the_same(value):
    assert (crossed(value), type(crossed(value))) == (value, type(value))


@pytest.mark.parametrize(
    "array",
    [
        np.array([[1.5, np.nan], [np.inf, 0]], "f4"),
        np.array([True, False]),
        np.array(["a", "bcd"]),
        np.array([1j]),
        np.array(["2020-01-02"], "M8[D]"),
        np.array([[1], "a", None], object),
        np.zeros((0, 3), int),
        np.array(7),
    ],
    ids=str,
)
def test_arrays_come_back_the_same(array):
    np.testing.assert_array_equal(crossed(array), array, strict=True)


def test_pandas_objects_come_back_the_same():
    frame = pd.DataFrame({"a": [1, 2], "b": pd.Categorical(["x", "y"]), "c": 0.5}, index=[3, 1])
    frame.columns = ["a", "b", "a"]
    pd.testing.assert_frame_equal(crossed(frame), frame)
    pd.testing.assert_series_equal(crossed(frame["b"]), frame["b"])


@pytest.mark.parametrize(
    ("value", "nearest"),
    [
        (Fraction(1, 4), 0.25),
        (range(2), [0, 1]),
        (deque([1]), [1]),
        (Counter("aa"), {"a": 2}),
        ({1: 2}.keys(), {1}),
        (pd.Index([1, 2]), np.array([1, 2])),
        (csr_array(np.eye(2)), np.eye(2)),
        (len, Opaque("function", "len")),
        (iter([]), Opaque("generator", "a generator")),
        (pd.NA, Opaque("NAType", "<NA>")),
    ],
)
def test_another_type_becomes_the_nearest_plain_one(value, nearest):
    assert type(crossed(value)) is type(nearest)
    np.testing.assert_equal(crossed(value), nearest)


LONG = ["a" * 40_000, *"a" * 40_000]


@pytest.mark.parametrize(
    "value",
    [
        {"eval": ["1"]},
        {"array": [[], "f8", [10**9, 0]]},
        {"array": [LONG, "U", [len(LONG)]]},
        {"frame": [{"dict": [[[at, 0] for at in range(2000)]]}, [0] * 2000]},
    ],
    ids=range(4),
)
def test_json_that_is_not_data_or_would_fill_the_memory_is_refused(value):
    with pytest.raises(ValueError, match="not plain data"):
        from_json(json.dumps(value))


def test_a_list_that_would_fill_the_memory_as_an_array_is_refused():
    with pytest.raises(ValueError, match="fill the memory"):
        Outcome.of({"got": {"key": [LONG]}, "error": None})


def test_a_type_cannot_make_a_small_array_large():
    for dtype in ("U100000000", "S100000000", "(10000,10000)f8"):
        assert from_json(json.dumps({"array": [["1"], dtype, [1]]})).nbytes <= 8
