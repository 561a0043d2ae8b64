"""Read the two data files, and check them by content: a repacked copy has other bytes."""

import gzip
import io
import tarfile
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ._errors import DataDamagedError

POSTS = {"train": 11_314, "test": 7_532}
ROWS_PER_DIGIT = [1194, 1005, 731, 658, 652, 556, 664, 645, 542, 644]
_UNREADABLE = (OSError, EOFError, ValueError, zlib.error, tarfile.TarError)


class Post(NamedTuple):
    subset: str
    group: str
    number: int
    text: str


def _damaged(path: Path, fault: object) -> DataDamagedError:
    if isinstance(fault, PermissionError):
        return DataDamagedError(f"{path} may not be read. Give your account leave to read it.")
    return DataDamagedError(
        f"{path} is damaged: {fault}. Delete it, then run `clusterlesson fetch` or copy it again."
    )


def read_posts(path: Path) -> list[Post]:
    """Every post, train before test, then by group and number, whatever the archive's order."""
    posts = []
    try:
        unpacked = io.BytesIO(gzip.decompress(path.read_bytes()))  # which checks it to the end
        with tarfile.open(fileobj=unpacked, mode="r:") as archive:
            for member in archive:
                parts = member.name.split("/")
                if len(parts) >= 3 and parts[-1].isdecimal() and member.isfile():
                    content = archive.extractfile(member)
                    text = content.read().decode("latin-1") if content else ""
                    subset = parts[-3].removeprefix("20news-bydate-")
                    posts.append(Post(subset, parts[-2], int(parts[-1]), text))
    except _UNREADABLE as error:
        raise _damaged(path, error) from error
    if (found := Counter(post.subset for post in posts)) != POSTS:
        raise _damaged(path, f"it should hold the posts {POSTS}, and holds {dict(found)}")
    return sorted(posts, key=lambda post: (post.subset != "train", post.group, post.number))


def read_digits(path: Path) -> np.ndarray:
    """One row for each image: the digit, then 256 grey values."""
    try:
        with gzip.open(path, "rt", encoding="ascii") as stream:
            lines = stream.read().strip().splitlines()
        if len(lines) != sum(ROWS_PER_DIGIT):
            raise ValueError(f"it has {len(lines):,} lines, not {sum(ROWS_PER_DIGIT):,}")
        rows = np.loadtxt(lines, ndmin=2)
    except _UNREADABLE as error:
        raise _damaged(path, error) from error
    counts = [int((rows[:, 0] == digit).sum()) for digit in range(10)]
    if rows.shape[1] != 257 or counts != ROWS_PER_DIGIT or not (abs(rows[:, 1:]) <= 1).all():
        raise _damaged(path, "its rows are not the digits, each with 256 values from -1 to 1")
    return rows
