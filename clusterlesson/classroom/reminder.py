"""In a kernel, say what to do when a cell needs an earlier one that was not run.

After a restart no code of the lesson's has run, so the kernel itself has to load this.
"""

import json
import os
import symtable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from .course import Course

_ADVICE = (
    "`{}` comes from a cell above that has not been run yet. Python forgets everything when its "
    "kernel restarts, even though your work is still on the page.\n\n"
    "**What to do:** click this cell, choose **Run ▸ Run All Above Selected Cell** (in Colab, "
    "**Runtime ▸ Run before**), and then run this cell again."
)


def remind_in(shell: InteractiveShell, course: Course) -> None:
    shell.events.register("post_run_cell", partial(_remind, shell, course))


def _remind(shell: InteractiveShell, course: Course, result: Any) -> None:
    if result is None or not isinstance(result.error_in_exec, NameError):
        return
    name = result.error_in_exec.name
    for source in _cells_above(shell, course, result.info.raw_cell):
        if name in _names_bound(shell.transform_cell(source)):
            advice = _ADVICE.format(name)
            shell.display_pub.publish({"text/markdown": advice, "text/plain": advice})
            return


def _cells_above(shell: InteractiveShell, course: Course, running: str) -> list[str]:
    """The code before the running cell, or all of it if that cell has not been saved.

    JupyterLab and VS Code say which notebook is open. Elsewhere it is known only if the running
    cell is one of the course's. A notebook that does not use the package has no cells here.
    """
    opened = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    for path in [Path(opened)] if opened else course.folder.glob("*.ipynb"):
        with suppress(OSError, ValueError):
            cells = json.loads(path.read_bytes())["cells"]
            code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
            if any(course.name in source for source in code) and (opened or running in code):
                return code[: code.index(running)] if running in code else code
    return []


def _names_bound(source: str) -> set[str]:
    try:
        symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    except SyntaxError:
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_local()}
