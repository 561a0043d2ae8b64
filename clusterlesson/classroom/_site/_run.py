"""Execute the lessons, or any notebooks, and write them out as a small site."""

import copy
import re
import sys
import time
from pathlib import Path

from nbformat import NotebookNode

from ..._folders import can_write, write_whole
from .._errors import ClassroomError
from .._execute import ExecutionError, execute
from .._handout import handout_version
from .._markers import in_our_markers
from .._notebook import choose, code_cells, find_course, read_notebook, used_stand_in
from .._stamps import is_replaceable
from ._pages import Page, index_page, notebook_page, search_page
from ._reference import reference_notebook

_INDEX, _SEARCH, _REFERENCE = "index.html", "search.html", "api.html"
_STORED_NOTE = "This lesson was not run here. It shows the outputs that are stored with it"
_ASKS_FOR_SOLUTION = re.compile(r"^[^#\n]*\bsolution\(", re.MULTILINE)


def run(out: Path, names: list[str], *, solutions: bool = True) -> int:
    """Execute the named notebooks, or the course. The others show their stored outputs.

    Without `solutions` it is the student's version that runs, so no output can come from one.
    """
    chosen = choose(names)
    paths = {path.stem.casefold(): path for path in [*find_course(), *chosen]}
    pages = [_page(path, solutions) for path in paths.values()]
    reference = reference_notebook()
    pages.append(Page(Path(_REFERENCE), reference, reference))
    _prepare(out, pages, solutions)
    failures = []
    for page in pages:
        note = ""
        if page.path in chosen:
            print(f"[{chosen.index(page.path) + 1}/{len(chosen)}] {page.path.name}", flush=True)
            if failure := _attempt(page, solutions):
                failures.append(failure)
                note = failure if solutions else "This notebook failed when it was run."
        elif code_cells(page.notebook):
            note = _STORED_NOTE + ("." if solutions else ", as far as its first exercise.")
        _write(out / page.name, notebook_page(page, pages, note))
    _write(out / _SEARCH, search_page(pages, out))
    _write(out / _INDEX, index_page(pages))
    print(f"Open {(out / _INDEX).resolve()}", flush=True)
    if failures:
        raise ClassroomError("\n".join([*failures, "`clusterlesson doctor` checks the set-up."]))
    return 0


def _page(path: Path, solutions: bool) -> Page:
    if f"{path.stem}.html".casefold() in {_INDEX, _SEARCH, _REFERENCE}:
        raise ClassroomError(f"The site has a page of its own called {path.stem}. Rename {path}.")
    complete = in_our_markers(read_notebook(path), path.name)
    blank = handout_version(path)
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


def _attempt(page: Page, solutions: bool) -> str:
    """Execute and report. Returns a line that says what failed, or "" if nothing did."""
    if not code_cells(page.notebook):
        return ""
    start = time.perf_counter()
    # An instructor's notebook may read files that lie beside it.
    folder = None if page.path.parent == find_course()[0].parent else page.path.parent
    try:
        execute(page.notebook, page.path.name, folder=folder, allow_errors=not solutions)
        if not solutions:
            _hide_asked_solutions(page.notebook)
            if _drop_errors(page.notebook):  # for want of an answer, unless this fails too
                execute(read_notebook(page.path), page.path.name, folder=folder)
    except ExecutionError as error:
        print(f"{error}\n", file=sys.stderr, flush=True)
        return error.summary
    data = ", on stand-in data (see `clusterlesson fetch`)" if used_stand_in(page.notebook) else ""
    print(f"      done in {time.perf_counter() - start:.0f} s{data}", flush=True)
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
        _require_replaceable(path)
    if solutions:
        return
    for path in sorted(set(out.glob("*.html")) - set(written)):
        if path.is_file() and b'<details class="solution">' in path.read_bytes():
            raise ClassroomError(
                f"{path} holds solutions from an earlier run. Remove it, or name another folder "
                "with --out."
            )


def _require_replaceable(path: Path) -> None:
    if not is_replaceable(path):
        raise ClassroomError(
            f"{path} was not written by `clusterlesson run`, or has been changed since, so it "
            "is left alone. Move it, or name another folder with --out."
        )


def _write(path: Path, content: bytes) -> None:
    _require_replaceable(path)
    write_whole(path, content)
