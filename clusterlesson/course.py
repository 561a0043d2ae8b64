"""This course, as the classroom is given it. Every kernel loads this, so it imports little."""

import pkgutil
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from .classroom.course import Course

_PACKAGE = Path(__file__).resolve().parent


def _notebooks() -> Path:
    """`lessons` inside an installed package, else `notebooks` beside a checked-out one."""
    packaged = _PACKAGE / "lessons"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "notebooks"


def _exercises() -> dict[str, Any]:
    found: dict[str, Any] = {}
    for module in pkgutil.iter_modules([str(_PACKAGE / "exercises")]):
        if not module.name.startswith("_"):
            found |= import_module(f".exercises.{module.name}", __package__).EXERCISES
    return found


def _data() -> list[Path]:
    from .datasets import FILES, data_folder

    folder = data_folder().resolve()
    checks = _PACKAGE / "exercises" / "__init__.py"  # every lesson imports it
    return [checks, folder / "models", *(folder / file.name for file in FILES)]


def _variables() -> dict[str, str]:
    from .datasets import data_folder

    return {"CLUSTERLESSON_DATA": str(data_folder().resolve()), "CLUSTERLESSON_OFFLINE": "1"}


def _load_ahead() -> None:
    """None of the package's kernels: each would keep this user's cache folder as its own."""
    import numba

    from . import datasets, notebook  # noqa: F401 (with Matplotlib, seaborn and the widgets)

    numba.njit(lambda: None)()  # Numba loads most of itself on its first call
    for load in (datasets.load_newsgroups, datasets.load_zip_train):
        with suppress(datasets.DataError):
            load()


def used_stand_in(notebook: Any) -> bool:
    """Whether the outputs hold the mark that `datasets.lesson_*` puts on its notice."""
    from .datasets import STAND_IN_KEY

    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return any(STAND_IN_KEY in output.get("metadata", {}) for output in outputs)


def _remark_on_run(notebook: Any) -> str:
    return ", on stand-in data (see `clusterlesson fetch`)" if used_stand_in(notebook) else ""


def _finish_figure(axes: Any) -> None:
    from .plots import use_fonts

    use_fonts(axes)


COURSE = Course(
    name="clusterlesson",
    title="Evaluating clusterings",
    home=__name__,
    checks="clusterlesson.exercises",
    folder=_notebooks(),
    former_names=["07_your_own_data.ipynb"],
    exercises=_exercises,
    forbidden=["clusterlesson"],
    known_as={"clusterlesson": "the course's package, `cl`", "sklearn": "scikit-learn"},
    data=_data,
    variables=_variables,
    private=["clusterlesson/lessons", "clusterlesson/exercises"],
    load_ahead=_load_ahead,
    remark_on_run=_remark_on_run,
    finish_figure=_finish_figure,
)


def load_ipython_extension(shell: Any) -> None:
    from .classroom.reminder import remind_in

    remind_in(shell, COURSE)
