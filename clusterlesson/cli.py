"""The `clusterlesson` command. Each subcommand is imported on use, so that `--help` is quick."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from .classroom._errors import ClassroomError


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


def _dispatch(
    parser: argparse.ArgumentParser, arguments: argparse.Namespace, others: list[str]
) -> int:
    match arguments.command:
        case "lab":
            from .classroom._lab import lab

            return lab(others, solutions=arguments.solutions, launch=not arguments.no_launch)
        case "run":
            from .classroom._run import run

            return run(arguments.out.expanduser(), arguments.lessons)
        case "fetch":
            from .classroom._fetch import fetch

            return fetch()
        case "doctor":
            from .classroom._doctor import doctor

            return doctor()
    parser.print_help()
    return 0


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
    lab.add_argument("--solutions", action="store_true", help="include solutions and outputs")
    lab.add_argument("--no-launch", action="store_true", help="copy only")

    text = "execute the lessons without a browser, and write them as a site"
    run = commands.add_parser("run", help=text, description=text)
    run.add_argument("lessons", nargs="*", metavar="LESSON", help="number or name (default: all)")
    run.add_argument("--out", type=Path, default="site", metavar="DIR", help="default: site")

    text = "download the articles' data ahead of time, and check it"
    commands.add_parser("fetch", help=text, description=text)
    text = "check the versions, the kernel and the data"
    commands.add_parser("doctor", help=text, description=text)
    return parser
