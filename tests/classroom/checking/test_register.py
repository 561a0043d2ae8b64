"""An instructor's own exercises, as written and as a handout holds them."""

import base64
import re
import zlib

import numpy as np
import pandas as pd
import pytest

from clusterlesson.classroom.checking._catalogue import find, seal
from clusterlesson.classroom.checking._notebooks import check_cells
from clusterlesson.course import COURSE
from clusterlesson.exercises import Exercise, Mistake, check, hint, register, solution


def secret_spread(frame, weights):
    return frame.groupby("kind", observed=True)["x"].max() * weights.sum()


def register_spread():
    frames = [
        pd.DataFrame({"kind": pd.Categorical(list("aab")), "x": [1.5, 4, 2]}),
        pd.DataFrame({"kind": list("xyxyz"), "x": [3, 1, 8, 2, 7]}, index=list("pqrst")),
    ]
    cases = [{"frame": frame, "weights": np.array([[1, len(frame)]], "f4")} for frame in frames]
    mistakes = [
        Mistake("No weights.", like=lambda frame, _: frame.groupby("kind", observed=True).x.max()),
        Mistake("Only two kinds.", when=lambda frame, _: frame["kind"].nunique() > 2),
    ]
    hints = ["Group first.", "Then scale."]
    register(
        "spread", Exercise(reference=secret_spread, cases=cases, hints=hints, mistakes=mistakes)
    )
    register("letter", Exercise(reference={"b"}, mistakes=[Mistake("Not a.", like="a")]))


@pytest.mark.parametrize("sealed", [False, True])
def test_checks_and_hints_work_with_or_without_the_solution(sealed, notebook):
    register_spread()
    if sealed:
        notebook(seal(COURSE.checks, hidden=True))
    most = "frame.groupby('kind', observed=True).x.max()"
    for body, advice in {
        f"{most} * w.sum()": "",
        f"dict({most})": "No weights.",
        f"({most} * w.sum()).iloc[[0, 1]]": "Only two kinds.",
        f"{most} * w.mean()": "This is a mean where a sum is wanted.",
    }.items():
        result = check("spread", notebook(f"def f(frame, w): return {body}")["f"])
        assert (result.passed, result.advice) == (not advice, advice)
    assert "Group first." in repr(hint("spread"))
    assert [check("letter", letter).advice for letter in "ba"] == ["", "Not a."]
    assert repr(solution("spread")).startswith("def secret_spread(") != sealed
    assert (repr(solution("letter")) == "letter = {'b'}") != sealed


def test_a_handout_holds_no_code_of_the_solution():
    register_spread()
    text = seal(COURSE.checks).split("clusterlesson-exercise-2:")[1].split('"')[0]
    content = zlib.decompress(base64.b64decode(text)).decode()
    assert "Group first." in content
    assert "secret" not in content and "groupby" not in content


def test_the_first_format_of_handout_still_opens():
    register(
        "double",
        "clusterlesson-exercise-1:eJyNkEEKwjAQRa8yzDqIrVRUPIa7kEVMpjRYoyYpKKV3t6mVVotFmMWQ/3hkPq9"
        "RGxVwB5zXGKprSd2OSnryyID/Au5tmAnRtMNgDqpROicf3UPCYCUY4N5sumRA06hqRD8v50jkKCdHVlH8UrL8tKY"
        "M1vPWia8wNvgveDhmBOYXdzRak/0HPhsf5Ond2yg4FDKAv1XSkV/ENM0mxWxnT2Bgq7Lsy4nzBO3Ciq4=",
    )
    assert check("double", lambda x: x + x)
    assert check("double", lambda x: np.square(x)).advice == "That squares."


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: register("purity", Exercise(reference=1)), "already has"),
        (lambda: register("two words", Exercise(reference=1)), "like a variable"),
        (lambda: register("mine", len), "must be an Exercise"),
        (lambda: register("mine", "clusterlesson-exercise-1:eJw"), "Copy the cell again"),
        (lambda: Exercise(reference=len), "needs `cases`"),
        (lambda: Exercise(reference=len, cases=[(1,)]), "list of dicts"),
        (lambda: Exercise(reference=1, hints="One hint."), "list of str"),
        (lambda: Exercise(reference=1, mistakes=[Mistake("No.", like=len)]), "a value"),
        (lambda: Exercise(reference=1, points=-1), "0 or more"),
        (lambda: Exercise(reference=1, hidden=[{"x": 1}]), "a value takes none"),
        (lambda: Mistake("No."), "either `like` or `when`"),
        (lambda: register("mine", Exercise(reference=len, cases=[{"x": 1}])), "fails on x = 1"),
        (lambda: register("mine", Exercise(reference=print, cases=[{"x": 1}])), "returns None"),
        (lambda: register("mine", Exercise(reference=1, forbidden=["numpy.nope"])), "numpy.nope"),
        (
            lambda: register("mine", Exercise(reference=b"")) or seal(COURSE.checks, hidden=True),
            "gives a bytes",
        ),
    ],
)
def test_a_faulty_exercise_is_refused_with_its_cause(make, words):
    with pytest.raises((TypeError, ValueError), match=words):
        make()


def test_a_notebooks_checks_are_listed_in_order():
    sources = ['check("b", f)', '# check("old", f)', "x = 1\nassert check(\n    'a', g)"]
    cells = [{"cell_type": "code", "source": source, "metadata": {}} for source in sources]
    cells.append({"cell_type": "markdown", "source": ['check("prose", f)'], "metadata": {}})
    assert list(check_cells({"cells": cells}).items()) == [("b", sources[0]), ("a", sources[2])]


def test_a_handout_holds_no_hidden_case_and_no_value(notebook):
    cases, hidden = [{"x": 1}], [{"x": 271828}]
    register("negated", Exercise(reference=lambda x: -x, cases=cases, hidden=hidden, points=2.5))
    register("number", Exercise(reference=314159, mistakes=[Mistake("No.", like=161803)]))
    assert not check("negated", lambda x: -1)
    for text in re.findall(r'exercise-2:(.*)"', seal(COURSE.checks)):
        assert not re.search(rb"\d{6}", zlib.decompress(base64.b64decode(text)))
    notebook(seal(COURSE.checks))
    assert check("negated", lambda x: -1)
    assert find(COURSE, "negated").points == 2.5
    assert [check("number", n).status for n in (314159, 0, ...)] == [
        "unmarked",
        "unmarked",
        "not attempted",
    ]


@pytest.mark.parametrize("options", [{}, {"forbidden": ["scipy"]}, {"allow_package": True}])
def test_this_package_is_forbidden_unless_it_is_allowed(options, notebook):
    cases = [{"a": [0, 0, 1], "b": [0, 1, 1]}]
    register("mine", Exercise(reference=lambda a, b: 2 / 3, cases=cases, **options))
    result = check("mine", notebook("def f(a, b): print(a); return cl.purity(a, b)")["f"])
    assert result.passed == ("allow_package" in options)
    assert result.passed or "calls the course's package" in result.advice
    assert check("mine", lambda a, b: print(a) or 2 / 3)


@pytest.mark.parametrize(("step", "wrong"), [("validate", "Not yet"), ("autograde", "Not right")])
def test_under_nbgrader_a_blank_or_wrong_answer_raises(step, wrong, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", step)
    for name, answer in [("count_rows", ...), ("count_rows", np.size), ("read_heatmap", 1)]:
        with pytest.raises(AssertionError, match=f"Not attempted|{wrong}"):
            check(name, answer)
    assert check("count_rows", len)
