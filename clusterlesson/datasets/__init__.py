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
from ._files import DataError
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
