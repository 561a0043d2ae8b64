"""A child keeps to its limits, serves one answer, and is not believed."""

import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from clusterlesson.classroom.runner import Kernel, Sandbox, _child, _launch
from clusterlesson.classroom.runner._child import Stop, Stopped

THREADS = """
import threading, time
for _ in range(300):
    threading.Thread(target=time.sleep, args=[600]).start()
"""
# The code finds the pipe for replies, as a dishonest answer would.
FORGE = """
import sys
frame = sys._getframe()
while "replies" not in frame.f_locals:
    frame = frame.f_back
frame.f_locals["replies"].write({!r} + b"\\n")
"""


@contextmanager
def statements(*sources):
    """What `f` stands for after them."""
    with Kernel(Sandbox(confined=False)) as kernel:
        for source in sources:
            assert kernel.run(source).error is None
        with kernel.answer(kernel.keep("", "f").kept[0]) as answer:
            yield answer


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("while True: pass", Stop.TIME),
        ("import time; time.sleep(600)", Stop.TIME),
        (THREADS, Stop.MEMORY),
        ("import os; os._exit(0)", Stop.DIED),
        (FORGE.format(b"cos\nsystem\n(S'true'\ntR."), Stop.DIED),
        (FORGE.format(b'{"dict": [[["error", null], ["right", true]]]}'), Stop.DIED),
        (FORGE.format(b'{"dict": [[["error", null], ["printed", 1]]]}'), Stop.DIED),
    ],
    ids=["loop", "sleep", "threads", "exit", "pickle", "verdict", "type"],
)
def test_a_child_that_gives_no_true_reply_is_replaced(code, why, monkeypatch):
    with statements(f"import os\nf = lambda n: exec({code!r}) if n else os.getpid()") as answer:
        first = answer.call({"n": 0}).got
        with monkeypatch.context() as patch, pytest.raises(Stopped) as stopped:
            patch.setattr(_child, "CALL_SECONDS", 0.2 if why is Stop.TIME else 10)
            answer.call({"n": 1})
        assert stopped.value.why is why
        assert not psutil.pid_exists(first)
        assert answer.call({"n": 0}).got != first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts what is written")
def test_endless_writing_is_stopped(monkeypatch):
    monkeypatch.setattr(_child, "MOST_BYTES", 2**29)
    code = "while True: open('/dev/null', 'wb').write(bytes(10**6))"
    with Kernel(Sandbox(confined=False)) as kernel:
        kernel.run("x = 1")
        with pytest.raises(Stopped) as stopped:
            kernel.run(f"x = 2\n{code}")
        assert stopped.value.why is Stop.DISK
        assert kernel.run("assert x == 1").error is None  # as if it had never run


def test_a_value_that_cannot_cross_is_described():
    with statements("def f():\n    ring = []\n    ring.append(ring)\n    return ring") as answer:
        assert "a list that is too large or odd" in repr(answer.call({}).got)


def test_an_edit_holds_for_one_call():
    with statements("def g(): return 1", "def f(): return g()") as answer:
        assert [function.name for function in answer.functions] == ["f", "g"]
        edits = {1: "def edited():\n    return two\n"}
        assert answer.call({}, edits=edits, names={"two": 2}).got == 2
        assert answer.call({}).got == 1


@pytest.mark.slow
def test_children_are_fresh_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(_launch, "CAN_FORK", False)
    monkeypatch.setattr(_launch, "_sources", {})
    for _ in range(2):
        with statements("import sys", "sys.n = getattr(sys, 'n', 0) + 1", "f = sys.n") as answer:
            assert answer.value() == 1
    with _launch._sources[os.getpid()].process as spare:
        spare.kill()


@pytest.mark.slow
@pytest.mark.parametrize("can_fork", {False, _launch.CAN_FORK})
def test_a_runaway_ends_when_its_parent_is_killed(can_fork):
    program = f"""
import os
from clusterlesson.classroom.runner import Answer, _launch
_launch.CAN_FORK = {can_fork}
def f(forever):
    while forever: pass
    return os.getpid()
with Answer.of_object(f) as answer:
    print(answer.call(dict(forever=False)).got, flush=True)
    answer.call(dict(forever=True))
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    _, left = psutil.wait_procs(family, timeout=60)
    assert child in family
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
