"""Where the articles' data files live, and how they get there."""

import os
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

CONNECT_SECONDS = 10


class DataError(OSError):
    """A data file cannot be used. The message names the cause and the remedy."""


class DataMissingError(DataError, FileNotFoundError):
    """A data file is not in the data folder, and could not be downloaded."""


class DataDamagedError(DataError):
    """A data file does not hold what it should."""


@dataclass(frozen=True)
class DataFile:
    name: str
    title: str
    url: str
    sha256: str | None = None  # of the download; a copy in the folder is checked by its content


NEWSGROUPS = DataFile(
    "20news-bydate.tar.gz",
    "20 Newsgroups",
    "https://ndownloader.figshare.com/files/5975967",
    "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
)
ZIP_TRAIN = DataFile(
    "zip.train.gz",
    "zip.train",
    "https://hastie.su.domains/ElemStatLearn/datasets/zip.train.gz",
)
FILES = (NEWSGROUPS, ZIP_TRAIN)


def data_folder() -> Path:
    """The folder named by `CLUSTERLESSON_DATA`, else one in the platform's cache."""
    if chosen := os.environ.get("CLUSTERLESSON_DATA"):
        return Path(chosen).expanduser()
    return _cache_folder()


def _cache_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("clusterlesson"))


def _offline() -> bool:
    return os.environ.get("CLUSTERLESSON_OFFLINE", "").lower() not in {"", "0", "false", "no"}


def _missing(file: DataFile, reason: str) -> DataMissingError:
    return DataMissingError(
        f"{file.name} is not in the data folder, {data_folder()}, and {reason}. "
        "Run `clusterlesson fetch` with a network, or copy the file into that folder, or point "
        f"CLUSTERLESSON_DATA at a folder that has it. It comes from {file.url}"
    )


def locate(file: DataFile, *, download: bool = True) -> Path:
    """The file's path in the data folder, after a download if one is needed and allowed."""
    path = data_folder() / file.name
    if path.is_file():
        return path
    if not download:
        raise _missing(file, "has not been downloaded")
    if _offline():
        raise _missing(file, "CLUSTERLESSON_OFFLINE forbids a download")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _missing(file, "that folder cannot be written to") from error
    _download(file, path)
    return path


def _download(file: DataFile, path: Path) -> None:
    """Download under another name, and rename only a file that is whole and right."""
    import pooch

    from ._contents import READERS

    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.part")
    try:
        pooch.HTTPDownloader(progressbar=True, timeout=CONNECT_SECONDS)(file.url, partial, None)
        if file.sha256 and pooch.file_hash(str(partial)) != file.sha256:
            raise _missing(file, "the download has the wrong checksum (is there a Wi-Fi login?)")
        READERS[file.name](partial)
        partial.replace(path)
    except DataMissingError:
        raise
    except DataDamagedError as error:
        raise _missing(file, "the download held something else (a Wi-Fi login page?)") from error
    except OSError as error:  # which covers every error of `requests`
        raise _missing(file, f"the download failed ({type(error).__name__})") from error
    finally:
        partial.unlink(missing_ok=True)
