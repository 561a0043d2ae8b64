"""A cell splits into statements that do together what it did, and a fault spoils only its own."""

import pytest

from clusterlesson.classroom.copies._statements import split


@pytest.mark.parametrize(
    ("cell", "sources"),
    [
        ("é = 'é'; K = (3 +\n  4); 1 / 0", ["é = 'é'", "K = (3 +\n  4)", "1 / 0"]),
        ("@cache\ndef f():\r\n    return 7\r\nf(1)", ["@cache\ndef f():\n    return 7", "f(1)"]),
        ("%%time\nK = 7\n%time L = 8", ["K = 7", "L = 8"]),
        ("!exit 1", ["get_ipython().system('exit 1')"]),
        ("K = (3 +\n4)\nnot ( Python\nL = 1", ["K = (3 +\n4)", "not ( Python\n", "L = 1"]),
    ],
)
def test_statements(cell, sources):
    assert [statement.source for statement in split([(1, cell)])] == sources


def test_a_broken_definition_is_known_by_its_name():
    broken, other = split([(1, "def answer(:\n    pass\nother = [x for x in y]")])
    assert (broken.node, broken.binds, other.binds) == (None, {"answer"}, {"other"})


@pytest.mark.parametrize(
    ("source", "is_stub"),
    [
        ("def f():\n    'Doc.'\n    raise NotImplementedError  # replace", True),
        ("def f():\n    return 1\n    raise NotImplementedError", False),
        ("f = ...", True),
        ("f = 0", False),
    ],
)
def test_a_stub_is_told_from_an_answer(source, is_stub):
    assert [statement.is_stub for statement in split([(1, source)])] == [is_stub]
