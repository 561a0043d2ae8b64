"""Write the copies that an instructor hands out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..course import Course
from ..errors import ClassroomError
from ..files import write_whole
from ._copies import place_copies, retire_copies
from ._homework import Homework, homework_from, new_cell
from ._key import Key
from ._notebook import choose

# It writes, beside a folder of handouts, what another tool needs, and returns lines that say so.
Export = Callable[[Path, Sequence[Homework]], list[str]]

_INSTALL = """\
# Run this cell first. It installs the course's package, if that is missing.
import importlib.util
import subprocess
import sys

if importlib.util.find_spec("{name}") is None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", {source!r}]
    pip = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        raise RuntimeError("The package could not be installed. pip says:\\n" + pip.stderr)
    importlib.invalidate_caches()"""


def handout(
    course: Course,
    out: Path,
    names: Sequence[str],
    *,
    install: str = "",
    exports: Sequence[Export] = (),
) -> int:
    """Write student copies of the named notebooks, or of the whole course, with their data."""
    paths = choose(course, names)
    if out.resolve() in {path.parent.resolve() for path in paths}:
        raise ClassroomError(f"{out} holds the originals, with solutions. Name another folder.")
    homeworks = [homework_from(course, path) for path in paths]
    keys = [homework.key for homework in homeworks]
    data = _data_files(out, keys)
    exported = [line for export in exports for line in export(out.resolve(), homeworks)]
    notebooks = {path.name: work.handout for path, work in zip(paths, homeworks, strict=True)}
    if install:
        installs = _INSTALL.format(name=course.name, source=install)
        for notebook in notebooks.values():
            notebook.cells.insert(0, new_cell(installs, "install", notebook))
    lines = [str(copy) for copy in place_copies(out, notebooks)]
    lines += map(str, retire_copies(out, [] if names else course.former_names))
    for place, content in data.items():
        (out / place).parent.mkdir(parents=True, exist_ok=True)
        write_whole(out / place, content)
        lines.append(f"{place.as_posix()}: read by the notebook, so hand it out too")
    print(f"The handouts are in {out.resolve()}", *lines, sep="\n  ")
    for path, key in zip(paths, keys, strict=True):
        if not course.holds(path):
            print(f"The points in {path.name}:", *_summary(key) or ["none"], sep="\n  ")
        if key.private_files:
            kept = ", ".join(key.private_files)
            print(f"Not handed out, since only your solutions or `register` use it: {kept}")
    print(*exported, sep="\n", end="\n" if exported else "")
    return 0


def _data_files(out: Path, keys: Sequence[Key]) -> Mapping[Path, bytes]:
    """The contents, by place. Nothing that differs from them may be at that place already."""
    data: dict[Path, bytes] = {}
    for key in keys:
        for place, path in key.paths(key.files).items():
            content = path.read_bytes()
            there = (out / place).read_bytes() if (out / place).exists() else content
            if data.setdefault(place, there) != content:
                raise ClassroomError(
                    f"{out / place} differs from {path}, so it is left alone. Move it, or name "
                    "another folder with --out."
                )
    return data


def _summary(key: Key) -> list[str]:
    checked = [f"{key.titles[name]}: out of {e.points:g}" for name, e in key.exercises.items()]
    written = [f"{part.title}: out of {part.points:g}, by hand" for part in key.written.values()]
    misstated = [
        f'"{heading}" is worth {points:g}. Change the heading, or give its Exercise points=.'
        for heading, points in key.misstated()
    ]
    return [*checked, *written, *misstated, *weak_exercises(key)]


def weak_exercises(key: Key) -> list[str]:
    """A sentence for each of the instructor's exercises that a student could pass by rote."""
    return [
        f"{name} has no hidden cases, so an answer that memorises the visible ones passes. "
        "Give its Exercise some, with hidden=[...]."
        for name, exercise in key.exercises.items()
        if name in key.sealed and exercise.cases and not exercise.hidden
    ]
