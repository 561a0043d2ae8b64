"""Exercises whose answer is a value."""

from itertools import permutations

import numpy as np
import pytest

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.course import COURSE
from clusterlesson.exercises import Exercise, Mistake, check, register

VALUES = {
    name: exercise for name, exercise in course_exercises(COURSE).items() if not exercise.cases
}


@pytest.mark.parametrize(
    ("reference", "answers"),
    [
        ("b", ["b", " B ", "(b)", np.str_("b")]),
        (2 / 3, [4 / 6, np.float32(2 / 3)]),
        ({"c", "e"}, [["e", "C"], ("c", "e", "c"), "ce", "c and e"]),
        ({1, 3}, [[3, 1], np.array([1, 3]), {1.0, 3}]),
        ([2, 1, 3], [(2, 1, 3), np.array([2.0, 1, 3])]),
    ],
)
def test_the_form_of_a_right_value_does_not_matter(reference, answers):
    register("value", Exercise(reference=reference))
    assert [check("value", answer).status for answer in answers] == ["passed"] * len(answers)
    assert check("value", ...).status == "not attempted"


@pytest.mark.parametrize(
    ("reference", "answer", "words"),
    [
        ("b", 2, "text, in quotes"),
        ("b", "the second", "only the option's letter"),
        (28, "28", "no quotes"),
        (2 / 3, 0.667, "rounded"),
        (0.78, 78, "percentage"),
        ({1, 3}, {"1", "3"}, "Each entry should be one number"),
        ({1, 3}, 1, "something is missing"),
        ({1, 3}, [1, 2, 3], "something that does not"),
        ([2, 1, 3], [1, 2, 3], "wrong order"),
        ([2, 1, 3], [2, 1], "3 entries"),
    ],
)
def test_a_slip_of_form_is_named(reference, answer, words):
    register("value", Exercise(reference=reference))
    assert words in check("value", answer).advice


class EqualToAll:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize("reference", ["b", 417, {"c", "e"}, [2, 417]])
def test_no_odd_value_passes_or_shows_the_answer(reference):
    register("value", Exercise(reference=reference))
    for answer in [len, {}, {"a": 1}, [[1], [1, 2]], [{}], np.eye(2), np.nan, "", EqualToAll()]:
        result = check("value", answer)
        assert result.status == "failed"
        assert "Expected" not in result.message and "417" not in result.message


def test_a_member_of_a_set_is_named_when_wrongly_in_before_one_wrongly_out():
    mistakes = [
        Mistake("lacks c", like="c"),
        Mistake("has a", like="a"),
        Mistake("none", like=set()),
    ]
    register("value", Exercise(reference={"c", "e"}, mistakes=mistakes))
    assert [check("value", answer).advice for answer in ("e", "ae", [])] == [
        "lacks c",
        "has a",
        "none",
    ]


@pytest.mark.parametrize("name", VALUES)
def test_every_known_wrong_value_gets_its_own_advice(name):
    right = VALUES[name].reference
    for mistake in VALUES[name].mistakes:
        is_member = isinstance(right, set) and np.isscalar(mistake.like)
        answer = right ^ {mistake.like} if is_member else mistake.like
        assert check(name, answer).advice == mistake.advice


def test_the_values_to_work_out_agree_with_brute_force():
    table = np.array([[0, 12, 10], [2, 11, 1], [7, 3, 4]])
    assert check("read_heatmap", max(table[range(3), p].sum() for p in permutations(range(3))))
    rows, centres = np.array([(1, 3), (4, 4), (9, 4)]), np.array([(1, 1), (6, 3)])
    assert check("read_residuals", sum(((row - centres) ** 2).sum(1).min() for row in rows))


def test_letters_may_share_one_text():
    register("letters", Exercise(reference={"c", "e"}))
    assert check("letters", {"c, e"})
    assert "something is missing" in check("letters", ["c"]).advice
