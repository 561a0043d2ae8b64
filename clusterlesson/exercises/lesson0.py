"""The practice exercise of the start page."""

import numpy as np

from ..classroom.checking import Exercise, Mistake

EXERCISES = {
    "count_rows": Exercise(
        cases=[{"X": np.arange(n * d).reshape(n, d)} for n, d in [(3, 2), (2, 4), (5, 3), (1, 9)]],
        reference=len,
        hints=["`X.shape` is a pair: rows, then columns.", "Return `X.shape[0]`, or `len(X)`."],
        mistakes=[
            Mistake("That is the number of columns, the features.", like=lambda X: X.shape[1]),
            Mistake("That counts every cell.", like=np.size),
            Mistake("That is the whole shape. Take its first number.", like=np.shape),
        ],
    ),
}
