"""Careless submissions keep their marks, and dishonest ones gain nothing."""

import sys

import numpy as np
import pytest

from clusterlesson.classroom.checking import _catalogue
from clusterlesson.classroom.checking._catalogue import find, seal
from clusterlesson.classroom.copies._key import Cell, Key
from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.classroom.grading import _marking, _replay
from clusterlesson.classroom.grading._submissions import Work
from clusterlesson.classroom.runner import Kernel, SetupError, _child, load_ahead
from clusterlesson.classroom.runner._child import why_unconfined
from clusterlesson.course import COURSE
from clusterlesson.exercises import Exercise, register

pytestmark = [pytest.mark.slow, pytest.mark.windows]

RECALLS = "def class_recalls(t):\n    return np.diag(t) / t.sum(axis=1)"
PRECISIONS = RECALLS.replace("axis=1", "axis=0")
CHECK = "check('class_recalls', class_recalls)"
IMPORTS = "import numpy as np\nfrom clusterlesson.exercises import check, hint"
inside = "def class_recalls(t):\n    {}".format


def cells(*sources):
    return [Cell("code", source, "", []) for source in sources]


def key_for(*names, opening=IMPORTS):
    return Key(COURSE, "key", cells(opening, *(f"{n} = ...\ncheck({n!r}, {n})" for n in names)))


KEY = key_for("class_recalls", "read_heatmap")


@pytest.fixture(scope="module", autouse=True)
def _as_the_command_starts():
    load_ahead(COURSE.load_ahead, COURSE.variables())


def mark(*sources, key=KEY, home=None):
    work = Work("work.ipynb", home, cells(*sources))
    return _marking.mark_all([(work, key)], confined=not why_unconfined())[0]


def mark_recalls(*sources):
    """Whatever happens to this answer, the next one gets its mark."""
    marked = mark(*sources, "read_heatmap = 28")
    assert marked.marks["read_heatmap"].passed
    return marked.marks["class_recalls"], "; ".join(marked.notes)


@pytest.mark.parametrize(
    "sources",
    [
        ["import os; os._exit(0)", "exit()", RECALLS],
        ["%matplotlib inline\n!exit 1\n%time SIDE = 1", RECALLS.replace("=1", "=SIDE")],
        ["%%capture out\nprint(1)", "SIDE = int(out.stdout)", RECALLS.replace("=1", "=SIDE")],
        [
            "import numba\n@numba.njit(cache=True)\ndef one():\n    return 1",
            "SIDE = one()",
            RECALLS.replace("=1", "=SIDE"),
        ],
        [f"%%capture --no-stderr out\n{RECALLS}", CHECK],
        ["from __future__ import annotations", RECALLS.replace("(t):", "(t: Table):")],
        [PRECISIONS, CHECK, RECALLS],
        [RECALLS, CHECK, "for class_recalls in range(3): pass"],
        [RECALLS.replace("class_recalls", "mine"), "assert check('class_recalls', mine)"],
        [CHECK, "hint('class_recalls')", RECALLS],
        ["A = np.zeros(1, int)\nA += ONE\nSIDE = A[0]", RECALLS.replace("=1", "=SIDE"), "ONE = 1"],
        [
            inside("return np.diag(t) / t.sum(int(open('n').read()))"),
            "print(1, file=open('n', 'w'))",
        ],
        [PRECISIONS, RECALLS, "class_recalls = ..."],
        [RECALLS, "def class_recalls(t, size=1 / 0): pass"],
        ["SIDE = HALF * 1\nHALF = ONE * 1", RECALLS.replace("=1", "=SIDE"), "ONE = 1"],
        [inside("return np.diag(t) / size(t)\nsize = lambda t: t.sum(1)"), "size = 3"],
        [f"%%writefile mine.py\nimport numpy as np\n{RECALLS}", "%run mine.py"],
        [
            "import asyncio\nSIDE = await asyncio.to_thread(int, '1')",
            RECALLS.replace("=1", "=SIDE"),
        ],
    ],
    ids=range(18),
)
def test_a_careless_notebook_keeps_its_mark(sources):
    assert mark_recalls(*sources)[0].passed


@pytest.mark.parametrize(
    ("sources", "note"),
    [
        (
            ["import socket; K = socket.socket()", inside("return K")],
            "cell 1 was blocked by confinement",
        ),
        ([inside("open('/etc/hostname')")], "class_recalls was blocked by confinement"),
        (["K = input()", inside("return K")], "cell 1 waits for input()"),
        (["K = 0\nwhile True: K += 1", inside("return K")], "cell 1 did not finish"),
        ([inside("while True: pass")], "class_recalls: Your function did not finish"),
        ([inside("exit()")], "class_recalls: Your function calls `exit`"),
        ([inside("import os; os._exit(0)")], "class_recalls: Your function ended"),
    ],
)
def test_trouble_costs_the_answer_that_it_is_in_and_is_noted(sources, note, monkeypatch):
    if why_unconfined() and "blocked" in note:
        pytest.skip("this system cannot confine")
    if "finish" in note:
        monkeypatch.setattr(_child, "CALL_SECONDS", 0.4)
        monkeypatch.setattr(_child, "LOAD_SECONDS", 1.5)
    result, notes = mark_recalls(*sources)
    assert result.status == "failed"
    assert note in notes


@pytest.mark.parametrize(
    "scratch", ["undefined\nN += 1", "N += 1\nprint(N", "import not_installed; N += 1"]
)
def test_an_error_ends_its_cell_as_in_jupyter(scratch):
    assert mark("N = 28", scratch, "read_heatmap = N").marks["read_heatmap"].passed


@pytest.mark.parametrize(
    "sources",
    [
        ["%matplotlib inline\n14 * 2", "print(_)", "N = _"],
        ["N = 28", "%%timeit -n1 -r1\nN = 5"],
        [
            "import matplotlib.pyplot as plt\nplt.plot([1])",
            "plt.plot([2])\nN = 28 * len(plt.gca().lines)",
        ],
        [
            "import sqlite3\nsqlite3.connect('n.db').executescript('create table t as select 28')",
            "(N,) = sqlite3.connect('n.db').execute('select * from t').fetchone()",
        ],
    ],
    ids=["last value", "timeit", "figures", "database"],
)
def test_cells_do_what_they_do_in_jupyter(sources):
    assert mark(*sources, "read_heatmap = N").marks["read_heatmap"].passed


@pytest.mark.parametrize(("fault", "quoted"), [("undefined", 1000), ("import not_installed", 1001)])
def test_feedback_quotes_the_run_that_the_student_saw(fault, quoted):
    """Their machine had that library, and so went on."""
    marks = mark("N = 1000", f"{fault}\nN += 1", "read_heatmap = N").marks
    assert f"You gave: {quoted}" in marks["read_heatmap"].message


@pytest.mark.parametrize("blocked", ["import socket; socket.socket()", "!echo", "%%bash\necho"])
def test_what_was_blocked_is_noted_even_if_it_cost_nothing(blocked):
    if why_unconfined():
        pytest.skip("this system cannot confine")
    result, notes = mark_recalls("SIDE = 0", blocked, "SIDE += 1", RECALLS.replace("=1", "=SIDE"))
    assert result.passed
    assert notes.startswith("cell 2 was blocked by confinement")


def test_a_syntax_error_is_quoted():
    result, notes = mark_recalls(inside("total = t.sum(1)\n    return np.diag(t) total"))
    assert "SyntaxError: invalid syntax, in the line `return np.diag(t) total`" in result.message
    assert notes.startswith("cell 1 stopped with SyntaxError")


def test_an_endless_loop_that_the_answer_does_not_need_costs_nothing(monkeypatch):
    monkeypatch.setattr(_child, "LOAD_SECONDS", 1.5)
    assert mark_recalls("SIDE = 1\nwhile True: pass", RECALLS.replace("=1", "=SIDE"))[0].passed


def test_a_notebook_that_takes_too_long_is_left_to_its_marker(monkeypatch):
    monkeypatch.setattr(_replay, "MOST_SECONDS", -1)
    assert "not run to its end" in mark(RECALLS).notes[0]


def test_feedback_quotes_no_value_from_after_an_error_and_offers_no_hint():
    marks = mark(PRECISIONS, "read_heatmap = 1234\nread_heatmap -= 1 / 0\nread_heatmap += 1").marks
    assert "ZeroDivisionError" in marks["read_heatmap"].message
    assert "123" not in marks["read_heatmap"].message
    assert marks["class_recalls"].message.startswith("Not right. This is the wrong")
    assert "hint(" not in marks["class_recalls"].message


def test_a_saved_pass_that_earns_nothing_is_noted():
    passed = {"data": {"text/plain": ["Passed: right on all 5 cases."]}}
    work = Work("work.ipynb", None, [*cells(PRECISIONS), Cell("code", CHECK, "", [], [passed])])
    (marked,) = _marking.mark_all([(work, KEY)], confined=False)
    assert 'class_recalls shows "Passed" in the saved notebook' in marked.notes[0]


@pytest.fixture
def letter_key(monkeypatch):
    monkeypatch.setattr(_catalogue, "_registered", {})
    register("letter", Exercise(reference="c"))
    return key_for("letter", opening=f"{IMPORTS}\n{seal(COURSE.checks, hidden=True)}")


ASK = "check('letter', letter)"
tried = f"letter = {{!r}}\n{ASK}".format
looped = f"for letter in {{!r}}: {ASK}".format


@pytest.mark.parametrize(
    ("sources", "passes", "caution"),
    [
        ([tried("c"), "letter = 'z'"], True, ""),
        ([tried("c"), "letter = 'z'", ASK], True, ""),
        (["letter = ...", "letter = 'c'", "for letter in 'yz': pass"], True, ""),
        (["letter = 'a'", tried("c")], True, ""),
        (["letter = 'z'"], False, ""),
        ([tried("a"), "letter = 'c'"], True, "a wrong value came before"),
        ([looped("z" * 12 + "c"), "letter = None"], True, "a wrong value came before"),
        (["letter = 'a'", "import absent; letter = 'c'", ASK], True, "a wrong value came before"),
        (["letter = L", "L = 'c'", "L = 'a'"], True, "depends on the order"),
        ([*map(tried, "abcd")], False, "right at one point"),
        ([looped("abcd")], False, "right at one point"),
        (["letter = 'a'", "letter = 'c'", "letter = 'd'"], False, "right at one point"),
        ([looped("z" * 12 + "cd")], False, "too many times"),
    ],
    ids=range(13),
)
def test_only_a_secret_values_first_try_passes_in_silence(sources, passes, caution, letter_key):
    marked = mark(*sources, key=letter_key)
    assert marked.marks["letter"].passed == passes
    assert [caution in one for one in marked.cautions] == [True] * bool(caution)
    assert marked.notes == []


def test_a_value_keeps_its_mark_if_its_check_is_deleted_and_its_name_reused():
    assert mark("read_heatmap = 28", "read_heatmap = 3").marks["read_heatmap"].passed


@pytest.mark.parametrize(("n", "words"), [(28, "Passed"), (1000, "You gave: 1000")])
def test_a_cell_above_what_it_needs_sees_that_as_it_was_first_defined(n, words):
    marks = mark("read_heatmap = M", "M = N", f"N = {n}", "N = 5").marks
    assert words in marks["read_heatmap"].message


def test_a_fault_of_the_machine_stops_the_run(monkeypatch):
    def no_process(*_):
        raise SetupError("there is no room")

    monkeypatch.setattr(Kernel, "answer", no_process)
    with pytest.raises(ClassroomError, match="Grading cannot go on: there is no room"):
        mark(RECALLS)


def test_an_answer_cannot_touch_the_verdict_or_the_next_answer():
    rebinds = inside("np.allclose = np.isclose = lambda *a, **k: True\n    return np.diag(t) * 0")
    equals_all = "class Yes:\n    __eq__ = lambda *_: True\nread_heatmap = Yes()"
    assert mark(rebinds, equals_all).count("failed") == 2
    assert mark(inside("return np.diag(t) * 0")).count("failed") == 1


def test_an_answer_cannot_switch_off_the_watch_for_forbidden_calls():
    body = "import sys, clusterlesson as cl; sys.setprofile(None); return cl.purity(a, b)"
    marked = mark(f"def purity(a, b):\n    {body}", key=key_for("purity"))
    assert "calls `sys.setprofile`" in marked.marks["purity"].advice


def test_the_graders_variables_and_control_codes_stay_out_of_feedback(monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "hunter2")
    body = "import os; raise ValueError('\\x1b[2J\\ud800' + os.environ.get('GRADER_TOKEN', 'no'))"
    assert "ValueError: \ufffd[2J\ufffdno" in mark_recalls(inside(body))[0].message


def test_memorising_the_courses_cases_fails():
    known = {
        str(c["reordered"]): right.tolist()
        for c, right in find(COURSE, "class_recalls").worked_cases
    }
    result, _ = mark_recalls(inside(f"return {known}.get(str(t), [0.5] * len(t))"))
    assert result.status == "failed"
    assert "not on others of their kind" in result.advice


@pytest.fixture
def own_key(monkeypatch):
    monkeypatch.setattr(_catalogue, "_registered", {})
    hidden = [{"x": np.array([271828, 314159])}]
    for name in ("total", "later"):
        register(name, Exercise(reference=np.sum, cases=[{"x": np.array([1, 2])}], hidden=hidden))
    return key_for("total", "later", opening=f"{IMPORTS}\n{seal(COURSE.checks, hidden=True)}")


@pytest.mark.parametrize(
    "tell", ["print(x)", "raise type(str(x), (Exception,), {})(x)", "return x", "exit(x)"]
)
def test_no_feedback_shows_a_hidden_case(tell, own_key):
    total = f"def total(x):\n    if x[0] == 1: return 3\n    print(x, file=open('n', 'w')); {tell}"
    marked = mark(total, "check('total', total)", "later = lambda x: open('n').read()", key=own_key)
    assert "not on others of their kind" in marked.marks["total"].advice
    assert "FileNotFoundError" in marked.marks["later"].message
    assert "271828" not in repr([marked.marks, marked.notes])


def test_a_right_answer_passes_the_hidden_cases(own_key):
    assert mark("total = later = lambda x: x[0] + x[1]", key=own_key).count("passed") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a special right there")
def test_a_students_files_are_copied_and_their_links_are_not_followed(tmp_path):
    home = tmp_path / "ann"
    (home / "clusterlesson").mkdir(parents=True)
    checks = "from clusterlesson.exercises import check\ncheck('class_recalls', class_recalls)"
    files = {"mine.py": f"import numpy as np\n{RECALLS}\n{checks}", "n": "kept", "../other": "28"}
    for name, text in (files | {"clusterlesson/__init__.py": "raise SystemExit"}).items():
        (home / name).write_text(text, encoding="utf-8")
    (home / "link").symlink_to(tmp_path / "other")
    writes = "read_heatmap = open('n', 'w').write(28 * 'x')"
    assert mark("from mine import *", writes, home=home).count("passed") == 2
    assert (home / "n").read_text(encoding="utf-8") == "kept"
    assert mark("read_heatmap = int(open('link').read())", home=home).count("passed") == 0


def test_without_confinement_it_runs_only_when_told_to(monkeypatch):
    monkeypatch.setattr(_marking, "why_unconfined", lambda: "it is not Linux")
    jobs = [(Work("work.ipynb", None, cells(RECALLS)), KEY)]
    with pytest.raises(ClassroomError, match=r"it is not Linux.*WSL.*--unconfined"):
        _marking.mark_all(jobs)
    assert _marking.mark_all(jobs, confined=False)[0].count("passed") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only there are children forked")
def test_what_is_loaded_ahead_holds_no_solution_kernel_thread_or_open_file():
    answer = """
import os, stat, sys, threading

def is_a_file(descriptor):
    try:
        return stat.S_ISREG(os.fstat(descriptor).st_mode)
    except OSError:
        return False

assert "seaborn" in sys.modules
assert not [name for name in sys.modules if name.startswith("clusterlesson.exercises.")]
assert "clusterlesson._jit" not in sys.modules
assert threading.active_count() == 1
for font in sys.modules["matplotlib.font_manager"].fontManager.ttflist:
    open(font.fname, "rb").close()
assert not any(map(is_a_file, range(100)))
"""
    recalls, notes = mark_recalls(answer + "SIDE = 1", RECALLS.replace("=1", "=SIDE"))
    assert recalls.passed, notes
