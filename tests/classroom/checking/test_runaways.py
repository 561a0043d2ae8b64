"""Whatever an answer does, the kernel lives on."""

import importlib
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from clusterlesson.classroom.runner import _child
from clusterlesson.classroom.runner._launch import CAN_FORK, warm_up
from clusterlesson.exercises import check

RUNAWAYS = {
    "def f(X):\n  while 1:\n    try:\n      while 1: pass\n    except: pass": "did not finish",
    "def f(X):\n    while True: X = np.concatenate([X, X])": "too much memory",
    "def f(X):\n    import os; os._exit(0)": "ended the Python process",
}
MORE_RUNAWAYS = {
    "def f(X):\n    while True: pass": "did not finish",
    "import functools\ndef g(n, X):\n    while n: pass\nf = functools.partial(g, 1)": "did not "
    "finish",
    "def f(X): return np.convolve(np.ones(5_000_000), np.ones(5_000_000))": "did not finish",
    "def f(X): return 9**9**9**len(X)": "did not finish",
    "def f(X): return np.ones((30_000, 30_000))": "too much memory",
    "def f(X): exit()": "calls `exit`",
    "def f(X): return input()": "waits for `input`",
}


@pytest.mark.parametrize(("cell", "words"), RUNAWAYS.items(), ids=RUNAWAYS.values())
def test_a_runaway_is_stopped_and_the_next_check_works(cell, words, notebook, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(_child, "CALL_SECONDS", 0.2 if "finish" in words else 60)
        patch.setattr(_child, "MOST_BYTES", 2**29)
        result = check("count_rows", notebook(cell)["f"])
    assert result.runaway
    assert words in result.advice
    assert "X = [[0, 1], [2, 3], [4, 5]]" in result.message
    if CAN_FORK:  # elsewhere no warm process is the parent of the children
        assert psutil.Process(warm_up().process.pid).children() == []
    assert check("count_rows", lambda X: len(X))


def test_an_answer_cannot_alter_the_notebook(notebook):
    names = notebook("seen = []", "def f(X):\n    seen.append(X)\n    return len(X)")
    assert check("count_rows", names["f"])
    assert names["seen"] == []


def test_a_cached_helper_a_class_and_display_work_as_in_a_notebook(notebook):
    cell = """
    import functools

    @functools.cache
    def count(n):
        return n and 1 + count(n - 1)

    class Rows:
        def __call__(self, X):
            display(X)
            return count(len(X))
    """
    assert check("count_rows", notebook(cell)["Rows"]())


def test_what_cannot_be_copied_is_named(notebook):
    names = notebook("numbers = (n for n in [1])", "def f(X): return next(numbers)")
    result = check("count_rows", names["f"])
    assert "cannot be copied" in result.advice
    assert "generator" in result.message


def test_a_learners_own_module_is_checked_as_last_loaded(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for body, passed in [("X.size", False), ("X.shape[0]", True)]:
        (tmp_path / "my_rows.py").write_text(f"def f(X): return {body}", encoding="utf-8")
        module = importlib.reload(importlib.import_module("my_rows"))
        assert check("count_rows", module.f).passed == passed


@pytest.mark.slow
def test_a_real_kernel_survives_every_runaway_and_an_interrupt():
    manager, client = start_new_kernel()

    def run(code):
        printed = []
        reply = client.execute_interactive(
            code,
            timeout=200,
            output_hook=lambda message: printed.append(message["content"].get("text", "")),
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(printed)

    try:
        run("import numpy as np, psutil; from clusterlesson.exercises import check")
        run("from clusterlesson.classroom.runner import _child; _child.MOST_BYTES = 2**29")
        for cell, words in (RUNAWAYS | MORE_RUNAWAYS).items():
            seconds = 1 if "finish" in words else 60  # filling the memory can take over a second
            run(f"_child.CALL_SECONDS = {seconds}")
            assert words in run(f"{cell}\nprint(check('count_rows', f))"), cell
        run("_child.CALL_SECONDS = 600\ndef f(X):\n    while True: pass")
        client.execute("check('count_rows', f)")
        time.sleep(3)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=60)["content"]["ename"] == "KeyboardInterrupt"
        assert "`//`" in run(
            "def f(n, d, k): return n * d * k // 2**17\nprint(check('array_mib', f))"
        )
        assert int(run("print(psutil.Process().memory_info().rss)")) < 2**29
        assert run("print(len(psutil.Process().children()))").strip() == "1"
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
