"""The `clusterlesson` command. Each subcommand is imported on use, so that `--help` is quick."""

import argparse
import io
import sys
from collections.abc import Sequence
from datetime import datetime
from importlib import metadata
from pathlib import Path

from . import _analyse_command
from .classroom.errors import ClassroomError
from .course import COURSE

_LESSON = "a number, a name such as assignment_1, or a notebook's path (default: every lesson)"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a path may not fit the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    arguments, others = parser.parse_known_args(argv)
    if others and arguments.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return _dispatch(parser, arguments, others)
    except (ClassroomError, OSError) as error:
        print(f"clusterlesson: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("clusterlesson: interrupted", file=sys.stderr)
        return 130


def _dispatch(parser: argparse.ArgumentParser, given: argparse.Namespace, others: list[str]) -> int:
    match given.command:
        case "lab":
            from .classroom.copies import lab

            return lab(COURSE, others, solutions=given.solutions, launch=not given.no_launch)
        case "run":
            return _run(given)
        case "handout":
            return _handout(given)
        case "grade":
            return _grade(given)
        case "analyse":
            return _analyse_command.run(given)
        case "fetch":
            from ._fetch import fetch

            return fetch(model=given.model)
        case "doctor":
            from ._doctor import doctor

            return doctor()
    parser.print_help()
    return 0


def _run(given: argparse.Namespace) -> int:
    from ._reference import reference_notebook
    from .classroom.site import run

    solutions = not given.no_solutions
    return run(
        COURSE, given.out, given.lessons, reference=reference_notebook(), solutions=solutions
    )


def _handout(given: argparse.Namespace) -> int:
    from .classroom.copies import Export, handout, write_for_nbgrader

    exports: list[Export] = [write_for_nbgrader] if given.nbgrader else []
    if given.otter:
        from .classroom.grading.otter import write_autograders

        exports.append(write_autograders)
    return handout(COURSE, given.out, given.lessons, install=given.install, exports=exports)


def _grade(given: argparse.Namespace) -> int:
    from .classroom.grading import grade

    return grade(
        COURSE,
        given.submissions,
        given.out,
        given.key,
        roster=given.roster,
        column=given.column,
        due=given.due,
        confined=not given.unconfined,
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _time(text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%d %H:%M").replace(second=59)
    except ValueError:
        raise argparse.ArgumentTypeError('give a time such as "2027-03-01 23:59"') from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clusterlesson",
        description="A Jupyter course on evaluating clusterings. Start with `clusterlesson lab`.",
        epilog="CLUSTERLESSON_DATA names the data folder. CLUSTERLESSON_OFFLINE=1 stops downloads.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=metadata.version("clusterlesson"))
    commands = parser.add_subparsers(dest="command", title="commands")

    # DIR is not declared, because argparse would take the 9999 of `--port 9999` for it.
    lab = commands.add_parser(
        "lab",
        help="copy the lessons into a folder, and open them in JupyterLab",
        usage="%(prog)s [DIR] [--solutions] [--no-launch] [JupyterLab options]",
        description="Copy the lessons into DIR (default: my-lessons), and open them in JupyterLab. "
        "A file that you have changed is never overwritten.",
        epilog="Other options go to JupyterLab, such as --port 9999 or --no-browser.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "--solutions",
        action="store_true",
        help="also write the lessons with solutions and outputs, in DIR/solutions",
    )
    lab.add_argument("--no-launch", action="store_true", help="copy only")

    text = "execute the lessons without a browser, and write them as a site"
    run = commands.add_parser("run", help=text, description=text)
    run.add_argument("lessons", nargs="*", metavar="LESSON", help=_LESSON)
    run.add_argument("--out", type=_path, default="site", metavar="DIR", help="default: site")
    run.add_argument("--no-solutions", action="store_true", help="leave out the answers")

    text = "write student copies of lessons, assignments or your own notebooks"
    handout = commands.add_parser("handout", help=text, description=text)
    handout.add_argument("lessons", nargs="*", metavar="LESSON", help=_LESSON)
    handout.add_argument(
        "--out", type=_path, required=True, metavar="DIR", help="where to write them"
    )
    handout.add_argument(
        "--install",
        default="",
        metavar="SOURCE",
        help="add a first cell that installs the package from this git URL or wheel, as for Colab",
    )
    handout.add_argument(
        "--otter", action="store_true", help="also write autograders for Gradescope"
    )
    handout.add_argument(
        "--nbgrader", action="store_true", help="also write the source notebooks for nbgrader"
    )

    text = "mark students' notebooks, and show the commonest mistakes"
    grade = commands.add_parser("grade", help=text, description=text)
    grade.add_argument(
        "submissions",
        type=_path,
        metavar="DIR_OR_ZIP",
        help="an export of Canvas, Moodle or Blackboard; notebooks; or a folder for each student",
    )
    grade.add_argument(
        "--out", type=_path, default="grades.csv", metavar="FILE", help="default: grades.csv"
    )
    grade.add_argument(
        "--key",
        action="append",
        default=[],
        metavar="LESSON",
        help="mark only by this lesson, or this notebook of your own; may be repeated",
    )
    grade.add_argument(
        "--roster",
        type=_path,
        metavar="FILE",
        help="the platform's gradebook or grading worksheet, as CSV: a copy gets the marks",
    )
    grade.add_argument(
        "--column", default="", metavar="TITLE", help="which of the roster's assignments this is"
    )
    grade.add_argument(
        "--due", type=_time, metavar="TIME", help="the deadline, which Blackboard's export lacks"
    )
    grade.add_argument(
        "--unconfined",
        action="store_true",
        help="run students' code with all your rights, where `doctor` finds no way to confine it",
    )

    text = "look for groups and segments in your own file, and write a report"
    analyse = commands.add_parser("analyse", help=text, description=text, allow_abbrev=False)
    _analyse_command.add_arguments(analyse)

    text = "download the articles' data ahead of time, and check it"
    fetch = commands.add_parser("fetch", help=text, description=text)
    fetch.add_argument(
        "--model",
        action="store_true",
        help="also get the sentence-embedding model, 90 MB, into the data folder",
    )
    text = "check the versions, the kernel and the data"
    commands.add_parser("doctor", help=text, description=text)
    return parser
