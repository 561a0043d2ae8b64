"""The class plans fit their classes, and give each lesson the minutes that it asks for."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from clusterlesson.classroom.copies._notebook import read_notebook
from clusterlesson.course import COURSE

CLASS_MINUTES = 90
PAGE = (Path(__file__).parents[2] / "docs" / "class-plans.md").read_text(encoding="utf-8")
ASKED_FOR = {
    int(path.name[:2]): int(re.search(r"about (\d+) minutes", opening)[1])
    for path in COURSE.lesson_paths()
    for opening in [read_notebook(path).cells[0].source]
}


class Slot(NamedTuple):
    lesson: int | None
    minutes: int
    start: int | None  # None for work at home


def table_lines(text, first_heading):
    """The cells of each line of the table whose first column has this heading."""
    body = re.search(rf"^\| {first_heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in body.splitlines()]


def numbers(text):
    """Of "1, 6, 8", or of "1 to 11"."""
    found = [int(number) for number in re.findall(r"\d+", text)]
    return list(range(found[0], found[1] + 1)) if " to " in text else found


def slot(when, lesson, *_):
    lesson = int(lesson) if lesson else None
    if when.endswith(" at home"):
        return Slot(lesson, numbers(when)[0], None)
    start, end = numbers(when)
    return Slot(lesson, end - start, start)


PLANS = {
    int(section.partition(":")[0]): [slot(*line) for line in table_lines(section, "minutes")]
    for section in PAGE.split("\n## Class ")[1:]
}
ROUTES = {
    name: (numbers(classes), numbers(lessons))
    for name, classes, lessons, _ in table_lines(PAGE, "route")
}


@pytest.mark.parametrize("number", PLANS)
def test_a_plan_runs_without_gap_or_overlap_and_ends_in_time(number):
    clock = 0
    for each in PLANS[number]:
        if each.start is not None:
            assert each.start == clock and each.minutes > 0
            clock += each.minutes
    assert 0 < clock <= CLASS_MINUTES


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_gives_each_of_its_lessons_the_minutes_that_it_asks_for(route):
    classes, lessons = ROUTES[route]
    given = {}
    for each in (each for number in classes for each in PLANS[number] if each.lesson):
        given[each.lesson] = given.get(each.lesson, 0) + each.minutes
    assert list(given.items()) == [(lesson, ASKED_FOR[lesson]) for lesson in lessons]


def test_the_whole_course_has_every_class_and_every_lesson():
    assert ROUTES["The whole course"] == (list(PLANS), list(ASKED_FOR))


def test_the_start_page_gives_the_same_routes():
    page = "".join(f"{cell.source}\n" for cell in read_notebook(COURSE.start_path()).cells)
    offered = {
        name: (int(count), numbers(lessons))
        for name, lessons, count, _ in table_lines(page, "route")
    }
    assert offered == {name: (len(classes), lessons) for name, (classes, lessons) in ROUTES.items()}
