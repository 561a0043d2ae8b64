"""The report, the saved files and new rows, for a shop's export as it was really saved."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import adjusted_rand_score

import clusterlesson as cl
from clusterlesson.cli import main

MARKUP = "<script>alert(1)</script>"
KINDS = np.arange(150) % 3
CLASSES = np.array(["$5 or $6", "<b>é</b>", "=1+1"])
pytestmark = pytest.mark.filterwarnings("ignore:.*apostrophe")


def shop(kinds, seed=0):
    rng, n = np.random.default_rng(seed), len(kinds)
    prices = np.array([15, 120, 1500])[kinds] * rng.lognormal(0, 0.15, n)
    columns = {
        "product id": [f"{code:06}" for code in rng.choice(90_000, n, replace=False)],
        MARKUP: rng.choice(["<i>toys</i>", "home $ \\ $", "garden"], n),
        "price": [f"${price:,.2f}" for price in prices],
        "margin": np.array([45, 25, 10])[kinds] + rng.normal(0, 2, n).round(1),
        "units": (np.array([900, 200, 20])[kinds] * rng.lognormal(0, 0.15, n)).astype(int),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    frame = shop(KINDS).assign(kind=CLASSES[KINDS]).astype(object)
    frame.loc[3, "price"] = frame.loc[7, ["price", "margin"]] = ""
    frame.loc[20, "margin"] = 4500
    frame.loc[[30, 60], "units"] = -999
    frame.loc[93, frame.columns[1:]] = frame.loc[90, frame.columns[1:]]  # another product, alike
    frame.loc[149] = frame.loc[146]  # the same one again
    path = tmp_path_factory.mktemp("shop") / "shop.csv"
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def result(path):
    return cl.analyse(path, label="kind")


@pytest.fixture(scope="module")
def report(result, path):
    return result.write_report(path.parent)


@pytest.fixture(scope="module")
def page(report):
    return BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")


def test_the_report_opens_with_the_verdict_and_needs_no_other_file(result, page):
    assert [p.text for p in page.select("#conclusion p:not(.aside)")] == result.verdict.splitlines()
    assert len(page.select("img[alt][src^='data:image/png']")) == len(page.select("[src]")) == 4
    assert not page.select("[href]") and "url(" not in page.style.text


def test_the_users_text_stays_text(page):
    assert not page.select("script, b, i")
    assert MARKUP in page.select_one("#columns").text and "<i>toys</i>" in page.text


def test_every_column_is_accounted_for(page):
    lines = [[cell.text for cell in row] for row in page.select("#columns tbody tr")]
    assert {line[0]: line[1] for line in lines} == {
        "product id": "not used",
        MARKUP: "category",
        "price": "number",
        "margin": "number",
        "units": "number",
        "kind": "not used",
    }
    assert "known classes" in lines[-1][2]


def test_doubtful_rows_are_named_as_a_spreadsheet_numbers_them(page):
    text, skus = page.select_one("#rows").text, shop(KINDS)["product id"]
    assert f"with the cluster -1: row 9 (product id: {skus[7]})." in text
    assert f"4500 under “margin” in row 22 (product id: {skus[20]})." in text
    assert "Under “units”, the value -999 occurs in 2 rows" in text
    assert f"in every column: row 151 (product id: {skus[146]})." in text


def test_the_reports_call_gives_the_same_result(result, page):
    names = {}
    exec(page.select_one("#call code").text, names)
    assert names["result"].clusters.equals(result.clusters)
    assert names["result"].name == result.name


def test_a_notebook_gets_the_same_text_with_no_formulas(result, page, monkeypatch):
    shown = []
    monkeypatch.setattr(
        "clusterlesson.analysis._page.display", lambda data, raw: shown.append(data)
    )
    result.show("columns")
    table = BeautifulSoup(shown[1]["text/html"], "html.parser").select_one(".mathjax_ignore table")
    assert table.text.split() == page.select_one("#columns table").text.split()
    with pytest.raises(ValueError, match="no part 'map'"):
        result.show("map")


def test_the_table_is_saved_whole_and_replaces_nothing(result, path, tmp_path):
    first = result.save(tmp_path)
    saved = pd.read_csv(first, dtype={"product id": str})
    assert saved["product id"].equals(pd.read_csv(path, dtype=str)["product id"])
    assert saved["cluster"][7] == -1
    assert adjusted_rand_score(saved["cluster"].drop([7, 20]), np.delete(KINDS, [7, 20])) == 1
    assert result.save(tmp_path) == first
    first.write_text("my notes")
    assert result.save(tmp_path).name == f"{result.name} (2).csv"
    with pytest.raises(FileExistsError):
        result.save(first)
    assert first.read_text() == "my notes"
    for wrong in (tmp_path / "absent", tmp_path / "report.html"):
        with pytest.raises(ValueError, match="neither a folder"):
            result.save(wrong)


def test_new_rows_are_assigned_marked_and_named_after_their_result(result, tmp_path):
    batch = shop(np.array([2, 0, 1, 1, 0, 2]), seed=1).iloc[:, ::-1].astype(object)
    batch.loc[1, "units"] = -999
    batch.loc[3, "margin"] = 400
    batch.loc[4, ["price", "units"]] = ""
    batch.loc[5, MARKUP] = "Garden"
    batch.rename(columns={"price": " Price"}).to_csv(tmp_path / "next.csv", index=False)
    with pytest.warns(UserWarning, match="never had 'Garden'"):
        new = result.predict(tmp_path / "next.csv", save_to=tmp_path)
    assert new["cluster"][[0, 1, 2, 4]].tolist() == [*result.clusters[[2, 0, 1]], -1]
    assert new["far"][:5].tolist() == [False, False, False, True, False]
    saved = pd.read_csv(tmp_path / f"next by {result.name}.csv")
    assert saved["cluster"].equals(new["cluster"]) and (saved["far"] == "yes").equals(new["far"])


def test_new_rows_that_lack_a_column_or_its_numbers_are_refused(result):
    batch = shop(np.array([0, 1]))
    with pytest.raises(ValueError, match=r"no column 'price'.*New rows need one column each"):
        result.predict(batch.drop(columns="price"))
    with pytest.raises(ValueError, match="'units' must hold numbers"):
        result.predict(batch.assign(units=["few", "many"]))


@pytest.mark.slow
def test_the_command_writes_both_files_and_keeps_an_earlier_result(result, path, tmp_path, capsys):
    earlier = result.save(tmp_path)
    content = earlier.read_bytes()
    options = ["--columns", "price", "units", "--roles", "price=log", "--missing", "-999"]
    assert main(["analyse", str(path), *options, "--out", str(tmp_path), "--new", str(path)]) == 0
    said = capsys.readouterr().out
    assert "Reading..." in said and "3 separated groups" in said
    (report,) = tmp_path.glob("*.html")
    assert report.stem != earlier.stem and earlier.read_bytes() == content
    assert {file.name for file in tmp_path.glob("*.csv")} == {
        earlier.name,
        f"{report.stem}.csv",
        f"shop by {report.stem}.csv",
    }


def test_the_command_names_a_fault_and_its_option(path, tmp_path, capsys):
    assert main(["analyse", str(path), "--label", "sort", "--out", str(tmp_path / "out")]) == 1
    said = capsys.readouterr().err
    assert "no column 'sort'" in said and "label= is --label" in said
    assert list(tmp_path.iterdir()) == []
