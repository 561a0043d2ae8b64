"""Codes such as 99 that mean "no answer"."""

import numpy as np
import pandas as pd
import pytest

from clusterlesson.readers import read_corpus, read_table, write_clusters

NAN = np.nan
SURVEY = "id;age;q1;weight;town\n98;99;2;70,5 kg;Rome\n99;40;99,0;-999;k.A.\n97;31;k.a.;80 kg;99\n"
CODES = [99, -999, "k.A."]


def test_a_list_holds_for_every_column_but_the_identifiers(save):
    with pytest.warns(UserWarning, match="read 6 cells as missing, under 'age', 'q1'|left out"):
        table = read_table(save(SURVEY), missing=CODES)
    np.testing.assert_array_equal(table.X, [[NAN, 2, 70.5], [40, NAN, NAN], [31, NAN, 80]])
    assert table.cells["id"].tolist() == ["98", "99", "97"]
    assert table.cells["town"].tolist() == ["Rome", None, None]


def test_a_dict_holds_for_its_own_columns(save):
    with pytest.warns(UserWarning, match="left out 'id'"):
        table = read_table(save(SURVEY), missing={"Q1": ["99", "k.A."], 3: -999})
    np.testing.assert_array_equal(table.X, [[99, 2, 70.5], [40, NAN, NAN], [31, NAN, 80]])


def test_rows_with_a_code_can_be_dropped_or_refused_and_are_saved_as_written(save, tmp_path):
    path = save("a,b\n1,5\n99,6\n2,7\n")
    with pytest.raises(ValueError, match=r'row 3, column \'a\'.*if_missing="drop"'):
        read_table(path, missing={"a": 99}, if_missing="error")
    with pytest.warns(UserWarning, match="dropped 1 row of 3"):
        table = read_table(path, missing={"a": 99}, if_missing="drop")
    assert table.X.tolist() == [[1, 5], [2, 7]]
    saved = write_clusters(tmp_path / "out.csv", table, [0, 1], keep_columns=True)
    assert saved.read_text(encoding="utf-8-sig") == "a,b,cluster\n1,5,0\n99,6,\n2,7,1\n"


@pytest.mark.parametrize("codes", [-9, (-9,), {-9.0}, np.array([-9]), ["-9"]])
def test_a_frame_is_read_and_not_changed(codes):
    frame = pd.DataFrame({"a": [1.5, -9, 2], "b": [-9, 4, 4]})
    with pytest.warns(UserWarning, match="read 2 cells as missing"):
        table = read_table(frame, missing=codes)
    np.testing.assert_array_equal(table.X, [[1.5, NAN], [NAN, 4], [2, 4]])
    assert frame.min().tolist() == [-9, -9]


def test_a_coded_class_is_no_class(save):
    with pytest.warns(UserWarning, match="dropped 1 row|read 1 cell"):
        corpus = read_corpus(save("k,text\n1,99\n99,b c\n"), text="text", label="k", missing=[99])
    assert (corpus.documents, corpus.labels.tolist()) == (["99"], ["1"])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"missing": "refused"}, r"missing=\['refused'\]"),
        ({"missing": [None]}, r"as in \[99, -999\]"),
        ({"missing": True}, "got True"),
        ({"missing": {"agee": 99}}, "no column 'agee'"),
        ({"missing": [99], "if_missing": "fill"}, "if_missing must be"),
    ],
)
def test_mistakes_are_named(save, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(SURVEY), **options)
