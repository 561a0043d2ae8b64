"""What is stored in each lesson follows the conventions in docs/contributing.md."""

import re

import pytest
from bs4 import BeautifulSoup
from nbval.plugin import find_comment_markers

from clusterlesson._lessons import lesson_paths, lessons_folder
from clusterlesson.classroom._markdown import markdown_to_html
from clusterlesson.classroom._notebook import (
    code_cells,
    question,
    read_notebook,
    tags,
    title,
    used_stand_in,
)
from clusterlesson.classroom._student import STUB, student_version

MACHINE_PATH = re.compile(
    r"(?<![\w./])/(?:home|Users|root|tmp|var|work|opt|usr|private|mnt)/|\b[A-Z]:\\|site-packages"
)
EMAIL_ADDRESS = re.compile(r"\w@[\w-]+\.[a-zA-Z]")


@pytest.fixture(scope="module", params=lesson_paths(), ids=lambda path: path.stem)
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


def test_every_notebook_is_a_lesson_and_they_are_numbered_from_one():
    paths = lesson_paths()
    assert paths
    assert paths == sorted(lessons_folder().glob("*.ipynb"))
    assert [int(path.name[:2]) for path in paths] == list(range(1, len(paths) + 1))


def test_it_opens_with_its_number_title_and_question(path, lesson):
    assert title(lesson).startswith(f"{int(path.name[:2])}. ")
    assert question(lesson)


def test_every_cell_was_executed_in_order(lesson):
    counts = [cell.execution_count for cell in code_cells(lesson)]
    assert counts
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


def test_every_figure_has_alt_text(lesson):
    for cell in code_cells(lesson):
        for output in cell.outputs:
            for kind in output.get("data", {}):
                if kind.startswith("image/"):
                    assert output.metadata.get(kind, {}).get("alt", "").strip(), cell.source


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
        assert (STUB in copy.source) == ("solution" in tags(cell)), cell.source
        assert "SOLUTION" not in copy.source
        if "solution" in tags(cell):
            check = next(later for later in cells[place:] if "solution" not in tags(later))
            assert "check" in tags(check), cell.source
            functions = set(re.findall(r"^def (\w+)", cell.source, re.MULTILINE))
            assert functions and functions <= set(re.findall(r"\w+", check.source)), cell.source


def test_every_quiz_explains_each_option_and_has_a_right_one(lesson):
    quizzes = [cell.source for cell in lesson.cells if "quiz" in tags(cell)]
    assert quizzes
    for quiz in quizzes:
        verdicts = re.findall(r"</summary>\s*<b>(Yes|No)\.</b>\s*[^\s]", quiz)
        assert len(verdicts) == quiz.count("<details"), quiz
        assert set(verdicts) == {"Yes", "No"}, quiz


def test_every_formula_can_be_typeset_for_the_site(lesson):
    assert [formula.text for formula in prose(lesson).select(".unconverted-formula")] == []


def test_links_lead_somewhere_from_a_student_copy_and_from_the_site(lesson):
    targets = {link["href"].partition("#")[0] for link in prose(lesson).select("a[href]")}
    local = {target for target in targets if target and not re.match("https?://", target)}
    assert local <= {f"{path.stem}.html" for path in lesson_paths()}
