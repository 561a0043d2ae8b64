"""Each column gets the role that it looks to have, and is prepared as the role says."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

from clusterlesson import read_table
from clusterlesson.template import as_frame, choose_roles, find_group, make_preparer

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")


def table_of(**columns):
    return read_table(pd.DataFrame(columns), missing="keep")


def prepared(roles, *, standardise=True, **columns):
    frame = pd.DataFrame(columns)
    preparer = make_preparer(pd.Series(roles), standardise=standardise)
    return preparer.fit_transform(frame), preparer


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return table_of(
        order_id=rng.permutation(100),
        height=rng.normal(170, 8, 100),
        typo=[1700, *rng.normal(170, 8, 99)],
        income=rng.lognormal(10, 1, 100),
        balance=rng.lognormal(size=100) - 2,
        rating=rng.integers(1, 6, 100),
        channel=rng.integers(1, 3, 100),
        colour=rng.choice(["red", "green", "blue", "grey", None], 100),
        street=[f"road {number % 40}" for number in range(100)],
        rare=[*rng.normal(size=40), *[np.nan] * 60],
        year=[2020] * 100,
    )


def test_each_kind_of_column_gets_its_role(table):
    roles = choose_roles(table, {})
    assert {role: set(names) for role, names in roles.groupby("role").groups.items()} == {
        "number": {"height", "typo", "balance", "rating"},
        "log": {"income"},
        "category": {"channel", "colour"},
        "leave out": {"order_id", "street", "rare", "year"},
    }
    assert as_frame(table)["colour"].isna().any()


def test_roles_can_be_changed(table):
    changes = {"street": "category", "income": "number", "height": "leave out"}
    assert choose_roles(table, changes)["role"][list(changes)].to_dict() == changes


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hieght": "log"}, "The columns are .*'height'"),
        ({"height": "drop"}, "the roles .*'leave out'"),
        ({"colour": "number"}, "not read as numbers"),
        ({"balance": "log"}, "below 0"),
        (
            {
                name: "leave out"
                for name in ["height", "typo", "income", "balance", "rating", "channel", "colour"]
            },
            "No column",
        ),
    ],
)
def test_a_role_that_cannot_be_is_refused(table, changes, cause):
    with pytest.raises(ValueError, match=cause):
        choose_roles(table, changes)


def test_a_table_may_have_only_categories():
    roles = choose_roles(table_of(a=[0, 1] * 10, b=[0, 0, 1, 1] * 5), {})
    assert roles["role"].tolist() == ["category", "category"]


@pytest.mark.parametrize(
    ("name", "values", "is_group"),
    [
        ("Patient", np.arange(60) // 4, True),
        ("site_id", [f"s{number // 4}" for number in range(60)], True),
        ("store_id", np.arange(60) % 15, False),  # its rows are not alike
        ("patient", np.arange(60), False),
        ("age", np.arange(60) // 4, False),
    ],
)
def test_a_column_of_repeated_names_groups_the_rows(name, values, is_group):
    table = table_of(x=np.linspace(0, 1, 60), **{name: values})
    assert find_group(table) == (name if is_group else None)


def test_numbers_logarithms_and_categories_worked_on_paper():
    roles = {"x": "number", "amount": "log", "kind": "category", "name": "leave out"}
    columns = {"x": [1, 2, 6], "amount": [0, 10, 30], "kind": list("aab"), "name": list("pqr")}
    rows, _ = prepared(roles, **columns)
    one_hot = [[0.5, 0], [0.5, 0], [0, 0.5]]
    assert np.allclose(rows, np.column_stack([zscore([1, 2, 6]), zscore([0, 1, 2]), one_hot]))
    unscaled, _ = prepared(roles, standardise=False, **columns)
    assert np.allclose(unscaled, np.column_stack([[-2, -1, 3], np.array([0, 10, 30]) - 40 / 3]))


def test_a_logarithm_digs_no_valley_beside_zero():
    rows, _ = prepared({"amount": "log"}, amount=[0, 1e-9, *range(1, 11)])
    assert rows[1, 0] - rows[0, 0] < 1e-6


def test_an_empty_cell_is_filled_from_its_own_group():
    x, y = [0.0] * 6 + [10.0] * 9, [np.nan] + [1.0] * 5 + [50.0] * 9
    rows, _ = prepared({"x": "number", "y": "number"}, x=x, y=y)
    assert np.allclose(rows[0], rows[1])


def test_an_outlier_is_pulled_in_but_a_small_far_group_is_not():
    bulk = np.linspace(0, 1, 994)
    columns = {"typo": [*bulk, *[0.5] * 5, 1e6], "group": [*bulk, *[100] * 6]}
    rows, preparer = prepared(dict.fromkeys(columns, "number"), standardise=False, **columns)
    assert np.argwhere(preparer["numbers"].outliers_).tolist() == [[999, 0]]
    assert np.allclose(np.ptp(rows, axis=0), [1.5, 100], atol=0.02)


def test_a_new_row_takes_the_old_scale_and_may_hold_anything():
    roles = {"x": "number", "amount": "log", "kind": "category"}
    old, preparer = prepared(roles, x=[0, 2], amount=[0, 10], kind=["a", "b"])
    new = pd.DataFrame({"kind": ["c"], "x": [2.5], "amount": [-5]})
    assert np.allclose(preparer.transform(new), [[1.5, old[0, 1], 0, 0]])
