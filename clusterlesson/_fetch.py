"""Fill the data folder ahead of a class."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .datasets import FILES, DataError, data_folder, keep_model, verify


def fetch(model: bool = False) -> int:
    """Download and check every file, and the model if asked, going on past one that fails."""
    print(f"Data folder: {data_folder()}", flush=True)
    wanted: dict[str, Callable[[], Path]] = {
        file.title: partial(verify, file, download=True) for file in FILES
    }
    if model:
        wanted["Embedding model"] = keep_model
    failed = 0
    for title, get in wanted.items():
        try:
            print(f"{title}: {get()} is ready", flush=True)
        except DataError as error:
            print(f"{title}: {error}", file=sys.stderr, flush=True)
            failed += 1
    if failed:
        print(f"{failed} of {len(wanted)} cannot be used. The lessons run without, and say so.")
        return 1
    if not model:
        print("Lesson 8 can also use a sentence-embedding model: add --model to get it.")
    print("To use the data elsewhere, copy this folder and point CLUSTERLESSON_DATA at the copy.")
    return 0
