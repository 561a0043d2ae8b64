"""An answer's statements give what the whole notebook would, and no others are run."""

import pytest

from clusterlesson.classroom.copies._statements import needed, split

TRAP = "raise AssertionError('not needed')"


def program(*cells):
    return [statement.source for statement in needed(split(enumerate(cells)), ["answer"])]


@pytest.mark.parametrize(
    "cells",
    [
        ["import math", "def answer(): return helper()", "def helper(): return math.isqrt(49)"],
        ["K = 1 / 0", "K = 3; K += 4", "answer = lambda: K"],
        ["a = 3\nb = a\na = 4", "total = a + b", "def answer(): return total"],
        ["T = {}", "for i in range(8):\n    T[i] = i", "def answer(): return T[7]"],
        ["T = []", "T.append(7)", "print(T, 1 / 0)", "def answer(): return T[0]"],
        ["import heapq\nT = [9, 7]", "heapq.heapify(T)", "def answer(): return T[0]"],
        ["def setup():\n    global K\n    K = 7", "setup()", "def answer(): return K"],
        ["from math import *", "def answer(): return isqrt(49)"],
        ["try:\n    import nothing\nexcept ImportError:\n    K = 7", "def answer(): return K"],
        ["from functools import cache", "@cache\ndef answer():\n    return 7\nanswer(1, 2)"],
        ["class Box:\n    size = 1", "Box.size = 7", "def answer(): return Box.size"],
        ["def f(): return K", "K = 7\nsaved = f()\nK = 0", "def answer(): return saved"],
        ["def answer(): return 0", "def answer(): return len('7777777')", "list(len(1))"],
        ["import math\nmath.floor(None)\nmath.pi = 0", "answer = lambda: math.ceil(2 * math.pi)"],
        ["é = 'é'; K = (3 +\n  4); 1 / 0", "def answer(): return K"],
        ["%matplotlib inline\n!exit 1\n%time K = 7", "%%time\ndef answer():\n    return K"],
        ["K = (3 +\n4)\nthis is ( not Python\n@staticmethod\ndef answer():\n    return K"],
        ["def answer():\r\n    return 7\r\n", "\0", "check('answer', answer, 1 / 0)"],
    ],
)
def test_the_answer_gets_what_it_needs_and_nothing_else(cells):
    namespace = {}
    exec("\n".join(program(TRAP, *cells, TRAP)), namespace)
    assert namespace["answer"]() == 7


def test_a_local_name_does_not_bring_in_the_lessons_variable():
    answer = "def answer(x):\n    table = [row for row in x]\n    return table"
    assert program("table = row = x = slow()", answer) == [answer]


def test_a_broken_definition_is_kept_so_that_its_error_is_reported():
    assert program("def answer(:\n    pass\nother = 1") == ["def answer(:\n    pass\n"]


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
