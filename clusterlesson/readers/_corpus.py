"""A folder, a zip or a column of texts as a Corpus."""

import os
import unicodedata
from typing import Literal

import numpy as np
import pandas as pd

from .._data import Corpus
from ._codes import Codes
from ._columns import Columns, as_labels, from_frame, from_text
from ._request import Request, counted, listing
from ._source import NotTextError, decode, encoding_doubt, read_files

MAX_DOCUMENTS = 1_000_000
_TABLES = (".csv", ".tsv", ".xlsx", ".csv.gz", ".tsv.gz")


def read_corpus(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    text: str | int | None = None,
    label: str | int | None = None,
    missing: Literal["error", "drop"] | Codes = "error",
    header: bool | None = None,
    header_rows: int | None = None,
    sep: str | None = None,
    skip: int | None = None,
    footer: int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Corpus:
    """Read documents from a folder, a zip of one, or a table or DataFrame with a column of text.

    In a folder or zip, each text file is a document, and subfolders, if any, are the classes,
    unless `label=False`. A warning names skipped files, and empty documents, which are kept.

    In a table, `text` is the column of documents (by default the one with by far the most words)
    and `label` the column of classes, by name or by position from 0. An empty label is an error,
    unless `missing` is "drop", or gives codes for "no answer": both drop the rows with no label.
    The other arguments are as in `read_table`.
    """
    with Request(
        source=path,
        text=text,
        label=None if label is False else label,
        missing=missing,
        header=header,
        sep=sep,
        skip=skip,
        header_rows=header_rows,
        footer=footer,
        encoding=encoding,
        sheet=sheet,
        prose=True,
    ) as request:
        if isinstance(path, pd.DataFrame):
            return _from_table(from_frame(request))
        files = read_files(request.source)
        one = len(files) == 1 and not request.source.is_dir()
        if one and ("" in files or text is not None or min(files).lower().endswith(_TABLES)):
            return _from_table(from_text(files, request))
        kind = "a collection of files, whose classes are its subfolders, and not a table"
        request.refuse(
            ["text", "label", "header_rows", "header", "sep", "skip", "footer", "sheet"], kind
        )
        return _from_files(files, request, use_folders=label is not False)


def _from_files(files: dict[str, bytes], request: Request, use_folders: bool) -> Corpus:
    wrapper = "" if request.source.is_dir() else _common_folder([*files])
    # macOS stores an accent apart from its letter; other systems store the two as one.
    files = {unicodedata.normalize("NFC", n.removeprefix(wrapper)): files[n] for n in files}
    texts = {}
    guesses = {}
    notes = request.notes
    for name in sorted(files, key=lambda name: name.split("/")):
        try:
            if not name.lower().endswith(_TABLES):
                texts[name], guesses[name] = decode(files[name], request.encoding)
        except NotTextError:
            continue
        except ValueError as error:
            raise ValueError(f"in {name!r}, {error}") from None
    skipped = listing(sorted(files.keys() - texts.keys()), 100)
    if not texts:
        advice = "Save each as a plain text file; for a table of documents, give that one file."
        raise ValueError(f"it holds no text documents{skipped and ', only '}{skipped}. {advice}")
    if skipped:
        count = counted(len(files) - len(texts), "file")
        notes.append(f"skipped {count} other than plain text: {skipped}. Save as .txt to be read.")
    for guess in sorted({*filter(None, guesses.values())}):
        names = [name for name in guesses if guesses[name] == guess]
        doubt = encoding_doubt(texts[names[0]], guess)
        notes.append(f"guessed the encoding {guess} for {listing(names, 10)}. {doubt}")
    kept, classes = _classes([*texts], notes) if use_folders else ([*texts], [])
    labels = as_labels(np.array(classes, dtype=object), request) if classes else None
    ids = np.array(kept, dtype=object)
    documents = [texts[name] for name in kept]
    return _checked(Corpus(name=request.name, ids=ids, labels=labels, documents=documents), notes)


def _common_folder(names: list[str]) -> str:
    """The folders, with a final slash, that every file is inside."""
    shared = os.path.commonprefix(names)  # noqa: RUF071
    return shared[: shared.rfind("/") + 1]


def _classes(files: list[str], notes: list[str]) -> tuple[list[str], list[str]]:
    """The files to read, and their classes if most of them are in folders."""
    start = len(_common_folder(files))
    loose = [file for file in files if "/" not in file[start:]]
    nested = [file for file in files if "/" in file[start:]]
    if loose and nested:
        few, most = sorted([loose, nested], key=len)
        notes.append(
            f"skipped {counted(len(few), 'file')} {'outside the' if few is loose else 'in'} "
            f"subfolders: {listing(few, 100)}. Move them, or pass label=False to read every file."
        )
        return _classes(most, notes)
    if deep := [file for file in nested if file[start:].count("/") > 1]:
        advice = "If those are the classes, read the folder just above them."
        notes.append(f"the top folders are the classes, not subfolders as in {deep[0]!r}. {advice}")
    return files, [file[start:].partition("/")[0] for file in nested]


def _from_table(table: Columns) -> Corpus:
    if table.text is None:
        table.text = _wordiest(table)
    if table.text == table.label:
        raise ValueError("text= and label= are the same column. Change one of them.")
    shared = table.complete_rows({})
    corpus = Corpus(**shared, documents=table.values[table.text][shared["ids"]].tolist())
    return _checked(corpus, table.request.notes, table)


def _wordiest(table: Columns) -> int:
    texts = {i: table.values[i][:200] for i in table.others if table.values[i].dtype == object}
    counts = {i: sum(any(map(str.isalpha, w)) for w in " ".join(texts[i]).split()) for i in texts}
    most, second, *_ = sorted([*counts.values(), 0, 0], reverse=True)
    if not most or 2 * second > most:
        advice = f"Pass text= with one of {listing(table.names)}, or use read_table for numbers."
        raise ValueError(f"no one column stands out as the documents. {advice}")
    best = max(counts, key=counts.__getitem__)
    if rest := [table.names[i] for i in table.others if i != best and not table.is_unnamed(i)]:
        took = f"took {table.names[best]!r} as the documents and left out {listing(rest)}"
        table.request.notes.append(f"{took}. Pass text= to choose, and label= for the classes.")
    return best


def _checked(corpus: Corpus, notes: list[str], table: Columns | None = None) -> Corpus:
    if len(corpus.ids) > MAX_DOCUMENTS:
        raise ValueError(f"it is over the limit of {MAX_DOCUMENTS:,} documents. Read a sample.")
    empty = corpus.ids[[not document.strip() for document in corpus.documents]]
    if len(empty) == len(corpus.ids):
        raise ValueError("every document is empty. Check the path and, for a table, text=.")
    if len(empty):
        which = (table and table.quote(empty)) or f" (ids: {listing([*map(str, empty)])})"
        advice = "With no words they cannot be clustered, so fill or remove them if that matters."
        notes.append(f"kept {counted(len(empty), 'empty document')}{which}. {advice}")
    return corpus
