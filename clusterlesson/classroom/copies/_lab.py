"""Copy the lessons and open them in JupyterLab."""

import os
from pathlib import Path
from typing import Any

from ..course import Course
from ..errors import ClassroomError
from ._copies import copy_lessons, copy_solutions
from ._kernel import ThisPythonSpecs
from ._notebook import forget_widgets
from ._progress import progress, where_to_resume

DEFAULT_FOLDER = "my-lessons"


def lab(course: Course, words: list[str], *, solutions: bool, launch: bool) -> int:
    """`words` are the folder, if one was named, and the options for JupyterLab."""
    folder, options = split_words(words)
    if options and not launch:
        print(f"JupyterLab is not being started, so this has no effect: {' '.join(options)}")
    copies = copy_lessons(course, folder)
    print(f"Your lessons are in {folder.resolve()}")
    print(*(f"  {progress(copy)}" for copy in copies), sep="\n", flush=True)
    first = where_to_resume(copies)
    if solutions:
        copies = copy_solutions(course, folder)
        first = next(copy.path for copy in copies if copy.state != "kept, but unreadable")
        print(f"The solutions are in {first.parent.resolve()}")
        print(*(f"  {copy}" for copy in copies), sep="\n", flush=True)
    if launch:
        app = _lab_app()
        page = first.relative_to(folder).as_posix()
        print(f"Starting JupyterLab on {page}. Press Ctrl-C twice here to stop it.", flush=True)
        app.serverapp_config = {"tornado_settings": {"page_config_hook": _without_news}}
        app.launch_instance(argv=lab_arguments(course, folder, options, page))
    return 0


def _lab_app() -> Any:
    try:
        from jupyterlab.labapp import LabApp
    except ImportError as error:
        raise ClassroomError(
            f"JupyterLab cannot be started ({error}). Run `python -m pip install jupyterlab`, or "
            "add --no-launch and open the lessons in another editor."
        ) from error
    return LabApp


def before_saving(model: dict[str, Any], **_: object) -> None:
    """Jupyter calls this. A slider that it saved would come back as "model not found"."""
    if model["type"] == "notebook":
        forget_widgets(model["content"])


def _without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab offers its news in a box over the lesson, even when it has no feed to read."""
    plugin = "@jupyterlab/apputils-extension:announcements"
    return {**page, "disabledExtensions": [*page.get("disabledExtensions", []), plugin]}


def split_words(words: list[str]) -> tuple[Path, list[str]]:
    """Tell the folder from the options and their values: `--port 9999` names no folder."""
    folders: list[str] = []
    options: list[str] = []
    for previous, word in zip(["", *words], words, strict=False):
        if word.startswith("-") or _takes_value(previous):
            options.append(word)
        else:
            folders.append(word)
    if len(folders) > 1:
        raise ClassroomError(
            f"Name one folder, not {len(folders)}: {', '.join(folders)}. "
            "Put quotes round a name that has spaces."
        )
    return Path(folders[0] if folders else DEFAULT_FOLDER).expanduser(), options


def _takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    return word.lstrip("-") not in _lab_app().flags


def lab_arguments(course: Course, folder: Path, options: list[str], page: str) -> list[str]:
    """Our settings, which outrank Jupyter's configuration files, then the user's options."""
    settings = {
        "ServerApp.root_dir": str(folder.resolve()),
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.kernel_spec_manager_class": (
            f"{ThisPythonSpecs.__module__}.{ThisPythonSpecs.__name__}"
        ),
        f"{ThisPythonSpecs.__name__}.extension": course.home,
        "ContentsManager.pre_save_hook": f"{__name__}.{before_saving.__name__}",
        "LabApp.default_url": f"/lab/tree/{page}",
        # The next three keep JupyterLab from contacting any other host.
        "LabApp.news_url": "None",
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        settings["ServerApp.allow_root"] = "True"
    # Jupyter refuses a setting that is given twice, so ours gives way to the user's.
    given = {_setting(option) for option in options if option.startswith("-")}
    ours = [f"--{name}={value}" for name, value in settings.items() if _setting(name) not in given]
    return [*ours, *options]


def _setting(option: str) -> str:
    """`ip`, for both `--ip=...` and `--ServerApp.ip`."""
    name = option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_")
    return "root_dir" if name == "notebook_dir" else name
