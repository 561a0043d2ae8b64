"""An answer as its judge holds it: the code is in a child, and each call is one trip there."""

import functools
import io
import marshal
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import CodeType
from typing import Any, Self

import cloudpickle

from . import _child
from ._child import Child, Stop, Stopped
from ._code import OwnCode
from ._launch import SETTINGS, bare_environment
from ._replies import Failure, Function, Outcome, Outline

Request = tuple[Any, ...]


class LoadError(Exception):
    """The statement numbered `at`, from 0, did not reach its end."""

    def __init__(self, at: int, cause: Failure | Stop) -> None:
        super().__init__(cause.value if isinstance(cause, Stop) else f"{cause.kind}: {cause.text}")
        self.at = at
        self.cause = cause


class Answer:
    """Use it in a `with`. If its child is stopped, the next request gets a fresh one."""

    def __init__(self, code: list[Request], settle: Callable[[ExitStack], list[Request]]) -> None:
        self.code = code
        self._settle = settle
        self._child: Child | None = None
        self._held = ExitStack()
        self._part = ""
        self._earlier_seconds = 0.0
        self.outline = Outline("blank", [], [], [])

    @classmethod
    def of_object(cls, answer: Any) -> Self:
        """A copy of something in this process. It runs here, with this user's rights."""
        code = OwnCode(answer)
        import_path = [str(Path(entry).absolute()) for entry in sys.path]
        enter = ("enter", Path.cwd(), import_path, os.environ | SETTINGS)
        return cls([("unpack", _pack(answer, code), code.lines())], lambda held: [enter])

    @classmethod
    def of_statements(
        cls,
        statements: Sequence[str],
        name: str,
        *,
        files: Mapping[Path, Path],
        variables: Mapping[str, str],
        readable: Sequence[Path],
        private: Sequence[str],
        confined: bool,
    ) -> Self:
        """What `name` stands for after someone else's `statements`.

        They run in a scratch folder, with only these environment `variables`. `files` says what to
        copy to each place in it. If `confined`, they can read little else but `readable`, and
        none of the environment's `private` folders.
        """

        def settle(held: ExitStack) -> list[Request]:
            folder = tempfile.TemporaryDirectory(
                prefix="clusterlesson-", ignore_cleanup_errors=True
            )
            scratch = Path(held.enter_context(folder))
            for place, original in files.items():
                (scratch / place).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, scratch / place)
            homes = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(scratch))
            enter = ("enter", scratch, [str(scratch)], {**bare_environment(), **homes, **variables})
            return [("confine", scratch, readable, private), enter] if confined else [enter]

        return cls([("execute", statement, name) for statement in statements], settle)

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self._close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def _start(self) -> Child:
        requests = self._settle(self._held)
        child = self._child = Child()
        try:
            for request in requests:
                child.ask(bool, _child.LOAD_SECONDS, *request)
        except Stopped as error:  # no code has run, so its author is not to blame
            raise RuntimeError(_child.NO_START) from error
        for at, request in enumerate(self.code):
            try:
                failure = child.ask(Outcome.of, _child.LOAD_SECONDS, *request).error
            except Stopped as stopped:
                raise LoadError(at, stopped.why) from None
            if failure:
                raise LoadError(at, failure)
        self.outline = child.ask(Outline.of, _child.CALL_SECONDS, "choose", self._part)
        return child

    def _close(self) -> None:
        if self._child:
            self._earlier_seconds = self.seconds
            self._child.close()
        self._child = None
        self._held.close()

    def _ask(self, read: Callable[[Any], _child.Reply], *request: Any) -> _child.Reply:
        try:
            return (self._child or self._start()).ask(read, _child.CALL_SECONDS, *request)
        except (Stopped, LoadError):
            self._close()
            raise

    @property
    def seconds(self) -> float:
        """The processor's time that its children have taken so far."""
        return self._earlier_seconds + (self._child.seconds if self._child else 0)

    @property
    def functions(self) -> list[Function]:
        """The answer, if its author wrote it, and then their helpers."""
        return self.outline.functions

    def takes(self, arguments: int) -> bool:
        return arguments in self.outline.arities

    def choose(self, part: str) -> None:
        """From now on, stand for this entry of an answer that is a dict."""
        self.outline = self._ask(Outline.of, "choose", part)
        self._part = part

    def value(self) -> Any:
        return self._ask(Outcome.of, "value").got

    def call(
        self,
        case: Mapping[str, Any],
        *,
        forbidden: Sequence[str] = (),
        measure: str = "",
        edits: Mapping[int, str] | None = None,
        names: Mapping[str, Any] | None = None,
    ) -> Outcome:
        """Call it with a copy of the case's values, or raise `Stopped`.

        To `measure` its "steps", its "peak bytes" or whether it "holds copy" gives that alone.
        For this call, `edits` give other code to `functions`, by number, and `names` other globals.
        """
        packed = cloudpickle.dumps(case)
        return self._ask(Outcome.of, "call", packed, forbidden, measure, edits or {}, names or {})


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its cell or file
            return marshal.loads, (marshal.dumps(value),)
        if type(value).__name__.endswith("ExitAutocall"):  # a notebook's `exit` and `quit`
            return getattr, (sys, "exit")
        if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


def _pack(answer: Any, code: OwnCode) -> bytes:
    """A learner's own modules are copied too: their files may have changed since the import."""
    packed = io.BytesIO()
    with ExitStack() as stack:
        for module in code.modules():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(packed).dump(answer)
        except Exception as error:  # each kind of object refuses in its own way
            raise pickle.PicklingError(f"{type(error).__name__}: {error}") from error
    return packed.getvalue()
