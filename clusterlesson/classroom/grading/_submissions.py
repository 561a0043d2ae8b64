"""Find each student's work in a folder or a zip, and read it without changing it."""

import codecs
import hashlib
import json
import os
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

from ..copies import CARRIED, Cell, Statement, cells_of, statements_of
from ..errors import ClassroomError
from . import _files
from ._files import Allowance, File, is_notebook, is_zip, plain, require_within_limits
from ._platforms import Owner, named_owners, receipt_comment, receipt_owner, typed_text
from ._saving import DISK_IS_FULL

_CODE_OR_DATA = re.compile(r"\.(pyc?|[ct]sv|json|np[yz]|pkl|parquet|toml|ya?ml)$", re.IGNORECASE)
_PLAIN_TEXT = {".txt", ".md"}
_MOST_TEXT = 20_000  # bytes of such a file that are shown: a long essay, but not a data set
_LONGEST_NAME = 150  # bytes, since it also names a file of feedback
_Owned = list[tuple[Owner, File]]


@dataclass(eq=False)
class Work:
    """One notebook. `home` holds copies of the files that its student put beside it."""

    name: str
    home: Path | None = None
    cells: list[Cell] = field(default_factory=list)
    is_instructors: bool = False  # it began as the handout of a notebook that is not the course's
    fault: str = ""
    fingerprint: str = ""
    attempt: datetime = datetime.min

    @cached_property
    def statements(self) -> list[Statement]:
        return statements_of(self.cells)


@dataclass(eq=False)
class Submission:
    """All that one student handed in. `name` is theirs alone in the class."""

    name: str
    id: str = ""
    late: bool | None = None
    attempt: datetime = datetime.min  # the last
    reply: str = ""
    stated_name: str = ""  # as the platform gave it, if it did
    works: list[Work] = field(default_factory=list)
    typed: list[tuple[str, str]] = field(default_factory=list)  # a media type, and text
    comments: list[str] = field(default_factory=list)  # typed beside the submission
    others: dict[str, str] = field(default_factory=dict)  # unmarked files, and their fingerprints
    texts: dict[str, str] = field(default_factory=dict)  # what those say that are plain text
    notes: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What a roster and the workbook know them by."""
        return self.id or self.name

    @property
    def documents(self) -> list[str]:
        """The other files that are neither code nor data."""
        return [name for name in self.others if not _CODE_OR_DATA.search(name)]


def read_work(name: str, content: bytes, home: Path | None = None) -> Work:
    work = Work(name, home)
    try:
        notebook = json.loads(content)
        cells = cells_of(notebook)
        work.fingerprint = "".join(cell.fingerprint for cell in cells)
        work.cells = cells
        work.is_instructors = CARRIED in (notebook.get("metadata") or {})
    except (ValueError, RecursionError) as error:
        work.fault = f"{name} is not valid JSON ({error})"
    except (KeyError, TypeError, AttributeError):
        work.fault = f"{name} is not a notebook"
    return work


def find_submissions(
    source: Path, scratch: Path, handed_out: Collection[str], ours: Collection[Path] = ()
) -> tuple[str, list[Submission], list[str]]:
    """The platform that exported them, the submissions, and the files that belong to no one.

    Students' other files are copied into `scratch`. `ours` are the instructor's, and may lie
    in the same folder.
    """
    files = _listing(source, ours)
    platform, owned, strays = _owners(files, source, handed_out)
    if not platform and not any(_is_work(file) for file in files):
        raise ClassroomError(f"There is no notebook (.ipynb) in {source} or its subfolders.")
    sizes = [sum(file.size for _, file in own) for own in owned]
    require_within_limits(size=sum(min(size, _files.STUDENT_BYTES) for size in sizes))
    submissions, unpacked = [], 0
    for number, own in enumerate(owned):
        allowance = Allowance()
        submissions.append(_read(own, allowance, scratch / str(number)))
        unpacked += allowance.size
        require_within_limits(size=unpacked)
    names = Counter(submission.name.casefold() for submission in submissions)
    for number, submission in enumerate(submissions, 1):
        if names[submission.name.casefold()] > 1:
            submission.name += f" ({submission.id or number})"
    return platform, sorted(submissions, key=lambda one: one.name.casefold()), strays


def _listing(source: Path, ours: Collection[Path]) -> list[File]:
    if not source.exists():
        raise ClassroomError(f"There is no {source}. Name the folder or zip of submissions.")
    if source.is_dir():
        root = source.resolve()
        not_theirs = {path for own in ours for path in [own.resolve(), *own.resolve().parents]}
        files: list[File] = []
        for file in _files.list_folder(source):
            require_within_limits(files=len(files))
            if root / file.path not in not_theirs:
                files.append(file)
        return files
    if is_notebook(source):
        return [File(PurePosixPath(plain(source.name)), source.stat().st_size, source.read_bytes)]
    try:
        return _files.list_zip(source)
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise ClassroomError(
            f"{source} cannot be opened as a zip ({error}). Name your platform's export, a folder "
            "of notebooks, or a folder with a subfolder for each student."
        ) from error


def _is_work(file: File) -> bool:
    return not file.is_folder and (is_notebook(file.path) or is_zip(file.path))


def _owners(
    files: Sequence[File], source: Path, handed_out: Collection[str]
) -> tuple[str, list[_Owned], list[str]]:
    """A file is its student's by a platform's name for it, or else by its folder, or its own."""
    root = _class_folder([file for file in files if not file.is_folder], source, handed_out)
    inside = [(str(f.path.relative_to(root)), f) for f in files if root in f.path.parents]
    platform, named = named_owners([name for name, file in inside if not file.is_folder])
    exported = {name.partition("/")[0] for name in named}
    owned: dict[str, _Owned] = {}
    strays = [str(f.path) for f in files if root not in f.path.parents and not f.is_folder]
    for name, file in inside:
        folder, _, rest = name.partition("/")
        if name in named:
            owner = named[name]
        elif folder in exported:
            continue
        elif rest or file.is_folder:
            owner = Owner(folder, rest or folder)
        elif _is_work(file):
            owner = Owner(re.sub(r"(?i)\.ipynb$", "", file.path.stem), name)
        else:
            strays.append(name)
            continue
        owned.setdefault(owner.id or owner.name, []).append((owner, file))
    return platform, list(owned.values()), strays


def _class_folder(
    files: Sequence[File], source: Path, handed_out: Collection[str]
) -> PurePosixPath:
    """The folder whose entries are the students', inside any that only wrap it."""
    top = PurePosixPath()
    files = [file for file in files if _is_work(file) or file.path.parent != top]
    common = PurePosixPath(Path(os.path.commonpath([file.path.parent for file in files] or [top])))
    for folder in [*reversed(common.parents), common]:
        if _is_export(folder, files):
            return folder
    if _holds_several_students(common, files, handed_out, is_zipped=source.is_file()):
        return common
    zipped_folder = top / plain(source.stem)
    return zipped_folder if source.is_file() and common.is_relative_to(zipped_folder) else top


def _is_export(folder: PurePosixPath, files: Sequence[File]) -> bool:
    platform, _ = named_owners([str(file.path.relative_to(folder)) for file in files])
    return bool(platform)


def _holds_several_students(
    folder: PurePosixPath, files: Sequence[File], handed_out: Collection[str], is_zipped: bool
) -> bool:
    """A folder that holds every notebook is either the class's, or that of the only student."""
    direct = [file.path for file in files if file.path.parent == folder and _is_work(file)]
    below = [file for file in files if file.path.parent != folder]
    entries = len(direct) + len({file.path.relative_to(folder).parts[0] for file in below})
    is_one_students = direct and all(path.name.split(".")[0] in handed_out for path in direct)
    return entries > 1 and not is_one_students and (is_zipped or any(map(_is_work, below)))


def _read(own: _Owned, allowance: Allowance, folder: Path) -> Submission:
    best, _ = max(
        own, key=lambda pair: (pair[0].id, bool(pair[0].reply), is_notebook(pair[1].path))
    )
    name = best.name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    attempts = sorted({owner.attempt for owner, _ in own}, reverse=True)
    submission = Submission(name, best.id, best.late, attempts[0], best.reply, best.stated_name)
    typed = {owner.own for owner, _ in own if owner.is_typed}
    for number, attempt in enumerate(attempts):
        home = folder / str(number)
        files = [replace(f, path=PurePosixPath(o.own)) for o, f in own if o.attempt == attempt]
        for path, content in allowance.read(files):
            if is_notebook(path):
                label = f"{path} of {attempt}" if len(attempts) > 1 else str(path)
                work = read_work(label, content, home / path.parent)
                submission.works.append(replace(work, attempt=attempt))
            elif str(path) in typed:
                submission.typed.append(typed_text(path.name, content))
                if attempt != datetime.min:  # only Blackboard gives the time, and a receipt
                    _read_receipt(content, submission)
            else:
                submission.others.setdefault(str(path), hashlib.sha256(content).hexdigest())
                if path.suffix.lower() in _PLAIN_TEXT:
                    submission.texts.setdefault(str(path), _opening_of(content))
                try:
                    _copy(content, home / path, from_platform=bool(best.id))
                except OSError as error:
                    if error.errno in DISK_IS_FULL:  # no fault of this student's
                        raise ClassroomError(
                            f"There is no room to unpack the submissions in {folder.parent}. "
                            "Make room on that disk, or set TMPDIR to a folder on another."
                        ) from error
                    allowance.leave_out(path, "cannot be copied")
    for work in submission.works:
        if work.home and not os.path.isdir(work.home):  # noqa: PTH112 (its name may be too long)
            work.home = None
    submission.typed = [entry for entry in dict.fromkeys(submission.typed) if entry[1].strip()]
    submission.notes = [*allowance.notes, *(work.fault for work in submission.works if work.fault)]
    return submission


def _opening_of(content: bytes) -> str:
    """Notepad saves as UTF-8, as UTF-16 with a mark, or in Windows' own encoding."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8-sig")()
    try:
        text = decoder.decode(content[:_MOST_TEXT])
    except UnicodeError:
        text = content[:_MOST_TEXT].decode("cp1252", "replace")
    return text if len(content) <= _MOST_TEXT else f"{text}\n... (cut short: open the file)"


def _read_receipt(receipt: bytes, submission: Submission) -> None:
    name, user = receipt_owner(receipt, submission.id)
    submission.name = submission.id = user
    submission.stated_name = submission.stated_name or name
    if comment := receipt_comment(receipt):
        submission.comments.append(comment)


def _copy(content: bytes, path: Path, from_platform: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    # Canvas turns helper.py into helper-1.py when it is handed in again.
    first_name = path.with_name(re.sub(r"(?<=.)-\d+(?=\.\w+$)", "", path.name))
    if from_platform and not first_name.exists():
        os.link(path, first_name)
