"""A child that runs a notebook's statements in turn, and keeps copies of its answers.

An answer is judged in a child of its own, as `check` judges it. So nothing that happens to it
there, and no case that it is given, can reach the notebook or another answer.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from . import _child
from ._answer import Answer
from ._child import Child, Request, Stopped
from ._pack import KEPT
from ._places import Sandbox, as_this_user, files_in, scratch_folder
from ._replies import Kept, Outcome, Ran


class Kernel:
    """Use it in a `with`. If its child is stopped, a fresh one runs what came before again."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._held = ExitStack()
        self._child: Child | None = None
        self._history: list[Request] = []
        self.folder = Path()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def _close(self) -> None:
        self._child = None
        self._held.close()

    def _settle(self) -> list[Request]:
        self.folder = scratch_folder(self._held)
        return [*self._sandbox.set_up(self.folder), ("keep_answers",)]

    def _running(self) -> Child:
        while self._child is None:
            child = self._child = Child(self._settle())
            self._held.callback(child.close)
            for at, request in enumerate(self._history):
                try:
                    child.ask(Ran.of, _child.LOAD_SECONDS, *request)
                except Stopped:  # it was within the limits only the first time
                    del self._history[at]
                    self._close()
                    break
        return self._child

    def _ask(self, *request: str) -> Ran:
        try:
            return self._running().ask(Ran.of, _child.LOAD_SECONDS, *request)
        except Stopped:
            self._close()
            raise

    def run(self, statement: str) -> Ran:
        """Raises `Stopped` if it breaks a limit. It is then as if it had never run."""
        ran = self._ask("execute", statement)
        self._history.append(("execute", statement))
        return ran

    def end_cell(self) -> None:
        """Do what Jupyter does between one cell and the next."""
        with suppress(Stopped):
            self._ask("end_cell")
            self._history.append(("end_cell",))

    def restart(self, found_by_name: Sequence[Path] = ()) -> None:
        """Forget all that was run. The sandbox is made afresh, with these `found_by_name`."""
        self._sandbox = replace(self._sandbox, found_by_name=found_by_name)
        self._history.clear()
        self._close()

    def keep(self, code: str, name: str) -> Ran:
        """Keep what `name` would stand for after `code`, whose names the notebook does not get."""
        return self._ask("keep", code, name)

    def files(self) -> dict[Path, Path]:
        """What its folder holds now."""
        return {
            place: path for place, path in files_in(self.folder).items() if KEPT not in place.parts
        }

    def files_state(self) -> tuple[object, ...]:
        """It changes when any of those files does, other than a hidden one such as a cache."""
        state = []
        for place, path in sorted(self.files().items()):
            with suppress(OSError):
                if not place.parts[0].startswith("."):
                    state.append((place, path.stat().st_size, path.stat().st_mtime_ns))
        return tuple(state)

    def answer(self, kept: Kept) -> Answer:
        """It gets a copy of the files as they are now, and can still read the originals."""
        readable = [*self._sandbox.readable, self.folder]
        sandbox = replace(self._sandbox, files=self.files(), readable=readable)
        load = ("unpack_kept", self.folder / KEPT / kept.file)
        return Answer(load, lambda held: sandbox.set_up(scratch_folder(held)))


class TrustedKernel(Kernel):
    """For this user's own notebook: it runs in its own folder, and says which files it reads."""

    def __init__(self, folder: Path, variables: Mapping[str, str]) -> None:
        super().__init__(Sandbox(confined=False, variables=variables))
        self.folder = folder.resolve()

    def _settle(self) -> list[Request]:
        return [as_this_user(self.folder, self._sandbox.variables), ("watch_files",)]

    def value(self, expression: str) -> Outcome:
        return self._running().ask(Outcome.of, _child.LOAD_SECONDS, "evaluate", expression)
