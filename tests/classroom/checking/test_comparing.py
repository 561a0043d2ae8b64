"""An exercise's own way to compare results gives the same verdicts in its handout."""

import base64
import re
import zlib
from itertools import product

import numpy as np
import pytest

from clusterlesson.classroom.checking import seal
from clusterlesson.classroom.checking._compare import same_up_to_renaming
from clusterlesson.course import COURSE
from clusterlesson.exercises import Exercise, check, register

OPENING = """
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as agreement
from clusterlesson.exercises import Exercise, register
ROWS = [{"X": np.array([[0.0], [1], [9], [10]])}, {"X": np.array([[5.0], [0], [6]])}]
LEAST = 0.99
def fit(X): return KMeans(2, n_init=3, random_state=4242).fit(X)
"""
KINDS = {
    "any_names": (
        "reference=lambda X: fit(X).labels_, any_names=True",
        "lambda X: np.where(X[:, 0] > 3, 'far', 'near')",
        "lambda X: np.arange(len(X))",
    ),
    "tolerance": (
        "reference=lambda X: [X.mean(), X.std()], tolerance=0.05",
        "lambda X: np.round([X.mean(), X.std()], 1)",
        "lambda X: [X.mean(), X.std() + 0.06]",
    ),
    "a test of a model": (
        "reference=fit, test=lambda model, X: len(set(model.labels_)) == 2 <= np.size(X)",
        "lambda X: KMeans(2, max_iter=500).fit(X)",
        "lambda X: KMeans(2, n_init=3, random_state=4242)",
    ),
    "a test with the expected result": (
        "reference=fit, test=lambda m, expected: agreement(m.labels_, expected.labels_) > LEAST",
        "lambda X: KMeans(2, max_iter=500).fit(X)",
        "lambda X: KMeans(3).fit(X)",
    ),
}


def unpacked(code):
    packed = re.findall(r"exercise-\d:([\w+/=]+)", code)
    return "".join(zlib.decompress(base64.b64decode(text)).decode() for text in packed)


@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_holds_before_and_after_sealing(kind, notebook):
    settings, right, wrong = KINDS[kind]
    registers = f"register('mine', Exercise(cases=ROWS, {settings}))"
    names = notebook(OPENING, registers, f"right, wrong = {right}, {wrong}")
    for _ in range(2):
        assert check("mine", names["right"])
        assert check("mine", names["wrong"]).status == "failed"
        notebook(sealed := seal(COURSE.checks))
    assert not re.search("4242|n_init", unpacked(sealed))


@pytest.mark.parametrize(
    ("settings", "right", "wrong"),
    [
        ("reference=0.7315, tolerance=0.01", 0.73, 0.72),
        ("reference=[7315, 7315, 2], any_names=True", np.array([1, 1, 0]), [1, 0, 0]),
        ("reference=7315, test=lambda k: 7300 <= k <= 7315", 7301, "many"),
    ],
)
def test_a_values_rule_stays_out_of_the_handout(settings, right, wrong, notebook):
    notebook(OPENING, f"register('mine', Exercise({settings}))")
    for_students, for_key = (seal(COURSE.checks, hidden=hidden) for hidden in (False, True))
    assert "731" not in unpacked(for_students)
    for code, statuses in {"": "pf", for_key: "pf", for_students: "uu"}.items():
        notebook(code)
        assert "".join(check("mine", value).status[0] for value in (right, wrong)) == statuses


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("cases=ROWS, reference=fit", "gives a KMeans on X = .*cannot be compared"),
        ("cases=ROWS, reference=lambda X: {'k': 2, 'm': [fit(X)]}", "gives a KMeans"),
        ("reference=KMeans()", "gives a KMeans"),
        ("cases=ROWS, reference=np.mean, any_names=True", "one list of labels"),
        ("cases=ROWS, reference=fit, test=lambda m, X: m.k == fit(X).k", "uses `fit`.*`expected`"),
        ("cases=ROWS, reference=fit, test=lambda m: len(ROWS)", "uses `ROWS`"),
        ("cases=ROWS, reference=fit, test=lambda m, X: m.predict(X)", "no `predict`"),
        ("cases=ROWS, reference=fit, test=lambda m, rows: True", "asks for `rows`"),
        ("cases=ROWS, reference=np.mean, test=lambda mean: mean < 0", "own result is not accepted"),
        ("reference=1, tolerance=1, any_names=True", "only one of"),
    ],
)
def test_what_cannot_be_compared_or_would_leak_is_refused(settings, words, notebook):
    with pytest.raises(ValueError, match=words):
        notebook(OPENING, f"register('mine', Exercise({settings}))")


def test_renaming_is_having_the_same_pairs_together():
    for one, other in product(product(range(3), repeat=3), product("abc", repeat=3)):
        same_pairs = np.array_equal(
            np.equal.outer(one, one), np.char.equal(np.c_[list(other)], other)
        )
        assert same_up_to_renaming(list(other), np.array(one)) == same_pairs


def test_the_message_says_how_results_are_compared():
    register("mine", Exercise(reference=abs, cases=[{"x": -2}], tolerance=0.5))
    assert "Expected, to within 0.5: 2" in check("mine", lambda x: 7).message


@pytest.mark.parametrize(
    ("settings", "answer", "advice"),
    [
        ("reference=1.414, tolerance=0.01", "'1.41'", "one number, with no quotes"),
        ("reference=[1.0, 2.0], tolerance=0.01", "['1', '2']", "Each entry should be one number"),
        ("reference=3, test=lambda k: k > 2", "'3'", "one number, with no quotes"),
        ("reference=[0, 0, 1], any_names=True", "['a', 'b']", "should have 3 entries"),
        ("reference=[0, 0, 1], any_names=True", "['a', 'b', 'b']", ""),
        ("reference=fit(**ROWS[0]), test=lambda m: m.inertia_ < 2", "KMeans(2)", "its `fit`"),
        ("reference=fit(**ROWS[0]), test=lambda m: m.inertia_ < 2", "fit(np.eye(3) * 9)", ""),
        ("cases=ROWS, reference=fit, test=lambda m: m.n_iter_", "lambda X: KMeans(2)", "its `fit`"),
    ],
)
def test_an_answer_of_the_wrong_form_is_told_so_under_any_rule(settings, answer, advice, notebook):
    names = notebook(OPENING, f"register('mine', Exercise({settings}))", f"answer = {answer}")
    result = check("mine", names["answer"])
    assert result.status == "failed"
    assert advice in result.advice if advice else not result.advice


@pytest.mark.parametrize(
    ("stage", "opening"), [("autograde", "Not right"), ("validate", "Not yet")]
)
def test_nbgraders_feedback_offers_no_hint_once_it_is_too_late(stage, opening, monkeypatch):
    register("mine", Exercise(reference=3))
    monkeypatch.setenv("NBGRADER_EXECUTION", stage)
    with pytest.raises(AssertionError, match=opening) as raised:
        check("mine", 4)
    assert ("hint(" in str(raised.value)) == (stage == "validate")
