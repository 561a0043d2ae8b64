"""The count table, read back from the figure."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest

from clusterlesson import match_clusters, plots


def matching_of(table, classes=None, clusters=None, **options):
    table = np.array(table)
    rows, columns = np.divmod(np.repeat(np.arange(table.size), table.ravel()), table.shape[1])
    true = rows if classes is None else np.array(classes)[rows]
    pred = columns if clusters is None else np.array(clusters)[columns]
    return match_clusters(true, pred, **options)


# The best pairs are cat with 2 and dog with 0: 9 rows of 12.
PETS = matching_of([[1, 0, 5], [4, 2, 0]], ["cat", "dog"])


def cells(ax):
    return ax.collections[0].get_array().tolist()


def names(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def outlined(ax):
    assert {(box.get_width(), box.get_height()) for box in ax.patches} == {(1, 1)}
    return {(box.get_y(), box.get_x()) for box in ax.patches}


def test_reordered_has_the_matches_on_the_diagonal_and_the_unmatched_cluster_last():
    ax = plots.confusion_heatmap(PETS)
    assert cells(ax) == [[5, 1, 0], [0, 4, 2]]
    assert {text.get_position(): text.get_text() for text in ax.texts} == {
        **{(0.5, 0.5): "5", (1.5, 0.5): "1", (2.5, 0.5): "0"},
        **{(0.5, 1.5): "0", (1.5, 1.5): "4", (2.5, 1.5): "2"},
    }
    assert (names(ax.yaxis), names(ax.xaxis)) == (["cat", "dog"], ["2", "0", "1"])
    assert (list(ax.get_yticks()), list(ax.get_xticks())) == ([0.5, 1.5], [0.5, 1.5, 2.5])
    assert outlined(ax) == {(0, 0), (1, 1)}
    assert ax.get_title() == "Reordered: accuracy 0.750"
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("class", "cluster")


def test_the_raw_table_is_drawn_on_the_given_axes_with_the_same_matches():
    ax = plt.subplots()[1]
    assert plots.confusion_heatmap(PETS, reorder=False, ax=ax) is ax
    assert cells(ax) == [[1, 0, 5], [4, 2, 0]]
    assert names(ax.xaxis) == ["0", "1", "2"]
    assert outlined(ax) == {(0, 2), (1, 0)}


def test_the_pair_shows_the_raw_table_first():
    raw, reordered = plots.matching_heatmaps(PETS).axes
    assert (raw.get_title(), cells(raw)) == ("Clusters as numbered", [[1, 0, 5], [4, 2, 0]])
    assert cells(reordered) == [[5, 1, 0], [0, 4, 2]]


def test_noise_stands_last_and_is_never_outlined():
    ax = plots.confusion_heatmap(matching_of([[9, 1, 2]], clusters=[-1, 0, 1], noise=-1))
    assert (names(ax.xaxis), cells(ax), outlined(ax)) == (["1", "0", "-1"], [[2, 1, 9]], {(0, 0)})


def test_an_unmatched_class_stands_last():
    ax = plots.confusion_heatmap(matching_of([[1, 1], [0, 3], [4, 0]], list("abc")))
    assert (names(ax.yaxis), cells(ax)) == (["b", "c", "a"], [[3, 0], [0, 4], [1, 1]])


def test_names_appear_as_typed(saved_text):
    classes, clusters = ["$5 to $10", "<b>bold</b>", "Éire"], [r"$\oops$", "_a & b", "señor"]
    figure = plots.matching_heatmaps(matching_of(np.eye(3, dtype=int), classes, clusters))
    assert saved_text(figure) >= {*classes, *clusters}


def test_long_names_are_shortened_but_never_into_one_another():
    twins = [f"Department of the interior, {side} wing, second floor office" for side in "EW"]
    ax = plots.confusion_heatmap(matching_of(np.eye(3, dtype=int), [*twins, "a" * 30 + "z" * 30]))
    assert names(ax.yaxis) == [*twins, "a" * 20 + "…" + "z" * 19]


def test_a_large_table_has_a_colour_bar_and_the_names_it_shows_are_in_place():
    ax = plots.confusion_heatmap(matching_of(np.eye(130, dtype=int)))
    assert len(ax.texts) == 0
    assert ax.collections[0].colorbar.ax.get_ylabel() == "rows"
    assert 30 <= len(names(ax.yaxis)) <= 60
    assert [int(name) + 0.5 for name in names(ax.yaxis)] == list(ax.get_yticks())


@pytest.mark.parametrize(
    ("shape", "name", "count"),
    [
        ((50, 50), "{} Département of household goods, toys and games", 9),
        ((50, 3), "two\nlines {}", 9),
        ((3, 12), "class {}", 12_345),
        ((4, 4), "WWW MMM WWW MMM WWW MMM WWW MMM WWW {}", 9),
        ((1, 1), "{}", 1),
    ],
)
def test_no_label_overlaps_another_or_leaves_the_figure(shape, name, count):
    table = 1 + count * np.eye(*shape, dtype=int)
    ax = plots.confusion_heatmap(matching_of(table, [name.format(at) for at in range(shape[0])]))
    ax.figure.draw_without_rendering()
    down, across = ax.get_yticklabels(), ax.get_xticklabels()
    assert (len(down), len(across)) == shape
    for texts in (down, across, ax.texts):
        boxes = [text.get_window_extent() for text in texts]
        assert not any(one.overlaps(other) for one, other in pairwise(boxes))
    for text in [*down, *across, ax.title, ax.xaxis.label, ax.yaxis.label]:
        assert text.get_fontsize() >= 10
        assert all(ax.figure.bbox.contains(*at) for at in text.get_window_extent().corners()), text
