"""The last lesson, with its first cell set to the files that learners bring."""

import shutil

import numpy as np
import pandas as pd
import pytest

from clusterlesson._lessons import lesson_paths
from clusterlesson.classroom._notebook import code_cells, read_notebook

pytestmark = pytest.mark.slow

TOPICS = {
    "café": ["espresso", "beans", "roast", "milk", "barista", "grinder"],
    "$pace$": ["orbit", "rocket", "launch", "moon", "probe", "booster"],
    "sport": ["pitch", "inning", "batter", "glove", "umpire", "league"],
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the lesson in an empty folder, and returns its variables and the file that it saved."""
    monkeypatch.chdir(tmp_path)
    settings, *cells = (cell.source for cell in code_cells(read_notebook(lesson_paths()[6])))

    def run(**changes):
        names = {}
        exec(settings, names)
        assert set(changes) <= set(names)
        names.update(changes)
        with pd.option_context("display.float_format", None, "display.html.use_mathjax", True):
            for cell in cells:
                exec(cell, names)
        saved = sorted(tmp_path.glob("* clusters *.csv"))[-1]
        return names, pd.read_csv(saved, dtype=str, keep_default_na=False)

    return run


def blobs(n, names, d=3):
    rng, classes = np.random.default_rng(0), np.arange(n) % len(names)
    rows = rng.normal(size=(len(names), d))[classes] * 100 + rng.normal(size=(n, d))
    return pd.DataFrame(rows.round(2)).add_prefix("x").assign(kind=np.array(names)[classes])


def posts(n):
    rng, topics = np.random.default_rng(0), np.resize(list(TOPICS), n)
    return pd.DataFrame(
        {"kind": topics, "post": [" ".join(rng.choice(TOPICS[t], 12)) for t in topics]}
    )


def same_groups(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def test_a_table_with_no_labels_needs_only_its_path(run, capsys):
    frame = blobs(90, ["a", "b", "c"])
    frame.drop(columns="kind").to_excel("plain.xlsx", index=False)
    names, saved = run(PATH="plain.xlsx")
    assert names["k"] == 3
    assert list(saved) == ["id", "cluster"]
    assert same_groups(saved["cluster"], frame["kind"])
    said = capsys.readouterr().out
    assert "no classes to compare" in said and "no clear clusters" not in said


def test_a_cloud_is_not_passed_off_as_clusters(run, capsys):
    blobs(200, ["a"]).drop(columns="kind").to_csv("cloud.csv", index=False)
    run(PATH="cloud.csv")
    assert "no clear clusters" in capsys.readouterr().out


def test_a_measurement_is_refused_as_the_label(run):
    blobs(30, ["a", "b"]).to_csv("wrong.csv", index=False)
    with pytest.raises(ValueError, match="column of groups"):
        run(PATH="wrong.csv", LABEL="x0")


def test_dropped_rows_keep_their_lines_and_odd_names_survive(run):
    frame = blobs(60, ["$5 or $6", "<b>é</b>", "=1+1"]).rename(columns={"x0": "rows"})
    frame.loc[7, "x1"] = np.nan
    frame.to_csv("odd.csv", sep=";", decimal=",", encoding="cp1252")
    _, saved = run(PATH="odd.csv", LABEL="kind", OPTIONS={"missing": "drop"})
    assert saved["label"].tolist() == frame["kind"].replace("=1+1", "'=1+1").tolist()
    assert saved.index[saved["cluster"] == ""].tolist() == [7]
    assert same_groups(saved["cluster"].drop(7), frame["kind"].drop(7))


@pytest.mark.parametrize(("n", "d"), [(6, 1), (4, 2), (12, 40)])
def test_a_tiny_table(run, n, d):
    frame = blobs(n, ["a", "b"], d)
    frame.to_csv("tiny.csv", index=False)
    assert same_groups(run(PATH="tiny.csv", LABEL="kind")[1]["cluster"], frame["kind"])


def test_many_rows_are_sampled_to_choose_k_but_all_are_clustered(run, capsys):
    frame = blobs(100_000, [f"class {number}" for number in range(50)], d=20)
    frame.to_csv("large.csv", index=False)
    _, saved = run(PATH="large.csv", LABEL="kind")
    assert "sample of 2,000 of the 100,000 rows" in capsys.readouterr().out
    assert same_groups(saved["cluster"], frame["kind"])


def test_a_column_of_text_with_an_empty_cell(run):
    frame = posts(45)
    frame.loc[4, "post"] = ""
    frame.to_csv("posts.csv", index=False)
    names, saved = run(PATH="posts.csv", TEXT="post", LABEL="kind")
    assert saved["cluster"][4] == "-1"
    assert same_groups(saved["cluster"].drop(4), frame["kind"].drop(4))
    assert names["summary"][1][int(saved["cluster"][0])] in TOPICS["café"]


@pytest.mark.parametrize("flat", [False, True], ids=["a zip of class folders", "a flat folder"])
def test_a_collection_of_files_needs_only_its_path(run, tmp_path, flat):
    for number, kind, post in posts(30).itertuples():
        file = tmp_path / "posts" / f"{kind}{'-' if flat else '/'}{number:02}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(post, encoding="utf-8")
    _, saved = run(PATH="posts" if flat else shutil.make_archive("posts", "zip", "posts"))
    assert same_groups(saved["cluster"], saved["id"].str[:4])


def test_another_k_does_not_replace_the_first_result(run, tmp_path):
    blobs(30, ["a", "b", "c"]).to_csv("again.csv", index=False)
    for k in (2, 3, 3):
        run(PATH="again.csv", K=k)
    files = sorted(tmp_path.glob("again clusters *.csv"))
    assert [pd.read_csv(file)["cluster"].nunique() for file in files] == [2, 3]
