"""The lessons' data.

`load_newsgroups` and `load_zip_train` look in the data folder, then download, and raise
`DataError` if both fail. `lesson_corpus` and `lesson_digits` fall back on installed data.
"""

from ._articles import (
    ARTICLE_GROUPS,
    iris_article_split,
    load_iris,
    load_newsgroups,
    load_zip_train,
)
from ._errors import DataError
from ._errors import DataMissingError as DataMissingError
from ._files import FILES as FILES
from ._files import data_folder as data_folder
from ._files import verify as verify
from ._model import DEFAULT_MODEL as DEFAULT_MODEL
from ._model import keep_model as keep_model
from ._model import locate_model as locate_model
from ._stand_ins import STAND_IN_KEY as STAND_IN_KEY
from ._stand_ins import lesson_corpus, lesson_digits, load_scipy_docstrings

__all__ = [
    "ARTICLE_GROUPS",
    "DataError",
    "iris_article_split",
    "lesson_corpus",
    "lesson_digits",
    "load_iris",
    "load_newsgroups",
    "load_scipy_docstrings",
    "load_zip_train",
]
