"""Turn a complete lesson into the one a student fills in."""

import ast
import copy
import re

from nbformat import NotebookNode

from ..checking import SOLUTION_BOUNDARY
from ..errors import ClassroomError
from ._notebook import clear_outputs, code_cells, tags

STUB = "raise NotImplementedError  # replace this line with your code"
VALUE_STUB = "{} = ...  # replace the dots with your answer"
CODE_STUB = "# Write your code here."
WRITTEN_STUB = "*Write your answer here.*"
_REGION = re.compile(
    r"^([ \t]*)# BEGIN SOLUTION[ \t]*$.*?^[ \t]*# END SOLUTION[ \t]*$", re.MULTILINE | re.DOTALL
)


def student_version(lesson: NotebookNode, name: str) -> NotebookNode:
    """A copy without outputs, in which each answer is a stub in a cell tagged `exercise`."""
    notebook = copy.deepcopy(lesson)
    clear_outputs(notebook)
    notebook.metadata.pop("widgets", None)  # the saved state of sliders, which is output too
    for cell in filter(is_answer, notebook.cells):
        markers = SOLUTION_BOUNDARY.findall(cell.source)
        if "written" in tags(cell) or cell.cell_type != "code":
            cell.source = CODE_STUB if cell.cell_type == "code" else WRITTEN_STUB
            cell.pop("attachments", None)
        elif markers and markers == ["BEGIN", "END"] * (len(markers) // 2):
            cell.source = _REGION.sub(_stub, cell.source)
        else:
            raise ClassroomError(
                f"{name}, code cell {code_cells(notebook).index(cell) + 1}: the solution cannot be "
                "found. Put it between a `# BEGIN SOLUTION` line and an `# END SOLUTION` line."
            )
        kept = [tag for tag in tags(cell) if tag not in {"solution", "exercise"}]
        cell.metadata.tags = [*kept, "exercise"]
    return notebook


def is_answer(cell: NotebookNode) -> bool:
    """Whether the cell holds a solution, or a model of an answer that is marked by hand."""
    marked = cell.cell_type == "code" and SOLUTION_BOUNDARY.search(cell.source)
    return bool(marked or {"solution", "written"} & set(tags(cell)))


def _stub(region: re.Match[str]) -> str:
    """A solution that ends by giving a top-level name its value leaves that name to be filled."""
    try:
        statements = ast.parse(region[0]).body
    except SyntaxError:  # indented, or holding one of IPython's commands
        statements = []
    match statements:
        case [*_, ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name))]:
            return VALUE_STUB.format(name)
    return region[1] + STUB
