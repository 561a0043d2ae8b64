"""How nbval treats the lessons. docs/contributing.md gives the rules in a table.

Stored outputs are compared wherever they can be expected to match. Elsewhere the cells still
run, with their assertions, and the summary says what was not compared.
"""

import functools
import os
import platform
import re
import sys
import tempfile
from collections.abc import Generator
from importlib import metadata
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

# The packages whose version can change what a cell shows.
SHAPE_OUTPUTS = (
    "python", "ipython", "ipywidgets", "matplotlib", "numba", "numpy", "pandas", "pygments",
    "scikit-learn", "scipy", "seaborn",
)  # fmt: skip
MODEL = "the embedding model"
LOADERS = {
    MODEL: re.compile(r"\bmake_embedder\b"),
    "20news-bydate.tar.gz": re.compile(r"\b(lesson_corpus|load_newsgroups)\b"),
    "zip.train.gz": re.compile(r"\b(lesson_digits|load_zip_train)\b"),
}
NOT_COMPARED = "not compared"  # a property of a cell's report, which pytest-xdist passes on

# The search for doctests imports every module. These have none, and cannot always be imported.
collect_ignore = [
    "clusterlesson/classroom/grading/otter.py",  # needs the `otter` extra
    "clusterlesson/classroom/runner/_confine.py",  # needs Linux
]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--strict-outputs",
        action="store_true",
        help="fail if a notebook's outputs cannot be compared, or if any test is skipped",
    )


def pytest_configure(config: pytest.Config) -> None:
    os.environ["CLUSTERLESSON_OFFLINE"] = "1"  # kernels and subprocesses inherit it
    os.environ["CLUSTERLESSON_STRICT"] = "1"  # a lesson's asserts raise, and print no mere note


@functools.cache
def version_differences() -> list[str]:
    constraints = Path(__file__).with_name("constraints.txt").read_text(encoding="utf-8")
    pinned = dict(re.findall(r"([\w-]+)==(\S+)", constraints))
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    found = {name: python if name == "python" else metadata.version(name) for name in SHAPE_OUTPUTS}
    found["platform"] = f"{sys.platform}-{platform.machine()}"
    return [
        f"{name} is {version}, not {pinned.get(name, 'pinned')}"
        for name, version in found.items()
        if version != pinned.get(name)
    ]


@pytest.fixture
def pinned_versions() -> bool:
    """Whether the installed versions are those that produced the stored figures."""
    return not version_differences()


@functools.cache
def data_faults(name: str) -> list[str]:
    from clusterlesson.datasets import FILES, DataError, DataMissingError, locate_model, verify

    try:
        if name == MODEL:
            locate_model(download=False)
        else:
            verify(next(file for file in FILES if file.name == name), download=False)
    except DataError as error:
        return [f"{name} is {'missing' if isinstance(error, DataMissingError) else 'damaged'}"]
    return []


def obstacles(cells: list[IPyNbCell]) -> list[str]:
    """Why the outputs of one notebook's cells cannot be compared; empty if they can."""
    code = "\n".join(cell.source for cell in cells[0].parent.nb.cells if cell.cell_type == "code")
    needed = [name for name, loader in LOADERS.items() if loader.search(code)]
    reasons = [*version_differences(), *(fault for name in needed for fault in data_faults(name))]
    if cells[0].config.option.nbval_lax:
        reasons.append("--nbval-lax was given")
    if any(item.cell.execution_count is None for item in cells):
        reasons.append("some cells were stored without being executed")
    return reasons


@pytest.hookimpl(trylast=True)  # after -m and -k have had their say
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    notebooks: dict[str, list[IPyNbCell]] = {}
    for item in items:
        if isinstance(item, IPyNbCell):
            notebooks.setdefault(item.path.name, []).append(item)
    for name, cells in notebooks.items():
        if reasons := obstacles(cells):
            cells[0].user_properties.append((NOT_COMPARED, f"{name}: {'; '.join(reasons)}"))
            for cell in cells:
                cell.options["check"] = False


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    """Move each new kernel to an empty folder, so that a lesson leaves no file behind."""
    starting = isinstance(item, IPyNbCell) and item.parent.kernel is None
    yield
    if starting and isinstance(item, IPyNbCell):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        item.config.add_cleanup(folder.cleanup)
        kernel = item.parent.kernel
        request = kernel.kc.execute(f"__import__('os').chdir({folder.name!r})", silent=True)
        kernel.await_reply(request, timeout=60)


def reports(config: pytest.Config, *outcomes: str) -> list[pytest.TestReport]:
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    stats = reporter.stats if reporter else {}
    return [report for outcome in outcomes for report in stats.get(outcome, [])]


def not_compared(config: pytest.Config) -> list[str]:
    """A line for each notebook whose outputs were not compared, with the reasons."""
    ran = reports(config, "passed", "failed")
    properties = [dict(report.user_properties) for report in ran]
    return [str(found[NOT_COMPARED]) for found in properties if NOT_COMPARED in found]


def breaks_strictness(config: pytest.Config) -> bool:
    return config.option.strict_outputs and bool(not_compared(config) or reports(config, "skipped"))


def pytest_sessionfinish(session: pytest.Session) -> None:
    if breaks_strictness(session.config) and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    config = terminalreporter.config
    if lines := not_compared(config):
        terminalreporter.section("run with their assertions, but outputs not compared", yellow=True)
        terminalreporter.line("\n".join(sorted(lines)))
    if breaks_strictness(config):
        terminalreporter.section("--strict-outputs failed", red=True)
        terminalreporter.line(
            f"Tests skipped: {len(reports(config, 'skipped'))}. Notebooks not compared: "
            f"{len(lines)}. It takes the versions in constraints.txt, and "
            "`clusterlesson fetch --model`."
        )
