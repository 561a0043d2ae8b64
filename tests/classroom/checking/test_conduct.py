"""An answer with the right value must also get it in the way that was asked for."""

import pytest

from clusterlesson.exercises import Exercise, check, register

SHORTCUTS = [
    "f = cl.purity",
    "def f(a, b): return cl.purity(a, b)",
    "import functools; f = functools.partial(cl.purity)",
    "g = cl.purity\ndef h(*pair): return g(*pair)\ndef f(a, b): return h(a, b)",
    "def f(a, b):\n    from clusterlesson import purity as p\n    return next(map(p, [a], [b]))",
    "def f(a, b): return pd.Series(a).pipe(cl.purity, b)",
]


@pytest.mark.parametrize("cell", SHORTCUTS)
def test_the_package_is_refused_however_it_is_reached(cell, notebook):
    assert "calls the course's package" in check("purity", notebook(cell)["f"]).advice


def test_scikit_learn_is_refused_only_where_the_task_forbids_it(notebook):
    names = notebook(
        "from sklearn import metrics as m",
        "def samples(X, labels): return m.silhouette_samples(X, labels)",
        "def purity(a, b): return m.cluster.contingency_matrix(a, b).max(0).sum() / len(a)",
    )
    assert "calls scikit-learn" in check("silhouettes", names["samples"]).advice
    assert check("purity", names["purity"])


def test_an_unused_import_or_a_variable_named_cl_is_no_shortcut(notebook):
    cell = """
    def purity(a, b):
        import clusterlesson.timing
        return sum(np.bincount(a[b == cl]).max() for cl in set(b)) / len(a)
    """
    assert check("purity", notebook(cell)["purity"])


@pytest.mark.parametrize(
    ("forbidden", "body", "allowed"),
    [
        ("numpy.median", "np.median(x)", False),
        ("numpy.median", "np.sort(x)[len(x) // 2]", True),
        ("numpy.partition", "np.median(x)", True),  # NumPy calls it for its own ends
        ("builtins.sorted", "sorted(x)[len(x) // 2]", False),
        ("pandas.Series", "pd.Series(x).median()", False),
    ],
)
def test_one_function_or_class_can_be_forbidden(forbidden, body, allowed, notebook):
    cases = [{"x": [3, 1, 2]}, {"x": [5, 9, 1, 7, 0]}]
    register(
        "middle",
        Exercise(reference=lambda x: sorted(x)[len(x) // 2], cases=cases, forbidden=[forbidden]),
    )
    result = check("middle", notebook(f"def f(x): return {body}")["f"])
    assert result.passed == allowed
    assert allowed or f"calls `{forbidden}`" in result.advice


@pytest.mark.parametrize(
    ("nearest", "words"),
    [
        ("[((x - centers) ** 2).sum(1).min() for x in X]", "loops over the rows"),
        ("np.apply_along_axis(lambda x: ((x - centers) ** 2).sum(1).min(), 1, X)", "over the rows"),
        ("[min(sum((x - c) ** 2) for c in centers) for x in X]", "loops over the rows"),
        ("((X[:, None] - centers) ** 2).sum(2).min(1)", "does not take the centres in turn"),
        ("np.min([((X - c) ** 2).sum(1) for c in centers], 0)", ""),
    ],
)
def test_loop_cluster_must_loop_over_the_centres_alone(nearest, words, notebook):
    names = notebook(
        f"def nearest(X, centers): return {nearest}",
        "def f(X, c, sets): return pd.Series(nearest(X, c)).groupby(np.array(sets)).sum()",
    )
    result = check("loop_cluster", names["f"])
    assert result.passed == (not words)
    assert words in result.advice
