"""Count the terms of documents in any script."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer

from .._checks import documents_of

_DEFAULT_PATTERN = CountVectorizer().token_pattern
_SEPARATORS = {code: " " for code in range(128) if not re.match(r"\w", chr(code))}
_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Scripts that put no space between words: Han, kana, Thai and Lao, Burmese, Khmer.
_UNSPACED = re.compile(
    f"([{_HAN}\u3040-\u30ff\uff66-\uff9f\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+)"
)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    r"""A word, and one letter, with their marks: Python's `\w` omits accents and vowel signs."""
    marks = "".join(c for c in map(chr, range(0x20000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"\w(?:[\w{marks}]|[\u200c\u200d](?=\w))+"), re.compile(rf"\w[{marks}]*")


def split_terms(text: str) -> list[str]:
    """Words of two characters or more; where a script has no spaces, each neighbouring pair.

    A Han character has a meaning of its own, so it also counts alone.

    >>> split_terms("a café, भारत ने, 足球队")
    ['café', 'भारत', 'ने', '足', '球', '队', '足球', '球队']
    """
    if text.isascii():  # the words of scikit-learn's pattern, found several times as fast
        return [word for word in text.translate(_SEPARATORS).split() if len(word) > 1]
    word, letter = _patterns()
    terms = []
    for at, part in enumerate(_UNSPACED.split(text)):
        if at % 2:
            terms += re.findall(f"[{_HAN}]", part)
            terms += map("".join, pairwise(letter.findall(part)))
        else:
            terms += word.findall(part)
    return terms


class TermCounter(CountVectorizer):
    """`CountVectorizer` for any script, with errors that explain gaps or a lack of terms."""

    def decode(self, doc: Any) -> Any:
        text = super().decode(doc)
        return unicodedata.normalize("NFC", text) if isinstance(text, str) else text

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        if self.tokenizer is None and self.token_pattern == _DEFAULT_PATTERN:
            return split_terms
        return super().build_tokenizer()

    def fit_transform(self, raw_documents: Any, y: None = None) -> Any:
        documents = self._documents(raw_documents)
        try:
            return super().fit_transform(documents)
        except ValueError as error:
            if not any(sign in str(error) for sign in ("empty vocabulary", "no terms remain")):
                raise
            raise ValueError(
                f"The {len(documents):,} documents have no terms at all, so the vocabulary is "
                "empty. A term is two or more letters or digits that stop_words, min_df and "
                "max_df let through. Check that the documents hold text, or relax those options."
            ) from None

    def transform(self, raw_documents: Any) -> Any:
        return super().transform(self._documents(raw_documents))

    def _documents(self, documents: Any) -> list[Any]:
        text = self.input == "content" and not (self.preprocessor or callable(self.analyzer))
        return documents_of(documents, str | bytes if text else object)
