import csv
import datetime
import gzip
import zipfile

import openpyxl
import pytest

from clusterlesson.readers import _corpus, _source, read_corpus, read_table

ROWS = [["a", "b", "k"], [1.234, 2, "007"], [7, "3.5", 12]]


def workbook(path, **sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "rows", [ROWS, [["Survey"], [], *ROWS], [[], *([None, *row] for row in ROWS)]]
)
def test_xlsx(tmp_path, rows):
    table = read_table(workbook(tmp_path / "t.xlsx", data=rows), label="k")
    assert table.X.tolist() == [[1.234, 2], [7, 3.5]]
    assert table.labels.tolist() == ["007", "12"]


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", one=ROWS, two=[["x"], [9.5]])
    with pytest.raises(ValueError, match=r"'one', 'two'.*sheet="):
        read_table(path)
    assert read_table(path, sheet="Two").X.tolist() == [[9.5]]
    assert read_table(path, sheet=2).X.tolist() == [[9.5]]
    with pytest.raises(ValueError, match="no sheet 'three'"):
        read_table(path, sheet="three")


def test_a_sheet_of_remarks_is_passed_over(tmp_path):
    path = workbook(tmp_path / "t.xlsx", about=[["Measured in May"]], data=ROWS)
    with pytest.warns(UserWarning, match="read the sheet 'data' and not 'about'"):
        assert read_table(path, label="k").X.shape == (2, 2)


def test_xlsx_dates_are_left_out_and_typed_commas_spare_real_numbers(tmp_path):
    day = datetime.date(2024, 1, 2)
    path = workbook(tmp_path / "t.xlsx", s=[["a", "b", "day"], [1.234, "2,5", day]])
    with pytest.warns(UserWarning, match="'day'|'2,5' in row 2"):
        assert read_table(path).X.tolist() == [[1.234]]
    with pytest.warns(UserWarning, match="'day'"):
        assert read_table(path, decimal=",").X.tolist() == [[1.234, 2.5]]


def test_a_zip_of_one_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("d/t.csv", "a,text\n1.5,one two\n")
    assert read_table(tmp_path / "t.zip", label="text").X.tolist() == [[1.5]]
    assert read_corpus(tmp_path / "t.zip", text="text").documents == ["one two"]


@pytest.mark.parametrize("read", [read_table, read_corpus])
def test_a_zip_is_refused_on_its_stated_size(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("a.txt", "a")
        archive.infolist()[0].file_size = 2**30 + 1
    with pytest.raises(ValueError, match="1 GiB"):
        read(tmp_path / "big.zip")


def test_a_zip_that_understates_its_size_is_damaged(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a" * 10**6)
        archive.infolist()[0].file_size = 10
    with pytest.raises(ValueError, match="damaged"):
        read_corpus(tmp_path / "big.zip")


def test_a_gzip_is_counted_over_all_its_members(save, monkeypatch):
    monkeypatch.setattr(_source, "MAX_BYTES", 2**22)
    with pytest.raises(ValueError, match="1 GiB"):
        read_table(save(gzip.compress(b"0" * 2**20) * 5))


def test_a_gzip_that_compresses_well_is_read_whole(save):
    assert read_table(save(gzip.compress(b"a,b\n" + b"5,2\n" * 9999))).X.shape == (9999, 2)


def test_too_many_documents(save, tmp_path, monkeypatch):
    path = save("text\n" + "a\n" * 1_000_001, ".table.csv")
    with pytest.raises(ValueError, match="1,000,000 documents"):
        read_corpus(path)
    monkeypatch.setattr(_corpus, "MAX_DOCUMENTS", 2)
    for name in "abc":
        save("words", name)
    with pytest.raises(ValueError, match="limit of 2 documents"):
        read_corpus(tmp_path)


def test_the_csv_module_keeps_its_own_limit(save):
    before = csv.field_size_limit()
    read_table(save("a\n1.5\n"))
    assert csv.field_size_limit() == before
