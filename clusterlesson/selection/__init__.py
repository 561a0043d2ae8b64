"""Choose the number of clusters without looking at any labels."""

from ._choice import choose_k
from ._scores import score_k

__all__ = ["choose_k", "score_k"]
