"""Keep an instructor's solutions and hidden cases out of what nbgrader gives to students.

nbgrader finds these two steps through `nbgrader_config.json`, which is installed with the package.
"""

import json
import re
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from traitlets import Unicode

from ._handout import handout_version, key_of, registers

_HIDDEN_TEST = """\
### BEGIN HIDDEN TESTS
__import__("clusterlesson.exercises").exercises.register({!r}, {!r})
### END HIDDEN TESTS
"""
_SEALED = re.compile(r"clusterlesson-exercise-\d:[\w+/=]+")


class Release(Preprocessor):
    """Seal the exercises as a handout does, and make their hidden cases nbgrader's hidden tests."""

    course = Unicode(help="The module that holds the course").tag(config=True)

    def preprocess(self, notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course = import_module(self.course).COURSE
        if not any(course.name in cell.source for cell in notebook.cells):
            return notebook, resources
        private = [at for at, cell in enumerate(notebook.cells) if registers(cell)]
        if not private:
            return notebook, resources
        path = Path(resources["metadata"]["path"], f"{resources['metadata']['name']}.ipynb")
        (sealed,) = filter(registers, handout_version(course, path).cells)
        notebook.cells = [cell for at, cell in enumerate(notebook.cells) if at not in private]
        notebook.cells.insert(private[0], sealed)
        tests = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]
        for name, text in key_of(course, path).sealed.items():
            for cell in tests:
                if re.search(rf"""\bcheck\(\s*["']{name}["']""", cell.source):
                    cell.source = _HIDDEN_TEST.format(name, text) + cell.source
        return notebook, resources


class Feedback(Preprocessor):
    """Feedback shows the hidden tests, in their cells and in tracebacks."""

    def preprocess(self, notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return nbformat.from_dict(json.loads(_SEALED.sub("...", json.dumps(notebook)))), resources
