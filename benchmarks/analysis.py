"""`analyse`, from a file to its report and saved clusters, against fixed limits of time."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from clusterlesson import analyse

from .race import Line, duration

LIMITS = {2000: 15, 200_000: 60}  # rows, and seconds
COLUMNS = 20


def _table(rows: int, n_groups: int) -> pd.DataFrame:
    """Round groups, with an id, a category, and 1% of the numbers missing."""
    rng = np.random.default_rng(0)
    centres = 2 * rng.normal(size=(n_groups, COLUMNS))
    X = centres[rng.integers(n_groups, size=rows)] + rng.normal(size=(rows, COLUMNS))
    frame = pd.DataFrame(X.round(3)).mask(rng.random(X.shape) < 0.01).add_prefix("x")
    return frame.assign(shop=rng.choice(["north", "south"], rows)).rename_axis("id")


def analysis() -> Iterator[Line]:
    analyse(_table(100, 2))  # loads the libraries
    for rows, limit in LIMITS.items():
        for n_groups, kind in ((1, "one cloud"), (4, "four groups")):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "table.csv")
                _table(rows, n_groups).to_csv(path)
                start = time.perf_counter()
                result = analyse(path)
                result.write_report(folder)
                result.save(folder)
                seconds = time.perf_counter() - start
            work = f"`analyse`, with its report and CSV, {rows:,} × {COLUMNS}, {kind}"
            found = f"`n_groups` is {result.n_groups}"
            met = seconds < limit and result.n_groups == n_groups and result.clusters.min() >= 0
            yield Line(work, duration(seconds), "", found, f"under {limit} s", met, seconds / limit)
