"""Deal rows into sets."""

from collections.abc import Mapping
from numbers import Real

import numpy as np
import pandas as pd

from .._checks import whole_number


def split_sets(
    n: int, proportions: Mapping[str, float] | None = None, *, random_state: int | None = 0
) -> pd.Categorical:
    """Deal `n` rows at random into named sets; by default half train and half validation.

    `proportions` maps each name to its weight. Sizes are as near to the weights as whole rows
    allow, and the rows left over go to the largest remainders, the first name winning a tie.

    >>> split_sets(10, {"train": 0.8, "validation": 0.2}).value_counts().tolist()
    [8, 2]
    """
    n = whole_number(n, "n, the number of rows,")
    if proportions is None:
        proportions = {"train": 0.5, "validation": 0.5}
    values = list(proportions.values()) if isinstance(proportions, Mapping) else []
    if not values or not all(isinstance(v, Real) and 0 < float(v) < np.inf for v in values):
        raise ValueError(
            "proportions must map each set's name to a positive weight, as in "
            f"{{'train': 0.8, 'validation': 0.2}}, not {proportions!r}."
        )
    weights = np.array(values, float)
    exact = n * weights / weights.sum()
    sizes = exact.astype(int)
    sizes[np.argsort(sizes - exact, kind="stable")[: n - sizes.sum()]] += 1
    codes = np.repeat(np.arange(len(sizes), dtype=np.min_scalar_type(-len(sizes))), sizes)
    np.random.default_rng(random_state).shuffle(codes)
    return pd.Categorical.from_codes(codes, list(proportions))
