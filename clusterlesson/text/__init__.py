"""From documents to vectors, and from centres back to words."""

from ._lsi import make_lsi
from ._terms import top_terms

__all__ = ["make_lsi", "top_terms"]
