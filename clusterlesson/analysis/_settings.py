"""The arguments of `analyse`: their checks, and the call that gives them again."""

import os
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from .._data import Corpus, Table

METHODS = ("k-means", "Ward", "mixture")
SCALINGS = ("standardised", "unscaled")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What `analyse` was given, with its defaults. `options` are for the reader."""

    source: Any
    label: Any = None
    text: Any = None
    group: Any = None
    columns: list | None = None
    k: int | None = None
    roles: dict[str, str] | None = None
    scaling: str | None = None
    method: str | None = None
    stop_words: Any = "english"
    random_state: int = 0
    options: dict[str, Any]

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | os.PathLike | pd.DataFrame | Table | Corpus):
            raise ValueError(
                "source must be a path, a DataFrame, a Table or a Corpus, not "
                f"{type(self.source).__name__}. Put an array or a Series in pd.DataFrame(...)."
            )
        for name, known in (("method", METHODS), ("scaling", SCALINGS)):
            if getattr(self, name) not in (None, *known):
                choices = " or ".join(map(repr, known))
                raise ValueError(f"{name} must be {choices}; got {getattr(self, name)!r}.")

    def changed(self) -> list[str]:
        """Each argument that is not at its default, as it would be typed."""
        given = {f.name: (getattr(self, f.name), f.default) for f in fields(self)[1:-1]}
        own = {name: value for name, (value, default) in given.items() if value != default}
        return [f"{name}={value!r}" for name, value in (own | self.options).items()]

    def call(self) -> str:
        """The call as code. A source that is no path is named `data`."""
        is_path = isinstance(self.source, str | os.PathLike)
        source = repr(os.fspath(self.source)) if is_path else "data"
        return f"cl.analyse({', '.join([source, *self.changed()])})"
