"""Students are found in the folders and zips that instructors really get."""

import io
import os
import stat
import zipfile

import pytest

from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.classroom.grading import _files
from clusterlesson.classroom.grading._submissions import find_submissions, read_work

EMPTY = '{"cells": []}'
LITTER = [".ipynb_checkpoints/ann-checkpoint.ipynb", "__MACOSX/._ann.ipynb", ".DS_Store"]


def zip_of(files, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def read(tmp_path, files, *, zipped=True):
    """The platform, and each submission by its name."""
    source = tmp_path / ("class.zip" if zipped else "class")
    (tmp_path / "class.zip").write_bytes(zip_of(files))
    if not zipped:
        with zipfile.ZipFile(tmp_path / "class.zip") as archive:
            archive.extractall(source)
    platform, submissions, _ = find_submissions(source, tmp_path / "scratch", ["01_first"])
    return platform, {submission.name: submission for submission in submissions}


def found(tmp_path, names, *, zipped):
    platform, submissions = read(tmp_path, dict.fromkeys(names, EMPTY), zipped=zipped)
    assert not platform
    return {name: len(submission.works) for name, submission in submissions.items()}


def summary(submissions):
    return {name: (one.id, one.late, len(one.works)) for name, one in submissions.items()}


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ann.ipynb", "b.o.IPYNB", "list.txt", *LITTER], {"ann": 1, "b.o": 1}),
        (["ann/x.ipynb", "ann/old/y.ipynb", "bo.ipynb", "cy/x.pdf"], {"ann": 2, "bo": 1, "cy": 0}),
        (["week/1/ann/x.ipynb", "week/1/bo/x.ipynb", *LITTER], {"ann": 1, "bo": 1}),
        (["week/ann/x.ipynb", "week/bo/x.pdf"], {"ann": 1, "bo": 0}),
        (["week/ann/x.ipynb", "week/bo.ipynb"], {"ann": 1, "bo": 1}),
        (["ann/x.ipynb", *(f"ann/{name}" for name in LITTER)], {"ann": 1}),
        (["ann/01_first.ipynb", "ann/01_first.new.ipynb"], {"ann": 2}),
        (["ann/01_first.ipynb", "ann/solutions/01_first.ipynb"], {"ann": 2}),
        (["ann/my-lessons/01_first.ipynb"], {"ann": 1}),
        (["ann/x.ipynb", "ann/env/pyvenv.cfg", "ann/env/y.ipynb", "bo/x.pdf"], {"ann": 1, "bo": 0}),
        (["hw_1_2026_ann.ipynb", "hw_1_2026_bo.ipynb"], {"hw_1_2026_ann": 1, "hw_1_2026_bo": 1}),
        (["a_1_407_x.ipynb", "a_1_516_y.ipynb"], {"a_1_407_x": 1, "a_1_516_y": 1}),
        (["a_attempt_2027-99-99-99-99-99_.ipynb"], {"a_attempt_2027-99-99-99-99-99_": 1}),
        (["ann/run_1_2_x.ipynb", "bo/x.ipynb", "cy/"], {"ann": 1, "bo": 1, "cy": 0}),
        (["ann.ipynb.txt", "bo/x.ipynb (1).json", "bo/y.json"], {"ann": 1, "bo": 1}),
        (["Zoe\u0308.ipynb", "李雷/x.ipynb"], {"Zoë": 1, "李雷": 1}),
    ],
)
def test_each_student_is_found_once(tmp_path, names, students, zipped):
    assert found(tmp_path, names, zipped=zipped) == students


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["week/ann.ipynb", "week/bo.ipynb", *LITTER], ["ann", "bo"]),
        (["week/ann.ipynb", "week/01_first.ipynb"], ["01_first", "ann"]),
        (["class/ann.ipynb"], ["ann"]),
        (["class/ann/01_first.ipynb"], ["ann"]),
    ],
)
def test_a_zip_may_wrap_the_class_in_a_folder(tmp_path, names, students):
    assert list(found(tmp_path, names, zipped=True)) == students


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_state_its_encoding_keeps_its_names(tmp_path, encoding):
    name = "Zoë".encode(encoding)
    path = tmp_path / "class.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("Q" * len(name) + ".ipynb", EMPTY)
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    assert [one.name for one in find_submissions(path, tmp_path / "scratch", [])[1]] == ["Zoë"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (EMPTY.encode("utf-8-sig"), ""),
        (b'{"cells": [{"cell_type": "code", "source": null}], "metadata": null}', ""),
        (b"", "not valid JSON"),
        (b'{"cells": [{"cell_', "not valid JSON"),
        (b"%PDF-\xff\xfe", "not valid JSON"),
        (b"[1]", "not a notebook"),
        (b'{"cells": [3]}', "not a notebook"),
    ],
)
def test_a_damaged_file_is_described(content, fault):
    work = read_work("a.ipynb", content)
    assert fault in work.fault and bool(fault) == bool(work.fault)


@pytest.mark.parametrize(
    ("name", "words"), [("gone", "There is no"), (".", "no notebook"), ("a.txt", "as a zip")]
)
def test_a_wrong_source_is_refused(tmp_path, name, words):
    (tmp_path / "a.txt").write_text("text", encoding="utf-8")
    with pytest.raises(ClassroomError, match=words):
        find_submissions(tmp_path / name, tmp_path / "scratch", [])


@pytest.mark.parametrize(("wrapping", "zipped"), [("", True), ("", False), ("week 2/", True)])
def test_a_canvas_export_has_one_submission_for_each_student(tmp_path, wrapping, zipped):
    files = {
        "leeann_101_9001_homework.ipynb": EMPTY,
        "leeann_101_9002_homework_final-1.ipynb": EMPTY,
        "leeann_101_9003_helper-2.py": "ONE = 1",
        "leeann_LATE_102_9004_work.zip": zip_of({"a/work.ipynb": EMPTY, "a/data.csv": "1"}),
        "de_la_cruzbo_103_text.html": "<p>Sorry</p>",
        "LATE_anon_x7Qp2_9005_work.ipynb": EMPTY,
        "李雷_104_9006_essay.pdf": "",
        "by e-mail.ipynb": EMPTY,
        "103.ipynb": EMPTY,
    }
    platform, class_ = read(tmp_path, {wrapping + n: f for n, f in files.items()}, zipped=zipped)
    assert platform == "Canvas"
    assert summary(class_) == {
        "leeann (101)": ("101", False, 2),
        "leeann (102)": ("102", True, 1),
        "de_la_cruzbo": ("103", False, 1),
        "anon": ("x7Qp2", True, 1),
        "李雷": ("104", False, 0),
        "by e-mail": ("", None, 1),
    }
    assert (class_["leeann (101)"].works[0].home / "helper.py").read_bytes() == b"ONE = 1"
    assert [path.name for path in class_["leeann (102)"].works[0].home.iterdir()] == ["data.csv"]
    assert class_["de_la_cruzbo"].typed == [("text/html", "<p>Sorry</p>")]
    assert class_["李雷"].documents == ["essay.pdf"]


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_a_moodle_export_has_one_submission_for_each_student(tmp_path, joint, zipped):
    files = {
        f"Ann Lee_71_assignsubmission_file{joint}hw_1_2_x.ipynb": EMPTY,
        f"Ann Lee_71_assignsubmission_onlinetext{joint}onlinetext.html": "Hello",
        f"Zoë O'Neil_72_assignsubmission_file{joint}hw.zip": zip_of({"hw.ipynb": EMPTY}),
    }
    platform, class_ = read(tmp_path, files, zipped=zipped)
    assert platform == "Moodle"
    assert summary(class_) == {"Ann Lee": ("71", None, 1), "Zoë O'Neil": ("72", None, 1)}
    assert class_["Ann Lee"].reply == f"Ann Lee_71_assignsubmission_file{joint}feedback.txt"
    assert class_["Ann Lee"].typed == [("text/html", "Hello")]


def test_a_blackboard_export_keeps_attempts_apart(tmp_path):
    receipt = "Name: A\n\nSubmission Field:\n{}\n\nComments:\nNone".format
    files = {
        "Week_2_a_lee_attempt_2027-03-01-10-00-00.txt": receipt("There is no student submission."),
        "Week_2_a_lee_attempt_2027-03-01-10-00-00_hw.ipynb": EMPTY,
        "Week_2_a_lee_attempt_2027-03-01-10-00-00_mine.py": "1",
        "Week_2_a_lee_attempt_2027-03-02-10-00-00_hw.ipynb": EMPTY,
        "Week_2_a_lee_attempt_2027-03-02-10-00-00_mine.py": "2",
        "Week_2_bo7_attempt_2027-03-01-11-00-00.txt": receipt("My essay"),
    }
    platform, class_ = read(tmp_path, files)
    assert platform == "Blackboard"
    assert summary(class_) == {"a_lee": ("a_lee", None, 2), "bo7": ("bo7", None, 0)}
    helpers = {w.attempt.day: (w.home / "mine.py").read_bytes() for w in class_["a_lee"].works}
    assert helpers == {1: b"1", 2: b"2"}
    assert (class_["a_lee"].typed, class_["bo7"].typed) == ([], [("text/plain", "My essay")])


def test_a_blackboard_student_graded_alone_keeps_their_username_and_text(tmp_path):
    receipt = "Nom : Ann Lee (a_lee)\r\nChamp de soumission :\r\nMa réponse"
    start = "Week_2_a_lee_attempt_2027-03-01-10-00-00"
    _, class_ = read(tmp_path, {f"{start}.txt": receipt, f"{start}_hw.ipynb": EMPTY})
    assert summary(class_) == {"a_lee": ("a_lee", None, 1)}
    assert class_["a_lee"].typed == [("text/plain", receipt)]


def link_in_a_zip():
    member = zipfile.ZipInfo("x.ipynb")
    member.external_attr = stat.S_IFLNK << 16
    return zip_of({member: "../../bo/x.ipynb"})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"big.csv": "0" * 20_000}, "big.csv, which is over the limit"),
        ({"a.zip": zip_of({"b.ipynb": " " * 10**6})}, "a.zip/b.ipynb, which is over the limit"),
        ({f"{n}.txt": "" for n in range(20)}, "and 10 more"),
        ({"a/" * 40 + "x.ipynb": EMPTY}, "too deep"),
        ({"a.zip": zip_of({"b.zip": zip_of({"c.zip": zip_of({"x.ipynb": EMPTY})})})}, "many zips"),
        ({"a.zip": zip_of({"x.ipynb": EMPTY}, zipfile.ZIP_BZIP2)}, "not compressed in the usual"),
        ({"a.zip": zip_of({"x.ipynb": EMPTY})[:-30]}, "a.zip, which cannot be read"),
        ({"a.zip": link_in_a_zip()}, "is a link"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("zipped", [False, True])
def test_what_is_over_a_limit_is_left_out_and_costs_no_notebook(
    tmp_path, monkeypatch, files, words, zipped
):
    monkeypatch.setattr(_files, "STUDENT_BYTES", 10_000)
    monkeypatch.setattr(_files, "STUDENT_FILES", 10)
    files = {f"ann/{name}": file for name, file in {**files, "z.ipynb": EMPTY}.items()}
    _, class_ = read(tmp_path, {**files, "bo/x.ipynb": EMPTY}, zipped=zipped)
    assert [[work.name for work in one.works] for one in class_.values()] == [
        ["z.ipynb"],
        ["x.ipynb"],
    ]
    (note,) = class_["ann"].notes
    assert words in note and not class_["bo"].notes


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("limit", ["CLASS_FILES", "CLASS_BYTES"])
def test_too_large_a_class_is_refused_before_it_is_unpacked(tmp_path, monkeypatch, limit, zipped):
    monkeypatch.setattr(_files, limit, 20)
    files = {f"{n}/{name}": EMPTY for n in range(11) for name in ("x.ipynb", "x.py")}
    with pytest.raises(ClassroomError, match="grade the class in parts"):
        read(tmp_path, files, zipped=zipped)
    assert not (tmp_path / "scratch").exists()


def test_a_name_in_a_zip_cannot_lead_out_of_its_students_folder(tmp_path):
    names = ["../../../up.py", f"{tmp_path}/absolute.py", "..\\back.py", "x.ipynb"]
    files = {"ann/a.zip": zip_of(dict.fromkeys(names, EMPTY)), "bo/x.ipynb": EMPTY}
    home = read(tmp_path, files)[1]["ann"].works[0].home
    assert len(list(home.rglob("*.py"))) == len(list(tmp_path.rglob("*.py"))) == 3


@pytest.mark.skipif(os.name != "posix", reason="links and pipes need POSIX")
def test_links_and_pipes_are_not_followed(tmp_path):
    for name in ("private/x.ipynb", "private/x.txt", "class/ann/own.ipynb", "class/ann/own.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(EMPTY, encoding="utf-8")
    links = {"ann/a.ipynb": "x.ipynb", "ann/a.txt": "x.txt", "ann/a": ".", "bo": "."}
    for name, target in links.items():
        (tmp_path / "class" / name).symlink_to(tmp_path / "private" / target)
    os.mkfifo(tmp_path / "class/ann/pipe.ipynb")
    _, (ann, bo), _ = find_submissions(tmp_path / "class", tmp_path / "scratch", [])
    assert [work.name for work in ann.works + bo.works] == ["own.ipynb"]
    assert [path.name for path in ann.works[0].home.iterdir()] == ["own.py"]
    assert "is a link, and 2 more" in ann.notes[0] and "is a link" in bo.notes[0]
