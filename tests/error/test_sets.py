import pytest

import clusterlesson as cl


@pytest.mark.parametrize(
    ("n", "proportions", "sizes"),
    [
        (150, None, {"train": 75, "validation": 75}),
        (7, None, {"train": 4, "validation": 3}),
        (10, {"z": 0.7, "a": 0.2, "m": 0.1}, {"z": 7, "a": 2, "m": 1}),
        (10, {"a": 1, "b": 2}, {"a": 3, "b": 7}),
    ],
)
def test_sizes(n, proportions, sizes):
    assert list(cl.split_sets(n, proportions).value_counts().items()) == list(sizes.items())


def test_the_seed_decides_the_shuffle():
    assert list(cl.split_sets(50)) == list(cl.split_sets(50, random_state=0))
    assert list(cl.split_sets(50)) != list(cl.split_sets(50, random_state=1))


@pytest.mark.parametrize("proportions", [{}, [0.5, 0.5], {"a": -1, "b": 2}, {"a": float("nan")}])
def test_bad_proportions(proportions):
    with pytest.raises(ValueError, match="positive weight"):
        cl.split_sets(5, proportions)


@pytest.mark.parametrize("n", [0, 2.5, [1, 2]])
def test_bad_sizes(n):
    with pytest.raises(ValueError, match="number of rows"):
        cl.split_sets(n)
