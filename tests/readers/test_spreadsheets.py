"""Tables as spreadsheets show them: formatted numbers, codes, totals and notes."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from clusterlesson.readers import read_corpus, read_table, write_clusters

TABLE = "name,a,b\nx,1,10\ny,2,20\nz,4,40\n"
X = [[1, 10], [2, 20], [4, 40]]


def column(cells, sep=","):
    return pd.DataFrame({"a": cells, "b": 7}).to_csv(index=False, sep=sep)


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    "cells, values",
    [
        (["$1,200.50", "-$3.00", "($4.25)", "$ -"], [1200.5, -3, -4.25, 0]),
        (["1.200,50 €", "-3,00\xa0€", "1.000 €"], [1200.5, -3, 1000]),
        (["R$ 5,50", "R$ -2,00"], [5.5, -2]),
        (["CHF 1'200.50", "CHF 3.00"], [1200.5, 3]),
        (["£1,200.00", "300.00", "45.00"], [1200, 300, 45]),
        (["12%", "7.5 %", "-50%", "0"], [0.12, 0.075, -0.5, 0]),
        (["(300)", "20", "5-"], [-300, 20, -5]),
        (["5 kg", "7.5kg"], [5, 7.5]),
        (["-3 °C", "21 °C"], [-3, 21]),
        (["80 m²", "45 m²"], [80, 45]),
        (["1 year", "12 years"], [1, 12]),
    ],
)
def test_a_column_of_one_format_is_a_feature(save, cells, values, sep):
    table = read_table(save(column(cells, sep)))
    assert table.feature_names == ["a", "b"]
    assert table.X[:, 0].tolist() == values


@pytest.mark.parametrize(
    "text, expected",
    [
        ('cost,share\n"$1,200",5%\n$950,25%\n', [[1200, 0.05], [950, 0.25]]),
        ("$12,5%\n$9,25%\n", [[12, 0.05], [9, 0.25]]),
        ("2024 Report\n\nnet weight\tfull height\n5 kg\t2 m\n7 kg\t3 m\n", [[5, 2], [7, 3]]),
        ("weight\n5 kg\n7 kg\n", [[5], [7]]),
        ("price\n1,50 €\n2,25 €\n", [[1.5], [2.25]]),
        ("0h,6h,24h\n1.5,2,3\n4,5,1\n", [[1.5, 2, 3], [4, 5, 1]]),
    ],
)
def test_the_layout_is_found_among_formatted_numbers(save, text, expected):
    assert read_table(save(text)).X.tolist() == expected


@pytest.mark.parametrize("unit", ["€", "°C"])
def test_a_unit_saved_by_excel_on_windows(save, unit):
    lines = "".join(f"item {n};{n % 7};{n},50 {unit}\r\n" for n in range(50))
    table = read_table(save(f"name;units;price\r\n{lines}".encode("cp1252")), label="name")
    assert table.cells["price"][1] == f"1,50 {unit}"
    assert table.X[:2, 1].tolist() == [0.5, 1.5]


def test_money_with_three_digits_after_a_point_is_ambiguous(save):
    path = save(column(["1.200 €", "950 €"]))
    with pytest.raises(ValueError, match=r"'1.200 €' in row 2.*decimal="):
        read_table(path)
    assert read_table(path, decimal=",").X[:, 0].tolist() == [1200, 950]


@pytest.mark.parametrize(
    "cells", [["5 kg", "300 g"], ["$5", "€5"], ["12%", "0.5", "3%"], ["$5", "call us", "$6"]]
)
def test_mixed_formats_are_named(save, cells):
    path, message = save(column(cells)), f"'{cells[1]}' in row 3, column 'a'"
    with pytest.warns(UserWarning) as caught:
        assert read_table(path).left_out == {"a": "mixed formats"}
    assert message in str(caught[0].message)
    with pytest.raises(ValueError, match=message):
        read_table(path, columns="a")


@pytest.mark.parametrize(
    "cells", [["A1", "A2"], ["3rd", "23rd"], ["5-Jan", "6-Jan"], ["12 Main St", "4 Main St"]]
)
def test_other_text_with_digits_is_no_feature(save, cells):
    with pytest.warns(UserWarning, match="left out 'a' .text"):
        assert read_table(save(column(cells * 2))).feature_names == ["b"]


@pytest.mark.parametrize(
    "cells, reason",
    [
        (["00417", "10233", "00020"], "identifiers"),
        ([f"{7 * n:04}" for n in range(400, 0, -1)], "identifiers"),
        (["02134", "90210", "02134"], "codes"),
    ],
)
def test_digits_padded_with_zeros_are_codes(save, cells, reason):
    for source in (save(column(cells)), pd.DataFrame({"a": cells, "b": 7})):
        with pytest.warns(UserWarning, match=f"'a' .{reason}"):
            table = read_table(source)
        assert (table.feature_names, table.cells["a"].tolist()) == (["b"], cells)
        assert read_table(source, columns="a").X[:, 0].tolist() == [int(cell) for cell in cells]


@pytest.mark.parametrize(
    "name, first, is_date",
    [
        ("Order date", 45293, True),
        ("shipDate", 20240102, True),
        ("day", 3, False),
        ("sales per day", 45293, False),
        ("updates", 45293, False),
    ],
)
def test_dates_saved_as_numbers_are_no_features(save, name, first, is_date):
    path = save(f"a,{name}\n1.5,{first}\n2.5,{first + 9}\n")
    with pytest.warns(UserWarning, match="text or dates") if is_date else nullcontext():
        assert (name not in read_table(path).feature_names) == is_date


def test_months_of_two_digits_are_numbers(save):
    assert read_table(save(column(["01", "12", "01"]))).X[:, 0].tolist() == [1, 12, 1]


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    "notes",
    [
        "Source: survey",
        "Source: survey,,",
        "Notes: one, two, three, four\nMore of them,,",
        "\nConfidential",
        ",,\nExported,2024-01-02,\nRows:,3,",
        '\n"Prices, in euros",,\n* estimated\n\n',
    ],
)
def test_notes_below_a_table_are_passed_over(save, notes, sep):
    table = read_table(save((TABLE + notes).replace(",", sep)), label="name")
    assert (table.X.tolist(), table.dropped) == (X, {})


@pytest.mark.parametrize("note", ["Prices do not include tax", "(3 rows),", "# made by hand"])
def test_a_less_certain_note_is_named(save, note):
    with pytest.warns(UserWarning, match="took row 5 .* for notes"):
        assert read_table(save(f"a,b\n1,10\n2,20\n4,40\n{note}\n")).X.tolist() == X


@pytest.mark.parametrize(
    "row, message",
    [("South Africa,,", "no value"), ("Alien: Covenant,3,", "no value"), ("w,7", "ragged")],
)
def test_a_last_row_with_gaps_is_no_note(save, row, message):
    with pytest.raises(ValueError, match=message):
        read_table(save(TABLE + row), label="name")


def test_notes_below_documents(save):
    path = save("k,text\nx,one two\ny,Note: three\nSource: survey\n")
    assert read_corpus(path, label="k").documents == ["one two", "Note: three"]


@pytest.mark.parametrize("missing", ["error", "drop", "keep"])
@pytest.mark.parametrize(
    "rows",
    ["Total,7,70", "Razem,7,70", ",7,70", "Total,,70", "Sum,7,70\nAverage,2.3,23.3"],
)
def test_totals_are_not_clustered(save, rows, missing):
    path = save(f"{TABLE}{rows}\nSource: survey,,\n")
    with pytest.warns(UserWarning, match="of totals or averages: row 5"):
        table = read_table(path, label="name", missing=missing)
    assert (table.X.tolist(), table.ids.tolist()) == (X, [0, 1, 2])


def test_subtotals_and_a_total_on_top(save):
    lines = ["Total,16,160", "x,1,10", "y,2,20", "North total,3,30", "z,13,130", "Subtotal,13,130"]
    with pytest.warns(UserWarning, match="3 rows of totals or averages: row 2, 5, 7"):
        table = read_table(save("\n".join(["name,a,b", *lines])), label="name")
    assert table.labels.tolist() == ["x", "y", "z"]


def test_a_rounded_total_beside_an_average_and_under_numbered_rows(save, tmp_path):
    sales = np.random.default_rng(0).uniform(1, 50, 30)
    lines = [f"{at + 101},{sale:.0f} €,{at % 5 + 1}" for at, sale in enumerate(sales)]
    path = save("\n".join(["shop,sales,stars", *lines, f"Gesamt,{sales.sum():.0f} €,3"]))
    with pytest.warns(UserWarning, match="totals or averages: row 32|'shop' .identifiers"):
        table = read_table(path)
    assert table.X[:, 0].tolist() == sales.round().tolist()
    saved = write_clusters(tmp_path / "out.csv", table, [0] * 30)
    assert saved.read_text(encoding="utf-8-sig").endswith("29,0,130\n30,,Gesamt\n")


@pytest.mark.parametrize(
    "rows",
    [
        ["x,1,10", "y,2,20", "z,3,30"],
        [f"dose,{2**power},0.5" for power in range(12)],
        [f"vote,{vote},0.5" for vote in (1, -2, 2, 1, -1, 2, -1, 2)],
        ["BP,5,3", "Total,9,2", "Shell,7,4"],
        ["Average,5,3", "Good,9,2", "Average,7,4"],
    ],
)
def test_rows_that_only_resemble_totals_are_data(save, rows):
    path = save("\n".join(["k,a,b", *rows]))
    assert len(read_table(path, label="k", identifier=False).X) == len(rows)
