"""Where there is no fork, a user's own answers share a child, until one leaves a trace in it."""

import os
from pathlib import Path

import psutil
import pytest

from clusterlesson.classroom.runner import Answer, Kernel, Sandbox, Stopped, _child, _launch

pytestmark = pytest.mark.windows

# Each of these would change what a later answer does.
TRACES = [
    "np.sum = np.mean",
    "del np.argmin",
    "pd.Series.sum = lambda self: 0",
    "import builtins; builtins.total = 0",
    "np.seterr(all='raise')",
    "pd.set_option('display.precision', 1)",
    "import sklearn; sklearn.set_config(transform_output='pandas')",
    "import sys; sys.setrecursionlimit(500)",
    "import threading, time; threading.Thread(target=time.sleep, args=[600]).start()",
    "import my_helpers",
]


@pytest.fixture(scope="module", autouse=True)
def _no_fork():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_launch, "CAN_FORK", False)
        patch.setattr(_launch, "_sources", {})
        patch.setattr(_child, "_idle", {})
        yield
        for child in _child._idle.values():
            child.close()
        with _launch.warm_up().process as spare:
            spare.kill()


@pytest.fixture
def run(notebook):
    """Runs a line as an answer's body. Returns its process's id, and what it left in `result`."""

    def run(line="pass"):
        cell = f"import os\ndef f():\n    result = None\n    {line}\n    return os.getpid(), result"
        with Answer.of_object(notebook(cell)["f"]) as answer:
            outcome = answer.call({})
        assert outcome.error is None
        return outcome.got

    return run


@pytest.mark.parametrize(
    "line",
    [
        "print(np.arange(3).sum())",
        "pd.DataFrame({'a': [1, 1], 'b': [2, 3]}).groupby('a').b.mean()",
        "import scipy.constants",
        "np.random.seed(0)",
    ],
)
def test_an_ordinary_answer_leaves_the_child_fit_for_the_next(line, run):
    assert run(line)[0] == run()[0]


def test_a_seed_and_a_filter_of_warnings_end_with_their_answer(run):
    draws = set()
    for _ in range(2):
        run("import random; random.seed(0); np.random.seed(0)")
        draws |= set(run("import random; result = [random.random(), np.random.rand()]")[1])
    assert len(draws) == 4
    run("import warnings; warnings.simplefilter('error')")
    assert run("result = float(np.log(0.0))")[1] == float("-inf")


def test_a_waiting_child_holds_no_folder_or_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    child, folder = run("f.log = open('log', 'w'); result = os.getcwd()")
    assert Path(folder) == tmp_path
    assert Path(psutil.Process(child).cwd()) != tmp_path
    assert "log" not in [Path(file.path).name for file in psutil.Process(child).open_files()]


@pytest.mark.slow
@pytest.mark.parametrize("line", TRACES)
def test_a_child_with_a_trace_is_ended(line, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_helpers.py").touch()
    child, _ = run(line)
    assert not psutil.pid_exists(child)


@pytest.mark.slow
def test_a_child_that_ends_in_an_answer_or_while_waiting_is_replaced(run):
    with Answer.of_object(lambda: os._exit(0)) as answer, pytest.raises(Stopped):
        answer.call({})
    waiting = psutil.Process(run()[0])
    waiting.kill()
    assert run()[0] != waiting.pid


@pytest.mark.slow
def test_someone_elses_code_gets_a_child_of_its_own(run):
    mine, _ = run()
    with Kernel(Sandbox(confined=False)) as kernel:
        kernel.run("from os import getpid as f")
        with kernel.answer(kernel.keep("", "f").kept[0]) as answer:
            theirs = answer.call({}).got
    assert theirs != mine
    assert not psutil.pid_exists(theirs)
