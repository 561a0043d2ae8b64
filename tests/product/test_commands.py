"""Each command, as a user types it, in a folder whose name has a space and an accent."""

import csv
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import numpy as np
import pandas as pd
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from clusterlesson import read_table

pytestmark = [pytest.mark.slow, pytest.mark.windows]

COMMAND = [sys.executable, "-m", "clusterlesson"]
PATIENCE = 900  # seconds; only a failing test waits so long
HOMEWORK = [
    """\
from pathlib import Path
from clusterlesson.exercises import Exercise, check, register
word = Path("données.txt").read_text(encoding="utf-8")""",
    """\
register(
    "doubled",
    Exercise(reference=lambda x: 2 * x, cases=[{"x": 1}, {"x": 2}], hidden=[{"x": 7}], points=3),
)""",
    """\
def doubled(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION""",
    'check("doubled", doubled)',
]


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Week 2, Álgebra"
    folder.mkdir()
    return folder


@pytest.fixture
def start(folder, environment):
    """Starts a command in the folder. Python is left to its system's own encoding."""
    del environment["PYTHONUTF8"]
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])

    def start(*words, **streams):
        return subprocess.Popen(
            [*COMMAND, *words], cwd=folder, env=environment, stdin=subprocess.DEVNULL, **streams
        )

    return start


@pytest.fixture
def run(start):
    def run(*words):
        process = start(*words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        output, _ = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, output

    return run


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_lab_serves_a_lesson_and_saves_it(start, folder, environment):
    def ask(method, content=None):
        (record,) = Path(environment["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.json")
        server = json.loads(record.read_bytes())
        url = f"{server['url']}api/contents/{quote(lesson.name)}?token={server['token']}"
        body = content and json.dumps({"type": "notebook", "content": content}).encode()
        with build_opener(ProxyHandler({})).open(Request(url, body, method=method)) as reply:
            return json.load(reply)["content"]

    lesson, log = folder / "my-lessons" / "00_start_here.ipynb", folder / "log"
    with log.open("wb") as stream:
        lab = start("lab", "--port", "0", "--no-browser", stdout=stream, stderr=stream)
    try:
        deadline, notebook = time.monotonic() + PATIENCE, None
        while notebook is None:
            assert lab.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
            with suppress(OSError, ValueError):  # it is not listening yet
                notebook = ask("GET")
        notebook["cells"][0]["source"] = "Zoë's notes: 5 × 3 ≠ 16"
        ask("PUT", notebook)
    finally:
        for process in psutil.Process(lab.pid).children(recursive=True):
            process.kill()
        lab.kill()
        lab.wait()
    assert nbformat.read(lesson, 4).cells[0].source == "Zoë's notes: 5 × 3 ≠ 16"


def test_run_executes_a_notebook_and_writes_its_page(run, folder):
    cells = [new_markdown_cell("# Leçon"), new_code_cell("print('6 × 7 ≥', 6 * 7)")]
    nbformat.write(new_notebook(cells=cells), folder / "ma leçon.ipynb")
    run("run", "ma leçon.ipynb", "--out", "página web")
    assert "6 × 7 ≥ 42" in (folder / "página web" / "ma leçon.html").read_text(encoding="utf-8")


def test_a_homework_is_handed_out_and_graded(run, folder):
    (folder / "données.txt").write_text("été", encoding="utf-8")
    homework = new_notebook(cells=[new_code_cell(source) for source in HOMEWORK])
    nbformat.write(homework, folder / "devoir é.ipynb")
    run("handout", "devoir é.ipynb", "--out", "à donner")
    assert (folder / "à donner" / "données.txt").read_text(encoding="utf-8") == "été"

    answers = {"Zoë Ávila": "x * (len(word) - 1)", "李 明": "min(2 * x, 4)"}
    (folder / "classe").mkdir()
    for student, answer in answers.items():
        copy = nbformat.read(folder / "à donner" / "devoir é.ipynb", 4)
        (stub,) = (cell for cell in copy.cells if cell.source.startswith("def doubled"))
        stub.source = f"def doubled(x):\n    return {answer}"
        nbformat.write(copy, folder / "classe" / f"{student}.ipynb")
    run("grade", "classe", "--key", "devoir é.ipynb", "--unconfined")
    totals = {row["student"]: float(row["total"]) for row in rows(folder / "grades.csv")}
    assert totals == {"Zoë Ávila": 3, "李 明": 0}


def test_analyse_reads_a_spreadsheets_csv_and_writes_its_results(run, folder):
    rng = np.random.default_rng(0)
    sizes = np.repeat([[10, 10], [30, 30]], 40, axis=0) + rng.normal(size=(80, 2))
    table = pd.DataFrame(sizes.round(2), columns=["côté", "épaisseur"])
    table.to_csv(folder / "mes données.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    run("analyse", "mes données.csv", "--out", "résultats")
    (report,), (saved,) = ((folder / "résultats").glob(kind) for kind in ("*.html", "*.csv"))
    assert "épaisseur" in report.read_text(encoding="utf-8")
    clusters = read_table(saved, label="cluster").labels
    assert len({*clusters[:40]}) == len({*clusters[40:]}) == 1
    assert clusters[0] != clusters[40]
