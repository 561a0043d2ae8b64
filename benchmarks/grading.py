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
from joblib import Parallel, cpu_count, delayed

from clusterlesson.classroom.checking import without_boundaries
from clusterlesson.classroom.copies import execute, read_notebook
from clusterlesson.classroom.grading import MOST_WORKERS
from clusterlesson.course import COURSE

from .race import Line, faster

STUDENTS = 60
ROUNDS_IN_JUPYTER = 3  # notebooks for each worker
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


def grade(folder: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "clusterlesson", "grade", "."]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def run_in_jupyter(path: Path) -> None:
    execute(read_notebook(path), path.name, allow_errors=True)


def seconds_in_jupyter(folder: Path) -> float:
    """To run the whole class with as many workers as `grade` has, estimated from a few."""
    workers = min(cpu_count(), MOST_WORKERS)
    paths = sorted(folder.glob("*.ipynb"))[1:]  # the first loops for ever
    sample = paths[: ROUNDS_IN_JUPYTER * workers]
    with Parallel(workers) as parallel:  # which shares the cores' threads among the workers
        parallel(delayed(run_in_jupyter)(path) for path in paths[:workers])  # a warm-up
        start = time.perf_counter()
        parallel(delayed(run_in_jupyter)(path) for path in sample)
    return (time.perf_counter() - start) * STUDENTS / len(sample)


def grading() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        totals = write_class(folder)
        first, again = grade(folder), grade(folder)  # the second time, nothing has changed
        marks = pd.read_csv(folder / "grades.csv", index_col="student")["total"]
        if wrong := [name for name, total in totals.items() if marks[name] != total]:
            raise AssertionError(f"These totals are not as expected: {wrong}")
        in_jupyter = seconds_in_jupyter(folder)
    work = f"`clusterlesson grade`, {STUDENTS} submissions of lesson 1"
    yield faster(work, "running them in Jupyter", [first, in_jupyter], 1)
    yield faster("the same again, with nothing changed", "the first run", [again, first], 10)
