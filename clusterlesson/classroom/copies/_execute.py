"""Execute a notebook without a browser, and say which cell failed."""

import re
import tempfile
from pathlib import Path

from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from tqdm import tqdm

from ..errors import ClassroomError
from ._kernel import KERNEL_NAME, ThisPythonManager
from ._notebook import clear_outputs, code_cells

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_OVERWRITTEN = re.compile(r"^.*\r(?!\n)", re.MULTILINE)


class ExecutionError(ClassroomError):
    """A notebook stopped before its end. `summary` is the message's first line."""

    def __init__(self, summary: str, details: str) -> None:
        super().__init__(f"{summary}\n\n{details}".rstrip())
        self.summary = summary


def execute(
    notebook: NotebookNode, name: str, *, folder: Path | None = None, allow_errors: bool = False
) -> None:
    """Replace the notebook's outputs by running it in `folder`, or in an empty, temporary one.

    A terminal shows a progress bar. After an `ExecutionError` the notebook holds the outputs up
    to the cell that failed.
    """
    ensure_event_loop(prefer_selector_loop=True)  # ZeroMQ cannot use Windows's default loop
    clear_outputs(notebook)
    cells = [cell for cell in code_cells(notebook) if cell.source.strip()]
    started: list[NotebookNode] = []
    with (
        tempfile.TemporaryDirectory(prefix="clusterlesson-", ignore_cleanup_errors=True) as empty,
        tempfile.TemporaryFile() as log,
        tqdm(total=len(cells), desc=name, unit="cell", leave=False, disable=None) as bar,
    ):
        client = NotebookClient(
            notebook,
            kernel_name=KERNEL_NAME,
            kernel_manager_class=ThisPythonManager,
            allow_errors=allow_errors,
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": str(Path(folder or empty).resolve())}},
            on_cell_execute=lambda cell, **_: started.append(cell),
            on_cell_executed=lambda **_: bar.update(),
        )
        try:
            client.execute(stdout=log, stderr=log)
        except CellExecutionError as error:
            cause = f"{error.ename}: {error.evalue}".strip().splitlines()[0].removesuffix(":")
            traceback = "\n".join(started[-1].outputs[-1].get("traceback", []))
            raise _failure(name, started, cause, _COLOUR.sub("", traceback)) from error
        except (DeadKernelError, RuntimeError) as error:
            log.seek(0)
            details = log.read().decode("utf-8", "replace")
            if not started:
                summary = f"{name}: the kernel did not start ({error}). Reinstall ipykernel."
                raise ExecutionError(summary, details) from error
            cause = "the kernel died, perhaps for want of memory"
            raise _failure(name, started, cause, details) from error
        finally:
            for cell in cells:
                cell.outputs = tidy_streams(cell.outputs)


def _failure(name: str, started: list[NotebookNode], cause: str, details: str) -> ExecutionError:
    source = "\n".join(f"    {line}" for line in started[-1].source.splitlines())
    return ExecutionError(
        f"{name} failed in code cell {len(started)}: {cause}", f"{source}\n\n{details}"
    )


def tidy_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join neighbouring pieces of printed text, and keep only the last state of a progress bar."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "stream" and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    for output in joined:
        if output.output_type == "stream":
            output.text = _OVERWRITTEN.sub("", output.text)
    return [output for output in joined if output.get("text") != ""]
