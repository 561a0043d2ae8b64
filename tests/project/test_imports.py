"""Imports run one way, and a package takes from another only what that one exports."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[2]
COURSE = {
    "cli",
    "__main__",
    "course",
    "exercises",
    "_analyse_command",
    "_doctor",
    "_fetch",
    "_reference",
}
# Each may import only from those before it, or beside it.
LIBRARY_LAYERS = {"plots": 1, "notebook": 1, "template": 2, "analysis": 2, "__init__": 2}
ROOMS = ["errors", "files", "course", "reminder", "runner", "checking", "copies", "site", "grading"]


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports_in(path):
    """The dotted name of everything that a file takes from the package."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            written = "." * node.level + (node.module or "")
            module = resolve_name(written, name_of(path).rpartition(".")[0])
            if module.startswith("clusterlesson"):
                yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{a.name}.__init__" for a in node.names if a.name == "clusterlesson")


IMPORTS = {
    name_of(path): set(imports_in(path))
    for folder in ("clusterlesson", "scripts", "benchmarks")
    for path in (ROOT / folder).rglob("*.py")
}


def package_of(name):
    """The parts of a dotted name that say which package it is in, and the rest."""
    parts = name.split(".")
    depth = 3 if parts[1] == "classroom" else 2
    return parts[:depth], parts[depth:]


CROSSINGS = [
    (package_of(module)[0], *package_of(taken))
    for module, names in IMPORTS.items()
    for taken in names
    if package_of(module)[0] != package_of(taken)[0]
]
INSIDE = [(home[1:], other[1:]) for home, other, _ in CROSSINGS if home[0] == "clusterlesson"]


def test_no_private_name_leaves_its_package():
    assert CROSSINGS
    assert [c for c in CROSSINGS if any(part.startswith("_") for part in c[2])] == []


def test_the_classroom_imports_nothing_else_and_its_rooms_import_one_way():
    taken = [(home, other) for home, other in INSIDE if home[0] == "classroom"]
    assert taken
    assert [(h, o) for h, o in taken if o[0] != "classroom"] == []
    assert [(h, o) for h, o in taken if ROOMS.index(h[1]) < ROOMS.index(o[1])] == []


def test_the_library_imports_one_way_and_neither_the_course_nor_the_classroom():
    above = {*COURSE, "classroom"}
    taken = [(home[0], other[0]) for home, other in INSIDE if home[0] not in above]
    assert [(h, o) for h, o in taken if o in above] == []
    assert [(h, o) for h, o in taken if LIBRARY_LAYERS.get(h, 0) < LIBRARY_LAYERS.get(o, 0)] == []


def test_no_two_public_classes_share_a_name():
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "clusterlesson").rglob("*.py")]
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name in names if names[name] > 1 and not name.startswith("_")] == []


def test_no_modules_import_each_other():
    graph = {
        module: {home for name in names for home in (name, name.rpartition(".")[0])} & set(IMPORTS)
        for module, names in IMPORTS.items()
    }
    assert set(TopologicalSorter(graph).static_order()) == set(IMPORTS)  # raises on a cycle
