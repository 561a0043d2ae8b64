"""What is stored in each notebook follows the conventions in docs/contributing.md."""

import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup
from nbval.plugin import find_comment_markers

from clusterlesson.classroom.copies._notebook import (
    code_cells,
    question,
    read_notebook,
    tags,
    title,
)
from clusterlesson.classroom.copies._student import STUB, VALUE_STUB, student_version
from clusterlesson.classroom.site._markdown import markdown_to_html
from clusterlesson.course import COURSE, used_stand_in

MACHINE_PATH = re.compile(
    r"(?<![\w./])/(?:home|Users|root|tmp|var|work|opt|usr|private|mnt)/|\b[A-Z]:\\|site-packages"
)
EMAIL_ADDRESS = re.compile(r"\w@[\w-]+\.[a-zA-Z]")
OPTION = re.compile(
    r"^<details><summary>.+</summary><blockquote><b>(Yes|No)\.</b> \S.*</blockquote></details>$",
    re.MULTILINE,
)
OTHER_WORDS_FOR_A_ROW = re.compile(r"(?<![\"“])\b(?:item|observation)s?\b", re.IGNORECASE)

NOTEBOOKS = [*COURSE.course_paths(), *COURSE.assignment_paths()]
each_lesson = pytest.mark.parametrize(
    "path", COURSE.lesson_paths(), ids=lambda p: p.stem, indirect=True
)


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def lesson(path):
    return read_notebook(path)


def outputs(lesson):
    return [output for cell in code_cells(lesson) for output in cell.outputs]


def prose(lesson):
    texts = [markdown_to_html(cell.source) for cell in lesson.cells if cell.cell_type == "markdown"]
    return BeautifulSoup("".join(texts), "html.parser")


def quizzes(lesson):
    return [cell.source for cell in lesson.cells if "quiz" in tags(cell)]


def right_places(lesson):
    return [OPTION.findall(quiz).index("Yes") for quiz in quizzes(lesson)]


def values_asked_for(cell):
    return re.findall(f"^{re.escape(VALUE_STUB)}$".replace(r"\{\}", r"(\w+)"), cell.source, re.M)


def test_every_notebook_has_its_place_and_the_lessons_are_numbered_from_one():
    expected = [
        COURSE.start_path(),
        *COURSE.lesson_paths(),
        *COURSE.assignment_paths(),
        COURSE.glossary_path(),
    ]
    assert sorted(COURSE.folder.glob("*.ipynb")) == expected
    numbers = [int(path.name[:2]) for path in COURSE.lesson_paths()]
    assert numbers == list(range(1, 13))


def test_the_start_page_leads_to_every_other_page():
    start = read_notebook(COURSE.start_path())
    assert title(start) == "Start here"
    links = {link["href"] for link in prose(start).select("a[href]")}
    assert links >= {f"{path.stem}.html" for path in COURSE.course_paths()[1:]}


def test_the_glossary_needs_no_kernel_and_is_in_alphabetical_order():
    glossary = read_notebook(COURSE.glossary_path())
    assert code_cells(glossary) == []
    terms = [term.text.rstrip("#").lower() for term in prose(glossary).select("h3")]
    assert {"internal validation", "external validation"} <= set(terms)
    assert terms == sorted(set(terms), key=lambda term: re.sub(r"\W", "", term))


@each_lesson
def test_it_opens_with_its_number_title_and_question(path, lesson):
    assert title(lesson).startswith(f"{int(path.name[:2])}. ")
    assert question(lesson)


def test_every_cell_was_executed_in_order(lesson):
    counts = [cell.execution_count for cell in code_cells(lesson)]
    assert counts == list(range(1, len(counts) + 1))


def test_it_was_stored_by_the_script_on_the_real_data(lesson):
    assert set(lesson.metadata) == {"kernelspec", "language_info"}
    assert lesson.metadata.kernelspec.name == "python3"
    assert not used_stand_in(lesson)


def test_no_code_cell_is_over_25_lines(lesson):
    assert [cell.source for cell in code_cells(lesson) if len(cell.source.splitlines()) > 25] == []


def test_no_output_is_an_error_or_a_warning(lesson):
    assert [
        o for o in outputs(lesson) if o.output_type == "error" or o.get("name") == "stderr"
    ] == []


def test_no_output_holds_a_machine_path_or_an_email_address(lesson):
    for output in outputs(lesson):
        shown = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
        text = "\n".join([output.get("text", ""), *shown])
        assert not MACHINE_PATH.search(text)
        assert not EMAIL_ADDRESS.search(text)


def test_every_figure_has_alt_text_and_a_caption(lesson):
    for cell in code_cells(lesson):
        for place, output in enumerate(cell.outputs):
            for kind in output.get("data", {}):
                if kind.startswith("image/"):
                    alt = output.metadata.get(kind, {}).get("alt", "")
                    assert alt.strip(), cell.source
                    assert cell.outputs[place + 1].data["text/plain"] == f"Figure. {alt}"


def test_only_timings_escape_comparison(lesson):
    for cell in code_cells(lesson):
        escapes = [tag for tag in tags(cell) if re.match("nbval|pytest|raises|skip", tag)]
        assert escapes == (["nbval-ignore-output"] if "timing" in tags(cell) else []), cell.source
        assert list(find_comment_markers(cell.source)) == [], cell.source


def test_every_check_passed(lesson):
    for cell in code_cells(lesson):
        calls = re.findall(r"^check\(", cell.source, re.MULTILINE)
        assert bool(calls) == ("check" in tags(cell)), cell.source
        if calls:
            verdicts = [o.data["text/plain"] for o in cell.outputs if "data" in o]
            assert [text[:6] for text in verdicts] == ["Passed"] * len(calls), cell.source


def test_every_solution_is_hidden_from_students_and_then_checked(path, lesson):
    cells, student = code_cells(lesson), code_cells(student_version(lesson, path.name))
    for place, (cell, copy) in enumerate(zip(cells, student, strict=True)):
        values = values_asked_for(copy)
        assert bool(STUB in copy.source or values) == ("solution" in tags(cell)), cell.source
        assert "SOLUTION" not in copy.source
        if "solution" in tags(cell):
            check = next(later for later in cells[place:] if "solution" not in tags(later))
            assert "check" in tags(check), cell.source
            names = {*values, *re.findall(r"^def (\w+)", copy.source, re.MULTILINE)}
            assert names and names <= set(re.findall(r"\w+", check.source)), cell.source


@each_lesson
def test_an_exercise_reads_a_result(path, lesson):
    assert any(map(values_asked_for, code_cells(student_version(lesson, path.name))))


def test_every_quiz_has_three_options_each_with_an_indented_explanation_and_one_right(lesson):
    for quiz in quizzes(lesson):
        assert quiz.count("<details") == 3, quiz
        assert sorted(OPTION.findall(quiz)) == ["No", "No", "Yes"], quiz


@each_lesson
def test_the_right_options_are_spread_evenly(lesson):
    places = right_places(lesson)
    counts = [places.count(place) for place in range(3)]
    assert places and max(counts) - min(counts) <= 1, counts


def test_no_place_is_right_much_more_often_over_the_course():
    counts = Counter(
        at for path in COURSE.lesson_paths() for at in right_places(read_notebook(path))
    )
    assert max(counts.values()) <= 0.4 * counts.total(), counts


def test_a_row_goes_by_another_name_only_in_quotes(lesson):
    page = prose(lesson)
    for code in page.select("code"):
        code.clear()
    assert OTHER_WORDS_FOR_A_ROW.findall(page.text) == []


def test_every_formula_can_be_typeset_for_the_site(lesson):
    assert [formula.text for formula in prose(lesson).select(".unconverted-formula")] == []


def test_links_lead_somewhere_from_a_student_copy_and_from_the_site(lesson):
    targets = {link["href"].partition("#")[0] for link in prose(lesson).select("a[href]")}
    local = {target for target in targets if target and not re.match("https?://", target)}
    assert local <= {f"{path.stem}.html" for path in COURSE.course_paths()}
