"""Each labelled answer in `answers/` is a test: `check` must say what the file records.

The files themselves are collected, so that pytest-xdist shares them out among the cores. Nothing is
patched: the answers meet the limits, and the search for a repair, that a student's would.
"""

import ast
import linecache
import re

import pytest

from clusterlesson.exercises import check

IMPORTS = """
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import confusion_matrix
"""


def pytest_collect_file(parent, file_path):
    if file_path.parent.name == "answers" and file_path.suffix == ".txt":
        return AnswerFile.from_parent(parent, path=file_path)
    return None


class AnswerFile(pytest.File):
    def collect(self):
        for section in re.split(r"^== ", self.path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            opening, *entries = re.split(r"^-- ", section, flags=re.M)
            exercise, _, shared = opening.partition("\n")
            for number, entry in enumerate(entries, 1):
                label, _, code = entry.partition("\n")
                record = "right"
                if label.startswith("wrong"):
                    record, _, code = code.removeprefix("> ").partition("\n")
                    assert re.fullmatch(r"silent|(named|vague): .+", record), label
                yield LabelledAnswer.from_parent(
                    self,
                    name=f"{exercise} {number}, {label}",
                    exercise=exercise,
                    record=record,
                    cells=[IMPORTS, shared, code],
                )


class LabelledAnswer(pytest.Item):
    def __init__(self, *, exercise, record, cells, **node):
        super().__init__(**node)
        self.exercise, self.record, self.cells = exercise, record, cells
        self.add_marker(pytest.mark.slow)

    def reportinfo(self):
        return self.path, None, self.name

    def defined(self):
        """Run the cells as a kernel does, keeping their text, and give the last thing defined."""
        names = {"__name__": "__main__"}
        for at, cell in enumerate(self.cells):
            file = f"<{self.path.stem} {self.name.partition(',')[0]} {at}>"
            linecache.cache[file] = (len(cell), None, cell.splitlines(keepends=True), file)
            exec(compile(cell, file, "exec"), names)
        last = ast.parse(self.cells[-1]).body[-1]
        return names[last.name if isinstance(last, ast.FunctionDef) else last.targets[0].id]

    def runtest(self):
        result = check(self.exercise, self.defined())
        outcome, _, words = self.record.partition(": ")
        has_status = result.status == ("passed" if outcome == "right" else "failed")
        has_advice = not result.advice if outcome == "silent" else words in result.advice
        if not (has_status and has_advice):
            pytest.fail(f"Recorded: {self.record}\n\n{result.message}", pytrace=False)
