"""Execute the lessons, or any notebooks, and write them out as a small site."""

import copy
import re
import sys
import time
from pathlib import Path

from nbformat import NotebookNode

from ..copies import (
    ExecutionError,
    choose,
    code_cells,
    execute,
    find_course,
    handout_version,
    read_notebook,
    read_original,
    with_our_boundaries,
)
from ..course import Course
from ..errors import ClassroomError
from ..files import can_write, require_replaceable, write_whole
from ._pages import Page, index_page, notebook_page, search_page

_COMMAND = "clusterlesson run"
_INDEX, _SEARCH, _REFERENCE = "index.html", "search.html", "api.html"
_STORED_NOTE = "This lesson was not run here. It shows the outputs that are stored with it"
_ASKS_FOR_SOLUTION = re.compile(r"^[^#\n]*\bsolution\(", re.MULTILINE)


def run(
    course: Course,
    out: Path,
    names: list[str],
    *,
    reference: NotebookNode | None = None,
    solutions: bool = True,
) -> int:
    """Execute the named notebooks, or the course. The others show their stored outputs.

    Without `solutions` it is the student's version that runs, so no output can come from one.
    `reference` is one more page, which describes the course's package.
    """
    chosen = choose(course, names)
    paths = {path.stem.casefold(): path for path in [*find_course(course), *chosen]}
    pages = [_page(course, path, solutions) for path in paths.values()]
    if reference:
        pages.append(Page(Path(_REFERENCE), reference, reference))
    _prepare(out, pages, solutions)
    failures = []
    for page in pages:
        note = ""
        if page.path in chosen:
            print(f"[{chosen.index(page.path) + 1}/{len(chosen)}] {page.path.name}", flush=True)
            if failure := _attempt(course, page, solutions):
                failures.append(failure)
                note = failure if solutions else "This notebook failed when it was run."
        elif code_cells(page.notebook):
            note = _STORED_NOTE + ("." if solutions else ", as far as its first exercise.")
        _write(out / page.name, notebook_page(page, pages, note))
    _write(out / _SEARCH, search_page(pages, out))
    _write(out / _INDEX, index_page(course.title, pages))
    print(f"Open {(out / _INDEX).resolve()}", flush=True)
    if failures:
        raise ClassroomError("\n".join([*failures, "`clusterlesson doctor` checks the set-up."]))
    return 0


def _page(course: Course, path: Path, solutions: bool) -> Page:
    if f"{path.stem}.html".casefold() in {_INDEX, _SEARCH, _REFERENCE}:
        raise ClassroomError(f"The site has a page of its own called {path.stem}. Rename {path}.")
    complete = with_our_boundaries(read_original(course, path), path.name)
    blank = handout_version(course, path)
    if solutions:
        return Page(path, complete, blank)
    shown = copy.deepcopy(blank)
    for cell, stored in zip(shown.cells, complete.cells, strict=False):  # up to the first exercise
        if cell.source != stored.source:
            break
        cell.update(stored)
    _hide_asked_solutions(shown)
    return Page(path, shown, blank)


def _hide_asked_solutions(notebook: NotebookNode) -> None:
    for cell in code_cells(notebook):
        if _ASKS_FOR_SOLUTION.search(cell.source):
            cell.outputs = []


def _attempt(course: Course, page: Page, solutions: bool) -> str:
    """Execute and report. Returns a line that says what failed, or "" if nothing did."""
    if not code_cells(page.notebook):
        return ""
    start = time.perf_counter()
    # An instructor's notebook may read files that lie beside it.
    folder = None if course.holds(page.path) else page.path.parent
    try:
        execute(page.notebook, page.path.name, folder=folder, allow_errors=not solutions)
        if not solutions:
            _hide_asked_solutions(page.notebook)
            if _drop_errors(page.notebook):  # for want of an answer, unless this fails too
                execute(read_notebook(page.path), page.path.name, folder=folder)
    except ExecutionError as error:
        print(f"{error}\n", file=sys.stderr, flush=True)
        return error.summary
    remark = course.remark_on_run(page.notebook)
    print(f"      done in {time.perf_counter() - start:.0f} s{remark}", flush=True)
    return ""


def _drop_errors(notebook: NotebookNode) -> bool:
    """Clear the cells that failed, and say whether there were any."""
    failed = False
    for cell in code_cells(notebook):
        if any(output.output_type == "error" for output in cell.outputs):
            cell.outputs = []
            failed = True
    return failed


def _prepare(out: Path, pages: list[Page], solutions: bool) -> None:
    """Find out now, and not after minutes of computing, whether the pages can be written."""
    if not can_write(out):
        raise ClassroomError(
            f"The site cannot be written to {out}. Name another folder with --out."
        )
    written = [out / name for name in (_INDEX, _SEARCH, *(page.name for page in pages))]
    for path in written:
        require_replaceable(path, _COMMAND, "folder")
    if solutions:
        return
    for path in sorted(set(out.glob("*.html")) - set(written)):
        if path.is_file() and b'<details class="solution">' in path.read_bytes():
            raise ClassroomError(
                f"{path} holds solutions from an earlier run. Remove it, or name another folder "
                "with --out."
            )


def _write(path: Path, content: bytes) -> None:
    require_replaceable(path, _COMMAND, "folder")
    write_whole(path, content)
