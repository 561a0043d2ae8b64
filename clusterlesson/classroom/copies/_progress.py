"""How far a student has got, by what their notebooks held when last saved."""

from pathlib import Path

from nbformat import NotebookNode

from ..checking import STATUS_KEY, check_cells
from ._copies import Copy, saved_notebook
from ._notebook import code_cells, tags


def progress(copy: Copy) -> str:
    """A line on the file, ending in such as "2 of 3 passed; to do: purity" if it has exercises."""
    cells = _saved_cells(copy)
    if any("solution" in tags(cell) for cell in cells):
        return f"{copy}; holds our solutions"
    passed: dict[str, bool] = {}
    for cell in cells:
        for name in check_cells({"cells": [cell]}):
            passed[name] = passed.get(name, False) or shows_a_pass(cell)
    parts = [str(copy)]
    if passed:
        parts.append(f"{sum(passed.values())} of {len(passed)} passed")
    remaining = [name for name in passed if not passed[name]]
    if remaining and _is_begun(copy):
        parts.append(f"to do: {', '.join(remaining)}")
    return "; ".join(parts)


def shows_a_pass(cell: NotebookNode) -> bool:
    return any(map(_is_pass, cell.get("outputs", [])))


def _is_pass(output: NotebookNode) -> bool:
    if status := output.get("metadata", {}).get(STATUS_KEY):
        return status == "passed"
    # A copy with a stamp of format 1 may hold the message alone.
    return output.get("data", {}).get("text/plain", "").startswith("Passed")


def where_to_resume(copies: list[Copy]) -> Path:
    """Of the notebooks that the student has begun, the last saved; else the first page."""
    begun = [copy.path for copy in copies if _is_begun(copy)]
    readable = [copy.path for copy in copies if copy.state != "kept, but unreadable"]
    return max(begun, key=lambda path: path.stat().st_mtime, default=readable[0])


def _is_begun(copy: Copy) -> bool:
    changed = copy.state == "kept, with your changes"
    return any(changed or cell.get("execution_count") for cell in _saved_cells(copy))


def _saved_cells(copy: Copy) -> list[NotebookNode]:
    """No cells if the course has dropped the notebook: there is nothing to go on with in it."""
    notebook = saved_notebook(copy.path)
    is_dropped = copy.state == "kept, but no longer in the course"
    return code_cells(notebook) if notebook and not is_dropped else []
