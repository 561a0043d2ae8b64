import sys

import pytest

from clusterlesson._lessons import lesson_paths
from clusterlesson.classroom._execute import execute
from clusterlesson.classroom._notebook import read_notebook, tags

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_a_student_copy_runs_with_nothing_filled_in(path, shell, tmp_path):
    shell(sys.executable, "-m", "clusterlesson", "lab", "--no-launch")
    notebook = read_notebook(tmp_path / "my-lessons" / path.name)
    execute(notebook, path.name)
    verdicts = [
        output.data["text/plain"]
        for cell in notebook.cells
        if "check" in tags(cell)
        for output in cell.outputs
        if "data" in output
    ]
    assert len(verdicts) == sum("check" in tags(cell) for cell in read_notebook(path).cells)
    assert [verdict for verdict in verdicts if not verdict.startswith("Not attempted")] == []
