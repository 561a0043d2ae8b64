"""read_table, which detects the layout, beside pandas.read_csv, which is told it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from clusterlesson.readers import read_table

ROWS = (100_000, 1_000_000)
COLUMNS = 20
DIALECTS = {"commas": (",", "."), "semicolons, decimal commas": (";", ",")}
_BLOCK = 20_000  # rows formatted once and repeated: writing is much slower than reading


def cases(folder: Path) -> Iterator[tuple[str, Callable[[], object], Callable[[], object]]]:
    """Write each file into `folder`, and yield a description, our call and pandas' call."""
    rng = np.random.default_rng(0)
    block = pd.DataFrame(rng.normal(size=(_BLOCK, COLUMNS)).round(4)).add_prefix("x")
    block["species"] = rng.choice(["setosa", "versicolor", "virginica"], size=_BLOCK)
    for rows in ROWS:
        for number, (name, (sep, decimal)) in enumerate(DIALECTS.items()):
            text = block.to_csv(sep=sep, decimal=decimal, index=False, lineterminator="\n")
            header, body = text.split("\n", 1)
            path = folder / f"table-{rows}-{number}.csv"
            with path.open("w", encoding="utf-8", newline="") as file:
                file.writelines([header, "\n", *[body] * (rows // _BLOCK)])
            yield (
                f"`read_table`, {rows:,} rows × {COLUMNS} columns, {name}",
                partial(read_table, path, label="species"),
                partial(pd.read_csv, path, sep=sep, decimal=decimal),
            )
