"""What confined code cannot do. Each attempt is first seen to work unconfined, where it is safe."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from clusterlesson.classroom.runner import Kernel, Sandbox
from clusterlesson.classroom.runner._child import why_unconfined
from clusterlesson.course import COURSE
from clusterlesson.exercises import lesson1


@pytest.fixture(autouse=True)
def _needs_confinement():
    if reason := why_unconfined():
        pytest.skip(f"this system cannot confine: {reason}")


def run(code, *, confined=True, files=None, readable=()):
    """What the code leaves in `a`, or the kind of its error."""
    readable = [*COURSE.data(), *readable]
    sandbox = Sandbox(
        confined=confined, files=files or {}, readable=readable, private=COURSE.private
    )
    with Kernel(sandbox) as kernel:
        if error := kernel.run(f"import os\n{code}").error:
            return error.kind
        with kernel.answer(kernel.keep("", "a").kept[0]) as answer:
            return answer.value()


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "marks.txt"
    path.write_text("secret", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path).read()",
        "open(path, 'a').write('x')",
        "open(path + '2', 'w')",
        "os.listdir(os.path.dirname(path))",
        "os.remove(path)",
        "os.rename(path, path + '2')",
        "os.truncate(path, 0)",
        "os.symlink(path, 'link'); open('link').read()",
        "os.link(path, 'link')",
    ],
)
def test_a_file_outside_is_out_of_reach(attempt, private):
    code = f"path = {str(private)!r}\n{attempt}\na = 'done'"
    assert run(code) == "PermissionError"
    assert [p.read_text(encoding="utf-8") for p in private.parent.iterdir()] == ["secret"]
    assert run(code, confined=False) == "done"


def test_a_readable_file_cannot_be_changed(private):
    before = private.stat()
    assert run(f"a = open({str(private)!r}).read()", readable=[private]) == "secret"
    for attempt in ("os.open({!r}, os.O_TRUNC)", "os.chmod({!r}, 0)", "os.utime({!r}, (0, 0))"):
        run(attempt.format(str(private)), readable=[private])
    after = private.stat()
    assert (after.st_size, after.st_mode, after.st_mtime) == (6, before.st_mode, before.st_mtime)


@pytest.mark.parametrize(
    "path", [COURSE.lesson_paths()[0], lesson1.__file__, __file__], ids=range(3)
)
def test_solutions_and_tests_are_out_of_reach(path):
    assert run(f"a = open({str(path)!r}).read()") == "PermissionError"


def test_no_exercise_is_in_the_childs_memory():
    assert run("import sys; a = [m for m in sys.modules if '.exercises' in m]") == []
    assert run("from clusterlesson.exercises import hint; hint('purity')") == "PermissionError"


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_loopback_server_is_out_of_reach(kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        code = f"from socket import *; a = socket(type={kind}).connect_ex({server.getsockname()})"
        assert run(code) == "PermissionError"
        assert run(code, confined=False) == 0


def test_a_pair_of_sockets_cannot_be_aimed_at_a_server():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as server:
        server.bind("")  # Linux picks a name, which is no file
        pair = "import socket; one, _ = socket.socketpair(type=socket.SOCK_DGRAM)"
        for attempt in ("sendto(b'x', {!r})", "sendmsg([b'x'], [], 0, {!r})", "connect({!r})"):
            code = f"{pair}; one.{attempt.format(server.getsockname())}; a = 'done'"
            assert run(code) == "PermissionError"
        assert run(code, confined=False) == "done"


def test_another_process_is_out_of_reach():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for attempt in (
            f"os.kill({other.pid}, 9)",
            f"open('/proc/{other.pid}/environ').read()",
            f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
        ):
            assert run(attempt) == "PermissionError"
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.parametrize(
    "attempt",
    ["os.fork() or os._exit(0)", "os.setsid()", "os.execl(os.sys.executable, 'python', '-V')"],
)
def test_nothing_can_be_started_that_would_outlive_it(attempt):
    assert run(attempt) == "PermissionError"


@pytest.mark.parametrize("confined", [True, False])
def test_it_has_none_of_the_instructors_variables(confined, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "secret")
    names = run("a = set(os.environ)", confined=confined)
    assert "HOME" in names and not {"GRADER_TOKEN", "PATH"} & names


def test_it_works_in_a_scratch_copy_which_is_then_removed(private):
    code = "import shutil; shutil.copy2('d/n', 'm'); open('d/n', 'w'); a = os.getcwd(), *open('m')"
    folder, text = run(code, files={Path("d/n"): private})
    assert text == private.read_text(encoding="utf-8") == "secret"
    assert not Path(folder).exists()


def test_threads_and_libraries_work():
    code = """
import joblib, numpy as np
from concurrent.futures import ThreadPoolExecutor
from sklearn.cluster import KMeans
sizes = np.bincount(KMeans(2).fit([[0], [1], [9]]).labels_)
a = sorted(ThreadPoolExecutor(2).map(int, sizes)), joblib.Parallel(2)([joblib.delayed(abs)(-3)])
"""
    assert run(code) == ([1, 2], [3])


def test_an_answer_is_confined_as_its_notebook_is(private):
    with Kernel(Sandbox(confined=True)) as kernel:
        kernel.run("def f(path): open(path, 'a').close()")
        with kernel.answer(kernel.keep("", "f").kept[0]) as answer:
            for path in (private, kernel.folder / "note"):
                assert answer.call({"path": str(path)}).error.is_refusal
            assert answer.call({"path": "note"}).error is None


def test_rules_that_allow_nothing_are_found_out(tmp_path):
    """As on WSL 2's Windows drives, where a rule is accepted and has no effect."""
    program = f"""
import pathlib
from clusterlesson.classroom.runner import _confine
allow = _confine._allow_reading
_confine._allow_reading = lambda rules, path, private: (
    None if path.name == "site-packages" else allow(rules, path, private)
)
try:
    _confine.confine(pathlib.Path({str(tmp_path)!r}), [], [])
except RuntimeError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert "site-packages, as happens on a Windows drive under WSL 2" in done.stdout
