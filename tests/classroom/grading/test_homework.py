"""One homework's way from a platform's export, through marking by hand, back to the platform."""

import base64
import csv
import io
import shutil
import zipfile
from pathlib import Path

import nbformat
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson.classroom.copies._copies import copy_solutions
from clusterlesson.classroom.copies._homework import handout_version, key_of
from clusterlesson.classroom.copies._key import cells_of
from clusterlesson.classroom.grading import _display, _grade, _marking, _report
from clusterlesson.classroom.grading._display import cells_html
from clusterlesson.classroom.grading._marks import Mark, MarkedWork
from clusterlesson.cli import main
from clusterlesson.course import COURSE

WHY, PLOT = "homework: Why?", "homework: Plot"
PIXEL = base64.b64encode(b"a picture").decode()
CANVAS = (
    "\ufeffStudent,ID,SIS User ID,Section,Quiz (7),Week 2 (8),Current Score\r\n"
    ",,,,,Manual Posting,\r\n"
    "    Points Possible,,,,5.00,12.00,(read only)\r\n"
    '"Lee, Ann",101,007,A,4.50,{},=1+1\r\n'
    '"Lee, Ann",102,008,A,,{},\r\n'
    '"Ng, Zoë",103,009,A,,EX,\r\n'
    '"Roe, Cy",104,010,A,,,\r\n'
    '"Poe, Di",105,011,A,,,\r\n'
).format
MOODLE = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    'Participant 71,Ann Lee,Submitted for grading - 2 hours late,{},100.00,-,"Two\nlines"\n'
    "Participant 72,Bo Ng,Submitted for grading,{},100.00,-,\n"
    "Participant 73,Cy Roe,No submission,,100.00,-,\n"
).format
GERMAN_MOODLE = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
    "Teilnehmer/in71;Ann Lee;2 Stunden zu spät;{};100,00;-\nTeilnehmer/in72;Bo Ng;;{};100,00;-\n"
).format


@pytest.fixture(autouse=True)
def homework(tmp_path, monkeypatch):
    """One checked point and five written. Running answers and drawing are tested elsewhere."""
    monkeypatch.chdir(tmp_path)
    cells = [
        new_markdown_cell("# Homework\n\n## Count (1 mark)"),
        new_code_cell("read_heatmap = 28  # SOLUTION"),
        new_code_cell("check('read_heatmap', read_heatmap)"),
        new_markdown_cell("## Why? (3 marks)"),
        new_markdown_cell("The model answer.", metadata={"tags": ["written"]}),
        new_markdown_cell("## Plot [2 points]"),
        new_code_cell("plot()", metadata={"tags": ["written"]}),
    ]
    nbformat.write(new_notebook(cells=cells), "homework.ipynb")

    def mark_all(jobs, *_, **__):
        statuses = {"28": "passed", "...": "not attempted"}
        values = [work.cells[1].source.split()[2] for work, _ in jobs]
        marks = [{"read_heatmap": Mark(statuses.get(value, "failed"))} for value in values]
        return [MarkedWork(*job, mark) for job, mark in zip(jobs, marks, strict=True)]

    monkeypatch.setattr(_grade, "mark_all", mark_all)
    monkeypatch.setattr(_grade, "warm_up", lambda: None)
    monkeypatch.setattr(_report, "chart", lambda *_: b"chart")


def work(count=28, why=None):
    notebook = handout_version(COURSE, Path("homework.ipynb"))
    notebook.cells[1].source = f"read_heatmap = {count}"
    notebook.cells[4].source = why or notebook.cells[4].source
    return notebook


def grade(files, *options):
    with zipfile.ZipFile("export.zip", "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file if isinstance(file, str | bytes) else nbformat.writes(file))
    return main(["grade", "export.zip", "--key", "homework.ipynb", *options])


def table(*columns):
    with Path("grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: [row[name] for name in columns] for row in csv.DictReader(file)}


def page():
    return BeautifulSoup(Path("grades-report/written-answers.html").read_bytes(), "html.parser")


def enter(student, part, **values):
    book = openpyxl.load_workbook("grades-written.xlsx")
    names = [cell.value for cell in book.active[1]]
    (row,) = (row for row in book.active if (row[0].value, row[1].value) == (part, student))
    for name, value in values.items():
        row[names.index(name)].value = value
    book.save("grades-written.xlsx")


def uploaded_feedback():
    with zipfile.ZipFile("grades-report/upload-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_points_come_from_headings_and_a_repeated_heading_is_another_part():
    cells = [new_markdown_cell("## Both (4 marks)"), new_code_cell("check('read_heatmap', x)")]
    for heading in ("", "## Explain", "## Explain"):
        model = new_markdown_cell("Model.", metadata={"tags": ["written"]})
        cells += [new_markdown_cell(heading), model]
    nbformat.write(new_notebook(cells=cells), "more.ipynb")
    parts = key_of(COURSE, Path("more.ipynb")).written.values()
    assert {part.title: part.points for part in parts} == {
        "Both": 3,
        "Explain": 1,
        "Explain [2]": 1,
    }


def test_a_heading_that_misstates_its_points_is_pointed_out(capsys):
    assert main(["handout", "homework.ipynb", "--out", "right"]) == 0
    assert "is worth" not in capsys.readouterr().out
    text = Path("homework.ipynb").read_text("utf-8").replace("(1 mark)", "(2,5 Punkte)")
    Path("homework.ipynb").write_text(text, "utf-8")
    assert main(["handout", "homework.ipynb", "--out", "wrong"]) == 0
    assert '"Count (2,5 Punkte)" is worth 1.' in capsys.readouterr().out


def test_a_blank_notebook_is_told_from_a_wrong_one():
    signed, windows = work("..."), work("...")
    signed.cells[0].source += "\n\nName: Ann"
    windows.cells[0].source = windows.cells[0].source.replace("\n", "\r\n")
    files = {"blank": work("..."), "signed": signed, "windows": windows, "wrong": work(1)}
    assert grade({f"{name}.ipynb": file for name, file in files.items()}) == 0
    assert table("total", "note") == {
        "signed": ["0", "blank: nothing was attempted, but there is text outside the answers"],
        "windows": ["0", "blank: nothing was attempted"],
        "blank": ["0", "blank: nothing was attempted"],
        "wrong": ["0", ""],
    }


def test_the_solutions_that_lab_writes_earn_nothing(course):
    first = next(c for c in copy_solutions(COURSE, Path("mine")) if "01_" in c.path.name)
    assert grade({"ann.ipynb": first.path.read_bytes()}) == 0
    assert table("total", "note") == {"ann": ["0", "not marked: ann.ipynb, the course's solutions"]}


def test_a_copy_with_nbgraders_solutions_does_not_beat_the_students_own():
    copied = work("28\n### END SOLUTION")
    assert grade({"ann/a.ipynb": copied, "ann/b.ipynb": work(1), "bo.ipynb": work()}) == 0
    assert table("total") == {"ann": ["0"], "bo": ["1"]}


def test_code_and_data_are_named_only_in_place_of_a_notebook():
    files = {"ann/hw.py": "", "bo/hw.ipynb": work(), "bo/mine.py": "", "bo/rows.csv": ""}
    assert grade(files) == 0
    assert table("note", WHY) == {
        "ann": ["no notebook; also handed in: hw.py", ""],
        "bo": ["", "0"],
    }


def test_only_so_many_notebooks_are_run_for_one_student(monkeypatch):
    monkeypatch.setattr(_grade, "MOST_NOTEBOOKS", 2)
    assert grade({f"{name}.ipynb": work() for name in ("ann/a", "ann/b", "ann/c", "bo")}) == 0
    note = "left out: 1 after the first 2 notebooks; of 2 copies, a.ipynb counts"
    note += "; also handed in: c.ipynb"
    assert table("total", "note") == {"ann": ["1", note], "bo": ["1", ""]}


def test_without_confinement_grading_needs_the_flag(monkeypatch, capsys):
    monkeypatch.setattr(_marking, "why_unconfined", lambda: "it is too old")
    assert grade({"ann.ipynb": work()}) == 1
    assert "--unconfined" in capsys.readouterr().err and not Path("grades.csv").exists()
    monkeypatch.setattr(_grade, "mark_all", _marking.mark_all)
    assert grade({"ann.ipynb": work()}, "--unconfined") == 0
    assert table("total") == {"ann": ["1"]}


def test_every_differing_written_answer_reaches_the_marker_once():
    moved, retyped = work(why="Moved."), work()
    moved.cells.append(moved.cells.pop(4))
    retyped.cells[3:5] = [new_markdown_cell("## My own heading"), new_markdown_cell("Astray.")]
    retyped.cells[-1] = new_code_cell("6 * 111", outputs=[new_output("stream", text="666")])
    files = {
        "ann/homework.ipynb": work(),
        "ann/homework_final.ipynb": work(why="The essay."),
        "ann/old/copy.ipynb": work(1, why="A draft."),
        "ann/old/same.ipynb": work(1, why="The essay."),
        "bo/a.ipynb": moved,
        "cy/a.ipynb": retyped,
    }
    assert grade(files) == 0
    assert [tag.get_text("|", strip=True) for tag in page().select("h2, h3, h5, section")] == [
        *[f"{WHY} (out of 3)", "ann", "In homework_final.ipynb", "The essay."],
        *["In old/copy.ipynb", "A draft.", "bo", "Moved.", "No answer here"],
        *[f"{PLOT} (out of 2)", "cy", "6 * 111|666", "No answer here"],
        *["Elsewhere in the submission", "cy", "My own heading|Astray."],
    ]
    assert table("total", "note", WHY, PLOT) == {
        "ann": ["1", "of 4 copies, homework_final.ipynb counts", "", "0"],
        "bo": ["1", "", "", "0"],
        "cy": ["1", "", "", ""],
    }
    statuses = [cell.value for cell in openpyxl.load_workbook("grades-written.xlsx").active["G"]]
    assert statuses[1:3] == [None, None] and "elsewhere" in statuses[3] and "0" in statuses[4]


@pytest.mark.parametrize("name", ["essay.ipynb", "essay.TXT", "photo.webp", "a.tex", "a.rar"])
def test_an_answer_in_a_file_of_its_own_is_not_given_zero(name):
    essay = new_notebook(cells=[new_markdown_cell("My essay.")])
    assert grade({"ann/hw.ipynb": work(), f"ann/{name}": essay, "bo/hw.ipynb": work()}) == 0
    assert table("note", WHY) == {"ann": [f"also handed in: {name}", ""], "bo": ["", "0"]}
    assert name in page().text


def test_marks_given_by_hand_join_the_total_and_outlive_regrades(capsys):
    files = {f"{name}.ipynb": work(why=f"By {name}.") for name in ("007", "=1+1", "李雷")}
    assert grade(files) == 0
    assert "still to mark: 3" in capsys.readouterr().out
    names = openpyxl.load_workbook("grades-written.xlsx").active["B"]
    assert {cell.data_type for cell in names} == {"s"}
    enter("007", WHY, mark=3, comment="Très bien, 好.")
    enter("=1+1", WHY, mark="1,5")
    enter("李雷", WHY, mark=0)
    shutil.rmtree("grades-report")
    Path("grades.csv").unlink()

    assert grade({"late.ipynb": work(why="Late.")}) == 0  # graded alone, by mistake
    assert "not among these submissions: 007; =1+1; 李雷" in capsys.readouterr().out
    files |= {"late.ipynb": work(why="Late."), "李雷.ipynb": work(why="Better.")}
    for _ in range(2):
        assert grade(files) == 0
        assert table("total", WHY, "note") == {
            "007": ["4", "3", ""],
            "'=1+1": ["2.5", "1.5", ""],
            "late": ["1", "", ""],
            "李雷": ["1", "0", f"the answer to {WHY} changed after it was marked"],
        }
    feedback = Path("grades-report/feedback/007.txt").read_text(encoding="utf-8")
    assert (
        "007: 4 of 6 points." in feedback
        and "Why?: 3 of 3\n------------\nTrès bien, 好." in feedback
    )
    assert "still to mark: 2" in capsys.readouterr().out  # the late one, and the changed one
    enter("李雷", WHY, mark=2, status=None)
    assert grade(files) == 0
    assert table("total", "note")["李雷"] == ["3", ""]


@pytest.mark.parametrize("where", ["picture", "output", "document", "typed", "elsewhere", None])
def test_a_mark_waits_if_anything_that_was_read_for_it_has_changed(where):
    def files(changed, run):
        notebook = work()
        new = {changed: "new"}.get
        notebook.cells[0].source += f"\n\n{new('elsewhere', 'old')}"
        if where != "elsewhere":
            output = new_output("execute_result", {"text/plain": new("output", "old")})
            output.execution_count = run
            picture = {"a.png": {"image/png": new("picture", "old")}}
            notebook.cells.append(new_code_cell("plot()", outputs=[output]))
            notebook.cells.append(new_markdown_cell("![](attachment:a.png)", attachments=picture))
        return {
            "Ann_1_assignsubmission_file/hw.ipynb": notebook,
            "Ann_1_assignsubmission_file/essay.pdf": new("document", "old"),
            "Ann_1_assignsubmission_onlinetext/onlinetext.html": new("typed", "old"),
        }

    assert grade(files(None, run=1)) == 0
    enter("Ann", PLOT, mark=1)
    assert grade(files(where, run=2)) == 0
    assert ("changed after it was marked" in table("note")["Ann"][0]) == bool(where)


def test_marks_for_a_renamed_part_are_kept_and_pointed_out(capsys):
    assert grade({"ann.ipynb": work(why="Yes.")}) == 0
    enter("ann", WHY, mark=3)
    shutil.copy("homework.ipynb", "final.ipynb")
    assert main(["grade", "export.zip", "--key", "final.ipynb"]) == 0
    assert f"no longer a part: {WHY}." in capsys.readouterr().out
    assert main(["grade", "export.zip", "--key", "homework.ipynb"]) == 0
    assert table(WHY) == {"ann": ["3"]}


@pytest.mark.parametrize(
    ("stored", "comment"),
    [
        ('t="str"><f>Stock!A1</f><v>Say why.</v>', "Say why."),
        ('t="e"><f>SSE falls</f><v>#NAME?</v>', "=SSE falls"),
        ('t="inlineStr"><is><t>=> good</t></is>', "=> good"),
        ('t="inlineStr"><is><t>One_x000D_\nTwo</t></is>', "One\nTwo"),
    ],
)
def test_a_comment_reaches_the_student_as_the_spreadsheet_showed_it(stored, comment):
    files = {"ann.ipynb": work(why="Yes.")}
    assert grade(files) == 0
    enter("ann", WHY, mark=1, comment=12345)
    with zipfile.ZipFile("grades-written.xlsx") as book:
        members = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile("grades-written.xlsx", "w") as book:
        for name, member in members.items():
            book.writestr(name, member.replace(b't="n"><v>12345</v>', stored.encode()))
    for late in ("bo", "cy"):  # each adds rows, so the workbook is saved again
        files[f"{late}.ipynb"] = work()
        assert grade(files) == 0
        assert f"-\n{comment}\n" in Path("grades-report/feedback/ann.txt").read_text("utf-8")


@pytest.mark.parametrize("mark", [4, -1, "good", "nan", "=1+"])
def test_a_slip_in_a_mark_is_refused_and_its_cell_named(capsys, mark):
    assert grade({"ann.ipynb": work(why="Yes.")}) == 0
    enter("ann", WHY, mark=mark)
    before = Path("grades-written.xlsx").read_bytes()
    assert grade({"ann.ipynb": work(why="Yes.")}) == 1
    assert "cell D2" in capsys.readouterr().err
    assert Path("grades-written.xlsx").read_bytes() == before


def test_marks_and_feedback_go_back_to_canvas(capsys):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("hw/hw.ipynb", nbformat.writes(work()))
    files = {
        "leeann_101_9001_hw.ipynb": work(why="Because."),
        "leeann_LATE_102_9002_hw.zip": inner.getvalue(),
        "ngzoë_103_9003_hw.ipynb": work(),
        "poedi_105_9004_hw.ipynb": "{",
        "newkid_999_9005_hw.ipynb": work(),
    }
    Path("book.csv").write_bytes(CANVAS("", "3.00").encode())
    upload, options = Path("grades-report/upload-marks.csv"), ["--roster", "book.csv"]
    assert grade(files, *options) == 1
    assert '--column. It has "Quiz (7)", "Week 2 (8)"' in capsys.readouterr().err

    assert grade(files, *options, "--column", "Week 2") == 0
    assert upload.read_bytes() == CANVAS("", "2").encode()
    assert "leeann_101_9001_hw.ipynb" not in uploaded_feedback()
    printed = capsys.readouterr().out
    assert "no submission: Roe, Cy (104)\n" in printed and "not in book.csv: newkid\n" in printed
    assert "still to mark: Lee, Ann (101); Poe, Di (105)\n" in printed
    assert "will change a mark: Lee, Ann (102), from 3.00 to 2\n" in printed

    enter("leeann (101)", WHY, mark=2.5, comment="<b>Nearly</b>")
    assert grade(files, *options, "--column", "Week 2") == 0
    assert upload.read_bytes() == CANVAS("7", "2").encode()
    assert table("id", "late", "total")["leeann (102)"] == ["102", "yes", "1"]
    feedback = uploaded_feedback()
    assert feedback.keys() == files.keys() - {"poedi_105_9004_hw.ipynb"}
    (cell,) = nbformat.reads(feedback["leeann_101_9001_hw.ipynb"].decode(), 4).cells
    assert "3.5 of 6" in cell.source and "\n    <b>Nearly</b>" in cell.source
    assert zipfile.is_zipfile(io.BytesIO(feedback["leeann_LATE_102_9002_hw.zip"]))
    assert Path("book.csv").read_bytes() == CANVAS("", "3.00").encode()


@pytest.mark.parametrize(
    ("sheet", "encoding", "mark", "late"),
    [(MOODLE, "utf-8", "16.67", ["yes", "no"]), (GERMAN_MOODLE, "cp1252", "16,67", ["", ""])],
    ids=["English", "German"],
)
def test_marks_and_feedback_go_back_to_moodle(sheet, encoding, mark, late):
    files = {
        "Ann Lee_71_assignsubmission_file/hw.ipynb": work(),
        "Bo Ng_72_assignsubmission_file/hw.ipynb": work(),
        "Bo Ng_72_assignsubmission_onlinetext/onlinetext.html": "<p>My <b>essay</b></p>",
    }
    Path("sheet.csv").write_bytes(sheet("", "").encode(encoding))
    assert grade(files, "--roster", "sheet.csv") == 0
    assert Path("grades-report/upload-marks.csv").read_bytes() == sheet(mark, "").encode(encoding)
    assert table("id", "late") == {"Ann Lee": ["71", late[0]], "Bo Ng": ["72", late[1]]}
    assert list(uploaded_feedback()) == ["Ann Lee_71_assignsubmission_file/feedback.txt"]
    assert page().select_one("section b").text == "essay"


def test_on_blackboard_the_last_attempt_counts():
    files = {
        "Week 2_alee_attempt_2027-03-01-10-00-00_hw.ipynb": work(),
        "Week 2_alee_attempt_2027-03-02-00-00-01_hw.ipynb": work(1),
        "Week 2_bng_attempt_2027-03-01-23-59-30_hw.ipynb": work(),
    }
    book = "Last Name,Username,Week 2 [Total Pts: 6 Score] |55\nLee,alee,{}\nNg,bng,{}\n".format
    Path("book.csv").write_text(book("Needs Grading", ""), encoding="utf-8")
    assert grade(files, "--roster", "book.csv", "--due", "2027-03-01 23:59") == 0
    assert Path("grades-report/upload-marks.csv").read_text(encoding="utf-8") == book(0, 1)
    assert table("late") == {"alee": ["yes"], "bng": ["no"]}
    assert "the earlier hw.ipynb of 2027-03-01 10:00:00 scores 1 more" in table("note")["alee"][0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (MOODLE("", "").encode(), "are from Canvas, but book.csv is from Moodle"),
        (CANVAS("", "").encode("utf-16"), "as CSV"),
        (b"name,mark\nann,\n", "is not a gradebook"),
        (b"", "is not a gradebook"),
        (b"Identifier,Full name,Group,Grade,Scale\nParticipant 71,Ann,1,,Good", "a maximum grade"),
    ],
    ids=["another platform's", "UTF-16", "home-made", "empty", "a scale"],
)
def test_a_wrong_roster_is_refused(capsys, content, words):
    Path("book.csv").write_bytes(content)
    assert grade({"leeann_71_9001_hw.ipynb": work()}, "--roster", "book.csv") == 1
    assert words in capsys.readouterr().err
    assert not Path("grades.csv").exists()


@pytest.mark.parametrize(
    ("book", "mark"),
    [
        ("Student;ID;Section;W (1)\nPoints Possible;;;20\nAnn;71;A;{}\n", "3,33"),
        ("Student,ID,Section,W (1)\nPoints Possible,,,3.75\nAnn,71,A,{}\n", "0.63"),
        ("Student;ID;Section;W (1)\nPoints Possible;;;20.00\nAnn;71;A;{}\n", "3.33"),
        ("Student;ID;Section;W (1)\nPoints Possible;;;1.200,00\nAnn;71;A;{}\n", "200"),
        ('Student,ID,Section,W (1)\nPoints Possible,,,"1,200.00"\nAnn,71,A,{}\n', "200"),
        ('Username,"W [Total Pts: 1,200 Score] |5"\n71,{}\n', "200"),
        ("ID,Nom,Note,Maximum,Date,Commentaire\nParticipant71,Ann,{},12.000,-,5\n", "2"),
    ],
)
def test_a_rosters_numbers_are_read_and_written_in_its_own_way(book, mark):
    Path("book.csv").write_bytes(book.format("").encode())
    assert grade({"71.ipynb": work()}, "--roster", "book.csv") == 0
    assert Path("grades-report/upload-marks.csv").read_bytes() == book.format(mark).encode()


def shown(cell, home=None):
    return BeautifulSoup(cells_html(cells_of({"cells": [cell]}), home), "html.parser")


def displayed(data):
    return {"cell_type": "code", "source": "x", "outputs": [{"data": data}]}


def test_the_marker_sees_prose_formulas_and_pictures(tmp_path):
    (tmp_path / "own").mkdir()
    for name in ("own/my plot.png", "private.png"):
        (tmp_path / name).write_bytes(base64.b64decode(PIXEL))
    pictures = (
        f"![](attachment:a.png) ![](my%20plot.png) ![](../private.png) ![]({tmp_path}/private.png)"
    )
    cell = new_markdown_cell(f"**So** $x^2 < 1$ <img src='attachment:a.png'> {pictures}")
    cell.attachments = {"a.png": {"image/png": PIXEL}}
    soup = shown(cell, tmp_path / "own")
    assert soup.strong.text == "So" and soup.select_one("math msup").text == "x2"
    assert [image["src"] for image in soup("img")] == [f"data:image/png;base64,{PIXEL}"] * 3


def test_no_words_are_lost_to_what_looks_like_markup():
    assert "kept" in shown(new_markdown_cell("<div>A List<int> is kept</div>")).text
    assert shown(displayed({"text/latex": "$a^2$", "text/plain": "a**2"})).msup.text == "a2"
    assert shown(displayed({"text/html": "<script>1</script>", "text/plain": "Map"})).text == "xMap"


def test_one_picture_shown_many_times_cannot_swell_the_page(monkeypatch):
    monkeypatch.setattr(_display, "_MOST_SHOWN", 10_000)
    cell = new_markdown_cell("![](attachment:a.png)" * 10)
    cell.attachments = {"a.png": {"image/png": "A" * 4000}}
    markup = cells_html(cells_of({"cells": [cell] * 10}), None)
    assert len(markup) < 10_000 and "open the notebook" in markup


def test_the_marker_sees_a_styled_table():
    styled = pd.DataFrame({"n": [1, 2]}).style.highlight_max(color="yellow")
    soup = shown(displayed({"text/html": styled._repr_html_(), "text/plain": repr(styled)}))
    styles = {cell.text: cell.get("style", "").replace(" ", "") for cell in soup("td")}
    assert styles == {"1": "", "2": "background-color:yellow"} and "Styler" not in soup.text


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script>",
        "<img src='data:image/png;base64,' onerror='alert(1)'>",
        "<a href='javascript:alert(1)'>a</a><a href='data:text/html,alert(1)'>b</a>",
        "</section></div><style>h3 { display: none }</style><h3 style='position: fixed'>Bo</h3>",
        "<meta http-equiv='refresh' content='0; url=http://127.0.0.1/'><iframe src='x'></iframe>",
        "<img src='http://127.0.0.1/seen.png'><!--",
    ],
)
def test_a_students_markup_can_do_nothing(markup):
    hostile = [{"text/html": markup}, {"image/svg+xml": markup}, {"image/png": f'">{markup}'}, 3]
    for cell in [new_markdown_cell(markup), *map(displayed, hostile)]:
        for tag in shown(cell)(True):
            assert tag.name in {"div", "span", "p", "pre", "a", "h4", "img"}
            assert {name for name, value in tag.attrs.items() if value} <= {
                "class",
                "alt",
                "src",
                "rel",
            }
            assert tag.get("src", "data:image/").startswith("data:image/")
