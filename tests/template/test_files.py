"""One call reads any kind of file."""

import shutil

import pandas as pd
import pytest

from clusterlesson import Corpus, Table
from clusterlesson.template import read_file

FRAME = pd.DataFrame({"x": [1.5, 2.5, 7.5, 8.25], "kind": ["a b", "a b", "c d", "c d"]})


def test_the_reader_suits_the_source(tmp_path):
    assert isinstance(read_file(FRAME, "kind"), Table)
    assert read_file(FRAME, text="kind").documents == FRAME["kind"].tolist()
    folder = tmp_path / "posts"
    folder.mkdir()
    for number, text in enumerate(FRAME["kind"]):
        (folder / f"{number}.txt").write_text(text)
    assert isinstance(read_file(folder), Corpus)
    assert isinstance(read_file(shutil.make_archive(folder, "zip", folder)), Corpus)


def test_an_option_of_the_other_reader_is_refused():
    with pytest.raises(TypeError, match="no option decimal= for documents"):
        read_file(FRAME, text="kind", decimal=",")


def test_columns_may_name_text_and_a_table_needs_no_numbers():
    both = read_file(FRAME.assign(y=[4.5, 1, 2, 2]), columns=["KIND", "x"])
    assert (both.feature_names, list(both.left_out)) == (["x"], ["kind"])
    words = read_file(FRAME[["kind"]])
    assert words.X.shape == (4, 0)
    assert words.cells["kind"].tolist() == FRAME["kind"].tolist()
