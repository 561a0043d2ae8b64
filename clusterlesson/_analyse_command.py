"""`clusterlesson analyse`: the arguments of `analyse` as options, and its results as files."""

import argparse
import re
import sys
import warnings
from pathlib import Path
from typing import Any


def _number_or_text(text: str) -> int | float | str:
    if re.fullmatch(r"0|-?[1-9]\d*", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+\.\d+", text) else text


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no"):
        raise argparse.ArgumentTypeError("give True or False")
    return text.lower() in ("true", "yes")


def _column(text: str) -> int | str | bool:
    """A name, a position from 0, or False for none."""
    return False if text == "False" else int(text) if re.fullmatch(r"-?\d+", text) else text


def _role(text: str) -> tuple[str, str]:
    name, equals, role = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError('give a column and its role, as in "year=leave out"')
    return name, role


_COLUMN: dict[str, Any] = {"type": _column, "metavar": "COLUMN"}
_NUMBER: dict[str, Any] = {"type": int, "metavar": "N"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "label": _COLUMN | {"help": "the known classes, to compare the clusters with"},
    "text": _COLUMN | {"help": "the documents to cluster"},
    "group": _COLUMN | {"help": "the person or thing that several rows are about; or False"},
    "columns": _COLUMN | {"nargs": "+", "help": "the columns to cluster"},
    "k": _NUMBER | {"help": "the number of clusters"},
    "roles": {
        "type": _role,
        "nargs": "+",
        "metavar": "COLUMN=ROLE",
        "help": 'a role is number, log, category or "leave out"',
    },
    "scaling": {"help": "standardised or unscaled"},
    "method": {"help": "for segments: k-means, Ward or mixture"},
    "stop_words": {"nargs": "*", "metavar": "WORD", "help": "in place of the English ones"},
    "random_state": _NUMBER | {"help": "the seed"},
}
_READING: dict[str, dict[str, Any]] = {
    "missing": {
        "type": _number_or_text,
        "nargs": "+",
        "metavar": "CODE",
        "help": 'values that mean "no answer", or COLUMN=CODE for one column; or drop, to leave '
        "out rows with empty cells",
    },
    "if_missing": {"help": "with codes for --missing: keep, drop or error"},
    "header": {"type": _yes_or_no, "metavar": "True|False", "help": "whether there is one"},
    "header_rows": _NUMBER | {"help": "the rows that the header has"},
    "identifier": _COLUMN | {"help": "the column that names the rows; or False"},
    "decimal": {"help": "the decimal mark"},
    "sep": {"type": lambda text: text.replace(r"\t", "\t"), "help": "the separator"},
    "skip": _NUMBER | {"help": "the lines above the table"},
    "footer": _NUMBER | {"help": "the rows of notes and totals below the table"},
    "encoding": {"help": "such as cp1252"},
    "sheet": {"type": _number_or_text, "help": "a workbook's sheet"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table, or a folder or zip of documents")
    parser.add_argument(
        "--out", type=Path, default=".", metavar="DIR", help="default: the current folder"
    )
    parser.add_argument("--new", metavar="FILE", help="further rows, to assign to the clusters")
    for title, options in (("settings", _SETTINGS), ("reading the file", _READING)):
        section = parser.add_argument_group(title)
        for name, details in options.items():
            section.add_argument(_flag(name), default=argparse.SUPPRESS, **details)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _arguments(given: argparse.Namespace) -> dict[str, Any]:
    arguments = {name: value for name, value in vars(given).items() if name in _SETTINGS | _READING}
    if "roles" in arguments:
        arguments["roles"] = dict(arguments["roles"])
    if arguments.get("missing") in (["drop"], ["keep"], ["error"]):
        arguments["missing"] = arguments["missing"][0]
    elif any("=" in str(code) for code in arguments.get("missing", [])):
        arguments["missing"] = _codes_by_column(arguments["missing"])
    return arguments


def _codes_by_column(pairs: list[Any]) -> dict[str, list[Any]]:
    """The codes of each column.

    >>> _codes_by_column(["age=0", "age=-1", "town=unknown"])
    {'age': [0, -1], 'town': ['unknown']}
    """
    codes: dict[str, list[Any]] = {}
    for pair in pairs:
        name, equals, code = str(pair).rpartition("=")
        if not equals:
            raise ValueError(
                f"Give --missing a column for every code or for none: {pair} has none."
            )
        codes.setdefault(name, []).append(_number_or_text(code))
    return codes


def _with_flags(message: str) -> str:
    """A message of the library, and how to write here the arguments that it names."""
    names = [n for n in dict.fromkeys(re.findall(r"(\w+)=", message)) if n in _SETTINGS | _READING]
    flags = " and ".join(f"{name}= is {_flag(name)}" for name in names)
    return f"{message}\nOn the command line, {flags}." if names else message


def run(given: argparse.Namespace) -> int:
    """Analyse the file, write the report and the clusters, and return the exit status."""
    import matplotlib

    from .analysis import analyse

    matplotlib.use("agg")  # on Windows it would start Tk, for figures that only go to a file
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"Note: {message}")
        try:
            result = analyse(given.file, progress=True, **_arguments(given))
            print("Writing the report and the clusters...", flush=True)
            out = given.out.expanduser()
            out.mkdir(parents=True, exist_ok=True)
            report, clusters = result.write_report(out), result.save(out)
            print(f"\n{_with_flags(result.verdict)}\n\nReport:   {report}\nClusters: {clusters}")
            if given.new:
                new = result.predict(given.new, save_to=out)
                far = f"{new['far'].sum():,} of {len(new):,} are marked as far from the others"
                print(f"New rows: {new.attrs['saved']} ({far})")
        except (ValueError, TypeError) as error:
            print(f"clusterlesson: {_with_flags(str(error))}", file=sys.stderr)
            return 1
    return 0
