import base64
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson import _reference
from clusterlesson.classroom.copies._notebook import choose
from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.classroom.site import _run
from clusterlesson.cli import main
from clusterlesson.course import COURSE


def page(name):
    return Path("site", f"{name}.html").read_text(encoding="utf-8")


def everything():
    """All that the site holds: each page's source, its text, and its notebook."""
    html = "".join(path.read_text(encoding="utf-8") for path in Path("site").iterdir())
    notebooks = re.findall(r'ipynb\+json;base64,([^"]*)', html)
    assert notebooks
    text = BeautifulSoup(html, "html.parser").text
    return "".join([html, text, *(base64.b64decode(data).decode() for data in notebooks)])


def write_own(name, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), name)


@pytest.fixture(autouse=True)
def short_reference(monkeypatch):
    monkeypatch.setattr(_reference, "reference_notebook", new_notebook)


@pytest.fixture
def executed(monkeypatch):
    """The lessons that would have been executed, for tests that need no kernel."""
    names = []
    monkeypatch.setattr(_run, "execute", lambda notebook, name, **_: names.append(name))
    return names


@pytest.mark.slow
def test_a_failure_names_lesson_and_cell_and_the_rest_still_run(write_lesson, capsys):
    write_lesson("01_first", "x = 0", "1 / x", "print('never', 'reached')")
    write_lesson("02_second", "open('stray.csv', 'wb').close(); print(6 * 111)")
    assert main(["run"]) == 1
    out, err = capsys.readouterr()
    assert "[2/2] 02_second.ipynb" in out
    assert "01_first.ipynb failed in code cell 2: ZeroDivisionError" in err
    assert "    1 / x" in err
    assert "failed in code cell 2" in page("01_first")
    assert "never reached" not in page("01_first")
    assert ">666" in page("02_second")
    assert list(Path().rglob("stray.csv")) == []


@pytest.mark.parametrize("name", ["2", "02", "second", "02_second", "notebooks/02_second.ipynb"])
def test_a_lesson_is_chosen_by_number_or_name(course, name):
    assert choose(COURSE, [name]) == [course[1]]


def test_lesson_10_is_not_lesson_1_and_comes_last(course, write_lesson):
    tenth = write_lesson("10_tenth")
    assert [choose(COURSE, [name]) for name in ("1", "10", "tenth")] == [
        [course[0]],
        [tenth],
        [tenth],
    ]
    assert choose(COURSE, ["10", "2"]) == [course[1], tenth]


def test_an_unknown_lesson_lists_the_known(course, capsys):
    assert main(["run", "9"]) == 1
    assert re.search("no lesson '9'.* one of: 01_first, 02_second", capsys.readouterr().err)


def test_assignments_and_paths_are_chosen_but_not_two_of_a_name(course):
    assignments = [course[0].with_name(f"assignment_{n}_x.ipynb") for n in (1, 2)]
    for path in [*assignments, Path("mine.ipynb"), Path("01_first.ipynb")]:
        shutil.copy(course[0], path)
    assert choose(COURSE, []) == course
    assert choose(COURSE, ["mine.ipynb", "assignment_2", "2", str(course[1])]) == [
        course[1],
        assignments[1],
        Path("mine.ipynb").resolve(),
    ]
    with pytest.raises(ClassroomError, match="have the same name"):
        choose(COURSE, ["1", "01_first.ipynb"])


def test_lessons_not_chosen_show_their_stored_outputs(course, executed):
    assert main(["run", "1"]) == 0
    assert "not run here" not in page("01_first")
    assert "not run here" in page("02_second")
    assert "stored × output" in page("02_second")
    assert executed == ["01_first.ipynb"]


@pytest.mark.parametrize("name", ["index.html", "search.html", "02_second.html"])
def test_a_foreign_file_stops_the_run_before_it_starts(course, executed, capsys, name):
    Path("out").mkdir()
    Path("out", name).write_bytes(b"mine")
    assert main(["run", "--out", "out"]) == 1
    assert f"{name} was not written by" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {name: b"mine"}
    assert executed == []


def test_an_edited_page_is_kept(course, executed):
    assert main(["run"]) == 0
    Path("site/index.html").write_text(page("index") + "my footer", encoding="utf-8")
    assert main(["run"]) == 1
    assert page("index").endswith("my footer")


def test_an_unusable_folder_is_named(course, executed, capsys):
    Path("site").touch()
    assert main(["run"]) == 1
    assert "cannot be written to site" in capsys.readouterr().err


def test_a_page_of_an_earlier_version_is_written_again(course, write_lesson, executed):
    assert main(["run"]) == 0
    write_lesson("02_second", "version_2")
    assert main(["run", "1"]) == 0
    assert "version_2" in page("02_second")
    assert "version_2" in page("search")


@pytest.mark.slow
def test_a_notebook_by_path_runs_beside_its_files_and_joins_the_site(course):
    Path("week 1").mkdir()
    Path("week 1/data.txt").write_bytes(b"from-beside")
    Path("week 1/map.png").write_bytes(b"PNG")
    opening = new_markdown_cell("# Homework\n\n![A map](map.png)")
    write_own("week 1/home work.ipynb", opening, "print(open('data.txt').read())")
    before = Path("week 1/home work.ipynb").read_bytes()
    assert main(["run", "week 1/home work.ipynb"]) == 0
    assert "from-beside" in page("home work")
    assert "data:image/png;base64,UE5H" in page("home work")
    assert 'href="home%20work.html"' in page("index")
    assert Path("week 1/home work.ipynb").read_bytes() == before


def test_a_notebook_cannot_take_the_name_of_the_sites_own_page(course, capsys):
    write_own("Index.ipynb")
    assert main(["run", "Index.ipynb"]) == 1
    assert "Rename" in capsys.readouterr().err


@pytest.mark.slow
def test_without_solutions_nothing_on_the_site_gives_one_away(course, write_lesson):
    def stored(source, text):
        return new_code_cell(source, outputs=[new_output("stream", text=text)])

    value = "# BEGIN SOLUTION\nk = 7000 + 7\n# END SOLUTION"
    write_lesson("02_second", stored("a", "kept output"), value, stored("b", "stored secret"))
    write_own(
        "own.ipynb",
        "from clusterlesson.exercises import Exercise, register, solution",
        "HINTS = ['a', 'b']",
        'register("word", Exercise(reference=lambda: "sealed secret", cases=[{}], hints=HINTS))',
        "# BEGIN SOLUTION\nk = 4000 + 4\n# END SOLUTION",
        "seen = []; seen.append(k); print(seen)",
        "print(k + 1)",
        'solution("word")',
        new_markdown_cell("written secret", metadata={"tags": ["written"]}),
        "print(6 * 111)",
    )
    secrets = ["return 2 * x", "7000 + 7", "4000 + 4", "[4004]", ">4005", "stored × output"]
    secrets += ["stored secret", "written secret"]
    assert main(["run", "own.ipynb"]) == 0
    assert [secret for secret in secrets if secret not in everything()] == []
    assert main(["run", "own.ipynb", "--no-solutions"]) == 0
    assert [secret for secret in [*secrets, "sealed secret"] if secret in everything()] == []
    assert "kept output" in page("02_second")
    assert ">666" in page("own")
    assert "TypeError" not in page("own")


@pytest.mark.slow
def test_without_solutions_a_real_fault_is_still_reported(write_lesson, capsys):
    write_lesson("01_first", "# BEGIN SOLUTION\nk = 4000 + 4\n# END SOLUTION", "assert k == 0, k")
    assert main(["run", "--no-solutions"]) == 1
    assert "failed in code cell 2: AssertionError: 4004" in capsys.readouterr().err
    assert "AssertionError" not in page("01_first")


def test_without_solutions_those_marked_for_nbgrader_are_left_out_too(course, executed):
    source = "def f():\r\n    ### BEGIN SOLUTION\r\n    return 4004\r\n    ### END SOLUTION"
    write_own("own.ipynb", source)
    assert main(["run", "own.ipynb"]) == 0
    assert '<details class="solution">' in page("own")
    assert main(["run", "own.ipynb", "--no-solutions"]) == 0
    assert "return 4004" not in everything()


def test_a_page_with_solutions_is_not_left_in_a_site_without(course, executed, capsys):
    shutil.copy(course[0], "own.ipynb")
    assert main(["run", "own.ipynb"]) == 0
    assert main(["run", "--no-solutions"]) == 1
    assert "own.html holds solutions" in capsys.readouterr().err
