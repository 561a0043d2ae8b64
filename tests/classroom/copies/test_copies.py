import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson.classroom.copies._copies import copy_lessons, copy_solutions
from clusterlesson.classroom.copies._notebook import choose
from clusterlesson.classroom.copies._student import CODE_STUB, STUB, WRITTEN_STUB, student_version
from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.course import COURSE

FOLDER = Path("mine")
FIRST = FOLDER / "01_first.ipynb"


def text(path):
    return path.read_text(encoding="utf-8")


def names():
    return sorted(path.name for path in FOLDER.iterdir())


def work_on(path):
    """Edit and save, as JupyterLab does. Returns what was saved."""
    notebook = nbformat.reads(text(path), 4)
    notebook.cells.append(new_code_cell("my_work = 1"))
    path.write_text(nbformat.writes(notebook), encoding="utf-8")
    return path.read_bytes()


def test_a_student_copy_has_stubs_and_no_outputs(course):
    assert [copy.state for copy in copy_lessons(COURSE, FOLDER)] == ["new", "new"]
    notebook = nbformat.reads(text(FIRST), 4)
    nbformat.validate(notebook)
    assert notebook.cells[1].source == f"def double(x):\n    {STUB}"
    assert [(c.outputs, c.execution_count) for c in notebook.cells[1:]] == [([], None)] * 2
    assert names() == ["01_first.ipynb", "02_second.ipynb"]


def test_each_region_becomes_a_stub_at_its_own_indent():
    region = "{0}# BEGIN SOLUTION\n{0}secret()\n\n{0}# END SOLUTION"
    source = f"def f():\n{region.format(' ' * 4)}\n    if x:\n{region.format(' ' * 8)}\nkept"
    student = student_version(new_notebook(cells=[new_code_cell(source)]), "lesson")
    assert student.cells[0].source == f"def f():\n    {STUB}\n    if x:\n        {STUB}\nkept"


@pytest.mark.parametrize(
    "answer", ['read = "b"', "read: set = {\n    1,\n}", "step = 2\nread = step + 1  # why"]
)
def test_a_value_leaves_its_name_to_be_filled(answer):
    cell = new_code_cell(f"# BEGIN SOLUTION\n{answer}\n# END SOLUTION")
    student = student_version(new_notebook(cells=[cell]), "lesson")
    assert student.cells[0].source == "read = ...  # replace the dots with your answer"


@pytest.mark.parametrize(
    "source", ["x = 1", "# BEGIN SOLUTION\nx = 1", "# END SOLUTION\nx = 1\n# BEGIN SOLUTION"]
)
def test_a_badly_marked_solution_is_refused_and_not_leaked(write_lesson, source):
    write_lesson("01_first", new_code_cell(source, metadata={"tags": ["solution"]}))
    with pytest.raises(ClassroomError, match=r"01_first\.ipynb, code cell 1"):
        copy_lessons(COURSE, FOLDER)
    assert not FOLDER.exists()


def test_a_second_run_writes_nothing(course):
    copy_lessons(COURSE, FOLDER)
    saved = work_on(FIRST)
    assert [copy.state for copy in copy_lessons(COURSE, FOLDER)] == [
        "kept, with your changes",
        "up to date",
    ]
    assert FIRST.read_bytes() == saved
    assert names() == ["01_first.ipynb", "02_second.ipynb"]


def test_an_upgrade_replaces_untouched_copies_and_goes_beside_changed_ones(course, write_lesson):
    copy_lessons(COURSE, FOLDER)
    saved = work_on(FIRST)
    write_lesson("01_first", "version_2")
    write_lesson("02_second", "version_2")
    kept, first, second = copy_lessons(COURSE, FOLDER)
    assert str(kept) == "01_first.ipynb: kept, with your changes"
    assert FIRST.read_bytes() == saved
    assert "01_first.new.ipynb" in str(first)
    assert "version_2" in text(first.path)
    assert second.state == "updated"
    assert "version_2" in text(FOLDER / "02_second.ipynb")


def test_work_in_the_copy_beside_is_safe_too(course, write_lesson):
    saved = {}
    for version in range(3):
        write_lesson("01_first", f"version_{version}")
        path = copy_lessons(COURSE, FOLDER)[version].path
        saved[path.name] = work_on(path)
    copy_lessons(COURSE, FOLDER)
    assert list(saved) == ["01_first.ipynb", "01_first.new.ipynb", "01_first.new-2.ipynb"]
    assert {path.name: path.read_bytes() for path in FOLDER.glob("01*")} == saved


def test_solutions_have_a_folder_a_name_and_a_banner_and_leave_the_lessons_alone(course):
    copy_lessons(COURSE, FOLDER)
    student = FIRST.read_bytes()
    complete = copy_solutions(COURSE, FOLDER)[0].path
    assert FIRST.read_bytes() == student
    assert complete == FOLDER / "solutions" / "SOLUTIONS_01_first.ipynb"
    assert "is not your work" in nbformat.read(complete, 4).cells[0].source
    assert "return 2 * x" in text(complete)
    assert "stored × output" in text(complete)
    saved = work_on(complete)
    copy_solutions(COURSE, FOLDER)
    assert complete.read_bytes() == saved


def test_links_among_the_solutions_stay_among_them(course, write_lesson):
    links = '[a]({0}01_first.ipynb#Part) <a href="{0}02_second.ipynb">b</a> [c](x/01_first.ipynb)'
    write_lesson("02_second", new_markdown_cell(links.format("")))
    notebook = nbformat.read(copy_solutions(COURSE, FOLDER)[1].path, 4)
    assert notebook.cells[-1].source == links.format("SOLUTIONS_")


def test_a_copy_that_was_only_run_keeps_its_outputs_until_there_is_an_upgrade(course, write_lesson):
    copy_lessons(COURSE, FOLDER)
    notebook = nbformat.read(FIRST, 4)
    notebook.cells[2].outputs = [new_output("stream", text="42")]
    notebook.cells.append(new_code_cell(""))
    notebook.metadata.language_info = {"name": "python", "version": "3.12"}
    FIRST.write_text(json.dumps(notebook), encoding="utf-8")
    saved = FIRST.read_bytes()
    assert copy_lessons(COURSE, FOLDER)[0].state == "up to date"
    assert FIRST.read_bytes() == saved
    write_lesson("01_first", "version_2")
    assert copy_lessons(COURSE, FOLDER)[0].state == "updated"
    assert names() == ["01_first.ipynb", "02_second.ipynb"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: cells.reverse(),
        lambda cells: cells.pop(),
        lambda cells: cells.append(new_markdown_cell("My notes")),
        lambda cells: cells[0].update(source=cells[0].source + " "),
        lambda cells: cells.append(new_markdown_cell(cells.pop().source)),
    ],
)
def test_any_edit_of_the_cells_survives_an_upgrade(course, write_lesson, edit):
    copy_lessons(COURSE, FOLDER)
    notebook = nbformat.read(FIRST, 4)
    edit(notebook.cells)
    nbformat.write(notebook, FIRST)
    saved = FIRST.read_bytes()
    write_lesson("01_first", "version_2")
    assert copy_lessons(COURSE, FOLDER)[1].path.name == "01_first.new.ipynb"
    assert FIRST.read_bytes() == saved


def test_written_answers_are_left_out():
    answers = [
        new_markdown_cell("By chance.", metadata={"tags": ["written"]}, attachments={"a.png": {}}),
        new_markdown_cell("By chance.", metadata={"tags": ["solution"]}),
        new_code_cell("plot(chance)", metadata={"tags": ["written"]}),
    ]
    cells = student_version(new_notebook(cells=answers), "lesson").cells
    assert [cell.source for cell in cells] == [WRITTEN_STUB, WRITTEN_STUB, CODE_STUB]
    assert cells[0].metadata.tags == ["written", "exercise"]
    assert "attachments" not in cells[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"\xff\xfe not a notebook",
        lambda content: content[:200],
        lambda content: content[:-3],  # with its stamp whole
        lambda content: b"[]",
        lambda content: content.replace(b'"source"', b'"text"'),
        lambda content: content.replace(b'"stamp"', b'"other"'),
        lambda content: content.replace(b"stamp-2:", b"stamp-3:"),
        lambda content: content.replace(b"stamp-2:", b"stamp-1:"),
        lambda content: content.replace(b"clusterlesson-stamp", b""),
    ],
)
def test_a_file_without_a_good_stamp_is_kept_and_a_fresh_one_offered(course, damage):
    copy_lessons(COURSE, FOLDER)
    fresh = FIRST.read_bytes()
    FIRST.write_bytes(damage(fresh))
    copy_lessons(COURSE, FOLDER)
    assert FIRST.read_bytes() == damage(fresh)
    assert (FOLDER / "01_first.new.ipynb").read_bytes() == fresh


def test_a_deleted_copy_comes_back(course):
    copy_lessons(COURSE, FOLDER)
    FIRST.unlink()
    assert copy_lessons(COURSE, FOLDER)[0].state == "new"
    assert STUB in text(FIRST)


def test_a_folder_in_a_lessons_place_is_left_alone(course):
    FIRST.mkdir(parents=True)
    assert copy_lessons(COURSE, FOLDER)[1].path.name == "01_first.new.ipynb"
    assert FIRST.is_dir()


def test_unusable_folders_are_named(course):
    with pytest.raises(ClassroomError, match="holds the original lessons"):
        copy_lessons(COURSE, course[0].parent)
    FOLDER.touch()
    with pytest.raises(ClassroomError, match="cannot be written to mine"):
        copy_lessons(COURSE, FOLDER)


def test_missing_or_damaged_lessons_are_named(write_lesson):
    with pytest.raises(ClassroomError, match="no lessons"):
        copy_lessons(COURSE, FOLDER)
    write_lesson("01_first").write_text("{", encoding="utf-8")
    with pytest.raises(ClassroomError, match=r"01_first\.ipynb is not a valid notebook"):
        copy_lessons(COURSE, FOLDER)


@pytest.mark.parametrize("added", ["-Copy1", " copy", " - Copy (2)", "_old"])
def test_a_duplicate_beside_a_lesson_is_no_lesson(course, added):
    course[0].with_stem(course[0].stem + added).write_bytes(course[0].read_bytes())
    assert COURSE.lesson_paths() == course
    assert choose(COURSE, ["1"]) == course[:1]


def test_a_name_that_fits_two_lessons_says_so(course, write_lesson):
    write_lesson("01_other")
    with pytest.raises(ClassroomError, match=r"fits several notebooks.*01_first, 01_other"):
        choose(COURSE, ["1"])
