"""Find the groups that valleys separate, and test whether clusters are such groups."""

from ._estimator import ValleyClustering
from ._line import Valley as Valley
from ._line import valley_p as valley_p
from ._pieces import FEWEST_ROWS as FEWEST_ROWS
from ._sample import checked_rows as checked_rows
from ._search import LADDER as LADDER
from ._separation import Separation, separation
from ._separation import find_valleys as find_valleys
from ._separation import valleys_of as valleys_of

__all__ = ["Separation", "ValleyClustering", "separation"]
