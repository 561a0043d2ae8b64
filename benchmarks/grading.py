"""`clusterlesson grade` on 60 generated submissions of lesson 1, whose marks are known."""

import copy
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
import pandas as pd

from clusterlesson.classroom.checking import without_boundaries
from clusterlesson.classroom.copies import read_notebook
from clusterlesson.course import COURSE

from .race import Line, duration

STUDENTS = 60
MOST_SECONDS = 400
MOST_SECONDS_AGAIN = 10
WRONG_SHARE = 0.3
# For each exercise in turn, a piece of its solution and the wrong things to put in its place.
SLIPS = [
    ("reordered.sum(axis=1)", ["reordered.sum(axis=0)"] * 3 + ["reordered.sum()", "len(A)"]),
    (", maximize=True)", [")", ".T, maximize=True)", ", maximize=True"]),
    ("table[rows, columns].sum()", ["table.max(axis=0).sum()", "np.trace(table)", "rows.total"]),
    ("10 + 11 + 7", ["...", "50", "12 + 7"]),
]


def write_class(folder: Path) -> dict[str, int]:
    """Whole lessons with their outputs, as students hand them in. Returns each one's total."""
    lesson, rng = read_notebook(COURSE.lesson_paths()[0]), random.Random(0)
    totals = {}
    for number in range(STUDENTS):
        notebook, name = copy.deepcopy(lesson), f"student {number:02}"
        answers = [cell for cell in notebook.cells if "solution" in cell.metadata.get("tags", [])]
        totals[name] = len(answers)
        for cell, (right, wrongs) in zip(answers, SLIPS, strict=True):
            cell.source = without_boundaries(cell.source)
            if number % 30 == 0 and cell is answers[0]:
                cell.source = cell.source.replace("return", "while True: pass\n    return")
            elif rng.random() < WRONG_SHARE:
                cell.source = cell.source.replace(right, rng.choice(wrongs))
            else:
                continue
            totals[name] -= 1
        nbformat.write(notebook, folder / f"{name}.ipynb")
    return totals


def grading() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        totals = write_class(Path(folder))
        command = [sys.executable, "-m", "clusterlesson", "grade", "."]
        seconds = []
        for _ in range(2):  # the second time, nothing has changed
            start = time.perf_counter()
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
            seconds.append(time.perf_counter() - start)
        took, again = seconds
        marks = pd.read_csv(Path(folder, "grades.csv"), index_col="student")["total"]
    right = sum(marks[name] == total for name, total in totals.items())
    yield Line(
        f"`clusterlesson grade`, {STUDENTS} submissions of lesson 1",
        duration(took),
        "",
        f"{right} totals as expected",
        f"≤ {MOST_SECONDS} s",
        took <= MOST_SECONDS and right == STUDENTS,
    )
    target = f"≤ {MOST_SECONDS_AGAIN} s"
    yield Line("The same again", duration(again), "", "", target, again <= MOST_SECONDS_AGAIN)
