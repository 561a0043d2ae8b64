"""An answer as its judge holds it: the code is in a child, and each call is one trip there."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import cloudpickle

from . import _child
from ._child import Child, Request, Stop, Stopped, child_for_own_code
from ._pack import pack
from ._places import as_this_user
from ._replies import Failure, Function, Outcome, Outline


class LoadError(Exception):
    """The copy of an answer could not be brought to life in its child."""

    def __init__(self, cause: Failure | Stop) -> None:
        super().__init__(cause.value if isinstance(cause, Stop) else f"{cause.kind}: {cause.text}")
        self.cause = cause


class Answer:
    """Use it in a `with`. If its child is stopped, the next request gets a fresh one."""

    def __init__(
        self,
        load: Request,
        settle: Callable[[ExitStack], list[Request]],
        get_child: Callable[[list[Request]], Child] = Child,
    ) -> None:
        """`settle` gives the requests that make a new child ready to `load` it."""
        self._load = load
        self._settle = settle
        self._get_child = get_child
        self._child: Child | None = None
        self._held = ExitStack()
        self._part = ""
        self._earlier_seconds = 0.0
        self.outline = Outline("blank", [], [], [])

    @classmethod
    def of_object(cls, answer: Any) -> Self:
        """A copy of something in this process. It runs here, with this user's rights."""
        load = ("unpack", pack(answer))
        return cls(load, lambda held: [as_this_user(Path.cwd())], child_for_own_code)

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
        child = self._child = self._get_child(self._settle(self._held))
        try:
            failure = child.ask(Outcome.of, _child.LOAD_SECONDS, *self._load).error
        except Stopped as stopped:
            raise LoadError(stopped.why) from None
        if failure:
            raise LoadError(failure)
        self.outline = child.ask(Outline.of, _child.CALL_SECONDS, "choose", self._part)
        return child

    def _close(self) -> None:
        if self._child:
            self._earlier_seconds = self.seconds
            self._child.release()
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
