import gzip
import re
from contextlib import nullcontext

import numpy as np
import pytest

from clusterlesson.readers import read_table

CLEAN = "a,b,species\n5.1,3.5,setosa\n4.9,-3,setosa\n7,3.25,crème\n"
X = [[5.1, 3.5], [4.9, -3], [7, 3.25]]
LABELS = ["setosa", "setosa", "crème"]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
BODY = CLEAN.split("\n", 1)[1]

SAVED = {
    "clean": CLEAN,
    "no final newline": CLEAN.rstrip(),
    "semicolons": SEMICOLONS,
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "aligned": "  a    b species\n5.1  3.5 setosa \n4.9\t-3 setosa\n  7 3.25 crème\n",
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "windows": ("Données de l’été\n" + CLEAN).replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(SEMICOLONS.encode("utf-16")),
    "title": "Iris flowers\n\n" + CLEAN,
    "padded title": "Iris,,\nMeasured:,in May,\n,,\n" + CLEAN,
    "title of the same width": "Iris, as measured, by me\n\n" + CLEAN,
    "title with a number": "Report,2024,\n" + CLEAN,
    "titles with a number": "Source,lab\nYear,2020\n\n" + CLEAN,
    "doubled tabs": CLEAN.replace(",", "\t").replace("4.9", "4.9\t"),
    "comments": "# one, two, three\n# four\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on data": "a,b,species\n" + BODY.replace("\n", ",\n"),
    "one trailing separator": CLEAN.replace("crème", "crème,"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "quoted commas": 'a,b,species\n"5,1","3,5",setosa\n"4,9",-3,setosa\n7,"3,25",crème\n',
    "write.csv": '"","a","b","species"\n"1",5.1,3.5,"setosa"\n"2",4.9,-3,"setosa"\n'
    '"3",7,3.25,"crème"\n',
    "write.table": '"a" "b" "species"\n"1" 5.1 3.5 "setosa"\n"2" 4.9 -3 "setosa"\n'
    '"3" 7 3.25 "crème"\n',
    "pandas twice": ",Unnamed: 0,a,b,species\n0,4,5.1,3.5,setosa\n1,9,4.9,-3,setosa\n"
    "2,2,7,3.25,crème\n",
    "typeset minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("label", [" Species ", -1])
@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_saved_reads_like_a_clean_one(save, form, label):
    table = read_table(save(SAVED[form]), label=label)
    assert table.X.tolist() == X
    assert table.X.dtype == np.float64
    assert table.feature_names == ["a", "b"]
    assert table.labels.tolist() == LABELS
    assert table.ids.tolist() == [0, 1, 2]
    assert table.name == "data"


@pytest.mark.parametrize("sep, mark", [(",", "."), (";", ","), (" ", "."), (" ", ","), ("\t", ",")])
def test_without_a_header_the_first_row_is_data(save, sep, mark):
    table = read_table(save(BODY.replace(",", sep).replace(".", mark)), label=2)
    assert (table.X.tolist(), table.labels.tolist()) == (X, LABELS)


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ('a,b\n"1,234",2.5\n"12,345,678",3\n', {}, [[1234, 2.5], [12345678, 3]]),
        ("a;b\n1.234;2,5\n7;3\n", {}, [[1234, 2.5], [7, 3]]),
        ("a;b\n1 234,5;2\n1\xa0000;3\n", {}, [[1234.5, 2], [1000, 3]]),
        ("a;b\n1'234.5;2\n7;3\n", {}, [[1234.5, 2], [7, 3]]),
        ("a;b\n1,234;2\n7;3\n", {"decimal": ","}, [[1.234, 2], [7, 3]]),
        ("a;b\n1,234;2\n7;3\n", {"decimal": "."}, [[1234, 2], [7, 3]]),
        ("a\tb\n1.234\t2\n7\t0.500\n", {}, [[1.234, 2], [7, 0.5]]),
        ("a,b\n1.234,2\n7,3\n", {}, [[1.234, 2], [7, 3]]),
        ("a\n5,1\n3,5\n", {}, [[5.1], [3.5]]),
        ("5.1\n\n3.5\n", {}, [[5.1], [3.5]]),
        ("1,2,3\n4,5,6\n", {}, [[1, 2, 3], [4, 5, 6]]),
        (",0,1\n0,5,2\n1,7,3\n", {}, [[5, 2], [7, 3]]),
        ("# a b\n5e0 2e0\n7e0 3e0\n", {}, [[5, 2], [7, 3]]),
        ("2019,2020\n5,2\n7,3\n", {"header": True}, [[5, 2], [7, 3]]),
        ("2019,2020\n5,2\n", {"header": False}, [[2019, 2020], [5, 2]]),
        ("x,y\na,b\n5,2\n7,3\n", {"skip": 1}, [[5, 2], [7, 3]]),
        ("a:b\n5:2\n7:3\n", {"sep": ":"}, [[5, 2], [7, 3]]),
        ("Id,a,b\n1,5,TRUE\n2,7,false\n", {"columns": ["b", 0]}, [[1, 1], [0, 2]]),
        ("a,b,c\n7, 5, 9, \n2, 6, 21, \n4, 7, 35, \n", {}, [[7, 5, 9], [2, 6, 21], [4, 7, 35]]),
        ("ab,c\n5,2\n7,?\n", {"columns": "ab"}, [[5], [7]]),
        ("a,b\n1,99999999999999999999\n7,1\n", {}, [[1, 1e20], [7, 1]]),
    ],
)
def test_numbers(save, text, options, expected):
    np.testing.assert_allclose(read_table(save(text), **options).X, expected, rtol=1e-15)


LONG = "a;b\n" + "5;2\n" * 300


@pytest.mark.parametrize(
    "content, options, message",
    [
        ("", {}, "empty"),
        ("\n , \n", {}, "empty"),
        ("a,b,c\n", {}, "header .* no rows"),
        ("a\n \n", {}, "header .* no rows"),
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", {}, "ragged: row 4 has 2 cells"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", {"missing": "drop"}, "ragged: row 3"),
        ("a,b,c\n1,2,3,4\n4,5,6\n6,7,8\n", {}, "ragged: row 2 has 4 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", {}, "ragged: row 3"),
        ("1.5,2\n4,5,9\n6,7,1\n", {}, "ragged: row 1"),
        ("a,b\n1.5,2,3\n4.5,5,9\n6.5,7,1\n", {}, "ragged: row 1"),
        ("a,b,c,d\n1.5,2,3\n4.5,5,9\n6.5,7,1\n", {}, "ragged"),
        (LONG + "1;2;3\n", {}, "ragged: row 302"),
        ('a,b\n1,"x\n2,y\n3,"z\n', {}, "row 2 opens a quote"),
        (b"%PDF-1.7\n", {}, "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, r"\.xls"),
        (bytes(range(256)), {}, "binary"),
        ("a,b\n1,2\n3,\x004\n5,6\n", {}, "line 3 holds a NUL byte"),
        ("<!DOCTYPE html>\n<html>", {}, "HTML"),
        ('[{"a": 1, "b": 2}]', {}, "JSON"),
        ("% Glass\n%\n\n@RELATION glass\n@attribute a real\n@data\n1.5\n", {}, "ARFF"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], {}, "gzip file is damaged"),
        ('a,b\n"1,234",2\n7,3\n', {}, "'1,234' in row 2, column 'a'.*decimal="),
        ("a;b\n1.234;2\n7;3\n", {}, "'1.234' in row 2.*decimal="),
        (LONG + "1,234;2\n", {}, "'1,234' in row 302.*decimal="),
        ("a;b\n1,5;2\n7.5;3\n", {}, "different decimal marks"),
        ("a;b\n1,5;2\n7;3\n", {"decimal": "."}, "'1,5' in row 2.*decimal="),
        ("a,b\n1,2\n3,4x\n5,6\n", {"missing": "drop"}, "'4x' in row 3, column 'b'"),
        ("a,b\n1,\n,4\n", {"missing": "drop"}, "every row"),
        ("a,b\nx,y\nz,w\n", {"header": True}, "no column of numbers.*read_corpus"),
        ("2019,2020,2021\n5,2,1\n7,3,9\n", {}, "header=True"),
        ("gene,0,5,30\nA,1.5,2.5,1.5\nB,3.5,4.5,0.5\n", {}, "header=True"),
        ("0,1\n5.5,2.5\n7.5,3.5\n", {}, "header=True"),
        ("400,415,450,kind\n" + "0.3,0.1,0.2,x\n" * 8, {}, "header=True"),
        (CLEAN, {"label": "kind"}, "no column 'kind'.*'a', 'b', 'species'"),
        (CLEAN, {"label": 3}, "from 0 to 2"),
        (CLEAN, {"columns": ["a", "species"]}, "'setosa' in row 2.* not a number"),
        (CLEAN, {"label": "a", "columns": ["a"]}, "without the label"),
        ("a,a,b\n1,5,3\n", {"label": "a"}, "position .* 0 or 1"),
        (CLEAN, {"header": 0}, "True or False"),
        (CLEAN, {"missing": "fill"}, '"error", "drop" or "keep"'),
        (CLEAN, {"encoding": "klingon"}, "unknown"),
        (CLEAN, {"encoding": "ascii"}, "not valid ascii"),
        (CLEAN, {"sheet": 0}, "xlsx"),
    ],
    ids=lambda value: str(value)[:25].encode("unicode_escape").decode(),
)
def test_errors_name_the_cause(save, content, options, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(content), **options)


@pytest.mark.parametrize("gap", ["", " ", "?", "n/a", " NA ", "#DIV/0!", "inf"])
def test_missing_values(save, gap):
    path = save(f"Title\na,b,k\n1.5,2,x\n\n3,{gap},y\n5,6,z\n")
    with pytest.raises(ValueError, match=r'row 5, column \'b\'.*missing="drop"'):
        read_table(path, label="k")
    with pytest.warns(UserWarning, match="dropped 1 row of 3"):
        table = read_table(path, label="k", missing="drop")
    assert table.X.tolist() == [[1.5, 2], [5, 6]]
    assert (table.ids.tolist(), table.labels.tolist()) == ([0, 2], ["x", "z"])


def test_gaps_can_be_kept_and_other_columns_stay_at_hand(save):
    path = save("who,a,b,town,k\nAl,1.5,?, Rome,x\nBo,2,3,Oslo,\nCy,inf,4,n/a,y\n")
    with pytest.warns(UserWarning, match="left out|dropped 1 row of 3.*under 'k'"):
        table = read_table(path, label="k", missing="keep")
    np.testing.assert_array_equal(table.X, [[1.5, np.nan], [np.nan, 4]])
    assert table.left_out == {"who": "identifiers", "town": "text or dates"}
    assert table.cells.columns.tolist() == ["who", "a", "b", "town", "k"]
    assert table.cells[["who", "town"]].to_numpy().tolist() == [["Al", "Rome"], ["Cy", None]]


def test_a_first_row_with_a_gap_is_still_data(save):
    with pytest.warns(UserWarning, match="dropped 1 row of 3"):
        assert read_table(save("?,?\n1,5\n7,2\n"), missing="drop").ids.tolist() == [1, 2]


def test_classes_are_kept_as_written(save):
    names = ["NA", "None", "007", "1.50", "<b>$"]
    path = save("a,k\n" + "".join(f"1.5,{name}\n" for name in names))
    assert read_table(path, label="k").labels.tolist() == names


def test_classes_that_differ_in_case_warn_at_the_caller(save):
    with pytest.warns(UserWarning, match="'Setosa', 'setosa' differ only in case") as caught:
        table = read_table(save("a,k\n1.5,Setosa\n2,setosa \n"), label="k")
    assert table.labels.tolist() == ["Setosa", "setosa"]
    assert caught[0].filename == __file__


def test_columns_left_out_are_named(save):
    path = save("Id,a,day,note,spare\n1,5.5,2024-01-02,x,\n2,7,2024-01-03,y,\n")
    with pytest.warns(UserWarning, match="'Id' .*'day', 'note' .*'spare' .*columns="):
        assert read_table(path).feature_names == ["a"]


def test_a_short_header_over_numbers_that_do_not_count_rows(save):
    with pytest.warns(UserWarning, match="one cell short"):
        assert read_table(save("a,b\n7,5,2\n3,5,4\n")).X.tolist() == [[5, 2], [5, 4]]


def test_a_first_row_with_only_its_class_is_not_a_title(save):
    with pytest.warns(UserWarning, match="dropped 1 row of 3"):
        table = read_table(save(",,u\n1.5,2,u\n4,5,v\n"), label=2, missing="drop")
    assert table.ids.tolist() == [1, 2]


def test_a_long_row_is_found_where_pandas_starts_a_chunk(save):
    with pytest.raises(ValueError, match="ragged: row 262,146"):
        read_table(save("a,b\n" + "5,2\n" * 2**18 + "5,2,9\n5,2\n"))


@pytest.mark.parametrize("header", ["", '"a";"b";"k"\r\n'])
def test_a_file_large_enough_for_pandas_to_split(save, header):
    name = "é" * 100
    rows = "".join(f'{i},5;-{i};"{name}"\r\n' for i in range(30_000))
    table = read_table(save((header + rows).encode("utf-8-sig")), label=2)
    assert table.X.tolist() == [[i + 0.5, -i] for i in range(30_000)]
    assert set(table.labels) == {name}


@pytest.mark.parametrize(
    "name", ["é", "Müller", "olééééé", "São João", "5 €", "l’été", "Größe", "\xb5m²", "ÉTÉ"]
)
def test_very_short_windows_1252_is_read_as_the_note_says(save, name):
    path = save(f"a,k\n1,{name}\n".encode("cp1252"))
    with pytest.warns(UserWarning, match="guessed the encoding .*encoding=") as caught:
        table = read_table(path, label="k")
    guess = re.search(r"encoding ([-\w]+)", str(caught[0].message))[1]
    assert table.labels.tolist() == [name.encode("cp1252").decode(guess)]
    assert read_table(path, label="k", encoding="cp1252").labels.tolist() == [name]


@pytest.mark.parametrize(
    "encoding, words",
    [
        ("cp1252", "durée,âge,espèce,chèvre,bœuf"),
        ("cp1252", "Länge,Größe,Art,Möwe,Bär"),
        ("cp1252", "año,tamaño,región,Cataluña,Aragón"),
        ("cp1250", "długość,waga,miasto,Łódź,Kraków"),
        ("cp1250", "délka,váha,město,Plzeň,České Budějovice"),
        ("cp1253", "ύψος,βάρος,είδος,γάτα,σκύλος"),
        ("euc_kr", "키,몸무게,종류,고양이,강아지"),
        ("cp1251", "рост,вес,вид,кошка,собака"),
        ("shift_jis", "身長,体重,種類,ねこ,いぬ"),
        ("gb2312", "身高,体重,种类,猫,狗"),
    ],
)
def test_another_encoding_is_a_guess_until_named(save, good_guesses, encoding, words):
    *names, first, second = words.split(",")
    text = ",".join(names) + f"\n1.5,7,{first}\n2.5,3,{second}" * 50
    with pytest.warns(UserWarning, match="guessed the encoding .*encoding=") as caught:
        guessed = read_table(save(text.encode(encoding)), label=2)
    guess = re.search(r"encoding ([-\w]+)", str(caught[0].message))[1]
    assert text.encode(encoding).decode(guess) == text
    for table in (guessed, read_table(save(text.encode(encoding)), label=2, encoding=encoding)):
        assert table.feature_names == names[:2]
        assert table.labels.tolist() == [first, second] * 50


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["é", "β", "5 €", "♀", "😀😀 ★", "wé;é'éé", "猫", "?!?!"])
def test_unicode_is_never_taken_for_anything_else(save, name, encoding):
    table = read_table(save(("a,k\n" + f"1.5,{name}\n" * 30).encode(encoding)), label="k")
    assert table.target_names == [name]


def test_bytes_that_fit_no_encoding_are_never_replaced(save, good_guesses):
    with pytest.raises(ValueError, match=r"binary.*encoding="):
        read_table(save(b"a,b\n1,2\n\x01\x02\x03\x81\n"))


def test_an_accent_far_down_a_file(save):
    path = save("a,k\n" + "1.5,plain\n" * 30_000 + "2,Müller\n")
    assert read_table(path, label="k").target_names == ["Müller", "plain"]


@pytest.mark.parametrize("sep", ["\t", ", ", ";"])
def test_a_title_does_not_decide_the_separator(save, sep):
    lines = ["a b c d kind", "5.1 3.5 1.4 0.2 x", "4.9 3 1.4 0.2 y"]
    path = save("Iris flowers measured in May\n" + "\n".join(lines).replace(" ", sep))
    table = read_table(path, label="kind")
    assert (table.feature_names, table.X[1].tolist()) == (list("abcd"), [4.9, 3, 1.4, 0.2])


def test_one_column_of_decimal_commas_or_two_of_whole_numbers(save):
    path = save("1,5\n2,25\n3,75\n")
    with pytest.raises(ValueError, match=r"'1,5' could be one number or two.*decimal=.*sep="):
        read_table(path)
    assert read_table(path, sep=",").X.tolist() == [[1, 5], [2, 25], [3, 75]]
    assert read_table(path, decimal=",").X.tolist() == [[1.5], [2.25], [3.75]]
    assert read_table(path, decimal=".").X.tolist() == [[1, 5], [2, 25], [3, 75]]


@pytest.mark.parametrize(
    "name, values, is_feature",
    [
        ("Sample Number", [*range(1, 13), *range(1, 9)], False),
        ("sample_no", [40, 7, 19, 3], False),
        ("Patient", range(1001, 1151), False),
        ("Patient", np.random.default_rng(0).permutation(150) + 1001, False),
        ("number of rooms", [4, 7, 2, 3], True),
        ("cylinder number", [4, 6, 8, 4] * 5, True),
        ("NO", [40, 7, 19, 3], True),
        ("dose", [1, 2, 3], True),
    ],
)
def test_numbers_that_name_rows_are_no_features(save, name, values, is_feature):
    path = save(f"{name},x\n" + "".join(f"{value},0.5\n" for value in values))
    with nullcontext() if is_feature else pytest.warns(UserWarning, match=f"'{name}' .ident"):
        assert read_table(path).feature_names == [name] * is_feature + ["x"]


def test_notes_quote_the_identifier_and_name_the_emptiest_column(save):
    path = save("id,a,b\n11,1.5,\n12,,\n13,2.5,\n14,3.5,7\n")
    with pytest.raises(ValueError, match=r"row 2 \(id: '11'\).*emptiest, 'b', lacks 3"):
        read_table(path)
    with pytest.warns(UserWarning, match=r"dropped 1 row of 4 \(id: '12'\)"):
        assert read_table(path, columns=["a"], missing="drop").ids.tolist() == [0, 2, 3]


def test_a_column_of_documents_is_pointed_out(save):
    path = save("stars,review\n5,The soup was hot and the bread was fresh\n2,We waited an hour\n")
    with pytest.warns(UserWarning, match="read_corpus with text='review'"):
        read_table(path)


def test_text_far_down_a_column_of_numbers(save):
    lines = "a;b\n" + "1,5;2\n" * 300_000
    assert read_table(save(lines + "1.234,5;2\n")).X[[0, -1], 0].tolist() == [1.5, 1234.5]
    with pytest.raises(ValueError, match="'x' in row 300,002"):
        read_table(save(lines + "x;2\n"))


def test_paths(save, tmp_path, monkeypatch):
    save(CLEAN)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert read_table("~/data.csv", label=2).X.tolist() == X
    with pytest.raises(FileNotFoundError, match=r"Similar names.*'data\.csv'"):
        read_table("~/dta.csv")
    with pytest.raises(ValueError, match=r"folder.*read_corpus"):
        read_table(tmp_path)


def test_a_table_of_nothing_but_text_points_to_read_corpus(save):
    path = save("mood,remark\ngood,the food was lovely\nbad,we waited an hour\n")
    with pytest.raises(ValueError, match="read_corpus with text="):
        read_table(path)
