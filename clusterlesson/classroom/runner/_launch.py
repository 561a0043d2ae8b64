"""Start children, which have the libraries loaded and have run nobody's code.

Importing the libraries takes seconds. So on Linux a warm process does it once, runs nobody's code,
and forks the children. Elsewhere a fork is unsafe or absent, and one child is kept ready.
"""

import json
import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

CAN_FORK = sys.platform == "linux"
PACKAGE = Path(__file__).resolve().parents[2]
SETTINGS = {
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "JOBLIB_MULTIPROCESSING": "0",
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_NEEDED_TO_START = ("SYSTEMROOT", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH", "PYTHONHOME")
_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    f"from {__package__} import _serve; _serve.main(sys.argv[2], int(sys.argv[3]))"
)

Pipes = tuple[IO[bytes], IO[bytes]]  # for requests, and for replies


def bare_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ} | SETTINGS


def _start(role: str, stdin: Any, stdout: Any) -> subprocess.Popen[bytes]:
    # The working folder may hold students' modules, which must not stand in for a library.
    left_out = {Path.cwd().resolve()} - {PACKAGE.parent}
    folders = [Path(entry).resolve() for entry in sys.path]
    import_path = json.dumps([str(folder) for folder in folders if folder not in left_out])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, import_path, role, str(os.getpid())],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        cwd=sys.prefix,  # Windows cannot delete a folder that a process is in
        env=bare_environment(),
        start_new_session=True,  # an interrupt is for the parent
    )


class _Forker:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = _start("forker", theirs, subprocess.DEVNULL)

    def load(self, request: bytes) -> None:
        self._socket.send(request)

    def child(self, is_for_checks: bool) -> Pipes:
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        socket.send_fds(self._socket, [b"+"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")


class _Spare:
    def __init__(self) -> None:
        self.process: Any = _start("child", subprocess.PIPE, subprocess.PIPE)

    def child(self, is_for_checks: bool) -> Pipes:
        """The next will be for the same use. Grading needs many, and most need few libraries."""
        ready = self.process
        role = "child" if is_for_checks else "bare child"
        self.process = _start(role, subprocess.PIPE, subprocess.PIPE)
        threading.Thread(target=ready.wait, daemon=True).start()  # it must leave no zombie
        return ready.stdin, ready.stdout


_sources: dict[int, _Forker | _Spare] = {}  # by process, since a fork must not share its parent's
_turn = threading.RLock()


def warm_up() -> _Forker | _Spare:
    """Get ready in the background, so that the first answer need not wait."""
    with _turn:
        source = _sources.get(os.getpid())
        if source is None or source.process.poll() is not None:
            source = _sources[os.getpid()] = _Forker() if CAN_FORK else _Spare()
        return source


def load_ahead(load: Callable[[], None], variables: Mapping[str, str]) -> None:
    """Have the warm process, if there is one, call `load` with these environment `variables`.

    Every later child starts with what that loaded. It must be a function at the top of a module.
    """
    with _turn:
        if isinstance(source := warm_up(), _Forker):
            source.load(pickle.dumps((load, dict(variables))))


def launch(is_for_checks: bool) -> Pipes:
    with _turn:
        return warm_up().child(is_for_checks)
