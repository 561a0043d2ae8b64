"""Mark the notebooks that a class hands in, and report on them."""

from ._grade import MOST_WORKERS as MOST_WORKERS
from ._grade import grade as grade
