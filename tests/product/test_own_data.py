"""Lesson 12 from top to bottom, with its first cell set to the files that learners bring."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from clusterlesson.classroom.copies._notebook import code_cells, read_notebook
from clusterlesson.course import COURSE

pytestmark = pytest.mark.slow

TOPICS = {
    "café": "espresso beans roast milk barista grinder cup latte brew aroma",
    "$pace$": "orbit rocket launch moon probe booster mars crew capsule lander",
    "sport": "pitch inning batter glove umpire league base catcher stadium coach",
}
FILLER = "good new day people time really great today think long"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the lesson in an empty folder. Returns its variables, any saved table, and its text."""
    monkeypatch.chdir(tmp_path)
    settings, *cells = (
        cell.source
        for cell in code_cells(read_notebook(COURSE.lesson_paths()[-1]))
        if "check" not in cell.metadata.get("tags", [])
    )
    names = {}  # shared between runs, as in one kernel

    def run(**changes):
        exec(settings, names)
        assert set(changes) <= set(names)
        names.update(changes)
        with pd.option_context("display.html.use_mathjax", True, "display.max_rows", 60):
            for cell in cells:
                exec(cell, names)
        said = "".join(capsys.readouterr())
        if "Nothing was saved." in said:
            return names, None, said
        sep = ";" if b";cluster" in names["saved"].read_bytes() else ","
        return names, pd.read_csv(names["saved"], sep=sep, dtype=str, keep_default_na=False), said

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def write(rows, **others):
    pd.DataFrame(rows).round(3).add_prefix("x").assign(**others).to_csv("rows.csv", index=False)
    return "rows.csv"


def posts(rng, kinds):
    return [
        " ".join([*rng.choice(TOPICS[kind].split(), 5), *rng.choice(FILLER.split(), 3)])
        for kind in kinds
    ]


def same_groups(a, b):
    return adjusted_rand_score(a, b) == 1


def shop(rng, kinds):
    n = len(kinds)
    prices = np.array([15, 120, 1500])[kinds] * rng.lognormal(0, 0.15, n)
    margins = np.array([0.45, 0.25, 0.1])[kinds] + rng.normal(0, 0.02, n)
    columns = {
        "sku": [f"{code:06}" for code in rng.choice(90_000, n, replace=False)],
        "buyer": [f"@user{number}" for number in range(n)],
        "shelf": rng.choice(["toys", "home", "garden"], n),
        "price": [f"${price:,.2f}" for price in prices],
        "margin": [f"{margin:.0%}" for margin in margins],
        "units": (np.array([900, 200, 20])[kinds] * rng.lognormal(0, 0.15, n)).astype(int),
    }
    return pd.DataFrame(columns)


def test_a_shops_export_and_its_next_batch(run, rng):
    kinds = rng.integers(3, size=150)
    frame = shop(rng, kinds)
    frame.loc[[3, 40], "price"] = frame.loc[[5, 90], "shelf"] = ""
    below = f"Total,,,,,{frame['units'].sum()}\nSource: the tills,,,,,\n"
    Path("shop.csv").write_text(frame.to_csv(index=False, lineterminator="\n") + below, "utf-8")
    batch = shop(rng, np.array([2, 0, 1, 1])).assign(shelf=["toys", "", "new", "home"])
    batch.loc[3, "margin"] = "99%"
    batch.to_csv("next.csv", index=False)

    names, saved, said = run(PATH="shop.csv", NEW_PATH="next.csv")
    assert names["used"] == ["price", "margin", "units", "shelf"]
    assert same_groups(saved["cluster"][:150], kinds)
    assert saved["sku"].tolist() == [*frame["sku"], "Total"] and saved["cluster"][150] == ""
    assert "apostrophe" in said and "changes little with the method" in said
    cluster_of = dict(zip(kinds, names["clusters"], strict=True))
    assert pd.read_csv(names["new_saved"])["cluster"][:3].tolist() == [
        *map(cluster_of.get, [2, 0, 1])
    ]
    assert names["far"][3] and not names["far"][0]


def test_two_groups_beside_noise_with_a_typing_error(run, rng):
    kinds = np.arange(300) % 2
    rows = rng.normal(size=(300, 3)) + np.outer(kinds, [8, 0, 0])
    rows[16, 2] = 1e6
    _, saved, said = run(PATH=write(np.vstack([rows, rows[:5]])))
    assert same_groups(saved["cluster"][:300], kinds)
    assert "counting from 1: [17]" in said and "repeat another: 5." in said


@pytest.mark.parametrize(("others", "choice"), [(4, "method"), (40, "scaling")])
def test_groups_that_standardising_hides_from_k_means(run, rng, others, choice):
    kinds = np.arange(300) % 2
    irrelevant = 0.5 * rng.normal(size=(300, 1)) + 0.15 * rng.normal(size=(300, others))
    _, saved, said = run(PATH=write(np.column_stack([rng.normal(10 * kinds), irrelevant])))
    assert same_groups(saved["cluster"], kinds)
    assert f"depends on the {choice}" in said


def test_two_arcs_are_not_cut_in_straight_lines(run, rng):
    rows, kinds = make_moons(400, noise=0.05, random_state=0)
    _, saved, said = run(PATH=write(rows, colour=rng.choice(["red", "blue"], 400)))
    assert same_groups(saved["cluster"], kinds)
    assert "by HDBSCAN" in said


@pytest.mark.parametrize("kind", ["lognormal", "survey", "patients"])
def test_one_cloud_is_not_passed_off_as_clusters(run, rng, kind):
    others = {"sex": rng.choice(["f", "m"], 300)}
    if kind == "lognormal":
        rows = rng.lognormal(size=(300, 5))
    elif kind == "survey":
        rows = rng.integers(1, 6, (300, 6))
    else:
        others["patient"] = np.arange(300) // 15
        rows = rng.normal(size=(20, 3))[others["patient"]] + rng.normal(0, 0.05, (300, 3))
    _, saved, said = run(PATH=write(rows, **others))
    assert saved is None
    assert "no separated groups" in said.partition("Nothing was saved.")[2]


def test_a_cut_that_was_asked_for_is_called_one_and_a_refused_k_saves_nothing(run, rng, tmp_path):
    path = write(rng.normal(size=(60, 2)))
    assert "2 segments, not separated groups" in run(PATH=path, K=2)[2]
    for settings, cause in [
        ({"K": 100}, "K is 100. Set it to a whole number from 1 to 30"),
        ({"K": "3"}, "K is '3'"),
        ({"K": 2, "METHOD": "best"}, "METHOD must be"),
        ({"SCALING": "none"}, "SCALING must be"),
        ({"GROUP": "ward"}, "GROUP must be"),
        ({"PATH": "absent.csv"}, "There is no file"),
    ]:
        said = run(**{"PATH": path} | settings)[2]
        assert cause in said.partition("Nothing was saved.")[2] and "Verdict" not in said
    assert sorted(file.name for file in tmp_path.iterdir()) == ["rows K=2.csv", "rows.csv"]


def test_classes_with_odd_names_and_an_empty_row(run, rng):
    kinds = np.array(["$5 or $6", "<b>é</b>", "=1+1"])[np.arange(60) % 3]
    frame = pd.DataFrame(rng.normal(size=(60, 3)) + 30 * np.eye(3)[np.arange(60) % 3]).round(2)
    frame.iloc[7] = np.nan
    frame = frame.set_axis(["rows", "b", "c"], axis=1).assign(kind=kinds)
    frame.to_csv("odd.csv", sep=";", decimal=",", index=False)
    names, saved, said = run(PATH="odd.csv", LABEL="kind", METHOD="mixture")
    assert b";kind;cluster;matched class" in names["saved"].read_bytes()
    assert saved["matched class"].drop(7).tolist() == saved["kind"].drop(7).tolist()
    assert saved.index[saved["cluster"] == "-1"].tolist() == [7]
    assert "k-means minus mixture: +0.00" in said


@pytest.mark.parametrize(("n", "d"), [(6, 1), (4, 2), (12, 40)])
def test_a_tiny_table(run, rng, n, d):
    kinds = np.arange(n) % 2
    path = write(rng.normal(size=(n, d)) + 100 * kinds[:, np.newaxis], kind=kinds)
    assert same_groups(run(PATH=path, LABEL="kind")[1]["cluster"], kinds)


def test_many_rows_are_sampled_to_fit_but_all_are_assigned(run, rng):
    kinds = np.arange(20_000) % 15
    rows = 20 * rng.normal(size=(15, 8))[kinds] + rng.normal(size=(20_000, 8))
    _, saved, said = run(PATH=write(rows))
    assert "a random 2,000" in said
    assert same_groups(saved["cluster"], kinds)


def test_a_folder_of_short_texts_needs_only_its_path(run, rng, tmp_path):
    kinds = np.resize(list(TOPICS), 120)
    (tmp_path / "posts").mkdir()
    for number, post in enumerate(posts(rng, kinds)):
        (tmp_path / "posts" / f"{number:03}.txt").write_text(post)
    names, saved, _ = run(PATH="posts")
    assert same_groups(saved["cluster"], kinds)
    assert names["summary"].loc[int(saved["cluster"][0]), 1] in TOPICS["café"].split()


def test_a_column_of_text_is_pointed_out_and_may_have_an_empty_cell(run, rng):
    frame = pd.DataFrame({"kind": np.resize(list(TOPICS), 45), "stars": rng.normal(size=45)})
    frame["post"] = posts(rng, frame["kind"])
    frame.loc[4, "post"] = ""
    frame.to_csv("posts.csv", index=False)
    assert "TEXT = 'post'" in run(PATH="posts.csv")[2]
    _, saved, _ = run(PATH="posts.csv", TEXT="post", LABEL="kind", NEW_PATH="posts.csv")
    assert saved["cluster"][4] == "-1"
    assert same_groups(saved["cluster"].drop(4), frame["kind"].drop(4))
    again = pd.read_csv("posts by posts K=3.csv", dtype=str)
    assert again["cluster"].tolist() == saved["cluster"].tolist()


@pytest.mark.parametrize(
    "topics",
    [
        {"体育": "足球 比赛 球队 教练 进球 冠军", "天气": "下雨 气温 台风 晴天 预报 寒冷"},
        {"खेल": "क्रिकेट मैच खिलाड़ी गेंद जीता टीम", "मौसम": "बारिश बादल गर्मी सर्दी हवा धूप"},
    ],
    ids=["Chinese", "Hindi"],
)
def test_a_small_corpus_in_another_script(run, rng, topics):
    space = "" if "体育" in topics else " "
    kinds = list(topics) * 8
    texts = [space.join(rng.choice(topics[kind].split(), 6)) for kind in kinds]
    pd.DataFrame({"kind": kinds, "post": texts}).to_csv("foreign.csv", index=False)
    _, saved, _ = run(PATH="foreign.csv", TEXT="post", LABEL="kind")
    assert saved["post"].tolist() == texts
    assert saved["matched class"].tolist() == kinds


def test_the_example_texts(run):
    names, saved, _ = run(EXAMPLE="texts")
    chance = names["result"].scores.loc["k-means", "chance"]
    assert (saved["label"] == saved["matched class"]).mean() > 2 * chance
