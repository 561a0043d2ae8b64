"""Read whose a file is from the name that Canvas, Moodle or Blackboard gave it, and reply."""

import io
import os
import re
import textwrap
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

_MOODLE = re.compile(
    r"(?P<start>(?P<name>[^/]+?)(?:_(?P<id>\d+))?)"  # the team of those in no group has no id
    r"_assignsubmission_(?P<kind>[a-z]+)(?P<joint>_/|/|_)(?P<own>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<start>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<own>.+)|\.txt)"
)
_CANVAS = re.compile(
    r"(?P<start>(?:LATE_)?(?P<name>[^A-Z/]*?)(?:_LATE)?_(?P<id>[1-9]\d*|(?<=anon_)[^\W_]+)_)"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<own>[^/]+)|(?:text|link)\.html)"
)


@dataclass(frozen=True)
class Owner:
    """Whose a file is. `own` is their name for it, and `reply` is the platform's for feedback."""

    name: str
    own: str
    id: str = ""
    is_typed: bool = False  # into the platform's own form
    late: bool | None = None
    attempt: datetime = datetime.min
    reply: str = ""
    stated_name: str = ""  # of the student or team, where the platform gives one beside the id


def named_owners(paths: Sequence[str]) -> tuple[str, dict[str, Owner]]:
    """The platform that names most of these files, if any does, and what each name says."""
    readings = {
        "Moodle": _moodle(paths),
        "Blackboard": _blackboard(paths),
        "Canvas": _canvas(paths),
    }
    platform, found = max(readings.items(), key=lambda reading: len(reading[1]))
    return platform if found else "", found


def _moodle(paths: Sequence[str]) -> dict[str, Owner]:
    return {
        match[0]: Owner(
            match["name"],
            match["own"],
            match["id"] or "",
            stated_name=match["name"],
            is_typed=match["kind"] == "onlinetext" and match["own"].endswith(".html"),
            reply=match.expand(r"\g<start>_assignsubmission_file\g<joint>feedback.txt"),
        )
        for match in filter(None, map(_MOODLE.fullmatch, paths))
    }


def _blackboard(paths: Sequence[str]) -> dict[str, Owner]:
    """A username may hold `_`. Until a receipt is read, it is what follows the shared start."""
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, paths)))
    starts = [match["start"] for match in matches]
    shared = os.path.commonprefix(starts).rfind("_") + 1  # noqa: RUF071 (they are not paths)
    found = {}
    for match in matches:
        user, own = match["start"][shared:], match["own"]
        with suppress(ValueError):  # no real time, so not Blackboard's name
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            found[match[0]] = Owner(user, own or "receipt.txt", user, not own, attempt=time)
    return found


def _canvas(paths: Sequence[str]) -> dict[str, Owner]:
    matches = list(filter(None, map(_CANVAS.fullmatch, paths)))
    # Names such as hw_1_2026_ann.ipynb fit too. But in Canvas's, the numbers identify things.
    people = {(match["id"], match["name"]) for match in matches}
    uploads = [(match["id"], match["attachment"]) for match in matches if match["attachment"]]
    if len(dict(people)) < len(people) or len(set(uploads)) < len(uploads):
        return {}
    # And hw_1_40712_ann.ipynb beside hw_1_51633_bo.ipynb is a class, not one student's files.
    if len(people) == 1 and len(uploads) > 1:
        is_homework_number = len(matches[0]["id"]) < 3
        if is_homework_number or len(uploads) > 5:
            return {}
    return {
        match[0]: Owner(
            match["name"] or match["id"],
            match["own"] or match[0].removeprefix(match["start"]),
            match["id"],
            stated_name=match["name"],
            is_typed=not match["own"],
            late="LATE_" in match["start"],
            reply=match[0] if match["own"] else "",
        )
        for match in matches
    }


def typed_text(name: str, content: bytes) -> tuple[str, str]:
    """The media type and text of what a student typed. Blackboard puts it in a receipt."""
    text = content.decode("utf-8", "replace")
    if name.endswith(".html"):
        return "text/html", text
    field = re.search(r"^Submission Field:(.*?)^Comments:", text, re.MULTILINE | re.DOTALL)
    typed = field[1].strip() if field else text  # in another language, all of it is shown
    return "text/plain", "" if typed.startswith("There is no student submission") else typed


def receipt_comment(receipt: bytes) -> str:
    """What a student typed into Blackboard's box for comments."""
    text = receipt.decode("utf-8", "replace")
    field = re.search(r"^Comments:(.*?)(?:^Files:|\Z)", text, re.MULTILINE | re.DOTALL)
    comment = field[1].strip() if field else ""
    return "" if comment.startswith("There are no student comments") else comment


def receipt_owner(receipt: bytes, guess: str) -> tuple[str, str]:
    """Blackboard's receipt begins `Name: Ann Lee (a_lee)`, where file names may suggest `lee`."""
    user = rf"(?:[\w.@-]{{1,40}}_)?{re.escape(guess)}"  # it will name a file
    first_line = receipt.decode("utf-8", "replace").partition("\n")[0]
    stated = re.search(rf"\(({user})\)", first_line)
    if not stated:
        return "", guess
    return re.split(r"[:\uff1a]", first_line[: stated.start()])[-1].strip(), stated[1]


def feedback_zip(texts: Mapping[str, bytes]) -> bytes:
    """Canvas shows feedback under the submitted file's name, so it must be that kind of file."""
    files = {}
    for reply, text in texts.items():
        path = PurePosixPath(reply)
        if path.suffix.lower() == ".ipynb":
            cell = new_markdown_cell(textwrap.indent(text.decode(), "    "))
            files[reply] = nbformat.writes(new_notebook(cells=[cell])).encode()
        elif path.suffix.lower() == ".zip":
            files[reply] = _zipped({"feedback.txt": text})
        else:
            files[str(path.with_suffix(".txt"))] = text
    return _zipped(files)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
