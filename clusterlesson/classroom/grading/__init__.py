"""Mark the notebooks that a class hands in, and report on them."""

from ._grade import grade as grade
