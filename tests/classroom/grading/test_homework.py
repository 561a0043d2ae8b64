"""One homework's way from a platform's export, through marking by hand, back to the platform."""

import base64
import csv
import errno
import io
import itertools
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson.classroom.copies._copies import copy_solutions
from clusterlesson.classroom.copies._homework import handout_version, key_of
from clusterlesson.classroom.copies._key import cells_of
from clusterlesson.classroom.grading import _display, _grade, _marking, _report, _saving
from clusterlesson.classroom.grading._display import cells_html
from clusterlesson.classroom.grading._marks import Mark, MarkedWork
from clusterlesson.cli import main
from clusterlesson.course import COURSE

pytestmark = [pytest.mark.slow, pytest.mark.windows]

WHY, PLOT = "homework: Why?", "homework: Plot"
COUNT = "read_heatmap (checked)"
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
CANVAS_UPLOAD = (
    "\ufeffStudent,ID,SIS User ID,Section,Week 2 (8)\r\n"
    ",,,,Manual Posting\r\n"
    "    Points Possible,,,,12.00\r\n"
    '{}"Lee, Ann",102,008,A,2\r\n'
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
        new_markdown_cell("## Why? (3 marks)\n\nSay why the error falls."),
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
    monkeypatch.setattr(COURSE, "load_ahead", None)
    monkeypatch.setattr(_marking, "why_unconfined", lambda: "")  # on any system: nothing is run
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
        "ann": ["1", "of 4 copies, homework_final.ipynb counts", "", ""],
        "bo": ["1", "", "", ""],
        "cy": ["1", "", "", ""],
    }
    statuses = [cell.value for cell in openpyxl.load_workbook("grades-written.xlsx").active["G"]]
    assert (
        statuses[1:3] == [None, None] and "elsewhere" in statuses[3] and "elsewhere" in statuses[4]
    )


@pytest.mark.parametrize("name", ["essay.ipynb", "essay.TXT", "photo.webp", "a.tex", "a.rar"])
def test_an_answer_in_a_file_of_its_own_is_not_given_zero(name):
    essay = new_notebook(cells=[new_markdown_cell("My essay.")])
    assert grade({"ann/hw.ipynb": work(), f"ann/{name}": essay, "bo/hw.ipynb": work()}) == 0
    assert table("note", WHY) == {"ann": [f"also handed in: {name}", ""], "bo": ["", "0"]}
    assert name in page().text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_shown_and_linked_from_the_answer_that_points_to_it(encoding):
    essay = "Voilà: k<n and n>k"
    assert grade({"ann/hw.ipynb": work(why="See file."), "ann/a.txt": essay.encode(encoding)}) == 0
    soup = page()
    link = soup.find(string="See file.").find_next("a")
    assert link.text == "a.txt"
    assert soup.find(id=link["href"][1:]).find_next("section").text == essay


def test_marks_given_by_hand_join_the_total_and_outlive_regrades(capsys):
    files = {f"{name}.ipynb": work(why=f"By {name}.") for name in ("007", "=1+1", "李雷")}
    assert grade(files) == 0
    assert "still to mark: 3" in capsys.readouterr().out
    names = openpyxl.load_workbook("grades-written.xlsx").active["B"]
    assert {cell.data_type for cell in names} == {"s"}
    enter("007", WHY, mark=3, comment="Très bien, 好.")
    enter("=1+1", WHY, mark="1,5")
    enter("李雷", WHY, mark=0)
    for name in ("007", "=1+1", "李雷"):
        enter(name, PLOT, mark=0)
    shutil.rmtree("grades-report")
    Path("grades.csv").unlink()

    assert grade({"late.ipynb": work(why="Late.")}) == 0  # graded alone, by mistake
    assert "not among these submissions: 007; =1+1; 李雷" in capsys.readouterr().out
    changed = "the answer to {} changed after it was marked".format
    files |= {"late.ipynb": work(why="Late."), "李雷.ipynb": work(why="Better.")}
    for _ in range(2):
        assert grade(files) == 0
        assert table("total", WHY, "note") == {
            "007": ["4", "3", ""],
            "'=1+1": ["2.5", "1.5", ""],
            "late": ["1", "", ""],
            "李雷": ["1", "0", f"{changed(WHY)}; {changed(PLOT)}"],
        }
    feedback = Path("grades-report/feedback/007.txt").read_text(encoding="utf-8")
    assert (
        "007: 4 of 6 points." in feedback
        and "Why?: 3 of 3\n------------\nTrès bien, 好." in feedback
    )
    assert "still to mark: 2" in capsys.readouterr().out  # the late one, and the changed one
    enter("李雷", WHY, mark=2, status=None)
    enter("李雷", PLOT, status=None)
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
    assert upload.read_bytes() == CANVAS_UPLOAD("").encode()
    assert "leeann_101_9001_hw.ipynb" not in uploaded_feedback()
    printed = capsys.readouterr().out
    assert "no submission: Roe, Cy (104)\n" in printed and "not in book.csv: newkid\n" in printed
    assert "still to mark: Lee, Ann (101); Poe, Di (105)\n" in printed
    assert "will change a mark: Lee, Ann (102), from 3.00 to 2\n" in printed

    enter("leeann (101)", WHY, mark=2.5, comment="<b>Nearly</b>")
    enter("leeann (101)", PLOT, mark=0)
    assert grade(files, *options, "--column", "Week 2") == 0
    assert upload.read_bytes() == CANVAS_UPLOAD('"Lee, Ann",101,007,A,7\r\n').encode()
    assert table("id", "late", "total")["leeann (102)"] == ["102", "yes", "1"]
    feedback = uploaded_feedback()
    assert feedback.keys() == files.keys() - {"poedi_105_9004_hw.ipynb", "newkid_999_9005_hw.ipynb"}
    assert table("note")["newkid"] == ["not in book.csv"]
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
    only_ann = sheet(mark, "").partition("Bo Ng")[0].rpartition("\n")[0] + "\n"
    assert Path("grades-report/upload-marks.csv").read_bytes() == only_ann.encode(encoding)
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


def upload():
    return Path("grades-report/upload-marks.csv").read_text("utf-8")


def test_a_moodle_team_shares_its_mark_whatever_its_number(capsys):
    sheet = (
        "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n"
        "Teilnehmer/in1,Ann,,Rot,{0},6\nTeilnehmer/in2,Bo,,R&D_2,{1},6\n"
        "Teilnehmer/in3,Cy,,Rot,{0},6\nTeilnehmer/in4,Di,,Standardgruppe,{0},6\n"
    ).format
    Path("sheet.csv").write_text(sheet("", "") + "Teilnehmer/in5,Ed,,Blau,,6\n", "utf-8")
    folders = {"Rot_2": work(), "Ramp;D 2_5": work(1), "Standardgruppe": work()}
    folders["Geister_4"] = work()
    files = {f"{name}_assignsubmission_file/hw.ipynb": file for name, file in folders.items()}
    assert grade(files, "--roster", "sheet.csv") == 0
    assert upload() == sheet(1, 0)
    assert 'by the column "Gruppe"' in capsys.readouterr().out
    assert "Rot_2_assignsubmission_file/feedback.txt" in uploaded_feedback()
    assert table("note")["Geister"] == ["not in sheet.csv"]
    assert not any("Geister" in name for name in uploaded_feedback())


@pytest.mark.parametrize(
    ("book", "files"),
    [
        ('Student,ID,Section,W (1)\n"Lee, Anna",71,A,\n', {"leeann_71_9001_hw.ipynb": None}),
        (
            "ID,Name,Grade,Most\nParticipant 71,Anna Lee,,6\n",
            {"Ann Lee_71_assignsubmission_file/hw.ipynb": None},
        ),
        (
            "Last Name,First Name,Username,W [Total Pts: 6 Score] |5\nLee,Anna,alee,\n",
            {
                "W_alee_attempt_2027-03-01-10-00-00_hw.ipynb": None,
                "W_alee_attempt_2027-03-01-10-00-00.txt": "Name: Ann Lee (alee)\r\n"
                "Submission Field:\r\nThere is no student submission text.\r\nComments:\r\n"
                "There are no student comments for this assignment.\r\n",
            },
        ),
    ],
    ids=["Canvas", "Moodle", "Blackboard"],
)
def test_neither_mark_nor_feedback_goes_to_a_row_with_another_name(capsys, book, files):
    files = {name: file or work() for name, file in files.items()}
    Path("book.csv").write_text(book, "utf-8")
    assert grade(files, "--roster", "book.csv") == 0
    assert "Anna" not in upload() and not Path("grades-report/upload-feedback.zip").exists()
    ((note,),) = table("note").values()
    printed = capsys.readouterr().out
    assert "has the id of" in note and note in printed and "no submission" not in printed
    Path("book.csv").write_text(book.replace("Anna", "Ann"), "utf-8")
    assert grade(files, "--roster", "book.csv") == 0
    assert "Ann" in upload() and list(table("note").values()) == [[""]]


def test_an_upload_repeats_nothing_that_the_roster_said_of_marks():
    Path("book.csv").write_text(
        "Last Name,Username,Quiz [Total Pts: 5 Letter] |4,W [Total Pts: 6 Score] |5,Feedback\n"
        "Lee,a,4,,Old\nNg,b,4,1.00,Old\nRoe,c,4,5,Old\n",
        "utf-8",
    )
    files = {"a.ipynb": work(), "b.ipynb": work()}
    assert grade(files, "--roster", "book.csv", "--column", "W") == 0
    assert upload() == "Last Name,Username,W [Total Pts: 6 Score] |5\nLee,a,1\n"


WORDS = "Both fall with K"
IN_A_NOTEBOOK = {
    "the last part": lambda cells: cells.append(new_markdown_cell(WORDS)),
    "a raw cell": lambda cells: cells.insert(0, nbformat.v4.new_raw_cell(WORDS)),
    "a new code cell": lambda cells: cells.insert(0, new_code_cell(f"# {WORDS}")),
    "the title": lambda cells: cells[0].update(source=f"{cells[0].source}\n\n{WORDS}"),
    "a check": lambda cells: cells[2].update(source=f"{cells[2].source}  # {WORDS}"),
    "a comment": lambda cells: cells[1].update(source=f"{cells[1].source}  # {WORDS}"),
    "a string": lambda cells: cells[1].update(source=f"{cells[1].source}\n'''\n{WORDS}\n'''"),
    "bare words": lambda cells: cells[1].update(source=f"{cells[1].source}\n{WORDS}"),
    "an output": lambda cells: cells[1].update(outputs=[new_output("stream", text=WORDS)]),
}


def test_words_anywhere_in_a_notebook_are_read_before_any_part_gets_zero():
    files = {f"{name}.ipynb": work() for name in [*IN_A_NOTEBOOK, "silent"]}
    for name, write in IN_A_NOTEBOOK.items():
        write(files[f"{name}.ipynb"].cells)
    files["silent.ipynb"].cells[1].source += "\nhow = 'mean'"
    assert grade(files) == 0
    assert table(WHY) == {name: [""] for name in IN_A_NOTEBOOK} | {"silent": ["0"]}
    soup = page()
    for name in IN_A_NOTEBOOK:
        (link,) = soup.find(string=f"{name}: look in ").parent("a")
        assert WORDS in soup.find(id=link["href"][1:]).find_next("section").text


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("_answers.py", f"# {WORDS}", "answers.py"),
        ("_answers.csv", WORDS, "answers.csv"),
        ("_essay.ipynb", '{"cells": [', "essay.ipynb is not valid"),
        ("_essay.zip", "cut short", "essay.zip, which cannot be read"),
        (".txt", f"Submission Field:\n\nComments:\n{WORDS}\n\nFiles:\nhw.ipynb", WORDS),
    ],
)
def test_words_may_be_in_anything_else_that_was_handed_in(name, content, shown):
    start = "W_ann_attempt_2027-03-01-10-00-00"
    assert grade({f"{start}_hw.ipynb": work(), start + name: content}) == 0
    assert table(WHY, PLOT) == {"ann": ["", ""]} and shown in page().text


def test_the_homeworks_own_data_is_no_answer_unless_it_was_changed():
    Path("rows.csv").write_bytes(b"1,2")
    notebook = nbformat.read("homework.ipynb", 4)
    notebook.cells[2].source += "\nrows = open('rows.csv').read()"
    nbformat.write(notebook, "homework.ipynb", 4)
    own = work()
    files = {"ann/hw.ipynb": own, "ann/rows.csv": "1,2", "bo/hw.ipynb": own, "bo/rows.csv": WORDS}
    assert grade(files) == 0
    assert table(WHY) == {"ann": ["0"], "bo": [""]}


def test_each_part_opens_with_its_question_and_never_the_model_answer():
    notebook = nbformat.read("homework.ipynb", 4)
    notebook.cells.insert(5, new_markdown_cell("## Another question\n\nDraw the error."))
    nbformat.write(notebook, "homework.ipynb", 4)
    assert grade({"ann.ipynb": work(why="Yes.")}) == 0
    assert [question.get_text("|", strip=True) for question in page()("aside")] == [
        "Why? (3 marks)|Say why the error falls.",
        "Another question|Draw the error.|Plot [2 points]",
    ]


def test_what_rendering_hides_is_there_as_typed():
    hidden = "1. One\n3. Three\n\n[note]: unseen"
    assert grade({"ann.ipynb": work(why=hidden), "bo.ipynb": work(why="Plain words.")}) == 0
    assert [fold.pre.text for fold in page()("details")] == [hidden]


@pytest.mark.parametrize("has_written_parts", [True, False])
def test_an_overruled_mark_goes_everywhere_and_outlives_regrades(capsys, has_written_parts):
    files = {"ann.ipynb": work(1), "bo.ipynb": work(), "cy.ipynb": work(1)}
    resubmitted = work(2)
    if not has_written_parts:
        notebook = nbformat.read("homework.ipynb", 4)
        for one in [notebook, resubmitted, *files.values()]:
            del one.cells[3:]
        nbformat.write(notebook, "homework.ipynb", 4)
    book = f"Username,W [Total Pts: {6 if has_written_parts else 1} Score] |5\n"
    Path("book.csv").write_text(book + "ann,\nbo,\ncy,\n", "utf-8")
    assert grade(files, "--roster", "book.csv") == 0
    enter("ann", COUNT, mark=0.5, comment="Right method.")
    enter("bo", COUNT, mark=0)
    enter("cy", COUNT, comment="Count again.")
    for _ in range(2):
        assert grade(files, "--roster", "book.csv") == 0
        assert table("read_heatmap", "total", "note") == {
            "ann": ["0.5", "0.5", ""],
            "bo": ["0", "0", ""],
            "cy": ["0", "0", ""],
        }
        assert upload() == book + "ann,0.5\nbo,0\ncy,0\n"
    assert "Lower than the check's: bo in read_heatmap\n" in capsys.readouterr().out
    feedback = {p.stem: p.read_text("utf-8") for p in Path("grades-report/feedback").iterdir()}
    assert "(read_heatmap): 0.5 of 1\n" in feedback["ann"] and "Right method." in feedback["ann"]
    assert "Marked by hand" in feedback["bo"] and "Marked by hand" not in feedback["cy"]
    assert "Count again." in feedback["cy"] and Mark("").message in feedback["cy"]
    assert Mark("").message not in feedback["ann"] + feedback["bo"]  # the check's own verdict

    files["ann.ipynb"] = resubmitted
    for _ in range(2):
        assert grade(files, "--roster", "book.csv") == 0
        note = "the submission changed after read_heatmap was marked by hand"
        assert table("total", "note")["ann"] == ["0.5", note] and "ann" not in upload()
    enter("ann", COUNT, status=None)
    enter("bo", COUNT, mark=None)
    assert grade(files, "--roster", "book.csv") == 0
    assert upload() == book + "ann,0.5\nbo,1\ncy,0\n"
    enter("ann", COUNT, mark=1.5)
    assert grade(files) == 1 and "from 0 to 1," in capsys.readouterr().err


def test_a_notebook_that_cannot_be_opened_can_be_marked_by_hand():
    files = {"ann.ipynb": "{", "bo.ipynb": work()}
    assert grade(files) == 0
    enter("ann", COUNT, mark=1, comment="Read on paper.")
    assert grade(files) == 0
    assert table("total")["ann"] == ["1"]
    assert "Read on paper." in Path("grades-report/feedback/ann.txt").read_text("utf-8")


def results():
    return {path: path.read_bytes() for path in Path().rglob("*.*") if path.name != "export.zip"}


@pytest.mark.parametrize("name", ["grades.csv", "grades-written.xlsx", "ann.txt"])
@pytest.mark.parametrize("refused", ["open", "replace"])
def test_a_file_that_is_open_on_windows_stops_the_run_before_any_marking(
    monkeypatch, capsys, name, refused
):
    assert grade({"ann.ipynb": work(1)}) == 0
    before, allowed = results(), getattr(Path, refused)

    def held(path, *arguments, **options):
        if path.name == name:
            raise PermissionError(errno.EACCES, "Permission denied")
        return allowed(path, *arguments, **options)

    with monkeypatch.context() as windows:
        windows.setattr(Path, refused, held)
        windows.setattr(_grade, "mark_all", None)
        assert grade({"ann.ipynb": work()}) == 1
    error = capsys.readouterr().err
    assert f"{name} cannot be written" in error and "open in Excel" in error
    assert results() == before
    assert grade({"ann.ipynb": work()}) == 0 and table("total") == {"ann": ["1"]}


def test_whichever_write_fails_the_next_run_works(monkeypatch, capsys):
    writes, write_whole = [], _saving.write_whole

    def until_full(path, content):
        if len(writes) == room:
            raise OSError(errno.ENOSPC, "No space left on device")
        writes.append(path.name)
        write_whole(path, content)

    for room in itertools.count():
        Path("grades-written.xlsx").unlink(missing_ok=True)
        assert grade({"ann.ipynb": work(1), "gone.ipynb": work()}) == 0
        assert {path.stem for path in Path("grades-report/feedback").iterdir()} == {"ann", "gone"}
        writes.clear()
        with monkeypatch.context() as disk:
            disk.setattr(_saving, "write_whole", until_full)
            if grade({"ann.ipynb": work(), "late.ipynb": work()}) == 0:
                break
        assert "Make room" in capsys.readouterr().err, room
    assert {"grades-written.xlsx", "grades.csv", "ann.txt", "late.txt"} < set(writes)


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


TERMS = st.sampled_from(["k", "n", "a", "b", "p", "i", "script", "2", "f(x)", "List"])
SIGNS = st.sampled_from(
    ["<", ">", "<=", " < ", " > ", " and ", "*", "**", " & ", "/", "</", "=", " "]
)


@given(st.lists(st.tuples(TERMS, SIGNS), min_size=2, max_size=8), TERMS)
def test_arithmetic_is_shown_as_it_was_written(pairs, last):
    text = "So " + "".join(term + sign for term, sign in pairs) + last
    if not re.search(r"</\w+\s*>", text):  # which is a tag by anyone's reading
        assert shown(new_markdown_cell(text)).text.strip() == text


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("k<n and n>k", "k<n and n>k"),
        ("a<b and c>d, <b>so</b>", "a<b and c>d, so"),
        ("<p is small\n\nand <!-- this --> too", "<p is small\nand <!-- this --> too"),
        ("`k<n` and $k<n$ and *2*k*", "k<n and k<n and 2*k"),
        ("<font color='red'>Red<br>line", "Redline"),
    ],
)
def test_only_what_is_meant_as_markup_is_rendered(text, seen):
    assert shown(new_markdown_cell(text)).text.strip() == seen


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


def test_an_exercise_does_not_share_a_heading_with_one_of_the_tables_own_columns():
    header = _report._table([], ["total", "purity"], []).decode().strip()
    assert header == "student,total (checked),purity,total,note"
