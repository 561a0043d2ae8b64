"""Mark a class's notebooks, each in a sandbox, and blame no student for this machine's faults."""

import shutil
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from ..checking import GRADING
from ..copies import Key, cells_of, read_notebook
from ..errors import ClassroomError
from ..runner import Kernel, Sandbox, SetupError, Stop, files_in, why_unconfined
from ._explain import describe_fault, explained
from ._marks import Mark, MarkedWork
from ._replay import may_be_the_machines, replays
from ._submissions import Work

_NOT_MARKED = Mark("failed", message="This answer could not be marked.")

Job = tuple[Work, Key]


def require_confinement() -> None:
    if reason := why_unconfined():
        raise ClassroomError(
            f"This system cannot confine students' code: {reason}. Confinement needs Linux 5.13 "
            "or later, which may be in WSL 2 or a container. Or, in an account with nothing to "
            "lose, pass --unconfined: their code can then do whatever you can."
        )


def mark_all(
    jobs: Sequence[Job],
    workers: int = 1,
    done: Callable[[MarkedWork], object] = lambda marked: None,
    *,
    confined: bool = True,
) -> list[MarkedWork]:
    """Mark each notebook by its key, with this many at a time."""
    if confined:
        require_confinement()
    for key in {key for _, key in jobs}:
        if any(exercise.reference is None for exercise in key.exercises.values()):
            raise ClassroomError(f"{key.name} is a handout. Name your original with --key.")
    keys = dict.fromkeys(key for work, key in jobs if not _is_blank(work, key))
    # The filter is set once for all threads, so that none can undo another's.
    with (
        warnings.catch_warnings(action="ignore"),
        TemporaryDirectory(prefix="clusterlesson-") as caches,
        ThreadPoolExecutor(workers) as pool,
    ):

        def mark(job: Job) -> MarkedWork:
            marked = _mark(*job, files_in(Path(caches)), confined)
            done(marked)
            return marked

        try:
            for key in keys:
                _try_original(key, Path(caches), confined)
            return list(pool.map(mark, jobs))
        except SetupError as error:
            raise ClassroomError(f"Grading cannot go on: {error}") from error
        finally:
            pool.shutdown(cancel_futures=True)


def _sandbox(key: Key, files: Mapping[Path, Path], confined: bool) -> Sandbox:
    return Sandbox(
        confined=confined,
        files=files,
        variables={**key.course.variables(), GRADING: "1"},
        readable=key.course.data(),
        private=key.course.private,
    )


def _is_blank(work: Work, key: Key) -> bool:
    """Whether there is nothing to run it for: no exercise, or no code but the handout's."""
    is_unchanged = [s.source for s in work.statements] == [s.source for s in key.statements]
    has_module = work.home is not None and any(work.home.rglob("*.py"))
    return not key.questions or (is_unchanged and not has_module)


def _mark(work: Work, key: Key, caches: Mapping[Path, Path], confined: bool) -> MarkedWork:
    if _is_blank(work, key):
        return MarkedWork(work, key, dict.fromkeys(key.questions, Mark("not attempted")))
    # A student's own copy of the homework's data is the one that their notebook ran with.
    files = {**caches, **key.paths(key.files), **(files_in(work.home) if work.home else {})}
    try:
        with Kernel(_sandbox(key, files, confined)) as kernel:
            runs = replays(kernel, key, work.statements)
        return explained(work, key, runs, confined)
    except (SetupError, OSError):
        raise
    except Exception as error:  # whatever one notebook does, the others get their marks
        note = f"could not be marked ({type(error).__name__})"
        return MarkedWork(work, key, dict.fromkeys(key.questions, _NOT_MARKED), [note])


def _try_original(key: Key, caches: Path, confined: bool) -> None:
    """Mark the instructor's own solutions first. What stops those would stop every student.

    The fonts that it lists and the code that it compiles are left in `caches`, for the others.
    """
    if key.original is None:
        return
    work = Work(key.original.name, cells=cells_of(read_notebook(key.original)))
    files = files_in(caches) | key.paths([*key.files, *key.private_files])
    with Kernel(_sandbox(key, files, confined)) as kernel:
        runs = replays(kernel, key, work.statements)
        for cache in (Path(".cache", "matplotlib"), Path(".cache", key.course.name)):
            if (kernel.folder / cache).is_dir():
                shutil.copytree(kernel.folder / cache, caches / cache, dirs_exist_ok=True)
    marks = explained(work, key, runs, confined).marks
    failed = [name for name, mark in marks.items() if not mark.passed]
    causes = [
        describe_fault(statement, fault, confined)
        for statement, fault in runs[-1].faults.items()
        if isinstance(fault, Stop) or may_be_the_machines(fault)
    ]
    if failed and causes:
        raise ClassroomError(
            f"Your own answer to {failed[0]} in {work.name} cannot pass here, so a student's might "
            f"not: {causes[0]}. Install what it imports in this environment, and not as an "
            "editable install. Keep its data in its own folder, and read it by a relative path."
        )
    for name in failed:
        if marks[name].status == "failed":
            print(f"Your own answer to {name} in {work.name} does not pass: {marks[name].advice}")
