import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer

import clusterlesson as cl


def random_documents(n, n_words):
    words = np.random.default_rng(0).zipf(1.3, (n, 30)) % n_words
    return [" ".join(f"w{word}" for word in row) for row in words]


@pytest.mark.parametrize(("n", "n_words"), [(25, 500), (300, 25)], ids=["wide", "tall"])
@pytest.mark.parametrize("options", [{}, {"sublinear_tf": True, "min_df": 2}])
def test_matches_an_exact_svd(n, n_words, options):
    documents = random_documents(n, n_words)
    tfidf = TfidfVectorizer(**options).fit_transform(documents)
    exact = TruncatedSVD(15, algorithm="arpack", random_state=0)
    rows = exact.fit_transform(tfidf)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    lsi = cl.make_lsi(15, **options)
    ours = lsi.fit_transform(documents)
    np.testing.assert_allclose(ours @ ours.T, rows @ rows.T, atol=1e-8)
    np.testing.assert_allclose(lsi.transform(documents), ours, atol=1e-10)
    for name in ("singular_values_", "explained_variance_", "explained_variance_ratio_"):
        np.testing.assert_allclose(getattr(lsi["svd"], name), getattr(exact, name))


def test_captures_as_much_as_the_articles_pipeline(five_groups, article_lsi, expected):
    lsi, rows = article_lsi
    tfidf = TfidfVectorizer().fit_transform(five_groups.documents)
    counts = expected["newsgroups"]["five_groups_train"]
    assert (len(lsi["vect"].vocabulary_), tfidf.nnz) == (counts["terms"], counts["nonzeros"])
    theirs = TruncatedSVD(300, random_state=0).fit(tfidf).singular_values_
    assert ((tfidf @ lsi["svd"].components_.T) ** 2).sum() >= 0.999 * (theirs**2).sum()
    components = lsi["svd"].components_
    np.testing.assert_allclose(components @ components.T, np.eye(300), atol=1e-9)
    np.testing.assert_allclose(lsi.transform(five_groups.documents[:50]), rows[:50], atol=1e-10)


def test_behaves_as_the_articles_pipeline_does():
    lsi = clone(cl.make_lsi()).set_params(svd__n_components=4)
    assert list(lsi.named_steps) == ["vect", "tfidf", "svd", "normalizer"]
    rows = lsi.fit_transform(iter(random_documents(20, 99)))
    assert rows.shape == (20, 4)
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(lsi)).transform(random_documents(20, 99)), rows
    )


@pytest.mark.parametrize(
    ("documents", "rank"),
    [(["aa bb", "bb cc", "dd"], 3), (["aa bb cc", "aa bb cc", "", "dd"], 2), (["aa"], 1)],
)
def test_too_many_components_are_capped(documents, rank):
    with pytest.warns(UserWarning, match=f"capped at {rank}"):
        rows = cl.make_lsi().fit_transform(documents)
    assert rows.shape == (len(documents), rank)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), [bool(text) for text in documents])


def test_empty_documents_stay_exactly_zero():
    rows = cl.make_lsi(5).fit_transform(["", *random_documents(40, 500), "?"])
    assert np.flatnonzero(~rows.any(axis=1)).tolist() == [0, 41]


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        (["", "a ?"], {}, "no terms at all"),
        (["the", "and"], {"stop_words": "english"}, "no terms at all"),
        (["aa", "bb"], {"min_df": 2}, "no terms at all"),
        (["aa", None], {}, "row 1 .*None"),
        (pd.DataFrame({"text": ["aa"]}), {}, "one column of texts"),
    ],
)
def test_bad_corpora_are_explained(documents, options, message):
    with pytest.raises(ValueError, match=message):
        cl.make_lsi(**options).fit(documents)


def test_an_unknown_option_lists_the_known():
    with pytest.raises(TypeError, match=r"'stopwords'.*stop_words"):
        cl.make_lsi(stopwords="english")


def test_top_terms_leave_out_what_every_cluster_shares():
    lsi = cl.make_lsi(2)
    rows = lsi.fit_transform(["the the the wine wine red", "the the the car car fast"])
    assert cl.top_terms(lsi, rows, 2).to_numpy().tolist() == [["wine", "red"], ["car", "fast"]]
    with pytest.raises(ValueError, match="rows of 2 values"):
        cl.top_terms(lsi, np.eye(3))


def test_top_terms_are_never_padded_with_another_clusters_words():
    lsi = cl.make_lsi(2)
    rows = lsi.fit_transform(["wine wine red", "car car fast"])
    assert cl.top_terms(lsi, rows, 3).to_numpy().tolist() == [
        ["wine", "red", ""],
        ["car", "fast", ""],
    ]
