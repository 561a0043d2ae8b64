"""Execute notebooks on the real data and store them in place: `python scripts/execute.py [FILE]`.

What is stored depends only on the cells and their results, so a diff shows real changes alone.
"""

import argparse
import base64
import hashlib
import os
import sys
import time
from collections import Counter
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from clusterlesson._folders import write_whole
from clusterlesson.classroom.copies import execute, forget_widgets, read_notebook
from clusterlesson.classroom.errors import ClassroomError
from clusterlesson.course import COURSE, used_stand_in
from clusterlesson.datasets import FILES, DataError, verify

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
KEPT_CELL_METADATA = ("tags", "jupyter")
README_FIGURE = Path(__file__).parents[1] / "docs" / "heatmaps.png"


def clean(notebook: NotebookNode) -> None:
    """Remove what varies between runs and editors, and name each cell by its source."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
        kept = {key: cell.metadata[key] for key in KEPT_CELL_METADATA if cell.metadata.get(key)}
        cell.metadata = nbformat.from_dict(kept)
    forget_widgets(notebook)


def store(path: Path) -> None:
    before = path.read_bytes()
    notebook = read_notebook(path)
    execute(notebook, path.name)
    if used_stand_in(notebook):
        raise ClassroomError(f"{path.name} ran on stand-in data. Run `clusterlesson doctor`.")
    if path.read_bytes() != before:
        raise ClassroomError(f"{path.name} was edited while it ran. Execute it again.")
    clean(notebook)
    nbformat.validate(notebook)
    write_whole(path, (nbformat.writes(notebook) + "\n").encode("utf-8"))
    if path.resolve() == COURSE.lesson_paths()[0].resolve():
        cell = next(
            c for c in notebook.cells if "matching_heatmaps(" in c.source and "outputs" in c
        )
        README_FIGURE.write_bytes(base64.b64decode(cell.outputs[0].data["image/png"]))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: every notebook")
    paths = parser.parse_args(argv).files or [*COURSE.course_paths(), *COURSE.assignment_paths()]
    try:
        for file in FILES:
            verify(file, download=False)
    except DataError as error:
        print(f"Stored outputs must come from the real data. {error}", file=sys.stderr)
        return 1
    os.environ["CLUSTERLESSON_STRICT"] = "1"  # store no result that the text does not describe
    status = 0
    for path in paths:
        start = time.perf_counter()
        try:
            store(path)
        except (ClassroomError, OSError) as error:
            print(f"{error}\n\n{path} was not stored.", file=sys.stderr)
            status = 1
        else:
            print(f"{path}: stored, {time.perf_counter() - start:.0f} s", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
