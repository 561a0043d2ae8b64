"""The lessons' data: the articles' own, else real data that is already installed."""

import importlib
import inspect
import re
import warnings

import numpy as np

from .._data import Corpus, Table
from ._articles import digits_table, load_newsgroups, load_zip_train
from ._files import DataError

# In the metadata of an output, this key says that stand-in data was loaded.
STAND_IN_KEY = "clusterlesson_stand_in"

_SUBPACKAGES = ("linalg", "ndimage", "signal", "special", "stats")
_SHORTEST_DOCSTRING = 200
# SciPy draws some examples' output afresh at each import, so no seed could repeat a result.
_DRAWN = re.compile(r"^array\([^()]*\) +# may vary$", re.MULTILINE)


def load_scipy_docstrings() -> Corpus:
    """The help texts of five SciPy subpackages, labelled by subpackage. Needs no download."""
    found: dict[str, tuple[str, str]] = {}  # keyed by text, so that an alias counts once
    with warnings.catch_warnings(action="ignore"):  # touching a deprecated name warns
        for subpackage in _SUBPACKAGES:
            module = importlib.import_module(f"scipy.{subpackage}")
            for name in sorted(module.__all__):
                member = getattr(module, name, None)
                text = _DRAWN.sub("", inspect.getdoc(member) or "")
                if callable(member) and len(text) >= _SHORTEST_DOCSTRING:
                    found.setdefault(text, (f"scipy.{subpackage}.{name}", subpackage))
    ids, labels = np.array(list(found.values()), object).T
    return Corpus(name="SciPy docstrings", ids=ids, labels=labels, documents=list(found))


def _notice(stand_in: str, error: DataError) -> None:
    """Print the notice. In a notebook it carries a mark, so that no program need read its words."""
    from IPython import get_ipython

    text = (
        f"NOTE: using a stand-in, {stand_in}.\n"
        f"Every step works, but the numbers differ from the article's.\n{error}"
    )
    if shell := get_ipython():
        shell.display_pub.publish({"text/plain": text}, metadata={STAND_IN_KEY: stand_in})
    else:
        print(text)


def lesson_corpus() -> Corpus:
    """The article's five newsgroups; failing that, SciPy's docstrings, with a printed notice."""
    try:
        return load_newsgroups()
    except DataError as error:
        _notice("the docstrings of five SciPy subpackages, in place of 20 Newsgroups", error)
        return load_scipy_docstrings()


def lesson_digits() -> Table:
    """The article's zip.train; failing that, scikit-learn's digits, with a printed notice."""
    try:
        return load_zip_train()
    except DataError as error:
        from sklearn.datasets import load_digits

        _notice("scikit-learn's 8 × 8 digits, in place of zip.train", error)
        return digits_table("scikit-learn digits", *load_digits(return_X_y=True))
