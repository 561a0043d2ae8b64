"""The rule of grading, on generated notebooks: what passes in a real kernel gets its mark."""

import random
import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from clusterlesson.classroom.checking import STATUS_KEY, seal
from clusterlesson.classroom.copies import Key, cells_of, execute
from clusterlesson.classroom.grading._marking import mark_all
from clusterlesson.classroom.grading._submissions import Work
from clusterlesson.classroom.runner import why_unconfined
from clusterlesson.course import COURSE
from clusterlesson.exercises import Exercise, register

OPENING = """\
import json, pathlib
import numpy as np
from clusterlesson.exercises import check
box, Z = {"n": 0}, np.zeros((1, 1))
def current(): return int(box["n"] + Z.sum() + int(pathlib.Path("n").read_text()))
pathlib.Path("n").write_text("0");"""
# Each adds 1 to `current()`, by a way that no reading of the names would show.
STEPS = [
    "alias = box; alias.update(n=alias['n'] + 1)",
    "for column in Z.T: column += 1",
    "view = Z[0]\nview[0] += 1",
    "np.add(Z, 1, out=Z);",
    "kept = int(open('n').read())\nwith open('n', 'w') as file: json.dump(kept + 1, file)",
    "exec('box[\"n\"] += 1')",
    "globals()['bo' + 'x']['n'] += 1",
    "def bump(d): d['n'] += 1\n_ = [bump(box)]",
    "%time box['n'] += 1",
    "%%timeit -n1 -r1\nbox['n'] += 1\nZ = None",
]
NOISE = ["1 / 0", "undefined", "not python(", "%matplotlib inline", "print(current())"]
# Jupyter never reaches the step in any of these.
NOISE += ["1 / 0\nZ += 1", "Z += 1\nnot python(", "raise ValueError; Z -= 1"]
EXERCISES = 4


def generated(rng):
    """Exercise i asks for 3 * i + 3, as a value or from a function. Some answers are one out."""
    cells, count = [OPENING], 0
    for i in range(EXERCISES):
        wanted = 3 * i + 3 + rng.choice([0, 0, -1, 1])
        cells += [*rng.choices(STEPS, k=wanted - count), rng.choice(NOISE)]
        count = wanted
        cells.append(f"def a{i}(x): return x + current()" if i % 2 else f"a{i} = current()")
        cells.append(f"check('a{i}', a{i})")
        cells.append(rng.choice([f"for a{i} in range(100, 102): pass", f"del a{i}", "pass"]))
    return cells


@pytest.mark.slow
def test_marks_and_quoted_values_are_the_kernels():
    for i in range(EXERCISES):
        function = {"reference": lambda x, i=i: x + 3 * i + 3, "cases": [{"x": 0}]}
        register(f"a{i}", Exercise(**function) if i % 2 else Exercise(reference=3 * i + 3))
    sealed = seal(COURSE.checks, hidden=True)
    asked = [f"a{i} = ...\ncheck('a{i}', a{i})" for i in range(EXERCISES)]
    key = Key(COURSE, "key", cells_of(new_notebook(cells=[*map(new_code_cell, [sealed, *asked])])))
    rng = random.Random(0)
    notebooks = [[*map(new_code_cell, generated(rng))] for _ in range(12)]
    in_turn = new_notebook(cells=[new_code_cell(sealed)])
    in_turn.cells += [cell for cells in notebooks for cell in cells]
    execute(in_turn, "generated", allow_errors=True)

    jobs = [(Work("work", cells=cells_of({"cells": cells})), key) for cells in notebooks]
    seen = set()
    for cells, marked in zip(notebooks, mark_all(jobs, confined=not why_unconfined()), strict=True):
        shown = [cell.outputs[-1] for cell in cells if cell.source.startswith("check(")]
        for output, mark in zip(shown, marked.marks.values(), strict=True):
            seen.add(mark.status)
            assert mark.passed or output.metadata[STATUS_KEY] == "failed"
            if not mark.passed:
                gave = re.search("You gave: .*", output.data["text/plain"])[0]
                assert gave in mark.message
    assert seen == {"passed", "failed"}
