"""Documents as rows to cluster."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._data import Corpus, Table
from ..comparison import describe_clusters
from ..template import read_file
from ..text import make_lsi
from ._markup import without_markup
from ._profile import shifts_of
from ._rows import MOST_TRAITS, FeatureSpace, NewRows, Profile, Rows, named_group
from ._settings import Settings
from ._words import counted, listed

_ENOUGH_FOR_RARE_TERMS = 100  # with so many documents, a term that only one has is dropped
_TERMS_IN_PROFILE = 4  # at most, for each cluster
_EXCERPT = 200  # characters


class TextRows(Rows):
    """Documents, which latent semantic indexing turns into points of length 1."""

    is_text = True
    data: Corpus

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        for name in ("columns", "roles", "scaling"):
            if getattr(settings, name) is not None:
                raise ValueError(f"{name}= is for tables, and these are documents. Leave it out.")
        self.source = corpus.cells
        group = named_group(settings, corpus, self.source)
        self._terms = {
            "stop_words": settings.stop_words,
            "min_df": 2 if len(corpus.documents) >= _ENOUGH_FOR_RARE_TERMS else 1,
        }
        self._plain = replace(corpus, documents=[*map(without_markup, corpus.documents)])
        self._lsi = make_lsi(sublinear_tf=True, **self._terms).fit(self._plain.documents)
        super().__init__(corpus, pd.DataFrame({"text": corpus.documents}), group, settings)

    def _transform(self, frame: pd.DataFrame) -> np.ndarray:
        return self._lsi.transform(frame["text"].map(without_markup))

    def is_usable(self, frame: pd.DataFrame) -> np.ndarray:
        return np.count_nonzero(self._transform(frame), axis=1) > 0

    @cached_property
    def _space(self) -> FeatureSpace:
        return FeatureSpace("topics", self._transform(self.frame), self._transform)

    def spaces_for_groups(self) -> Iterator[FeatureSpace]:
        yield self._space

    def space_for_segments(self) -> FeatureSpace:
        return self._space

    def rescaled(self, space: FeatureSpace) -> dict[str, np.ndarray]:
        return {}

    def profile(self, labels: np.ndarray) -> Profile:
        clusters = self.for_every_row(labels)
        described = describe_clusters(self._plain, clusters, noise=-1, **self._terms)
        tops = [[*filter(None, described.loc[at].iloc[1:])] for at in range(labels.max() + 1)]
        each = int(np.clip(MOST_TRAITS // len(tops), 1, _TERMS_IN_PROFILE))
        terms = list(dict.fromkeys(term for top in tops for term in top[:each]))
        places = [self._lsi["vect"].vocabulary_[term] for term in terms]
        has_term = pd.DataFrame(self._counts[:, places].toarray() > 0, columns=terms, dtype=float)
        descriptions = [[", ".join(top) or "no term stands out"] for top in tops]
        shown = has_term.groupby(labels).mean().T.map("{:.0%}".format)
        return Profile(descriptions, descriptions, shown, shifts_of(has_term, labels))

    @cached_property
    def _counts(self) -> Any:
        return self._lsi["vect"].transform(self.frame["text"].map(without_markup))

    def shown(self, positions: np.ndarray, profile: Profile) -> pd.DataFrame:
        texts = (" ".join(text.split()) for text in self.frame["text"].iloc[positions])
        excerpts = [f"{text[:_EXCERPT]}…" if len(text) > _EXCERPT else text for text in texts]
        return pd.DataFrame({"text": excerpts})

    def basis(self, groups: FeatureSpace | None, segments: FeatureSpace) -> str:
        return "Each document is a row, and the rows were compared by the words that they use."

    def treatment(self) -> pd.DataFrame:
        steps = []
        if self._plain.documents != list(self.data.documents):
            steps.append(("Ignored HTML tags and web addresses", "They are not words of the text"))
        if stop_words := self.settings.stop_words:
            which = "the commonest English words" if stop_words == "english" else "the given words"
            steps.append((f"Ignored {which} (stop words)", "They say nothing about the subject"))
        if self._terms["min_df"] > 1:
            steps.append(("Ignored words that only one document has", "They link it to no other"))
        terms = counted(self._counts.shape[1], "different word")
        topics = counted(self._space.points.shape[1], "number")
        steps += [
            (f"Counted {terms} (terms) in each document", "Documents on one subject share terms"),
            ("Gave rare terms more weight (TF-IDF)", "They say more about the subject"),
            (
                f"Reduced each document to {topics} (latent semantic indexing)",
                "Terms that are used together then count as one",
            ),
            ("Gave every document the same length", "A long one can then be like a short one"),
        ]
        index = pd.RangeIndex(1, len(steps) + 1, name="step")
        return pd.DataFrame(steps, index, ["what was done", "why"])

    def remarks(self) -> Iterator[str]:
        if not self.usable.all():
            names = listed(self.names(~self.usable))
            yield f"These have no useful term, so we set them aside with the cluster -1: {names}."
        repeats = np.flatnonzero(self.usable)[self.frame["text"].duplicated()]
        if len(repeats):
            names = listed(self.names(repeats))
            yield f"These have the same text as an earlier document. We kept them: {names}."

    def read_like(self, source: Any, options: dict[str, Any]) -> NewRows:
        if isinstance(source, Table | Corpus):
            new = source
        else:
            text = {"text": self.settings.text, "label": False}
            new = read_file(source, **text | self.reader_options(source, options))
        if not isinstance(new, Corpus):
            raise ValueError("These clusters were found in documents. Pass text= with the column.")
        return NewRows(new, pd.DataFrame({"text": new.documents}))
