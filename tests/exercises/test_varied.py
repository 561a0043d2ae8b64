"""The cases that grading makes up are new, and defeat an answer that has the known ones by rote."""

import pytest

from clusterlesson.classroom.checking._catalogue import course_exercises
from clusterlesson.classroom.checking._exercise import size_of
from clusterlesson.classroom.checking._trial import is_right
from clusterlesson.classroom.checking._varied import HOW_MANY, MOST_MISSES, varied_cases
from clusterlesson.classroom.runner._plain import to_json
from clusterlesson.course import COURSE

FUNCTIONS = {
    name: exercise for name, exercise in course_exercises(COURSE).items() if exercise.cases
}


@pytest.mark.parametrize("exercise", FUNCTIONS.values(), ids=FUNCTIONS)
def test_no_table_of_known_cases_with_a_default_passes(exercise):
    known = {to_json(case) for case, _ in exercise.worked_cases if size_of(case) < 10**4}
    varied = varied_cases(exercise, exercise.vary, seed=0)
    assert len(varied) == HOW_MANY
    unknown = [(case, right) for case, right in varied if to_json(case) not in known]
    for _, default in varied[:3]:
        assert sum(not is_right(exercise, *worked, default) for worked in unknown) > MOST_MISSES


def test_the_seed_decides_the_cases():
    exercise = FUNCTIONS["purity"]
    first, again, other = (to_json(varied_cases(exercise, exercise.vary, s)) for s in (0, 0, 1))
    assert first == again != other
