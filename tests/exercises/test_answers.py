"""Check the labelled answers in `answers/`. Run as a script, this counts the causes named."""

import ast
import linecache
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from clusterlesson.classroom.checking._repair import _search
from clusterlesson.classroom.runner import _child
from clusterlesson.exercises import check

IMPORTS = """
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import confusion_matrix
"""


@dataclass
class Answer:
    file: str
    exercise: str
    number: int
    label: str
    outcome: str  # right, named, vague or silent
    words: str
    cells: list[str]

    def defined(self):
        """Run the cells as a kernel does, keeping their text."""
        names = {"__name__": "__main__"}
        for at, cell in enumerate(self.cells):
            file = f"<{self.file} {self.exercise} {self.number} {at}>"
            linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
            exec(compile(cell, file, "exec"), names)
        last = ast.parse(self.cells[-1]).body[-1]
        return names[last.name if isinstance(last, ast.FunctionDef) else last.targets[0].id]

    def checked(self):
        with (
            patch.object(_child, "CALL_SECONDS", 2.0),  # one of them never ends
            patch.object(_search, "_MOST_SECONDS", 10.0),  # the same advice on a slow computer
        ):
            return check(self.exercise, self.defined())

    def agrees_with(self, result):
        if self.outcome == "right":
            return result.status == "passed"
        if self.outcome == "silent":
            return result.status == "failed" and not result.advice
        return result.status == "failed" and self.words in result.advice


def read_answers():
    for file in sorted(Path(__file__).with_name("answers").glob("*.txt")):
        for section in re.split(r"^== ", file.read_text(encoding="utf-8"), flags=re.M)[1:]:
            opening, *entries = re.split(r"^-- ", section, flags=re.M)
            exercise, _, shared = opening.partition("\n")
            for number, entry in enumerate(entries):
                label, _, code = entry.partition("\n")
                outcome, words = "right", ""
                if label.startswith("wrong"):
                    judgement, _, code = code.partition("\n")
                    outcome, _, words = judgement.removeprefix("> ").partition(": ")
                    assert outcome == "silent" or (outcome in {"named", "vague"} and words), label
                cells = [IMPORTS, shared, code]
                yield Answer(file.stem, exercise, number, label, outcome, words, cells)


def as_parameter(answer):
    """Each exercise's first two answers in a file run on every change, the rest at a release."""
    marks = {0: [], 1: [pytest.mark.slow]}.get(answer.number, [pytest.mark.release])
    return pytest.param(answer, id=f"{answer.exercise}, {answer.label}", marks=marks)


@pytest.mark.parametrize("answer", [as_parameter(answer) for answer in read_answers()])
def test_an_answer_is_told_what_the_set_records(answer):
    result = answer.checked()
    assert answer.agrees_with(result), result.message


if __name__ == "__main__":
    counts = Counter()
    for answer in read_answers():
        outcome = answer.outcome if answer.agrees_with(answer.checked()) else "not as recorded"
        counts["with sight" if answer.file == "more" else "blind", outcome] += 1
    for (written, outcome), count in sorted(counts.items()):
        print(f"written {written}: {count} {outcome}")
