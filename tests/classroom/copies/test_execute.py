import json
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from clusterlesson.classroom.copies import _execute
from clusterlesson.classroom.copies._execute import ExecutionError, execute, tidy_streams
from clusterlesson.course import used_stand_in
from clusterlesson.datasets import STAND_IN_KEY


def notebook_of(*sources):
    return new_notebook(cells=[new_code_cell(source) for source in sources])


def printed(text, name="stdout"):
    return new_output("stream", name=name, text=text)


@pytest.mark.slow
def test_the_kernel_is_this_python_in_a_folder_that_is_then_removed(tmp_path, monkeypatch):
    other = tmp_path / "kernels" / "python3"
    other.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    notebook = notebook_of("import os, sys; print(sys.executable); print(os.getcwd())")
    execute(notebook, "lesson")
    python, folder = notebook.cells[0].outputs[0].text.splitlines()
    assert python == sys.executable
    assert not Path(folder).exists()


def test_the_loop_that_windows_needs_is_asked_for(monkeypatch):
    asked = []
    monkeypatch.setattr(_execute, "ensure_event_loop", lambda **options: asked.append(options))
    monkeypatch.setattr(_execute.NotebookClient, "execute", lambda *_, **__: asked.append("ran"))
    execute(notebook_of("1"), "lesson")
    assert asked == [{"prefer_selector_loop": True}, "ran"]


@pytest.mark.slow
def test_a_kernel_that_dies_is_traced_to_its_cell():
    with pytest.raises(ExecutionError, match="lesson failed in code cell 2: the kernel died"):
        execute(notebook_of("1", "import os; os._exit(1)", "3"), "lesson")


def test_streams_are_joined_in_order_with_progress_bars_resolved():
    figure = new_output("display_data", {"text/plain": "figure"})
    outputs = [
        printed("a\n\r 0%"),
        printed("\r100%\n"),
        figure,
        printed("b"),
        printed("c", "stderr"),
    ]
    assert tidy_streams(outputs) == [printed("a\n100%\n"), *outputs[2:]]
    assert tidy_streams([printed("\r 50%\r    \r")]) == []


def test_a_stand_in_is_known_by_its_mark_and_not_by_words():
    notebook = notebook_of("load()")
    notebook.cells[0].outputs = [printed("NOTE: using a stand-in")]
    assert not used_stand_in(notebook)
    notebook.cells[0].outputs = [new_output("display_data", metadata={STAND_IN_KEY: "digits"})]
    assert used_stand_in(notebook)
