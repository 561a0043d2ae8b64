import numpy as np
import pandas as pd
import pytest

from clusterlesson.readers import read_corpus, read_table, write_clusters

FRAME = pd.DataFrame(
    {
        "id": [11, 12, 13, 14],
        "a": [0.5, np.nan, 1e-7, 2.0],
        "b": pd.array([1, 2, 7, None], dtype="Int64"),
        "typed": ["1.5", "2", " 3.25", "4"],
        "flag": [True, False, True, True],
        "day": pd.to_datetime(["2024-01-02"] * 4),
        "kind": pd.Categorical([2, 10, 10, 2]),
        "text": ["one two three", "four five six", None, "seven eight nine"],
    }
)


@pytest.mark.parametrize("columns", [None, ["flag", 1]])
def test_a_frame_reads_like_its_file(save, columns):
    results = []
    for source in (FRAME, save(FRAME.to_csv(index=False))):
        with pytest.warns(UserWarning) as caught:
            table = read_table(source, label="kind", columns=columns, missing="drop")
        notes = [str(note.message).partition(": ")[2] for note in caught]
        fields = [table.X.tolist(), table.labels.tolist(), table.ids.tolist(), table.dropped]
        results.append([*fields, table.feature_names, notes])
    assert results[0] == results[1]
    assert results[0][0][0] == ([1, 0.5] if columns else [0.5, 1, 1.5])


def test_numbers_keep_every_bit_and_the_frame_is_not_shared():
    X = np.random.default_rng(0).normal(size=(50, 3))
    frame = pd.DataFrame(X.copy())
    table = read_table(frame)
    frame.iloc[:] = 0.0
    np.testing.assert_array_equal(table.X, X)
    assert table.feature_names == ["0", "1", "2"]


def test_documents_in_a_frame():
    with pytest.warns(UserWarning, match=r"1 empty document \(id: '13'\)"):
        corpus = read_corpus(FRAME[["id", "kind", "text"]], text="text", label="kind")
    assert corpus.documents == ["one two three", "four five six", "", "seven eight nine"]
    assert corpus.target_names == ["2", "10"]


def test_the_index_is_saved_with_the_clusters(tmp_path):
    table = read_table(FRAME.set_index("id")[["a"]].dropna())
    assert table.ids.tolist() == [0, 1, 2]
    path = write_clusters(tmp_path / "out.csv", table, [0, 1, 0])
    assert path.read_text(encoding="utf-8-sig") == "id,cluster\n11,0\n13,1\n14,0\n"


@pytest.mark.parametrize(
    "frame, options, message",
    [
        (FRAME, {"columns": "a"}, r"DataFrame: row 1 \(id: '12'\), column 'a' has no value"),
        (FRAME, {"sep": ";"}, "Leave out sep="),
        (FRAME[:0], {}, "empty"),
        (np.eye(3), {}, "path must name a file"),
    ],
)
def test_errors_name_the_cause(frame, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(frame, **options)
