"""Seeded tables in several languages and dialects: what is plain is read, and a doubt is asked."""

import csv
import io
import re
import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

from clusterlesson.readers import read_corpus, read_table, write_clusters


class Language(NamedTuple):
    encoding: str  # of Excel's plain "CSV"
    mark: str
    words: str  # customer number, town, three measurements, total, mean, source
    towns: str


LANGUAGES = {
    "English": Language(
        "cp1252", ".", "customerid,town,age,weight,price,Overall,Typical,Source", "York,Bath,Hull"
    ),
    "German": Language(
        "cp1252",
        ",",
        "Kundennummer,Ort,Alter,Größe,Preis,Summe,Mittelwert,Quelle",
        "Köln,Ulm,Fürth",
    ),
    "Spanish": Language(
        "cp1252", ",", "cliente,Ciudad,Años,Tamaño,Precio,Suma,Promedio,Fuente", "León,Cádiz,Vigo"
    ),
    "French": Language(
        "cp1252", ",", "Matricule,Ville,Âge,Durée,Coût,Somme,Moyenne,Remarque", "Sète,Nîmes,Pau"
    ),
    "Polish": Language(
        "cp1250", ",", "Klient,Miasto,Wiek,Długość,Cena,Razem,Średnia,Źródło", "Łódź,Gdańsk,Ełk"
    ),
    "Russian": Language(
        "cp1251", ",", "Клиент,Город,Возраст,Длина,Цена,Итого,Среднее,Источник", "Омск,Тверь,Пермь"
    ),
    "Japanese": Language(
        "cp932", ".", "顧客番号,都市,年齢,体重,価格,合計,平均,出典", "東京,大阪,さいたま"
    ),
}


@dataclass
class Sheet:
    """A random table, and a way of saving it."""

    rng: np.random.Generator
    language: Language
    path: object

    def __post_init__(self):
        rng = self.rng
        words = self.language.words.split(",")
        self.id, self.town, *self.names, self.total, self.mean, self.source = words
        self.n = n = rng.choice([12, 40, 150])
        sizes = [
            rng.integers(18, 80, n),
            rng.normal(70, 9, n).round(1),
            rng.gamma(2, 40, n).round(2),
        ]
        self.X = np.column_stack(sizes)
        towns = rng.permutation(np.resize(self.language.towns.split(","), n))
        self.rows = [
            [self.town, *self.names],
            *([t, *x] for t, x in zip(towns, self.X, strict=True)),
        ]
        self.sep = rng.choice([",", ";", "\t"])
        self.encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", self.language.encoding])

    def add_column(self, at, name, cells):
        for row, cell in zip(self.rows, [name, *cells], strict=True):
            row.insert(at, cell)

    def text(self, cell):
        return cell if isinstance(cell, str) else f"{cell:.12g}".replace(".", self.language.mark)

    def read(self, **options):
        out = io.StringIO()
        csv.writer(out, delimiter=self.sep).writerows(map(self.text, row) for row in self.rows)
        self.path.write_bytes(out.getvalue().encode(self.encoding))
        return read_table(self.path, **options)

    def check(self, table):
        assert table.feature_names == self.names
        np.testing.assert_allclose(table.X, self.X, rtol=1e-14)


@pytest.fixture(autouse=True)
def columns_may_be_left_out(no_unexpected_warning):
    warnings.filterwarnings("ignore", ".*left out")


@pytest.fixture(params=[(name, seed) for name in LANGUAGES for seed in range(3)], ids=str)
def sheet(request, tmp_path, good_guesses):
    name, seed = request.param
    rng = np.random.default_rng([seed, *name.encode()])
    return Sheet(rng, LANGUAGES[name], tmp_path / "sheet.csv")


def test_an_ordinary_table_raises_no_question(sheet):
    table = sheet.read(label=sheet.town)
    sheet.check(table)
    assert table.target_names == sorted(sheet.language.towns.split(","))


def test_summaries_and_a_source_below_are_no_data(sheet):
    total, mean = [sheet.total, *sheet.X.sum(axis=0)], [sheet.mean, *sheet.X.mean(axis=0).round(2)]
    summaries = [[mean], [total], [total, mean], [mean, total]][sheet.rng.integers(4)]
    sheet.rows += [*summaries, [f"{sheet.source}: 2024", "", "", ""]]
    with pytest.warns(UserWarning, match=f"dropped {len(summaries)} row|left out|guessed"):
        sheet.check(sheet.read())


def test_a_mean_beside_other_statistics_is_asked_about(sheet):
    sheet.rows += [[sheet.mean, *sheet.X.mean(axis=0).round(2)], ["s", *sheet.X.std(axis=0)]]
    with pytest.raises(ValueError, match=rf"row {sheet.n + 2} \('{sheet.mean}'\).*footer=2"):
        sheet.read()
    sheet.check(sheet.read(footer=2))
    assert len(sheet.read(footer=0).X) == sheet.n + 2


def test_subtotals_are_no_data(sheet):
    header, *body = sheet.rows
    sheet.rows = [header]
    for group in np.split(np.arange(sheet.n), [1, 4, 9]):
        sheet.rows += [*(body[i] for i in group), [sheet.total, *sheet.X[group].sum(axis=0)]]
    sheet.rows += [["", *sheet.X.sum(axis=0)]] * sheet.rng.integers(2)
    with pytest.warns(UserWarning, match="dropped [45] rows of totals|left out|guessed"):
        sheet.check(sheet.read())


def test_customer_numbers_are_never_clustered(sheet):
    numbers = sheet.rng.choice(np.arange(10_000, 100_000), sheet.n, replace=False)
    sheet.add_column(0, sheet.id, numbers)
    with pytest.raises(ValueError, match=f"identifier='{sheet.id}'.*identifier=False"):
        sheet.read()
    table = sheet.read(identifier=sheet.id)
    sheet.check(table)
    assert table.left_out[sheet.id] == "identifiers"
    assert sheet.read(identifier=False).X[:, 0].tolist() == numbers.tolist()


def test_our_own_clusters_do_not_confirm_themselves(sheet, tmp_path):
    table = sheet.read(label=sheet.town)
    for name in ("once.csv", "twice.csv"):
        clusters = sheet.rng.integers(-1, 3, sheet.n)
        saved = write_clusters(tmp_path / name, table, clusters, keep_columns=True)
        sheet.check(table := read_table(saved, label=sheet.town))
    assert [*table.left_out.values()] == ["earlier clusters"] * 4


def test_a_row_of_units_is_asked_about(sheet):
    sheet.rows.insert(1, ["", "a", "kg", "EUR"])
    with pytest.raises(ValueError, match=r"row 2 has words.*header_rows=2.*skip=1"):
        sheet.read()
    sheet.check(sheet.read(header_rows=2))
    assert sheet.read(skip=1).feature_names == ["a", "kg", "EUR"]


@pytest.mark.parametrize("sep", ",\t")
def test_a_qualtrics_export(save, sep):
    names = ["StartDate", "Duration (in seconds)", "ResponseId", "Q1", "Q2", "Q3"]
    rows = [
        names,
        ["Start Date", "Duration (in seconds)", "Response ID", "¿Edad,\nen años?", "¿Cuál?", "¿Y?"],
        [f'{{"ImportId":"{name}"}}' for name in names],
        ["2024-03-01 10:00:00", "95", "R_1a", "31", "1,3", "todo muy bien"],
        ["2024-03-01 11:30:00", "210", "R_2b", "44", "1,2,4", "algo caro"],
        ["2024-03-02 09:10:00", "64", "R_3c", "27", "2", "no me gusta"],
    ]
    out = io.StringIO()
    csv.writer(out, delimiter=sep).writerows(rows)
    path = save(out.getvalue().encode("utf-16" if sep == "\t" else "utf-8"))
    table = read_table(path)
    assert table.X.tolist() == [[95, 31], [210, 44], [64, 27]]
    assert table.feature_names == [names[1], "Q1"]
    assert read_corpus(path, text="Q3").documents == [row[-1] for row in rows[3:]]


def test_three_decimals_as_programs_write_them_raise_no_question(save):
    assert read_table(save("a,b\n1.200,1.234\n950.000,7\n")).X.tolist() == [[1.2, 1.234], [950, 7]]


def test_a_list_of_answers_is_no_decimal(save):
    with pytest.warns(UserWarning, match="'1,3' in row 2, column 'channels'|left out"):
        table = read_table(save('age,score,channels\n31,2.5,"1,3"\n44,3.5,2\n'))
    assert (table.X.tolist(), [*table.left_out]) == ([[31, 2.5], [44, 3.5]], ["channels"])


@pytest.mark.parametrize(
    "text, with_points, with_commas",
    [
        ("a\tb\n1.200\t1\n950\t5\n12.500\t3\n", [1.2, 1], [1200, 1]),
        ("a,b\n1.200,1\n950,5\n12.500,3\n", [1.2, 1], [1200, 1]),
        ("a b\n1.200 1\n950 5\n12.500 3\n", [1.2, 1], [1200, 1]),
        ("a|b\n1.200|1\n950|5\n12.500|3\n", [1.2, 1], [1200, 1]),
        ("a\n1.200\n950\n12.500\n", [1.2], [1200]),
        ('age,channels\n31,"1,3"\n44,2\n', [31], [31, 1.3]),
        ('age,channels\n31,"2,10"\n44,2\n', [31], [31, 2.1]),
        ('a,b\n2.5,"3,1"\n3.5,2\n', [2.5], [3.1]),
        ("a;b\n2.5;1,3\n3.5;2\n", [2.5], [1.3]),
        ("a;b\n" + "2.5;1\n" * 200 + "3.5;1,5\n", [2.5], [1]),
    ],
    ids=range(10),
)
def test_a_doubtful_decimal_mark_is_asked_for(save, text, with_points, with_commas):
    path = save(text)
    with pytest.raises(ValueError, match=r'in row \d+, column .*decimal=","'):
        read_table(path)
    warnings.filterwarnings("ignore", ".*is not a number, as the decimal mark")
    assert read_table(path, decimal=".").X[0].tolist() == with_points
    assert read_table(path, decimal=",").X[0].tolist() == with_commas


@pytest.mark.parametrize(
    "cell, reading, first_row",
    [
        ("1,2", "a list", [31]),
        ("1,200", "thousands", [31, 1200]),
        ("1.200", "thousands", [31, 1200]),
    ],
)
def test_the_question_gives_each_reading_its_argument(save, cell, reading, first_row):
    path = save(f"a\tb\n31\t{cell}\n44\t2\n")
    with pytest.raises(ValueError) as question:
        read_table(path)
    marks = dict(re.findall(r'decimal="(.)" to read it as (a \w+|\w+)', str(question.value)))
    expected = {"a decimal": [31, 1.2], reading: first_row}
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert {marks[m]: read_table(path, decimal=m).X[0].tolist() for m in ".,"} == expected
    assert not any("decimal=" in str(warning.message) for warning in caught)


def test_any_column_may_prove_the_mark_and_the_chosen_ones_come_first(save):
    late = save("a\tb\n" + "1.200\t1\n" * 200 + "950\t0,5\n")
    assert read_table(late).X[0].tolist() == [1200, 1]
    assert read_table(late, columns="a").X[0].tolist() == [1200]
    assert read_table(save("a;b\n2.5;1,3\n3.5;2\n"), columns="b").X[0].tolist() == [1.3]


def test_zeros_above_a_total_are_no_subtotal(save):
    counts = [0, 0, 0, 1, 2, 1, 3, 1, 2]
    lines = [f"p{at},{n},{2 * n}\n" for at, n in enumerate([*counts, sum(counts)])]
    with pytest.warns(UserWarning, match="dropped 1 row of totals|left out"):
        assert read_table(save("k,a,b\n" + "".join(lines))).X[:, 0].tolist() == counts


def test_a_ranking_is_a_feature(save):
    lines = [f"0.5,{rank}\n" for rank in np.random.default_rng(0).permutation(100) + 1]
    assert read_table(save("x,Rang\n" + "".join(lines))).feature_names == ["x", "Rang"]


def test_a_summary_s_name_is_no_proof_but_lowers_the_evidence_needed(save):
    path = save("firm,a,b\nBP,5,3\nShell,7,4\nEni,3,8\nTotal,9,2\n")
    with pytest.raises(ValueError, match=r"row 5 \('Total'\).*footer=1.*footer=0"):
        read_table(path)
    assert len(read_table(path, footer=0).X) == 4
    with pytest.warns(UserWarning, match="totals or averages: row 4|left out"):
        table = read_table(save("k,a\nx,1\ny,2\nNorth total,3\nz,8\nv,5\nw,6\n"))
    assert table.X.ravel().tolist() == [1, 2, 8, 5, 6]


def test_with_categories_text_may_be_chosen_and_raises_no_warning(save):
    path = save("x,zone,town\n0.5,01,Ulm\n1.5,2A,Ulm\n2.5,01,Pau\n")
    warnings.simplefilter("error")
    table = read_table(path, columns=["town", "x", "zone"], categories=True)
    assert (table.feature_names, [*table.left_out]) == (["x"], ["town", "zone"])
    assert read_table(path, columns="town", categories=True).X.shape == (3, 0)
    assert read_table(path, categories=True).cells["zone"].tolist() == ["01", "2A", "01"]


def first_numbers(save, values, before=""):
    """A table whose first numbers are `values`, to the right of a column called `before`."""
    header = [before, "Größe", "x"]
    rows = [[f"p{at}", value, f"{at % 7}.5"] for at, value in enumerate(values)]
    return save("".join(";".join(map(str, row[not before :])) + "\n" for row in [header, *rows]))


@pytest.mark.parametrize("before", ["", "nom"])
@pytest.mark.parametrize("seed", range(3))
def test_first_numbers_that_never_repeat_are_asked_about(save, seed, before):
    rng = np.random.default_rng(seed)
    many = [rng.choice(top, 20, replace=False) for top in (100, 1000, 10**6)]
    skewed = rng.lognormal(15, 1, 50).astype(int)
    rising = np.sort(rng.choice(100, 5, replace=False))
    for values in (*many, skewed, rising, [40211, 17384, 95530]):
        path = first_numbers(save, values, before)
        with pytest.raises(ValueError, match=r"identifier='Größe'.*identifier=False"):
            read_table(path)
        named = read_table(path, identifier="Größe")
        assert named.left_out == {name: "identifiers" for name in (before, "Größe") if name}
        assert read_table(path, identifier=False).X[:, 0].tolist() == [*values]


@pytest.mark.parametrize("before", ["", "nom"])
def test_other_first_numbers_raise_no_question(save, before):
    rng = np.random.default_rng(0)
    few_ages, repeating = rng.choice(60, 19, replace=False), rng.integers(2000, 2100, 100)
    amounts = 1000 + rng.choice(9000, 30, replace=False)
    formatted = [[form.format(x) for x in amounts] for form in ("{} g", "${}", "{:,}")]
    for values in (few_ages, repeating, [3, 8, 20, 41], [2400, 870, 15300], *formatted):
        assert read_table(first_numbers(save, values, before)).feature_names == ["Größe", "x"]


def test_a_count_settles_which_numbers_name_the_rows(save):
    rng = np.random.default_rng(0)
    lines = [f"{n},{50_000 + 37 * n}\n" for n in rng.permutation(25)]
    assert read_table(save("Nr,Lohn\n" + "".join(lines))).left_out == {"Nr": "identifiers"}
    with pytest.raises(ValueError, match="identifier='Lohn'"):  # but pandas' own count does not
        read_table(save(",Lohn\n" + "".join(lines)))


@pytest.mark.parametrize("kind", ["ratings", "counts", "flags", "sorted", "normal"])
def test_ordinary_last_rows_are_seldom_doubted_and_never_dropped(save, kind):
    rng = np.random.default_rng(0)
    questions = 0
    for _ in range(40):
        shape = rng.choice([10, 30, 100]), rng.integers(2, 6)
        X = {
            "ratings": (rng.normal(3, 1, (shape[0], 1)) + rng.normal(0, 0.6, shape)).round(),
            "counts": rng.poisson(2, shape),
            "flags": rng.integers(0, 2, shape),
            "sorted": np.sort(rng.lognormal(size=shape).round(2), axis=0),
            "normal": rng.normal(5, 1, shape).round(1),
        }[kind]
        lines = [f"p{at};" + ";".join(f"{x:g}" for x in row) for at, row in enumerate(X)]
        path = save("\n".join([";".join("uvwxyz"[: shape[1] + 1]), *lines]))
        try:
            assert read_table(path).X.tolist() == X.tolist()
        except ValueError as error:
            assert "footer=0" in str(error)
            questions += 1
    assert questions <= 1


@pytest.mark.parametrize(
    "text",
    [
        "gene,1,call,2,call\ng1,5,A,3,P\ng2,7,P,9,A\n",
        "gene,1,call,2,call\n" + "g,5.2,A,3.1,P\nh,7.5,P,9,A\n" * 5,
        "Probe,1.5,Befund\n" + "a,0.7,ja\nb,2.9,nein\n" * 5,
        "país,10,5,20\nPerú,3,3,8\nCuba,7,1,2\n",
    ],
    ids=range(4),
)
def test_a_top_row_unlike_its_columns_is_asked_about(save, text):
    with pytest.raises(ValueError, match="header=True"):
        read_table(save(text))
    assert len(read_table(save(text), header=True).X) == text.count("\n") - 1


def test_a_top_row_like_its_columns_is_data(save):
    assert len(read_table(save("Perú,3.5,8,A\nCuba,7,1.5,B\nChile,2,4,A\n")).X) == 3


def test_the_header_of_documents_is_known_in_any_language(save):
    lines = ["gut,Das Essen war warm und frisch", "mies,Wir haben lange warten müssen"] * 2
    for top in (["Urteil,Inhalt"], []):
        assert len(read_corpus(save("\n".join(top + lines)), text=1, label=0).documents) == 4


@pytest.mark.parametrize("cells", ["01 02 2A", "1 2A 2B 75", "10 11a 11b", "07 A1 12", "1;3 2 2;4"])
def test_digits_and_letters_are_codes(save, cells):
    table = read_table(save("x,zone\n" + "".join(f"0.5,{c}\n" for c in cells.split() * 2)))
    assert (table.feature_names, table.left_out) == (["x"], {"zone": "codes"})


def test_a_date_of_eight_digits_needs_no_name(save):
    table = read_table(save("x,日付,円\n1.5,20240102,20240188\n2.5,20231130,20231130\n"))
    assert table.left_out == {"日付": "text or dates"}


@pytest.mark.parametrize("note", ["Los precios no incluyen IVA", "价格不含税"])
def test_a_last_row_that_may_be_a_name_or_a_note_is_asked_about(save, note):
    path = save(f"k,a,b\nx,1,10\ny,2,20\nz,4,40\n{note},,\n")
    with pytest.raises(ValueError, match=r'missing="drop".*footer=1'):
        read_table(path)
    assert len(read_table(path, footer=1).X) == 3


def test_a_footer_may_be_long_but_not_the_whole_table(save):
    path = save("a,b\n" + "1,10\n2,20\n" * 40 + "5,remark,and,more\n" * 50)
    assert read_table(path, footer=50).X.tolist() == [[1, 10], [2, 20]] * 40
    with pytest.raises(ValueError, match="leaves none of its 130 rows"):
        read_table(path, footer=130)


def test_a_guessed_encoding_shows_a_word_as_it_was_read(save):
    path = save("Año;Precio\n2020;1,5\n2020;2,5\n".encode("cp1252"))
    with pytest.warns(UserWarning, match="guessed the encoding") as caught:
        table = read_table(path)
    note = str(caught[0].message)
    assert repr(table.feature_names[0]) in note
    assert re.search('guessed the encoding cp1252|encoding="cp1252"', note)
