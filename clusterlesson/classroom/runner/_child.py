"""The parent's hold on one child: requests go in, replies come out, and the limits are kept."""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
import psutil

from . import _launch
from ._plain import from_json

# Seconds are the processor's, so that a busy machine gives the same marks.
CALL_SECONDS = 10.0  # a right answer needs a small fraction of one
LOAD_SECONDS = 60.0  # for one statement, which may load a lesson's data
_START_SECONDS = 60.0  # for a new process to import the libraries
CLOCK_FACTOR = 3  # code that sleeps, or waits, is stopped after this many times as long
MOST_BYTES = 2 * 2**30  # held in memory, and again written to files
MOST_THREADS = 200  # far more would use up the system's, which other children need
MOST_REPLY_BYTES = 2**25
_SECONDS_BETWEEN_LOOKS = 0.05  # at the limits: too short for a child to get far past one
_NO_START = "No process could be set up for the answer. Run `clusterlesson doctor`."

Reply = TypeVar("Reply")
Request = tuple[Any, ...]  # a method of `_serve.Session`, and its arguments


class SetupError(RuntimeError):
    """This machine failed before any of the code had run, so its author is not to blame."""


class Stop(Enum):
    """Why a child gave no reply."""

    TIME = "did not finish"
    MEMORY = "took too much memory"
    DISK = "wrote too much"
    DIED = "ended the Python process"


class Stopped(Exception):
    """The child broke a limit, ended, or sent what is no reply. It is gone."""

    def __init__(self, why: Stop) -> None:
        super().__init__(why.value)
        self.why = why


class Child:
    _is_for_checks = False

    def __init__(self, settling: Sequence[Request] = ()) -> None:
        self._requests, self._replies = _launch.launch(self._is_for_checks)
        self._process: psutil.Process | None = None
        self._exchange: threading.Thread | None = None
        self.is_closed = False
        self.seconds = 0.0  # of the processor, since it was settled
        self._seconds_to_settle = 0.0
        try:  # in a Windows venv, the process that we started is only a launcher
            self._process = self.ask(psutil.Process, _START_SECONDS, "process_id")
            self._measure()  # so that its imports do not count against the first request
        except Stopped as error:
            raise SetupError(_NO_START) from error
        self.settle(settling)

    def settle(self, requests: Sequence[Request]) -> None:
        """Each of the requests returns nothing, or else what went wrong."""
        try:
            for request in requests:
                if fault := self.ask(lambda reply: reply, _START_SECONDS, *request):
                    self.close()
                    raise SetupError(fault)
        except Stopped as error:
            raise SetupError(_NO_START) from error
        self._seconds_to_settle += self.seconds
        self.seconds = 0.0

    def ask(self, read: Callable[[Any], Reply], seconds: float, *request: Any) -> Reply:
        """Call the method of `_serve.Session` that `request` names, and `read` its result."""
        packed = cloudpickle.dumps(request)
        lines: list[bytes] = []

        def exchange() -> None:  # in a thread, since the child can block either half
            with suppress(OSError):
                self._requests.write(packed)
                self._requests.flush()
                lines.append(self._replies.readline(MOST_REPLY_BYTES))

        self._exchange = threading.Thread(target=exchange, daemon=True)
        self._exchange.start()
        try:
            self._wait_for(self._exchange, seconds)
            try:
                return read(from_json(lines[0].decode()))
            except Exception as error:
                raise Stopped(Stop.DIED) from error
        except BaseException:  # also when the learner interrupts
            self.close()
            raise

    def _wait_for(self, exchange: threading.Thread, seconds: float) -> None:
        most_seconds, deadline = self.seconds + seconds, time.monotonic() + CLOCK_FACTOR * seconds
        while True:
            exchange.join(_SECONDS_BETWEEN_LOOKS)
            self._measure()
            if not exchange.is_alive():
                return
            if self.seconds > most_seconds or time.monotonic() > deadline:
                raise Stopped(Stop.TIME)

    def _measure(self) -> None:
        if self._process is None:
            return
        with suppress(psutil.Error):
            self.seconds = sum(self._process.cpu_times()[:2]) - self._seconds_to_settle
            memory = self._process.memory_info().rss
            if memory > MOST_BYTES or self._process.num_threads() > MOST_THREADS:
                raise Stopped(Stop.MEMORY)
        with suppress(psutil.Error, AttributeError):  # only Linux counts these
            written = self._process.io_counters()
            if max(written.write_chars, written.write_bytes) > MOST_BYTES:
                raise Stopped(Stop.DISK)

    def release(self) -> None:
        """Its answer is done with."""
        self.close()

    def close(self) -> None:
        self.is_closed = True
        if self._process:
            with suppress(psutil.Error):
                for process in [*self._process.children(recursive=True), self._process]:
                    with suppress(psutil.Error):
                        process.kill()
                self._process.wait(5)
        if self._exchange:
            self._exchange.join(1)
        # Closing would wait for as long as some process of an unconfined answer holds the pipe.
        if not (self._exchange and self._exchange.is_alive()):
            self._replies.close()
            with suppress(OSError):
                self._requests.close()


class _ReusedChild(Child):
    """It serves one answer after another, until one of them leaves a trace in its process."""

    _is_for_checks = True

    def release(self) -> None:
        with suppress(Stopped):
            is_clean = not self.is_closed and self.ask(bool, CALL_SECONDS, "forget_answer")
            if is_clean and _idle.setdefault(os.getpid(), self) is self:
                return
        self.close()


_idle: dict[int, _ReusedChild] = {}  # by process, since a fork must not share its parent's


def child_for_own_code(settling: Sequence[Request]) -> Child:
    """Where there is no fork, a new child takes seconds, so this user's answers share one."""
    if _launch.CAN_FORK:
        return Child(settling)
    settling = [("take_baseline",), *settling]
    if child := _idle.pop(os.getpid(), None):
        with suppress(SetupError):  # something ended it while it waited
            child.settle(settling)
            return child
    return _ReusedChild(settling)


@cache
def why_unconfined() -> str:
    """What keeps this system from confining a child, found by trying; or "" if nothing does."""
    if sys.platform != "linux":
        return "it is not Linux"
    with tempfile.TemporaryDirectory(prefix="clusterlesson-") as scratch:
        try:
            Child([("confine", Path(scratch), [], [])]).close()
        except SetupError as error:
            return str(error).rstrip(".")
    return ""
