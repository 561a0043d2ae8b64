"""What the tests of checks share."""

import linecache
import textwrap
from itertools import count

import pytest

from clusterlesson.exercises import _catalogue

IMPORTS = """
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
import clusterlesson as cl
"""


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
