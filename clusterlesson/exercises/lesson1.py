"""The exercises of lesson 1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from ..accuracy import clustering_accuracy, match_clusters, purity
from ..classroom.checking import Case, CourseExercise, Exercise, Mistake
from ._tables import (
    GREEDY,
    OBLONG,
    RESCALED,
    SQUARE,
    Pairs,
    best_pairs,
    greedy_pairs,
    hard_tables,
    labels_from,
    pairs_by_share,
)

_TIED = [[2, 1], [1, 0]]  # both matchings are best
_NO_MATCHING = (
    "It looks as if there is no matching: cluster numbers are compared with class numbers as they "
    "stand. They are arbitrary, so find the best pairs first."
)
_OVERWRITTEN = (
    "One renaming is overwriting another. Find each cluster's rows in the original labels_pred, "
    "and write their class into a separate array."
)
_PURITY = (
    "This looks like purity: each cluster takes its largest class, so two clusters can take the "
    "same one. A matching is one to one."
)


def _accuracy_cases() -> list[Case]:
    cases = [labels_from(table) for table in [*SQUARE, *hard_tables(), *OBLONG]]
    names = np.array(["cat", "dog", "owl", "yak"])
    gaps = np.array([-2, 1, 3, 4, 6])  # small: an answer may try every order of 0 to the largest
    for table in (SQUARE[1], SQUARE[6], OBLONG[4]):
        true, pred = labels_from(table).values()
        cases.append({"labels_true": names[true], "labels_pred": pred})
        cases.append({"labels_true": true + 1, "labels_pred": gaps[pred]})
    true, pred = labels_from(SQUARE[5]).values()
    return [*cases, {"labels_true": true, "labels_pred": names[pred]}]


def _not_codes(true: np.ndarray, pred: np.ndarray) -> bool:
    return any(set(labels) != set(range(len(set(labels)))) for labels in (true, pred))


def _share(match: Callable[[np.ndarray], Pairs], true: np.ndarray, pred: np.ndarray) -> float:
    counts = contingency_matrix(true, pred)
    return counts[match(counts)].sum() / len(true)


def _rename(match: Callable[[np.ndarray], Pairs], true: np.ndarray, pred: np.ndarray) -> np.ndarray:
    classes, clusters = match(contingency_matrix(true, pred))
    return classes[np.argsort(clusters)][pred]


def _rename_in_turn(true: np.ndarray, pred: np.ndarray, *, by_cluster: bool = False) -> np.ndarray:
    pairs = list(zip(*best_pairs(contingency_matrix(true, pred)), strict=True))
    if by_cluster:
        pairs.sort(key=lambda pair: pair[1])
    for label, cluster in pairs:
        pred = np.where(pred == cluster, label, pred)
    return pred


def _greedy_by_cluster(counts: np.ndarray) -> Pairs:
    clusters, classes = greedy_pairs(counts.T, by_row=True)
    return classes, clusters


def _mean_recall(true: np.ndarray, pred: np.ndarray) -> float:
    counts = contingency_matrix(true, pred)
    recalls = counts / counts.sum(axis=1, keepdims=True)
    return recalls[best_pairs(counts)].mean()


def _is_best_renaming(got: Any, true: np.ndarray, pred: np.ndarray) -> bool:
    try:
        got = np.array(got, float)
    except (OverflowError, TypeError, ValueError):
        return False
    if got.shape != pred.shape or set(got) != set(true) or clustering_accuracy(pred, got) < 1:
        return False
    return bool(np.isclose(np.mean(got == true), clustering_accuracy(true, pred)))


EXERCISES = {
    "class_recalls": Exercise(
        cases=lambda: [
            {"reordered": match_clusters(*labels_from(table).values()).reordered.to_numpy()}
            for table in [*SQUARE[3:], [[4, 1, 0], [0, 6, 1], [1, 0, 0]]]
        ],
        reference=lambda table: np.diag(table) / table.sum(axis=1),
        hints=[
            "One number for each class: its cell on the diagonal, over the size of the class.",
            "`np.diag` gives the diagonal. Classes are rows, so their sizes are sums along axis 1.",
        ],
        mistakes=[
            Mistake(
                "This is the wrong axis: it divides by the clusters' sizes, which gives precision. "
                "A class is a row, so sum along axis=1.",
                like=lambda table: np.diag(table) / table.sum(axis=0),
            ),
            Mistake("These are counts. Divide each by the size of its class.", like=np.diag),
            Mistake(
                "This takes each class's largest cell, which need not be its matched one, on the "
                "diagonal.",
                like=lambda table: table.max(axis=1) / table.sum(axis=1),
            ),
            Mistake(
                "This divides by all rows. Divide each count by the size of its own class.",
                like=lambda table: np.diag(table) / table.sum(),
            ),
            Mistake(
                "This is the accuracy over all rows. Return a share for each class.",
                like=lambda table: np.trace(table) / table.sum(),
            ),
            Mistake(
                "This divides the whole table. Only the cells of the diagonal are wanted.",
                like=lambda table: table / table.sum(axis=1, keepdims=True),
            ),
            Mistake(
                "This divides by the class's other rows alone. Its size includes the matched ones.",
                like=lambda table: np.diag(table) / (table.sum(axis=1) - np.diag(table)),
            ),
        ],
    ),
    "rename_clusters": CourseExercise(
        cases=lambda: [labels_from(t) for t in [*SQUARE[:3], _TIED, *SQUARE[4:], *hard_tables()]],
        reference=partial(_rename, best_pairs),
        accepts=_is_best_renaming,
        hints=[
            "Make a look-up table with one entry for each cluster: the class it is matched with.",
            "`linear_sum_assignment` returns `classes, clusters`, meaning that `classes[i]` goes "
            "with `clusters[i]`. Your table must be indexed by cluster.",
            "Start from an empty integer array, set `lookup[clusters] = classes`, and index it "
            "with `labels_pred`.",
        ],
        mistakes=[
            Mistake(
                "This looks like the inverse permutation. linear_sum_assignment gives each class "
                "its cluster; to rename clusters, you need each cluster's class.",
                like=lambda true, pred: best_pairs(contingency_matrix(true, pred))[1][pred],
            ),
            Mistake(
                _PURITY, like=lambda true, pred: contingency_matrix(true, pred).argmax(0)[pred]
            ),
            Mistake(
                "This is the look-up table, with a class for each cluster. Now return a class for "
                "each row: look up every entry of labels_pred in it.",
                like=lambda true, pred: np.argsort(best_pairs(contingency_matrix(true, pred))[1]),
            ),
            Mistake(
                "This renames the classes. It is labels_pred that must be renamed.",
                like=lambda true, pred: _rename(best_pairs, pred, true),
            ),
            Mistake(
                "This is the matching, with a cluster for each class. Now give each row a class.",
                like=lambda true, pred: best_pairs(contingency_matrix(true, pred))[1],
            ),
            Mistake(
                "This takes each class's largest cluster. Match them one to one.",
                like=lambda true, pred: contingency_matrix(true, pred).argmax(1)[pred],
            ),
            Mistake("This is the accuracy. Return the renamed labels.", like=clustering_accuracy),
            Mistake(_OVERWRITTEN, like=_rename_in_turn),
            Mistake(GREEDY, like=partial(_rename, partial(greedy_pairs, by_row=True))),
            Mistake(_NO_MATCHING, like=lambda true, pred: pred),
            Mistake(GREEDY, like=partial(_rename, greedy_pairs)),
            Mistake(
                "These are the true classes. Rename the clusters: a row in the wrong cluster "
                "stays wrong.",
                like=lambda true, pred: true,
            ),
            Mistake(_OVERWRITTEN, like=partial(_rename_in_turn, by_cluster=True)),
            Mistake(GREEDY, like=partial(_rename, _greedy_by_cluster)),
            Mistake(RESCALED, like=partial(_rename, pairs_by_share)),
        ],
    ),
    "clustering_accuracy": Exercise(
        cases=_accuracy_cases,
        reference=clustering_accuracy,
        hints=[
            "The three steps stay the same: count, match, divide. Which of them assumed a square "
            "table, or labels that count from 0?",
            "`pd.crosstab` counts labels of any type, and its table need not be square. A trace "
            "will not do then: add up the matched cells themselves.",
            "Make the table an array, with `.to_numpy()`. "
            "`rows, columns = linear_sum_assignment(table, maximize=True)` works on any shape. "
            "Divide the sum of `table[rows, columns]` by the number of labels.",
        ],
        mistakes=[
            Mistake(
                "It fails only on tables that are not square. There may be more clusters than "
                "classes, or fewer: what the matching leaves unmatched counts as wrong.",
                when=lambda true, pred: len(set(true)) != len(set(pred)),
            ),
            Mistake(
                "It fails only on labels that do not count 0, 1, 2 and so on. They may be strings, "
                "or have gaps, and pd.crosstab takes both.",
                when=_not_codes,
            ),
            Mistake(
                _NO_MATCHING,
                like=lambda true, pred: np.trace(contingency_matrix(true, pred)) / len(true),
            ),
            Mistake(_PURITY, like=purity),
            Mistake(
                "Each class takes its largest cluster, so two can take the same one. A matching is "
                "one to one.",
                like=lambda true, pred: purity(pred, true),
            ),
            Mistake(
                "This is the inverse permutation: each class's cluster, for each cluster's class.",
                like=partial(_share, lambda counts: best_pairs(counts)[::-1]),
            ),
            Mistake(
                "This divides by the number of matched pairs. Divide by the number of rows.",
                like=lambda t, p: _share(best_pairs, t, p) * len(t) / min(len(set(t)), len(set(p))),
            ),
            Mistake(
                "It fails only where the table is not square, or labels do not count from 0.",
                when=lambda true, pred: _not_codes(true, pred) or len(set(true)) != len(set(pred)),
            ),
            Mistake(GREEDY, like=partial(_share, partial(greedy_pairs, by_row=True))),
            Mistake(GREEDY, like=partial(_share, greedy_pairs)),
            Mistake(_NO_MATCHING, like=lambda true, pred: np.mean(true == pred)),
            Mistake(GREEDY, like=partial(_share, _greedy_by_cluster)),
            Mistake(RESCALED, like=partial(_share, pairs_by_share)),
            Mistake(
                "This averages the classes' recalls. Accuracy gives every row the same weight.",
                like=_mean_recall,
            ),
            Mistake(
                "This is another score, the adjusted Rand index. Accuracy needs a matching.",
                like=adjusted_rand_score,
            ),
        ],
    ),
    "read_heatmap": Exercise(
        reference=28,
        hints=[
            "Choose three cells, no two in the same row or column of the table.",
            "There are six ways to choose them. The best need not use the largest cell.",
        ],
        mistakes=[
            Mistake(
                "That is the trace with the clusters as numbered. Reorder the columns first.",
                like=15,
            ),
            Mistake(
                "That is the greedy matching: taking the 12 leaves the dogs with almost nothing.",
                like=20,
            ),
            Mistake(
                "That takes each column's largest cell, which gives the cats two clusters. A class "
                "gets only one.",
                like=29,
            ),
            Mistake("That takes each class's largest cell, which uses cluster 1 twice.", like=30),
            Mistake("That is the accuracy. Give the number of rows.", like=0.56),
            Mistake("Those are the rows that are wrong. Count the matched ones.", like=22),
        ],
    ),
}
