import json
import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

import clusterlesson as cl
from clusterlesson.datasets import DEFAULT_MODEL, DataError, _model, locate_model

# The cosines that sentence-transformers, on PyTorch, publishes for this model.
PUBLISHED = {
    ("The new movie is awesome", "The new movie is so great"): 0.8939,
    ("The cat sits outside", "The cat plays in the garden"): 0.6788,
    ("I love pasta", "Do you like pizza?"): 0.5096,
}


def test_cosines_are_those_of_the_reference_implementation(embedder):
    first, second = (embedder.transform(side) for side in zip(*PUBLISHED, strict=True))
    assert first.shape == (3, 384)
    np.testing.assert_allclose((first * second).sum(axis=1), list(PUBLISHED.values()), atol=1e-4)


def test_a_row_depends_on_its_own_document_alone(embedder):
    rows = embedder.transform(pd.Series(["a cat", "", "dogs bark " * 500, " \n"]))
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), [1, 0, 1, 0])
    assert np.array_equal(rows[:1], embedder.transform(["a cat"]))


def test_max_tokens_reads_only_the_start(embedder):
    rows = cl.make_embedder(max_tokens=4).transform(["red wine", "red wine and fast cars"])
    assert np.array_equal(rows[0], rows[1])
    long = ["word " * 600]  # more than the model has positions for
    assert np.array_equal(
        cl.make_embedder(max_tokens=1000).transform(long), embedder.transform(long)
    )


@pytest.mark.parametrize("gap", [" ", " " * 20_000])
def test_a_long_text_is_the_mean_of_its_pieces(embedder, gap):
    start, end = "red wine " * 63, "fast car " * 20  # 126 tokens fill a piece
    whole, first, second = embedder.transform([start + gap + end, start, end])
    mean = 126 * first + 40 * second
    np.testing.assert_allclose(whole, mean / np.linalg.norm(mean), atol=1e-6)


def model_folder(folder, files):
    """The default model's two files, as `fetch --model` keeps them, and any others."""
    for name, path in zip(["onnx/model.onnx", "tokenizer.json"], locate_model(), strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)  # on Windows, a link needs a special right
    for name, settings in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(settings), encoding="utf-8")
    return folder


def test_a_model_kept_in_the_data_folder_gives_the_same_rows(embedder, tmp_path, monkeypatch):
    long = ["red wine " * 70 + "fast car"]
    expected = embedder.transform(long)
    kept = model_folder(tmp_path / "models" / DEFAULT_MODEL, {})
    monkeypatch.setenv("CLUSTERLESSON_DATA", str(tmp_path))
    assert locate_model()[1].parent == kept
    assert np.array_equal(embedder.transform(long), expected)


def test_pooling_and_the_limit_come_from_the_models_files(embedder, tmp_path):
    from onnxruntime import InferenceSession

    pooling = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    files = {"1_Pooling/config.json": pooling, "sentence_bert_config.json": {"max_seq_length": 3}}
    row = cl.make_embedder(model_folder(tmp_path, files)).transform(["a b"])[0]

    ids = np.array([[101, 1037, 102], [101, 1038, 102]])  # [CLS] a [SEP], and [CLS] b [SEP]
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    first_tokens = InferenceSession(str(locate_model()[0])).run(None, feed)[0][:, 0]
    np.testing.assert_allclose(row, normalize([normalize(first_tokens).sum(axis=0)])[0], atol=1e-5)


def test_an_unknown_pooling_is_refused(embedder, tmp_path):
    files = {"1_Pooling/config.json": {"pooling_mode": "weightedmean"}}
    with pytest.raises(DataError, match="pools by weightedmean"):
        cl.make_embedder(model_folder(tmp_path, files)).fit()


def test_the_hub_is_asked_for_one_revision_or_for_a_models_settings(embedder, monkeypatch):
    asked = {}

    def download(name, part, revision=None):
        asked[name, part] = revision
        return part

    monkeypatch.setenv("CLUSTERLESSON_OFFLINE", "0")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    _model._from_hub(DEFAULT_MODEL, download=True)
    assert [len(revision) for revision in asked.values()] == [40, 40]
    locate_model("some/model")
    assert ("some/model", "1_Pooling/config.json") in asked


def test_it_works_from_a_folder_in_a_pipeline(embedder):
    from_folder = cl.make_embedder(locate_model()[1].parent).set_output(transform="pandas")
    pipeline = clone(make_pipeline(from_folder, cl.SphericalKMeans(2, random_state=0)))
    pipeline.fit(["red wine", "a fast car", "a glass of beer", "an old truck"])
    cider, bus = pickle.loads(pickle.dumps(pipeline)).predict(["cider", "a bus"])
    assert pipeline[-1].labels_.tolist() == [cider, bus, cider, bus]


@pytest.mark.parametrize(("documents", "message"), [([None], "row 0"), ("text", "a list of")])
def test_bad_documents_are_named(documents, message):
    with pytest.raises(ValueError, match=message):
        cl.make_embedder().transform(documents)


def test_offline_never_asks_the_hub(embedder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: pytest.fail("asked"))
    with pytest.raises(DataError, match=r"some/model is not on this.*CLUSTERLESSON_OFFLINE"):
        cl.make_embedder("some/model").fit()


def test_a_damaged_model_is_named(embedder, tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_bytes(b"junk")
    with pytest.raises(DataError, match="is damaged"):
        cl.make_embedder(tmp_path).fit()
