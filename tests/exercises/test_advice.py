"""The advice that needs no edit of the answer, where the set in `answers/` does not reach it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.classroom.checking._judge import judge
from clusterlesson.classroom.runner._answer import Answer
from clusterlesson.course import COURSE
from clusterlesson.exercises import check

EXERCISES = course_exercises(COURSE)
FUNCTIONS = [name for name, exercise in EXERCISES.items() if exercise.cases and not exercise.parts]


def verdict(name, answer):
    result = check(name, answer)
    assert not result
    return result.message.splitlines()[0]


def sourceless(expression, **names):
    """A function whose text cannot be found, so that only its values can be diagnosed."""
    return eval(f"lambda *case: {expression}", {"np": np, **names})


def recalls(table):
    return table.diagonal() / table.sum(axis=1)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("class_recalls", lambda t: {3: t}.get(len(t)), "every path"),
        ("class_recalls", lambda t: str(recalls(t)), "This is text"),
        ("class_recalls", lambda t: t.fill(0) or [7] * len(t), "changes reordered"),
        ("class_recalls", lambda true, pred: 1, "arguments, in order: reordered."),
        ("class_recalls", np.array([0.75, 1]), "Pass the function itself"),
        ("p_value", lambda observed, shuffled: shuffled, "should be one value"),
    ],
)
def test_a_slip_of_form_is_named(name, answer, words):
    assert words in verdict(name, answer)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("-right", "sign is wrong"),
        ("1 - right", "the opposite"),
        ("1 / right", "upside down"),
        ("right // 1", "fractions are cut off"),
        ("right**0.5", "the root of"),
        ("right.sum()", "the sum of the values"),
        ("right.mean()", "the mean of the values"),
        ("right**2", "the square of"),
        ("right[:-1]", "last entry is missing"),
        ("right[::-1]", "not in the right order"),
        ("right / len(case[0])", "the length of `reordered`"),
        ("right[:, None]", "shape (2,), and yours has shape (2, 1)"),
        ("right[:2]", "only when `reordered` has 2 rows"),
        ("right + case[0][9]", "index does not fit"),
        ("right if right else 0", "one True or False"),
        ("right + np.sin(case[0].sum())", ""),
    ],
)
def test_values_alone_can_show_the_cause(expression, words):
    right = "case[0].diagonal() / case[0].sum(1)"
    advice = check("class_recalls", sourceless(f"(lambda right: {expression})({right})")).advice
    assert words in advice if words else advice == ""


def test_after_a_restart_the_advice_is_to_run_the_cells_above(notebook):
    names = notebook("del np", "def f(table):\n    return np.diag(table) / table.sum(axis=1)")
    result = check("class_recalls", names["f"])
    assert result.advice.startswith("`np` is not defined. Run the cells above")
    assert "hint" not in result.message


def test_a_misspelt_name_is_matched_with_its_own():
    assert "Did you mean `reordered`?" in verdict(
        "class_recalls", eval("lambda reordered: reorderd")
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_known_mistake_fails_and_is_told_from_the_others(name):
    exercise = replace(EXERCISES[name], forbidden=())
    for mistake in exercise.mistakes:
        if mistake.like:
            with Answer.of_object(mistake.like) as answer:
                assert judge(name, exercise, answer, is_marked=False).advice == mistake.advice


@pytest.mark.parametrize("name", ["purity", "silhouettes", "standardise_new", "adjusted_rand"])
def test_a_mistake_is_not_blamed_for_an_answer_that_differs_from_it_on_one_case(name):
    exercise = replace(EXERCISES[name], forbidden=())
    mistake = exercise.mistakes[0]
    last = next(iter(exercise.worked_cases[-1][0].values()))
    nearly = "like(*case) + 0.123 * np.array_equal(case[0], last)"
    with Answer.of_object(sourceless(nearly, like=mistake.like, last=last)) as answer:
        result = judge(name, exercise, answer, is_marked=False)
    assert not result and result.advice not in [known.advice for known in exercise.mistakes]


@pytest.mark.parametrize(
    "expression", ["np.log(-1.0)", "np.inf - np.inf", "((case[0] - case[1]) ** 2).sum()"]
)
def test_a_symptom_with_many_causes_is_described_and_given_none(expression):
    advice = check("shared_distance", sourceless(expression)).advice
    assert advice.startswith("Some values are NaN (not a number). Run your steps one by one")


def test_data_taken_from_the_notebook_is_named(notebook):
    names = notebook("table = np.eye(5)", "def f(t):\n    return [table[i, i] for i in (0, 1)]")
    assert "reads `table` from the notebook" in verdict("class_recalls", names["f"])
    names = notebook(
        "table = np.eye(2)",
        "def sizes(): return table.sum(1)",
        "def f(t): return np.diag(t) / sizes()",
    )
    assert "calls `sizes`, which reads `table`" in verdict("class_recalls", names["f"])


@pytest.mark.parametrize("name", ["clustering_accuracy", "purity", "p_value", "gap_choice"])
@pytest.mark.parametrize("constant", [0, 0.5, 1, 2])
def test_no_cause_is_made_up_for_a_constant(name, constant):
    assert verdict(name, sourceless(str(constant))).endswith("same answer to every case.")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["rename_clusters", "loop_cluster", "proves_optimal", "spherical_kmeans", "silhouettes"]
)
def test_no_kind_of_value_breaks_the_check(name):
    values = [[], {}, {"a": [1]}, {1, 2}, [[1], [1, 2]], np.nan, [None] * 6, [{}] * 6, 10**400]
    values += [len, pd.NA, pd.DataFrame(), pd.Series([1, 2], ["a", "a"]), (np.zeros(2), np.eye(2))]
    for value in values:
        assert "You gave: " in check(name, sourceless("value", value=value)).message


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("__import__('sys').exit()", "calls `exit`"),
        ("(lambda f: f(f))(lambda f: f(f))", "calls itself"),
        ("np.empty(2**50)", "far too much memory"),
        ("case[0][0.5]", "not a whole number"),
        ("{}['rows']", "looked up that is not there"),
        ("[1].sum()", "A list is used"),
        ("[].sort()[0]", "A value is None"),
    ],
)
def test_an_exception_is_explained(expression, words):
    assert words in check("count_rows", sourceless(expression)).advice


def totals(nearest, sets):
    return {name: nearest[sets == name].sum() for name in sets.categories}


def squares(X, centers):
    """A row for each centre."""
    return np.array([((X - center) ** 2).sum(axis=1) for center in centers])


def in_blocks(X, centers, sets):
    nearest = np.zeros(len(X))
    for start in range(0, len(X), 500):
        nearest[start : start + 500] = squares(X[start : start + 500], centers).min(axis=0)
    return totals(nearest, sets)


def test_memory_advice_tells_large_blocks_from_a_copy_of_the_rows():
    def at_once(X, centers, sets):
        differences = X[:, np.newaxis] - centers  # 20,011 × 10 × 50 × 8 bytes is 76 MiB
        return totals(np.einsum("nkd,nkd->nk", differences, differences).min(axis=1), sets)

    def set_by_set(X, centers, sets):
        errors = {}
        for name in sets.categories:
            rows = X[sets == name]
            errors |= {name: in_blocks(rows, centers, sets[sets == name])[name]}
        return errors

    result = check("blocked_error", at_once)
    assert "fewer rows at a time" in result.advice
    assert 76 <= float(result.message.split("It took ")[1].split()[0]) < 90
    assert "the limit is 6 MiB" in result.message
    assert "copies much of `X`" in check("blocked_error", set_by_set).advice
    assert check("blocked_error", in_blocks).passed
