"""From a curve to a number."""

import pandas as pd

STRONG_ENOUGH = 0.8


def choose_k(scores: pd.DataFrame) -> pd.Series:
    """The K that each measure in the result of `score_k` picks, or <NA> if it picks none.

    The gap picks the first K that the next does not beat by more than its own error. Prediction
    strength picks the last K that reaches 0.8. Silhouette and likelihood pick their peaks.
    """
    picks = {}
    if "gap" in scores:
        to_beat = (scores["gap"] - scores["gap_error"]).shift(-1)
        picks["gap"] = scores.index[scores["gap"] >= to_beat].min()
    if "silhouette" in scores:
        picks["silhouette"] = _peak(scores["silhouette"])
    if "strength" in scores:
        picks["strength"] = scores.index[scores["strength"] >= STRONG_ENOUGH].max()
    if "likelihood" in scores:
        picks["likelihood"] = _peak(scores["likelihood"])
    return pd.Series(picks, dtype="Int64", name="K")


def _peak(curve: pd.Series) -> float:
    """The least K with the highest value. Unlike `idxmax`, it gives NaN for a curve of NaN."""
    return curve.index[curve >= curve.max()].min()
