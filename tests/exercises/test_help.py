"""Hints, solutions, and the lessons that they belong to."""

import ast
import re
from collections import Counter

import pytest

from clusterlesson.classroom.checking import _help
from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.classroom.copies._notebook import code_cells, read_notebook
from clusterlesson.course import COURSE
from clusterlesson.exercises import check, hint, solution

EXERCISES = course_exercises(COURSE)
IN_LESSONS = list(EXERCISES)


@pytest.fixture(scope="module")
def lessons():
    """The code of each lesson's cells."""
    return [
        [cell.source for cell in code_cells(read_notebook(path))]
        for path in COURSE.folder.glob("*.ipynb")
    ]


def test_hints_come_one_at_a_time_and_then_point_to_the_solution(monkeypatch):
    monkeypatch.setattr(_help, "_given", Counter())
    pages = [repr(hint("loop_cluster")) for _ in range(4)]
    assert [re.findall(r"Hint (\d) of 3", page) for page in pages] == [
        ["1"],
        ["1", "2"],
        ["1", "2", "3"],
        ["1", "2", "3"],
    ]
    assert ["np.minimum" in page for page in pages] == [False, False, True, True]
    assert pages[1].endswith('Call `hint("loop_cluster")` again.')
    assert pages[2].endswith('Call `solution("loop_cluster")`.')
    assert "Hint 2" not in hint("purity")._repr_markdown_()


def test_a_hint_that_is_not_shown_is_not_used_up(monkeypatch):
    monkeypatch.setattr(_help, "_given", Counter())
    hint("loop_cluster")
    page = hint("loop_cluster")
    assert "Hint 2" not in repr(page) + page._repr_markdown_()
    assert re.findall(r"Hint (\d)", repr(hint("loop_cluster"))) == ["1", "2"]


def test_help_takes_the_function_or_its_name():
    def my_accuracy(): ...

    def named_otherwise(): ...

    check("purity", named_otherwise)
    assert "three steps" in repr(hint(my_accuracy))
    assert repr(solution("my_accuracy")) == repr(solution("clustering_accuracy"))
    assert repr(solution(named_otherwise)) == repr(solution("purity"))
    with pytest.raises(TypeError, match="name in quotes"):
        hint(...)


def test_every_exercise_has_two_hints_and_a_known_mistake():
    assert [name for name, e in EXERCISES.items() if len(e.hints) < 2 or not e.mistakes] == []


def test_each_exercise_is_set_in_exactly_one_lesson(lessons):
    names = [re.findall(r'^check\("(\w+)"', "\n".join(cells), re.MULTILINE) for cells in lessons]
    assert sorted(name for lesson in names for name in lesson) == sorted(IN_LESSONS)


@pytest.mark.parametrize("name", IN_LESSONS)
def test_the_solution_passes_with_nothing_but_the_lessons_imports(name, lessons, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # so the varied cases count too
    code, names = repr(solution(name)), {}
    cells = next(cells for cells in lessons if f'check("{name}"' in "".join(cells))
    place = next(at for at, cell in enumerate(cells) if f'check("{name}"' in cell)
    for line in ast.parse("\n".join(cells[:place])).body:
        if isinstance(line, ast.Import | ast.ImportFrom):
            exec(ast.unparse(line), names)
    exec(code, names)
    results = []
    names["check"] = lambda *arguments: results.append(check(*arguments))
    exec(cells[place], names)
    assert [result.passed for result in results] == [True], results
    assert "SOLUTION" not in code


def test_a_solution_gives_away_only_the_earlier_answers_that_it_needs():
    def functions(name):
        return re.findall(r"^def (\w+)", repr(solution(name)), re.MULTILINE)

    assert functions("loop_cluster") == ["loop_cluster"]
    assert functions("spherical_kmeans") == ["spherical_centers", "spherical_kmeans"]
    assert solution("purity")._repr_markdown_().startswith("```python\ndef my_purity(")
