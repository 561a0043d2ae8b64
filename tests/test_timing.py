import tracemalloc

import numpy as np
import pytest

from clusterlesson import timing


def test_calls_take_turns_and_each_gets_its_own_time(monkeypatch):
    clock, order = [0.0], []

    def spend(name, seconds):
        order.append(name)
        clock[0] += seconds

    monkeypatch.setattr(timing.time, "perf_counter", lambda: clock[0])
    calls = {("a", 2): lambda: spend("a", 1), ("b", 3): lambda: spend("b", 4)}
    table = timing.measure(calls, names=("method", "K"), repeats=2, memory=False)
    assert order == ["a", "b", "a", "b"]
    assert table.columns.tolist() == ["method", "K", "repeat", "seconds"]
    assert table.to_numpy().tolist() == [
        ["a", 2, 0, 1],
        ["a", 2, 1, 1],
        ["b", 3, 0, 4],
        ["b", 3, 1, 4],
    ]


def test_peak_memory_counts_what_was_freed_again():
    calls = {"8": lambda: np.ones(2**20).sum(), "1": lambda: np.ones(2**17).sum()}
    assert timing.measure(calls, repeats=1).peak_mib.tolist() == pytest.approx([8, 1], abs=0.1)
    assert not tracemalloc.is_tracing()


def test_progress_is_shown_only_on_request(capsys):
    timing.measure({"a": list})
    assert not capsys.readouterr().out
    timing.measure({"a": list}, progress=True)
    assert "4/4" in capsys.readouterr().out


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="lambda"):
        timing.measure({"a": 3})
    with pytest.raises(ValueError, match="tuple"):
        timing.measure({"a": list}, names=("method", "K"))
