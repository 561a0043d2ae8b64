"""The exercises of lesson 5."""

from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize

from ..accuracy import clustering_accuracy, normalized_clustering_accuracy, purity
from ..classroom.checking import Case, Exercise, Mistake
from ._tables import GREEDY, OBLONG, SQUARE, best_pairs, greedy_pairs, hard_tables, labels_from

_NAMES = ["cat", "bobcat", "owl", "bobcat"]
_GAPS = [7, 2, 7, 40, 7, 2]


def _p_cases() -> list[Case]:
    runs = [(0.9, [0.5, 0.6, 0.4]), (0.6, [0.5, 0.6, 0.7]), (0.3, [0.2, 0.3, 0.3, 0.1, 0.5, 0.2])]
    runs += [(0.4, [0.7, 0.8, 0.1, 0.9]), (0.5, [0.5, 0.2, 0.1, 0.3, 0.4, 0.3, 0.2, 0.1, 0.8])]
    runs += [(0.204, [-0.3, 0.201, 0.6, -0.05])]  # an adjusted score can be negative
    return [{"observed": observed, "shuffled": np.array(scores)} for observed, scores in runs]


def _purities(true: np.ndarray, pred: np.ndarray) -> np.ndarray:
    return normalize(contingency_matrix(true, pred), "l1", axis=0).max(axis=0)


def _table_cases() -> list[Case]:
    tables = [*SQUARE[:3], [[6, 3], [9, 1]], [[40, 20], [3, 0]], *SQUARE[5:]]
    tables += [[[50, 30, 20], [4, 1, 0], [3, 0, 2]], [[30, 40, 5], [1, 5, 0], [0, 3, 1]]]
    # Greed, and swaps of two clusters at a time, miss the best matching of these recalls.
    tables += [
        [[2, 3, 0], [0, 3, 6], [0, 0, 3]],
        [[6, 0, 2, 0], [2, 7, 0, 8], [0, 8, 0, 8], [1, 1, 0, 0]],
    ]
    return [{"table": np.array(table)} for table in tables + hard_tables()]


def _recall_sum(table: np.ndarray, *, match_counts: bool = False) -> float:
    recalls = table / table.sum(axis=1, keepdims=True)
    return recalls[best_pairs(table if match_counts else recalls)].sum()


def _greedy_recall_sum(table: np.ndarray) -> float:
    recalls = normalize(table, "l1")
    return recalls[greedy_pairs(recalls)].sum()


def _accuracy(table: np.ndarray) -> float:
    return table[best_pairs(table)].sum() / table.sum()


def _rescale(total: float, table: np.ndarray) -> float:
    return (total - 1) / (len(table) - 1)


def _rand_cases() -> list[Case]:
    tables = [[[3, 0], [1, 2]], [[2, 0], [0, 2]], [[1, 1], [1, 1]], [[4, 1, 0], [0, 2, 3]]]
    tables += [[[5, 1], [2, 2], [0, 6]], [[70, 30, 0], [0, 70, 30], [30, 0, 70]]]
    return [{"table": np.array(table)} for table in tables]


def _faulty_rand(table: np.ndarray, fault: str) -> float:
    def pairs(sizes: np.ndarray) -> float:
        others = sizes if fault == "self" else sizes - 1
        return (sizes * others).sum() / 2

    both = pairs(np.diag(table) if fault == "diagonal" else table)
    either = pairs(table.sum(axis=1)) + pairs(table.sum(axis=0))
    total = table.sum() if fault == "over rows" else pairs(table.sum())
    if fault == "plain":
        return (total + 2 * both - either) / total
    expected = pairs(table.sum(axis=1)) * pairs(table.sum(axis=0)) / total
    larger = max(pairs(table.sum(axis=1)), pairs(table.sum(axis=0)))
    wrong_most = {"not halved": either, "all pairs": total, "larger": larger, "one": 1}
    most = wrong_most.get(fault, either / 2)
    below = most if fault == "above only" else most - expected
    return (both - expected) / below


_RAND_FAULTS = {
    "plain": "This is the Rand index before the adjustment. Subtract what chance gives, above and "
    "below the line.",
    "self": "This pairs each row with itself too. m rows make m(m - 1)/2 pairs.",
    "diagonal": "Every cell holds pairs that share a class and a cluster, not only the diagonal.",
    "over rows": "This counts rows where it should count pairs: divide by n(n - 1)/2.",
    "above only": "Subtract the expected pairs below the line too, so that the best score is 1.",
    "all pairs": "Below the line goes the mean of the same-class and same-cluster pairs, less the "
    "expected, and not the number of all pairs.",
    "larger": "Take the mean of the same-class and same-cluster pairs, and not the larger.",
    "one": "These are counts of pairs, so the best is not 1. It is the mean of the same-class and "
    "same-cluster pairs.",
    "not halved": "Take the mean of the same-class and same-cluster pairs: halve their sum.",
}
_STILL_THE_REPLY = (
    "That score still uses the reply, which is written after the ticket has reached its team. A "
    "new ticket has none."
)

EXERCISES = {
    "p_value": Exercise(
        cases=_p_cases,
        reference=lambda observed, shuffled: (1 + sum(shuffled >= observed)) / (1 + len(shuffled)),
        hints=[
            "Count the shuffles that did at least as well as the real labels.",
            "That count is `(shuffled >= observed).sum()`. Add 1 to it, and 1 to the number of "
            "shuffles, for the real labels themselves.",
        ],
        mistakes=[
            Mistake(
                "This counts the shuffles that do worse. Count those that do at least as well.",
                like=lambda observed, shuffled: np.mean(shuffled < observed),
            ),
            Mistake(
                "The real labels count above the line, but they belong below it too.",
                like=lambda observed, shuffled: (1 + sum(shuffled >= observed)) / len(shuffled),
            ),
            Mistake(
                "The real labels count below the line, but they belong above it too.",
                like=lambda observed, shuffled: sum(shuffled >= observed) / (1 + len(shuffled)),
            ),
            Mistake(
                "This leaves out both the ties and the real labels. Each scores at least as well.",
                like=lambda observed, shuffled: np.mean(shuffled > observed),
            ),
            Mistake(
                "Count the real labels as one more shuffle: add 1 above and below the line.",
                like=lambda observed, shuffled: np.mean(shuffled >= observed),
            ),
            Mistake(
                "This counts the shuffles that do worse. Count those that do at least as well.",
                like=lambda observed, shuffled: np.mean(shuffled <= observed),
            ),
            Mistake(
                "This compares the mean of the shuffles. Compare each, and count.",
                like=lambda observed, shuffled: (
                    (1 + (shuffled.mean() >= observed)) / (1 + len(shuffled))
                ),
            ),
            Mistake(
                "This is a count. Make it a share of all the labellings.",
                like=lambda observed, shuffled: 1 + sum(shuffled >= observed),
            ),
            Mistake(
                "No shuffle is counted, so this is the least that a p-value can be.",
                like=lambda observed, shuffled: 1 / (1 + len(shuffled)),
            ),
        ],
    ),
    "one_cluster_accuracy": Exercise(
        cases=lambda: [
            {"labels_true": np.array(list(labels))}
            for labels in ("aab", "abbbc", "xyzzyzz", "aabb", "pqrrrqsrq", "bacadae", _NAMES, _GAPS)
        ],
        reference=lambda true: clustering_accuracy(true, np.zeros(len(true))),
        hints=[
            "The table has a single column. Which class does the matching give it?",
            "`np.unique(labels_true, return_counts=True)` counts the classes. Take the largest.",
        ],
        mistakes=[
            Mistake(
                "1/K is right only for classes of equal size. The cluster takes the largest class.",
                like=lambda true: 1 / len(set(true)),
            ),
            Mistake(
                "This takes the first class, which need not be the largest.",
                like=lambda true: np.mean(true == true[0]),
            ),
            Mistake(
                "This takes the class whose name sorts first. You need the one with the most rows.",
                like=lambda true: np.mean(true == min(true)),
            ),
            Mistake(
                "This takes the class whose name sorts last. You need the one with the most rows.",
                like=lambda true: np.mean(true == max(true)),
            ),
            Mistake(
                "This divides by the number of classes. Divide by the number of rows.",
                like=lambda true: np.unique(true, return_counts=True)[1].max() / len(set(true)),
            ),
        ],
    ),
    "purity": Exercise(
        cases=lambda: [labels_from(table) for table in SQUARE + OBLONG],
        reference=purity,
        hints=[
            "Start from the count table. No matching is needed.",
            "With classes down and clusters across, each cluster's largest class is the maximum "
            "along axis 0. Add those up, and divide by the number of rows.",
        ],
        mistakes=[
            Mistake(
                "This takes the diagonal, but a cluster's largest class can be any class.",
                like=lambda true, pred: np.trace(contingency_matrix(true, pred)) / len(true),
            ),
            Mistake(
                "This adds up the clusters' shares. Add up their rows first, and divide once.",
                like=lambda true, pred: _purities(true, pred).sum(),
            ),
            Mistake(
                "This divides by the number of clusters. Divide by the number of rows.",
                like=lambda true, pred: purity(true, pred) * len(true) / len(set(pred)),
            ),
            Mistake(
                "This takes the table's one largest cell. Each cluster has its own.",
                like=lambda true, pred: contingency_matrix(true, pred).max() / len(true),
            ),
            Mistake(
                "This is accuracy. In purity, several clusters may take the same class.",
                like=clustering_accuracy,
            ),
            Mistake(
                "This is the plain mean of the clusters' purities. A large cluster must count for "
                "more: add up the rows first, and divide once.",
                like=lambda true, pred: _purities(true, pred).mean(),
            ),
            Mistake(
                "This is the wrong axis: each class takes its largest cluster. In purity, each "
                "cluster takes its largest class.",
                like=lambda true, pred: purity(pred, true),
            ),
        ],
    ),
    "normalized_accuracy": Exercise(
        cases=_table_cases,
        reference=lambda table: normalized_clustering_accuracy(*labels_from(table).values()),
        hints=[
            "Turn the counts into recalls first, and only then look for the best matching.",
            "Divide by `table.sum(axis=1, keepdims=True)`, run `linear_sum_assignment` on the "
            "result with `maximize=True`, and add up the matched cells to get R.",
        ],
        mistakes=[
            Mistake(
                "There is no matching here: this takes the diagonal as it stands.",
                like=lambda table: _rescale((np.diag(table) / table.sum(axis=1)).sum(), table),
            ),
            Mistake(
                "Each class takes its largest recall, so two can share a cluster.",
                like=lambda table: _rescale(normalize(table, "l1").max(axis=1).sum(), table),
            ),
            Mistake(GREEDY, like=lambda table: _rescale(_greedy_recall_sum(table), table)),
            Mistake("This is R, the sum of the matched recalls. Now rescale it.", like=_recall_sum),
            Mistake("This is plain accuracy. Use the recalls, and rescale.", like=_accuracy),
            Mistake(
                "This matches on the counts. The best matching of the recalls can differ.",
                like=lambda table: _rescale(_recall_sum(table, match_counts=True), table),
            ),
            Mistake(
                "This is the mean recall, R / K. Rescale R so that chance is 0: (R - 1) / (K - 1).",
                like=lambda table: _recall_sum(table) / len(table),
            ),
            Mistake(
                "This rescales plain accuracy, in which large classes count for more. Use the "
                "recalls.",
                like=lambda table: _rescale(len(table) * _accuracy(table), table),
            ),
            Mistake(
                "This divides by all rows. A recall divides by the size of its own class.",
                like=lambda table: _rescale(table[best_pairs(table)].sum() / table.sum(), table),
            ),
        ],
    ),
    "adjusted_rand": Exercise(
        forbidden=["sklearn"],
        cases=_rand_cases,
        reference=lambda table: adjusted_rand_score(*labels_from(table).values()),
        hints=[
            "Write a small function for m(m - 1)/2. It works on a whole array at once.",
            "Apply it to the cells, to `table.sum(axis=1)`, to `table.sum(axis=0)` and to "
            "`table.sum()`, and add up each of the first three.",
        ],
        mistakes=[
            Mistake(advice, like=partial(_faulty_rand, fault=fault))
            for fault, advice in _RAND_FAULTS.items()
        ],
    ),
    "read_leak": Exercise(
        reference=0.78,
        hints=[
            "A part is not a leak just because it helps. Which parts does a ticket have at "
            "the moment it must be sorted?",
            "Keep everything that the customer wrote, and nothing else.",
        ],
        mistakes=[
            *(Mistake(_STILL_THE_REPLY, like=score) for score in (0.97, 0.96, 0.95)),
            Mistake(
                "The reply alone gives the team away, but a new ticket has no reply.", like=0.93
            ),
            Mistake(
                "That removes the title too. It helps, but it is no leak: every new ticket has "
                "one.",
                like=0.61,
            ),
            Mistake("That is what the leak was worth. Give the accuracy to expect.", like=0.19),
        ],
    ),
}
