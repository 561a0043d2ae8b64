"""In the child, find a data file that a notebook looks for where its author kept it."""

import builtins
import functools
import io
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from numpy.lib.npyio import DataSource


def find_by_name(places: Sequence[Path]) -> None:
    """From now on, a file that cannot be read is the one of that name among these."""
    folder = Path.cwd()

    def with_second_try(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def attempt(file: Any, *arguments: Any, **options: Any) -> Any:
            try:
                return function(file, *arguments, **options)
            except OSError:
                mode = arguments[0] if arguments else options.get("mode", "r")
                is_reading = set(mode) <= set("rbt") and not isinstance(file, int)
                if is_reading and (place := namesake(os.fsdecode(file), places)):
                    return function(str(folder / place), *arguments, **options)
                raise

        return attempt

    builtins.open = io.open = with_second_try(io.open)
    os.stat = with_second_try(os.stat)  # a reader may first ask whether the file exists
    numpys_open = DataSource.open  # behind `loadtxt`; it holds Python's `open` as that was before

    def open_for_numpy(source: DataSource, *arguments: Any, **options: Any) -> Any:
        return with_second_try(functools.partial(numpys_open, source))(*arguments, **options)

    DataSource.open = open_for_numpy  # type: ignore[method-assign,assignment]


def namesake(path: str, places: Sequence[Path]) -> Path | None:
    """The only place that ends as `path` does. Folders tell apart files of one name.

    It may be a path of Windows, with backslashes and in any case.
    """
    parts = re.split(r"[\\/]+", path.casefold())
    for length in range(1, len(parts) + 1):
        ending = parts[-length:]
        places = [p for p in places if p.as_posix().casefold().split("/")[-length:] == ending]
        if len(places) == 1:
            return places[0]
    return None
