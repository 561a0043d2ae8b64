"""Grade a class: tell which notebook each submission began as, mark it, and report."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count
from tqdm import tqdm

from ..copies import Key, choose, weak_exercises
from ..course import Course
from ..errors import ClassroomError
from ..runner import load_ahead, warm_up
from ._hand_marks import HandMarks
from ._marking import Job, mark_all, require_confinement
from ._marks import MarkedWork
from ._memory import Memory
from ._report import Report
from ._result import student_result
from ._roster import Roster
from ._submissions import Submission, find_submissions

MOST_WORKERS = 4
MOST_NOTEBOOKS = 50  # that are run for one student, since each may take minutes
_NAME_THE_KEY = "name your original, with its solutions, as in --key homework.ipynb"


def grade(
    course: Course,
    source: Path,
    out: Path,
    originals: Sequence[str] = (),
    *,
    roster: Path | None = None,
    column: str = "",
    due: datetime | None = None,
    confined: bool = True,
) -> int:
    """Mark the submissions in a folder or zip, by the named notebooks or else by the course's."""
    if confined:
        require_confinement()
    warm_up()
    if course.load_ahead:  # in the background, while the submissions are read
        load_ahead(course.load_ahead, course.variables())
    report = Report(course, out)
    gradebook = Roster(roster, column) if roster else None
    paths = choose(course, originals) + ([] if originals else course.assignment_paths())
    memory = Memory(course, report.folder, confined)
    keys = [memory.key(path) for path in paths]
    keys = [key for key in keys if key.questions or key.written]
    ours = [out, report.hand_marks, *paths, *filter(None, [roster])]
    with TemporaryDirectory(prefix="clusterlesson-", ignore_cleanup_errors=True) as scratch:
        names = [path.stem for path in paths]
        platform, submissions, strays = find_submissions(source, Path(scratch), names, ours)
        if platform:
            print(f"Read as an export from {platform}.")
        if strays:
            print(f"Passed over, as not notebooks: {', '.join(strays)}")
        report.prepare(submission.name for submission in submissions)
        jobs = _jobs(submissions, keys, named=bool(originals))
        if not originals:
            keys = [key for key in keys if any(key is used for _, used in jobs)]
        if gradebook:
            gradebook.require_from(platform)
            if len(keys) > 1 and not originals:
                raise ClassroomError(
                    f"Students handed in {', '.join(key.name for key in keys)}. "
                    "Name each one that counts towards this mark with --key."
                )
        HandMarks(report.hand_marks, keys)  # a slip in it is refused at once
        results = _marks(jobs, memory, confined)
        for key in keys:
            count = sum(result.key is key for result in results)
            print(f"{key.name}: {count} marked", *weak_exercises(key), sep="\n  ")
        students = [
            student_result(
                submission, [r for r in results if r.work in submission.works], keys, due
            )
            for submission in submissions
        ]
        # Read again, since the instructor may have saved more marks meanwhile.
        hand_marks = HandMarks(report.hand_marks, keys)
        hand_marks.join(students)
        if gradebook:
            gradebook.join(students)
        report.write(students, keys, gradebook)
    for sentence in hand_marks.unclaimed():
        print(sentence)
    if not jobs:
        print(f"No notebook holds a known exercise. If they began as yours, {_NAME_THE_KEY}.")
    return 0


def _marks(jobs: Sequence[Job], memory: Memory, confined: bool) -> list[MarkedWork]:
    """Only the notebooks that have changed since the last run are run."""
    results = {job: memory.recall(*job) for job in jobs}
    new = [job for job in jobs if results[job] is None]
    with tqdm(total=len(new), desc="Grading", unit="notebook", disable=None) as bar:

        def done(marked: MarkedWork) -> None:
            memory.add(marked)
            bar.update()

        try:
            marked = mark_all(new, min(cpu_count(), MOST_WORKERS), done, confined=confined)
        except KeyboardInterrupt:
            memory.save(is_complete=False)
            raise
    memory.save(is_complete=True)
    return list(filter(None, (results | dict(zip(new, marked, strict=True))).values()))


def _jobs(submissions: Sequence[Submission], keys: Sequence[Key], named: bool) -> list[Job]:
    """Each notebook with its key, which is told by content, since files get renamed."""
    jobs = []
    keyless = False
    for submission in submissions:
        if more := submission.works[MOST_NOTEBOOKS:]:
            submission.notes.append(
                f"left out: {len(more)} after the first {MOST_NOTEBOOKS} notebooks"
            )
        for work in submission.works[:MOST_NOTEBOOKS]:
            likeness = {key: key.likeness(work.cells, work.statements) for key in keys}
            if any(cell.id == "solutions-banner" for cell in work.cells):
                submission.notes.append(f"not marked: {work.name}, the course's solutions")
            elif work.is_instructors and not named:
                keyless = True
                submission.notes.append(f"{work.name} is not the course's, and needs --key")
            elif any(likeness.values()):
                jobs.append((work, max(keys, key=likeness.__getitem__)))
    if keyless and not jobs:
        raise ClassroomError(
            "These notebooks began as one of your own, and a student's copy is no key: "
            f"{_NAME_THE_KEY}."
        )
    return jobs
