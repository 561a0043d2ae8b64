"""What the suite shares: reference values, the real data, seeded properties and a small course."""

import json
import linecache
import textwrap
from itertools import count
from pathlib import Path

import matplotlib
import nbformat
import pytest
from hypothesis import HealthCheck, settings
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clusterlesson import datasets, make_embedder, make_lsi
from clusterlesson.classroom.checking import _catalogue
from clusterlesson.course import COURSE

SOLUTION = "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION"
IMPORTS = """
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
import clusterlesson as cl
"""

matplotlib.use("agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def expected():
    """Results from R, coclust and scikit-learn. Each entry names its source."""
    return json.loads(Path(__file__).with_name("expected.json").read_text(encoding="utf-8"))


def _real(load):
    try:
        return load()
    except datasets.DataError as error:
        pytest.skip(f"needs a download: {error}")


@pytest.fixture(scope="session")
def five_groups():
    return _real(datasets.load_newsgroups)


@pytest.fixture(scope="session")
def zip_train():
    return _real(datasets.load_zip_train)


@pytest.fixture(scope="session")
def article_lsi(five_groups):
    """The fitted pipeline, and its rows."""
    lsi = make_lsi(300)
    return lsi, lsi.fit_transform(five_groups.documents)


@pytest.fixture(scope="session")
def embedder():
    return _real(make_embedder().fit)


@pytest.fixture
def write_lesson(tmp_path, monkeypatch):
    """Writes a lesson from cells, or from the source of code cells, and returns its path."""
    folder = tmp_path / "course"
    folder.mkdir()
    monkeypatch.setattr(COURSE, "folder", folder)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)

    def write(stem, *cells):
        number, name = stem.split("_", 1)
        opening = new_markdown_cell(f"# {int(number)}. {name.title()}\n\n**Why {name}?**")
        cells = [opening, *(new_code_cell(c) if isinstance(c, str) else c for c in cells)]
        for place, cell in enumerate(cells):
            cell.id = f"cell-{place}"
        path = folder / f"{stem}.ipynb"
        path.write_text(nbformat.writes(new_notebook(cells=cells)), encoding="utf-8")
        return path

    return write


@pytest.fixture
def course(write_lesson):
    stored = new_output("display_data", {"text/html": "<b>stored × output</b>"})
    return [
        write_lesson(
            "01_first",
            new_code_cell(SOLUTION, metadata={"tags": ["solution"]}, execution_count=1),
            new_code_cell("print(double(21))", outputs=[stored], execution_count=2),
        ),
        write_lesson("02_second", new_code_cell("6 * 9", outputs=[stored], execution_count=1)),
    ]


@pytest.fixture(scope="session")
def notebook():
    """Run cells as a kernel does, keeping their text, and return the names that they leave."""
    numbers = count()

    def notebook(*cells):
        names = {"__name__": "__main__"}
        for cell in map(textwrap.dedent, (IMPORTS, *cells)):
            file = f"<cell {next(numbers)}>"
            linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
            exec(compile(cell, file, "exec"), names)
        return names

    return notebook


@pytest.fixture(autouse=True)
def _nothing_registered(monkeypatch):
    monkeypatch.setattr(_catalogue, "_registered", {})
