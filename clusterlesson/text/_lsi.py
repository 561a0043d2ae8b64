"""Latent semantic indexing, as one scikit-learn pipeline."""

from typing import Any

from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer

from .._checks import list_rows, whole_number
from ._svd import ShortSideSVD


class TermCounter(CountVectorizer):
    """`CountVectorizer`, with errors that explain a corpus with gaps or with no terms."""

    def fit_transform(self, raw_documents: Any, y: None = None) -> Any:
        if not isinstance(raw_documents, str):
            if getattr(raw_documents, "ndim", 1) != 1:
                raise ValueError("Pass one column of texts, such as frame['text'], not a table.")
            raw_documents = list(raw_documents)
            if self.input == "content" and not (self.preprocessor or callable(self.analyzer)):
                _require_text(raw_documents)
        try:
            return super().fit_transform(raw_documents)
        except ValueError as error:
            if not any(sign in str(error) for sign in ("empty vocabulary", "no terms remain")):
                raise
            raise ValueError(
                f"The {len(raw_documents):,} documents have no terms at all, so the vocabulary is "
                "empty. A term is two or more letters or digits that stop_words, min_df and "
                "max_df let through. Check that the documents hold text, or relax those options."
            ) from None


def _require_text(documents: list[Any]) -> None:
    if gaps := [at for at, text in enumerate(documents) if not isinstance(text, str | bytes)]:
        raise ValueError(
            f"Every document must be a string, but {list_rows(gaps)} held "
            f"{documents[gaps[0]]!r}. Replace missing documents with ''."
        )


def make_lsi(
    n_components: int = 300, *, random_state: int | None = 0, **tfidf_options: Any
) -> Pipeline:
    """A pipeline from documents to rows of length 1, with steps vect, tfidf, svd and normalizer.

    `tfidf_options` are those of `TfidfVectorizer`, such as `stop_words`, `min_df` and
    `sublinear_tf`. A document with no known term becomes a row of zeros. If the corpus has fewer
    than `n_components` dimensions, the result has that many columns, with a warning.

    >>> make_lsi(2).fit_transform(["red wine", "white wine", "fast car"]).shape
    (3, 2)
    """
    whole_number(n_components, "n_components")
    vect, tfidf = TermCounter(), TfidfTransformer()
    for name, value in tfidf_options.items():
        step = tfidf if name in tfidf.get_params() else vect
        if name not in step.get_params():
            known = ", ".join(sorted(vect.get_params() | tfidf.get_params()))
            raise TypeError(f"make_lsi has no option {name!r}. The TF-IDF options are: {known}.")
        step.set_params(**{name: value})
    svd = ShortSideSVD(n_components, random_state=random_state)
    return Pipeline([("vect", vect), ("tfidf", tfidf), ("svd", svd), ("normalizer", Normalizer())])
