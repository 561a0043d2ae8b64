"""A student may run any cell of a lesson again, in any order, and may change it.

Running every cell again after every other would take hours. So the code is read instead, for what
would make the order matter. That cannot see a library's function alter an argument.
"""

import ast
import symtable
from collections import Counter

import pytest

from clusterlesson.classroom.copies._notebook import code_cells, read_notebook
from clusterlesson.course import COURSE

ALTERING_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "clear", "update", "setdefault", "add"),
    *("sort", "reverse", "fill", "fit", "fit_predict", "fit_transform", "set_params"),
}
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def in_running_order(node):
    """The nodes that run when a cell does, which leaves out the bodies of its functions."""
    if isinstance(node, ast.Assign | ast.For):
        first = node.value if isinstance(node, ast.Assign) else node.iter
        parts = [first, *(part for part in ast.iter_child_nodes(node) if part is not first)]
    else:
        parts = ast.iter_child_nodes(node)
    if isinstance(node, COMPREHENSIONS):
        own = {n.id for loop in node.generators for n in ast.walk(loop.target) if hasattr(n, "id")}
        inside = (inner for part in parts for inner in in_running_order(part))
        yield from (inner for inner in inside if not {root(inner), altered(inner)} & own)
    elif isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
        yield node
    else:
        yield node
        for part in parts:
            yield from in_running_order(part)


def root(node):
    """The `a` of `a.b[c]`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def altered(node):
    """The name whose value this node changes in place, if any."""
    if isinstance(node, ast.AugAssign):
        return root(node.target)
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return root(node)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
        if in_place or node.func.attr in ALTERING_METHODS:
            return root(node.func)
    return None


def makes_generator(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).endswith("default_rng")


def read_by_function(node):
    """The notebook's names that a function looks up whenever it is called."""
    names, scopes = set(), symtable.symtable(ast.unparse(node), "cell", "exec").get_children()
    for scope in scopes:
        names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
        scopes += scope.get_children()
    return names


class Cell:
    """The names that it `sets`, those that it `borrows` from others, and those that it `alters`."""

    def __init__(self, source):
        self.tree = ast.parse(source)
        self.sets, self.borrows, self.alters, self.generators = set(), set(), set(), set()
        self.functions = {}
        for node in in_running_order(self.tree):
            if isinstance(node, ast.Name):
                if not isinstance(node.ctx, ast.Load):
                    self.sets.add(node.id)
                elif node.id not in self.sets:
                    self.borrows.add(node.id)
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.sets.add(node.name)
                self.functions[node.name] = read_by_function(node)
                self.borrows |= self.functions[node.name] - self.sets
            elif isinstance(node, ast.Lambda):
                self.borrows |= read_by_function(node) - self.sets
            elif isinstance(node, ast.Assign) and makes_generator(node.value):
                self.generators |= set(map(root, node.targets))
            self.alters |= {altered(node)} - self.sets - {None}


def bare_asserts(node):
    if isinstance(node, ast.With) and ast.unparse(node.items[0]) == "as_the_text_says()":
        return []
    if isinstance(node, ast.Assert):
        return [ast.unparse(node)]
    return [line for part in ast.iter_child_nodes(node) for line in bare_asserts(part)]


def hazards(sources):
    cells = [Cell(source) for source in sources]
    times_set = Counter(name for cell in cells for name in cell.sets)
    shared = {name for cell in cells for name in cell.borrows}
    shared |= {n for cell in cells for f in shared & set(cell.functions) for n in cell.functions[f]}
    altered_names = {name for cell in cells for name in cell.alters if times_set[name]}
    generators = {name for cell in cells for name in cell.generators}
    return sorted(
        [f"{name} is shared, and set in several cells" for name in shared if times_set[name] > 1]
        + [f"{name} is altered outside the cell that sets it" for name in altered_names]
        + [f"{name} is a random generator that cells share" for name in generators & shared]
        + [f"{line} would stop a student" for cell in cells for line in bare_asserts(cell.tree)]
    )


@pytest.mark.parametrize("path", COURSE.lesson_paths(), ids=lambda path: path.stem)
def test_any_cell_of_a_lesson_can_be_run_again(path):
    assert hazards(cell.source for cell in code_cells(read_notebook(path))) == []


@pytest.mark.parametrize(
    ("sources", "words"),
    [
        (["x = 1", "x = x + 1"], "x is shared"),
        (["x = 1", "print(x)", "for x in 'ab': pass"], "x is shared"),
        (["k = 3\ndef f(): return [k for _ in 'ab']", "k = 4", "f()"], "k is shared"),
        (["x = 1", "x += 1"], "x is altered"),
        (["found = {}", "found['a'] = 1"], "found is altered"),
        (["found = []", "[found.append(n) for n in range(3)]"], "found is altered"),
        (["table = load()", "table.dropna(inplace=True)"], "table is altered"),
        (["rng = np.random.default_rng(0)", "rng.normal()"], "rng is a random generator"),
        (["for x in 'ab':\n    assert x"], "assert x would stop"),
    ],
)
def test_each_kind_of_hazard_is_found(sources, words):
    assert any(hazard.startswith(words) for hazard in hazards(sources))


def test_cells_may_each_have_their_own_variable_of_one_name():
    cell = "ax = axes()\nax.lines.append([k for k in 'ab'])\nwith as_the_text_says(): assert ax"
    assert hazards(["k = 3", cell, cell, "print(k)"]) == []
