import csv
import errno
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from clusterlesson import Corpus, Table
from clusterlesson.readers import read_corpus, read_table, write_clusters

TABLE = Table(name="t", ids=np.arange(2), X=np.zeros((2, 1)), feature_names=["a"])


def test_dropped_rows_keep_their_place(save, tmp_path):
    with pytest.warns(UserWarning, match="dropped 2 rows"):
        table = read_table(save("a,k\n5,é\n?,y\n7,z\n,w\n"), label="k", missing="drop")
    path = write_clusters(tmp_path / "out.csv", table, [1, -1])
    expected = "\ufeffid,label,cluster\r\n0,é,1\r\n1,y,\r\n2,z,-1\r\n3,w,\r\n"
    assert path.read_bytes() == expected.encode("utf-8")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("blank", ["", "  ", ",", '"",""'])
def test_blank_rows_keep_their_place(save, tmp_path, blank, end):
    lines = ["Title", "a,k", blank, "5,x", blank, blank, "?,y", blank, "7,z", "9,z", blank, ""]
    with pytest.warns(UserWarning, match="dropped 1 row"):
        table = read_table(save(end.join(lines)), label="k", missing="drop")
    saved = write_clusters(tmp_path / "out.csv", table, [1, 0, 0]).read_text(encoding="utf-8-sig")
    assert saved == "id,label,cluster\n0,x,1\n\n\n1,y,\n\n2,z,0\n3,z,0\n"


def test_a_blank_line_within_a_document_is_no_blank_row(save, tmp_path):
    source = save('text,k\n"one\n\ntwo",x\nthree,y\n\nfour,x')
    corpus = read_corpus(source, text="text", label="k")
    saved = write_clusters(tmp_path / "out.csv", corpus, [0, 1, 0]).read_text(encoding="utf-8-sig")
    assert saved == "id,label,cluster\n0,x,0\n1,y,1\n\n2,x,0\n"


def test_blank_rows_of_a_sheet_keep_their_place(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], [1.5, 2], [], [3.5, 7]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    path = write_clusters(tmp_path / "out.csv", read_table(tmp_path / "book.xlsx"), [1, 0])
    assert path.read_text(encoding="utf-8-sig") == "id,cluster\n0,1\n\n1,0\n"


def test_formulas_stay_text(tmp_path):
    corpus = Corpus(
        name="c",
        ids=np.array(["@a.txt", "b,c.txt", "d"], dtype=object),
        labels=np.array(["=1+1", "-1", " -2+3"], dtype=object),
        documents=["", "", ""],
    )
    with pytest.warns(UserWarning, match="3 cells under 'id', 'label', such as '@a.txt'") as caught:
        path = write_clusters(tmp_path / "out.csv", corpus, np.array([0.0, -1.0, np.nan]))
    assert caught[0].filename == __file__
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    assert lines[1:] == ["'@a.txt,'=1+1,0", '"b,c.txt",-1,-1', "d,' -2+3,"]


def test_only_overwrite_replaces_different_content(tmp_path):
    path = tmp_path / "out.csv"
    assert write_clusters(path, TABLE, [0, 1]) == write_clusters(str(path), TABLE, [0, 1]) == path
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write_clusters(path, TABLE, [1, 0])
    assert path.read_text(encoding="utf-8-sig") == "id,cluster\n0,0\n1,1\n"
    write_clusters(path, TABLE, [1, 0], overwrite=True)
    assert path.read_text(encoding="utf-8-sig") == "id,cluster\n0,1\n1,0\n"


def test_mistakes_write_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"2 rows; got shape \(3,\)"):
        write_clusters(tmp_path / "out.csv", TABLE, [0, 1, 2])
    with pytest.raises(ValueError, match="saved as CSV"):
        write_clusters(tmp_path / "out.xlsx", TABLE, [0, 1])
    with pytest.raises(FileNotFoundError, match="no folder"):
        write_clusters(tmp_path / "new" / "out.csv", TABLE, [0, 1])
    assert not list(tmp_path.iterdir())


def lines(path):
    return path.read_text(encoding="utf-8-sig").splitlines()


@pytest.mark.parametrize(
    "name, expected",
    [
        ("id", ["id,cluster", "007,1", "8,", "9,0"]),
        ("Id", ["id,cluster,Id", "007,1,007", "8,,8", "9,0,9"]),
        ("user_id", ["id,cluster,user_id", "0,1,007", "1,,8", "2,0,9"]),
    ],
)
def test_identifiers_are_saved_as_written(save, tmp_path, name, expected):
    with pytest.warns(UserWarning, match="identifiers|dropped"):
        table = read_table(save(f"a,{name}\n1.5,007\n?,8\n2.5,9\n"), missing="drop")
    assert table.ids.tolist() == [0, 2]
    assert lines(write_clusters(tmp_path / "out.csv", table, [1, 0])) == expected


def test_the_whole_table_is_saved_as_it_was_written(save, tmp_path):
    source = save("Title\nx;note;kind\n1,50;=A1;u\n?;;v\n\n-2,5;a, b;v\n3;;v\n4;;v\n")
    with pytest.warns(UserWarning, match="dropped"):
        table = read_table(source, label="kind", columns="x", missing="drop")
    with pytest.warns(UserWarning, match="apostrophe in 1 cell under 'note'"):
        path = write_clusters(tmp_path / "out.csv", table, [1, 0, 0, -1], keep_columns=True)
    assert lines(path) == [
        "x;note;kind;cluster;matched class",
        "1,50;'=A1;u;1;u",
        "?;;v;;",
        "",
        "-2,5;a, b;v;0;v",
        "3;;v;0;v",
        "4;;v;-1;",
    ]


def test_a_column_called_cluster_is_kept(save, tmp_path):
    table = read_table(save("x,cluster\n1.5,7\n"), columns="x")
    path = write_clusters(tmp_path / "out.csv", table, [0], keep_columns=True)
    assert lines(path) == ["x,cluster,cluster (column 2)", "1.5,7,0"]


@pytest.mark.parametrize("keep_columns", [False, True])
@pytest.mark.parametrize("written", ",;\t")
@pytest.mark.parametrize("opened", ",;\t")
def test_text_stays_text_under_any_separator(save, tmp_path, keep_columns, written, opened):
    names = ["a;=1+1;", "b,@x,", "c\t+1+1", "d\n=1+1", 'e;"=1+1"']
    frame = pd.DataFrame({"x": 0.5, "kind": names})
    table = read_table(save(frame.to_csv(sep=written, index=False)), label="kind", sep=written)
    with pytest.warns(UserWarning, match="apostrophe in (5|10) cells"):
        path = write_clusters(tmp_path / "out.csv", table, range(5), keep_columns=keep_columns)
    cells = [cell for row in csv.reader(lines(path), delimiter=opened) for cell in row]
    assert not [cell for cell in cells if cell.lstrip('" ').startswith(("=", "+", "@"))]


def test_a_full_disk_spares_the_old_file(tmp_path, monkeypatch):
    path = write_clusters(tmp_path / "out.csv", TABLE, [0, 1])

    def fill_the_disk(self, content):
        self.write_text("id,", encoding="utf-8")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(ValueError, match=r"No space left.*disk has room"):
        write_clusters(path, TABLE, [1, 0], overwrite=True)
    assert lines(path) == ["id,cluster", "0,0", "1,1"]
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_saved_without_identifiers_reads_whole(save):
    path = save('\ufeffid,label,cluster\r\n0,é,1\r\n1,"a, b",\r\n\r\n2,\'=1+1,-1\r\n')
    table = read_table(path, label="label", columns=["id"])
    assert (table.X.tolist(), table.labels.tolist()) == ([[0], [1], [2]], ["é", "a, b", "'=1+1"])
    with pytest.warns(UserWarning, match="identifiers|dropped 1 row|earlier clusters"):
        assert read_table(path, label="label", missing="drop").X.tolist() == [[1], [-1]]


def test_a_file_saved_with_its_columns_reads_whole(save):
    path = save("\ufeffx;kind;cluster;matched class\r\n1,50;u;1;u\r\n\r\n-2,5;v;-1;\r\n")
    with pytest.warns(UserWarning, match="'cluster', 'matched class' .earlier clusters"):
        assert read_table(path, label="kind").X.tolist() == [[1.5], [-2.5]]
    table = read_table(path, label="cluster", columns="x")
    assert table.labels.tolist() == ["1", "-1"]
    assert table.cells.to_numpy().tolist() == [["1,50", "u", "1", "u"], ["-2,5", "v", "-1", None]]
