"""What a learner is told, whatever the exercise."""

import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.classroom.checking._result import STATUS_KEY
from clusterlesson.course import COURSE
from clusterlesson.exercises import check, hint, solution

EXERCISES = course_exercises(COURSE)

PARTS = ["loop_obs", "frames_obs", "groupby_obs", "frames_cluster", "groupby_cluster"]
FUNCTIONS = [name for name, exercise in EXERCISES.items() if exercise.cases and not exercise.parts]
STUB = "raise NotImplementedError"


def verdict(name, answer):
    result = check(name, answer)
    assert not result
    return result.message.splitlines()[0]


def test_the_smallest_failing_case_is_shown_in_full():
    assert repr(check("clustering_accuracy", lambda t, p: np.mean(t == p))).splitlines()[1:] == [
        "",
        "The smallest case that shows it:",
        "  labels_true = [0, 1]",
        "  labels_pred = [1, 0]",
        "Expected: 1",
        "You gave: 0",
        "",
        'For a nudge, call hint("clustering_accuracy").',
    ]


def test_smallest_means_by_size_and_not_by_place_in_the_list():
    def wrong_from_four_rows(labels):
        return 2 / 3 if len(labels) < 4 else 0

    assert "['a', 'a', 'b', 'b']" in check("one_cluster_accuracy", wrong_from_four_rows).message


def test_an_exception_shows_the_learners_line_and_output_and_no_traceback(capsys):
    def answer(table):
        print("got here")
        return np.concatenate([table, table[0]])

    message = check("class_recalls", answer).message
    assert "Your code stopped with ValueError: all the input arrays" in message
    assert "The line was: return np.concatenate([table, table[0]])" in message
    assert "It printed: got here" in message
    assert "Traceback" not in message and ".py" not in message
    assert capsys.readouterr().out == ""


def test_exit_does_not_end_the_kernel():
    assert "stopped with SystemExit" in check("p_value", lambda a, b: sys.exit()).message


@pytest.mark.parametrize("body", [STUB, "pass", "...", '"""To do."""'])
def test_an_untouched_stub_is_not_attempted(body, notebook):
    stub = notebook(f"def f(*arguments):\n    {body}")["f"]
    answers = dict.fromkeys(FUNCTIONS, stub) | {"nine_combinations": dict.fromkeys(PARTS, stub)}
    for name, answer in answers.items() if body == STUB else [("purity", stub)]:
        assert check(name, answer).status == "not attempted"


def test_an_answer_that_calls_an_earlier_stub_is_told_which(notebook):
    names = notebook(f"def move(X):\n    {STUB}", "def f(X, centers):\n    return move(X)")
    assert verdict("spherical_kmeans", names["f"]).startswith("Not yet. `move` still has")


def test_not_implemented_in_a_library_is_an_error_like_any_other():
    message = check("total_squares", lambda X: pd.MultiIndex.from_arrays(X.T).isna()).message
    assert "Your code stopped with NotImplementedError: isna" in message


def test_a_changed_array_is_named():
    def in_place(X):
        X -= X.mean(axis=0)
        return (X**2).sum()

    assert "right, but your function changed its input, X." in verdict("total_squares", in_place)


def test_a_changed_frame_is_named():
    def new_column(timings):
        timings["median"] = timings.groupby("method")["seconds"].transform("median")
        return timings.groupby("method")["median"].first() / timings["median"].min()

    assert "changed its input, timings." in verdict("slowdowns", new_column)


def test_long_output_and_large_values_are_cut_short():
    def noisy(table):
        print("row\n" * 10_000)
        return [["word" * 100] * 60] * 60

    message = check("class_recalls", noisy).message
    assert message.count("(cut short)") == 2
    assert len(message) < 1500


def test_a_result_states_its_status_and_advice():
    answers = [lambda X: len(X), lambda X: X.size, ...]
    results = [check("count_rows", answer) for answer in answers]
    assert [(result.status, result.advice, bool(result)) for result in results] == [
        ("passed", "", True),
        ("failed", "That counts every cell.", False),
        ("not attempted", "", False),
    ]
    assert results[1]._repr_mimebundle_() == ({}, {STATUS_KEY: "failed"})


@pytest.mark.parametrize("call", [hint, solution, lambda name: check(name, len)])
def test_an_unknown_name_lists_the_known_ones(call):
    with pytest.raises(ValueError, match=r"no exercise 'accuracy'.*clustering_accuracy"):
        call("accuracy")


def test_nine_combinations_names_what_is_missing_wrong_or_still_to_write(notebook):
    def right(X, centers, sets):
        return pd.Series(((X[:, None] - centers) ** 2).sum(2).min(1)).groupby(list(sets)).sum()

    name, mine = "nine_combinations", dict.fromkeys(PARTS, right)
    stub = notebook(f"def f(X, centers, sets):\n    {STUB}")["f"]
    assert check(name, mine).message == "Passed: all 5 functions are right on every case."
    assert verdict(name, right).endswith(f"Pass a dict with the keys {', '.join(PARTS)}.")
    assert verdict(name, dict.fromkeys(PARTS[1:], right)).endswith("lacks these keys: loop_obs.")
    assert verdict(name, mine | {"frames_obs": stub}).endswith("still to write: frames_obs.")
    wrong = {"loop_obs": stub, "groupby_obs": lambda *case: 100 * right(*case)}
    assert verdict(name, mine | wrong).startswith("Not yet: groupby_obs. This is 100 times")


def test_html_shows_the_message_as_typed():
    result = check("p_value", lambda a, b: "<b>1 & 2</b>")
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    assert "<b>1 & 2</b>" in page.text
    assert page.text == result.message
    assert page.find("b") is None
