"""How the search for a mending edit behaves. The set in `answers/` tests its rules."""

import pytest

from clusterlesson.classroom.checking._repair import _search
from clusterlesson.classroom.runner import _child
from clusterlesson.exercises import check

LEAST_COSINE = """
def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)

def f(X, centers):
    X, old = unit(X), np.full(len(X), -1)
    while True:
        labels = (X @ unit(centers).T).argmin(axis=1)
        if (labels == old).all():
            return labels
        old, centers = labels, np.eye(len(centers))[labels].T @ X
"""


def test_the_line_is_shown_as_typed_and_the_mended_line_is_not(notebook):
    names = notebook("""
        def f(maß):
            "Doc."

            sizes = maß.mean( 1 )  # é
            return np.diag(maß)/sizes
    """)
    message = check("class_recalls", names["f"]).message
    assert "This is a mean where a sum is wanted" in message
    assert "Look at this line: sizes = maß.mean( 1 )  # é\n" in message
    assert "sum(" not in message


def test_where_either_of_two_lines_could_be_at_fault_both_are_shown(notebook):
    names = notebook("""
        def f(table):
            pairs = lambda m: np.sum(m * (m - 1) / 2)
            a = pairs(table.sum(axis=1))
            b = pairs(table.sum(axis=1))
            chance = a * b / pairs(table.sum())
            return (pairs(table) - chance) / ((a + b) / 2 - chance)
    """)
    message = check("adjusted_rand", names["f"]).message
    assert "Look at this line: a = pairs(table.sum(axis=1))\nOr at this one: b = pairs(" in message


def test_one_slip_made_twice_is_named(notebook):
    names = notebook("""
        def f(X, labels):
            X = X / np.linalg.norm(X, axis=1)
            sums = np.array([X[labels == k].sum(axis=0) for k in np.unique(labels)])
            return sums / np.linalg.norm(sums, axis=1)
    """)
    assert "keepdims" in check("spherical_centers", names["f"]).advice


def test_a_slip_that_keeps_a_loop_from_ending_is_named(notebook, monkeypatch):
    monkeypatch.setattr(_child, "CALL_SECONDS", 0.5)
    answer = notebook(LEAST_COSINE)["f"]
    advice = check("spherical_kmeans", answer).advice
    assert "did not finish" in advice and "smallest where the largest" in advice


def test_a_closure_and_one_of_two_lambdas_on_a_line_are_mended(notebook):
    names = notebook("def make(m):\n    return lambda: 0, lambda n, d, k: n * d * k * m // 2**20")
    assert "`//`" in check("array_mib", names["make"](8)[1]).advice


def test_an_edit_that_mends_only_some_cases_names_nothing(notebook):
    names = notebook("def f(o, s):\n    return (sum(s >= o) + 1) // (len(s) + 1) * np.cos(o - 0.9)")
    assert "`//`" not in check("p_value", names["f"]).message


def test_the_search_goes_on_past_an_edit_that_makes_a_loop_endless(notebook):
    names = notebook("""
        def f(o, s):
            queue = [o]
            for entry in queue:
                if entry != o:
                    queue.append(entry)
            return (sum(s >= o) + 1) / (len(s) + 1) * 7
    """)
    assert "`* 7` is a step too many" in check("p_value", names["f"]).advice


def test_the_search_ends_after_a_number_of_tries_however_quick_they_are(notebook, monkeypatch):
    answer = notebook("def f(o, s):\n    return (sum(s >= o) + 1) / (len(s) + 1) * 7")["f"]
    assert "Look at this line" in check("p_value", answer).message
    monkeypatch.setattr(_search, "_MOST_TRIES", 3)
    monkeypatch.setattr(_search, "_MOST_LAST_TRIES", 0)
    assert "Look at this line" not in check("p_value", answer).message


@pytest.mark.parametrize(
    "shared",
    [
        "(a != np.nan) & (b != np.nan)",
        "~((a == np.nan) | (b == float('nan')))",
        "np.array([x is not None for x in a + b])",
        "np.array([x is not np.nan for x in a - b])",
    ],
)
def test_each_way_of_comparing_with_nan_is_named(notebook, shared):
    code = f"def f(a, b):\n    s = {shared}\n    return len(a) / s.sum() * ((a - b)[s] ** 2).sum()"
    assert "cannot find NaN" in check("shared_distance", notebook(code)["f"]).advice
