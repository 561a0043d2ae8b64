"""`analyse` finds what was planted, invents nothing, and says so in one conclusion."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.metrics import adjusted_rand_score

import clusterlesson as cl

TOPICS = {
    "café": "espresso beans roast milk barista grinder cup latte brew aroma",
    "$pace$": "orbit rocket launch moon probe booster mars crew capsule lander",
    "sport": "pitch inning batter glove umpire league base catcher stadium coach",
}
FILLER = "good new day people time really great today think long"
slow = pytest.mark.slow


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def frame_of(rows, **others):
    return pd.DataFrame(rows).round(3).add_prefix("x").assign(**others)


def same_groups(a, b):
    return adjusted_rand_score(a, b) == 1


def posts(rng, kinds):
    return [
        " ".join([*rng.choice(TOPICS[kind].split(), 5), *rng.choice(FILLER.split(), 3)])
        for kind in kinds
    ]


def test_two_groups_in_one_column_beside_noise_and_a_typing_error(rng):
    kinds = np.repeat([1, 0], [80, 120])
    rows = rng.normal(size=(200, 3)) + np.outer(kinds, [10, 0, 0])
    rows[16, 2] = 1e6
    frame = frame_of(rows).set_axis(range(1000, 800, -1))
    result = cl.analyse(frame)
    assert result.n_groups == 2
    assert result.clusters.to_dict() == dict(zip(frame.index, kinds, strict=True))  # largest first
    assert result.summary["size"].tolist() == [120, 80] and result.summary["apart"].all()
    medians = frame["x0"].groupby(kinds).median()
    assert (
        result.summary["description"][1]
        == f"median x0 is higher: {medians[1]:.4g} (others {medians[0]:.4g})"
    )
    assert "2 separated groups" in result.verdict and "“x0” makes the gap" in result.verdict
    assert "may be codes" not in result.verdict
    again = pickle.loads(pickle.dumps(result))
    assert again.predict(frame)["cluster"].equals(result.clusters)


def test_three_clusters_of_irises_have_one_that_stands_apart():
    irises = load_iris(as_frame=True).frame
    result = cl.analyse(irises, label="target", k=3)
    assert (result.n_groups, result.clusters.nunique()) == (2, 3)
    (apart,) = result.summary.index[result.summary["apart"]]
    assert ((result.clusters == apart) == (irises["target"] == 0)).all()
    accuracy = cl.clustering_accuracy(irises["target"], result.clusters)
    assert f"on {accuracy:.0%} of the rows" in result.verdict


@slow
def test_a_category_that_cuts_one_cloud_is_named_and_makes_no_gap(rng):
    channel = rng.integers(1, 3, 200)
    result = cl.analyse(
        frame_of(rng.normal(size=200), channel=channel, twin=3 - channel, c=channel)
    )
    assert result.n_groups == 1 and not result.summary["apart"].any()
    assert result.verdict.startswith("No gap was found")
    cut = cl.analyse(frame_of(rng.normal(2 * channel), channel=channel, twin=3 - channel), k=2)
    assert cut.n_groups == 1 and "nearly repeat the column “channel”" in cut.verdict


def test_a_code_for_no_answer_makes_no_groups(rng):
    answers = frame_of(rng.integers(1, 6, (150, 4)))
    skipped = rng.random(answers.shape) < 0.08
    coded, empty = cl.analyse(answers.mask(skipped, 99)), cl.analyse(answers.mask(skipped))
    assert coded.n_groups == 1 and coded.clusters.equals(empty.clusters)
    assert f"{skipped.sum()} cells as empty, because 99 is probably a code" in coded.verdict


@slow
def test_a_row_without_its_one_number_gets_a_segment_but_no_group(rng):
    kinds, unknown = np.arange(120) % 2, np.arange(120) < 20
    answers = {name: rng.choice(["yes", "no"], 120) for name in "abc"}
    cloud = cl.analyse(frame_of(np.where(unknown, np.nan, rng.normal(size=120)), **answers))
    assert cloud.clusters.min() == 0 and "set aside" not in cloud.verdict
    two = cl.analyse(frame_of(np.where(unknown, np.nan, rng.normal(12 * kinds)), **answers))
    assert (two.clusters == -1).tolist() == unknown.tolist()
    assert "set aside 20 other rows" in two.verdict


@slow
def test_every_row_of_a_frame_has_an_entry_though_some_have_no_class(rng, tmp_path):
    kinds = np.where(np.arange(40) % 10 == 3, None, np.resize(["a", "b"], 40))
    frame = frame_of(rng.normal(size=(40, 2)), kind=kinds).set_axis([7, 8] * 20)
    result = cl.analyse(frame, label="kind")
    assert (frame.assign(cluster=result.clusters)["cluster"] == -1).equals(frame["kind"].isna())
    assert pd.read_csv(result.save(tmp_path))["cluster"].isna().tolist() == list(pd.isna(kinds))


@slow
def test_the_sampling_unit_may_be_given_by_its_position(rng):
    frame = pd.DataFrame({"cage": np.arange(40) % 8, "weight": rng.normal(size=40)})
    assert "“cage” count as one piece" in cl.analyse(frame, group=0).verdict


def test_a_table_of_only_categories(rng):
    kinds = np.arange(120) % 3
    answers = np.where(rng.random((120, 8)) < 0.1, rng.integers(3, size=(120, 8)), kinds[:, None])
    result = cl.analyse(pd.DataFrame(np.array(["yes", "no", "maybe"])[answers]).add_prefix("q"))
    assert result.segments.index[0] == 3 and same_groups(result.clusters, kinds)
    assert result.n_groups == 1 and "only categories" in result.verdict
    weak = result.segments.index[result.segments["stability"] < 0.6]
    assert f"With {' or '.join(map(str, sorted(weak)))} segments, at least one" in result.verdict


@slow
def test_documents_with_an_empty_one(rng):
    kinds = np.resize(list(TOPICS), 90)
    frame = pd.DataFrame({"post": posts(rng, kinds), "kind": kinds})
    frame.loc[4, "post"] = ""
    result = cl.analyse(frame, text="post", label="kind")
    assert result.clusters[4] == -1
    assert same_groups(result.clusters.drop(4), np.delete(kinds, 4))
    terms = result.summary["description"][result.clusters[0]].split(", ")
    assert set(terms[:5]) <= set(TOPICS["café"].split())
    new = result.predict(pd.DataFrame({"Post": ["a latte with milk", "zzz"]}))
    assert new["cluster"].tolist() == [result.clusters[0], -1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"k": 1}, "k must be a whole number, 2 or more"),
        ({"k": "3"}, "k must be a whole number"),
        ({"k": 11}, "allow from 2 to 10"),
        ({"method": "best"}, "method must be 'k-means' or"),
        ({"scaling": "none"}, "scaling must be"),
        ({"group": "ward"}, "no column 'ward' for group="),
        ({"group": "kind"}, "fewer than 4 values"),
        ({"columns": {"x": "log"}}, "roles= a dict"),
        ({"roles": {"y": "log"}}, "no column 'y' for roles="),
        ({"label": "x"}, "20 classes for 20 rows"),
        ({"text": "kind", "scaling": "unscaled"}, "scaling= is for tables"),
        ({"columns": ["kind"], "scaling": "unscaled"}, "only categories"),
        ({"source": np.ones((9, 2))}, "not ndarray"),
        ({"source": pd.DataFrame({"x": [0.5, 2, 7]})}, "at least 4 rows"),
        ({"source": pd.DataFrame({"x": [0.5] * 9})}, "'x': one value"),
        ({"source": cl.datasets.load_iris(), "label": "x"}, "has been read already"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(settings, cause):
    frame = pd.DataFrame({"x": np.sqrt(range(20)), "kind": ["red", "blue"] * 10})
    with pytest.raises(ValueError, match=cause):
        cl.analyse(**{"source": frame} | settings)


@slow
@pytest.mark.parametrize("kind", ["normal", "lognormal", "survey", "counts", "gaps", "patients"])
def test_one_cloud_gets_segments_and_no_groups(rng, kind):
    others = {"sex": rng.choice(["f", "m"], 300)}
    rows = rng.normal(size=(300, 3))
    if kind == "lognormal":
        rows = np.exp(rows)
    elif kind == "survey":
        rows = rng.integers(1, 6, (300, 6))
    elif kind == "counts":
        rows = rng.negative_binomial(1, 0.2, (300, 3))
    elif kind == "gaps":
        rows[rng.random(300) < 0.3, 0] = np.nan
    elif kind == "patients":
        others["patient"] = np.arange(300) // 15
        rows = rows[others["patient"]] + rng.normal(0, 0.05, (300, 3))
    result = cl.analyse(frame_of(rows, **others))
    assert result.n_groups == 1 and not result.summary["apart"].any()
    assert len(result.segments) == 3 and result.segments["stability"].is_monotonic_decreasing
    assert result.clusters.value_counts().tolist() == result.segments["sizes"].iloc[0]


@slow
@pytest.mark.parametrize("k", [3, 4, 5, 6, 7])
def test_the_number_of_groups_that_touch_is_offered(rng, k):
    centres = 3.5 / np.sqrt(2) * np.eye(k)  # every pair is 3.5 standard deviations apart
    rows = centres[np.arange(80 * k) % k] + rng.normal(size=(80 * k, k))
    assert k in cl.analyse(frame_of(rows)).segments.index


@slow
def test_three_is_offered_for_most_small_samples_of_three_newsgroups(five_groups):
    names = ["rec.sport.hockey", "sci.space", "soc.religion.christian"]
    texts = pd.Series(cl.datasets.load_newsgroups(names).documents).str.split().str[:80]
    samples = [texts.sample(120, random_state=seed).str.join(" ") for seed in range(5)]
    results = [cl.analyse(sample.to_frame("post"), text="post") for sample in samples]
    assert sum(3 in result.segments.index for result in results) >= 3


@slow
def test_a_cut_that_rests_on_logarithms_is_said_to_depend_on_the_scaling(rng):
    amounts = rng.lognormal(0, 1.5, 400)  # halved at the median with a logarithm, and not without
    assert "scaling can put more than a tenth" in cl.analyse(frame_of(amounts), k=2).verdict


@slow
def test_no_column_is_singled_out_where_the_groups_need_both(rng):
    corners = np.array([[0, 0], [14, 0], [0, 14]])
    result = cl.analyse(frame_of(corners[np.arange(150) % 3] + rng.normal(size=(150, 2))))
    assert result.n_groups == 3 and "The column" not in result.verdict


@slow
def test_groups_that_standardising_hides(rng):
    kinds = np.arange(300) % 2
    irrelevant = 0.5 * rng.normal(size=(300, 1)) + 0.15 * rng.normal(size=(300, 40))
    result = cl.analyse(frame_of(np.column_stack([rng.normal(10 * kinds), irrelevant])))
    assert same_groups(result.clusters, kinds)


@slow
@pytest.mark.parametrize("k", [None, 2])
def test_two_arcs_are_not_cut_in_straight_lines(rng, k):
    rows, kinds = make_moons(400, noise=0.05, random_state=0)
    result = cl.analyse(frame_of(rows, colour=rng.choice(["red", "blue"], 400)), k=k)
    assert same_groups(result.clusters, kinds)
    assert "Another method" in result.verdict and "makes the gap" not in result.verdict


@slow
@pytest.mark.parametrize(("n", "d"), [(6, 1), (4, 2), (12, 40)])
def test_a_tiny_table(rng, tmp_path, n, d):
    kinds = np.arange(n) % 2
    result = cl.analyse(frame_of(rng.normal(size=(n, d)) + 100 * kinds[:, None]))
    assert same_groups(result.clusters, kinds)
    assert result.write_report(tmp_path).stat().st_size


@slow
def test_every_one_of_many_rows_is_assigned_and_a_rare_group_is_kept(rng):
    kinds = np.where(np.arange(20_000) < 60, 3, np.arange(20_000) % 3)
    result = cl.analyse(frame_of(30 * np.eye(4)[kinds] + rng.normal(size=(20_000, 4))))
    assert same_groups(result.clusters, kinds)
    assert result.summary["stability"].min() > 0.85


@slow
@pytest.mark.parametrize("method", ["Ward", "mixture"])
def test_another_method_assigns_old_rows_as_it_clustered_them(rng, method):
    frame = frame_of(rng.normal(size=(100, 2)))
    result = cl.analyse(frame, method=method, k=4, scaling="unscaled")
    assert result.clusters.nunique() == 4
    assert result.predict(frame)["cluster"].equals(result.clusters)


@slow
@pytest.mark.parametrize(
    "topics",
    [
        {"体育": "足球 比赛 球队 教练 进球 冠军", "天气": "下雨 气温 台风 晴天 预报 寒冷"},
        {"खेल": "क्रिकेट मैच खिलाड़ी गेंद जीता टीम", "मौसम": "बारिश बादल गर्मी सर्दी हवा धूप"},
    ],
    ids=["Chinese", "Hindi"],
)
def test_a_small_folder_in_another_script_needs_only_its_path(rng, tmp_path, topics):
    space = "" if "体育" in topics else " "
    kinds = list(topics) * 8
    for number, kind in enumerate(kinds):
        text = space.join(rng.choice(topics[kind].split(), 6))
        (tmp_path / f"{number:02}.txt").write_text(text, encoding="utf-8")
    result = cl.analyse(tmp_path)
    assert same_groups(result.clusters, kinds) and result.clusters.index[0] == "00.txt"


@pytest.mark.parametrize("word", ["NA", "None"])
def test_a_word_that_can_mean_no_value_is_a_value_in_a_column_of_text(word):
    frame = pd.DataFrame({"region": [word] * 12 + ["EU"] * 7})
    result = cl.analyse(frame)
    assert result.summary["description"][0] == f"region is {word}: 100% (others 0%)"
    assert result.predict(frame.head(1))["cluster"].tolist() == [0]
    assert "exactly repeat the column “region”" in result.verdict


def test_a_cluster_that_a_far_value_makes_is_named_in_the_conclusion(rng):
    unmeasured = np.arange(36) < 9
    frame = frame_of(np.where(unmeasured, 0, rng.normal(100, 10, 36)))
    verdict = cl.analyse(frame, k=2).verdict
    assert "In cluster 1, most or all rows have 0 under “x0”" in verdict
    assert "run again with missing={'x0': [0]}" in verdict


def test_tags_and_web_addresses_are_not_words(rng):
    plain = pd.Series(posts(rng, ["café", "sport"] * 12))
    extras = ['<img src="logo.png" alt=logo>', " https://example.org/help&nbsp;", ""] * 8
    marked = "<div>" + plain + "</div>" + pd.Series(extras)
    ours, expected = (cl.analyse(texts.to_frame("post"), text="post") for texts in (marked, plain))
    assert ours.clusters.equals(expected.clusters) and ours.summary.equals(expected.summary)


def test_a_few_whole_numbers_that_make_a_gap_may_be_codes(rng):
    frame = frame_of(rng.normal(size=120), zip=np.resize([10115, 10117, 80331, 80333], 120))
    verdict = cl.analyse(frame).verdict
    assert "only 4 different whole numbers" in verdict and "roles={'zip': 'category'}" in verdict
