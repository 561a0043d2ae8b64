"""Print the table of docs/performance.md. Name some benchmarks to run only those."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from clusterlesson.datasets import DataError

from .clustering import lsi, spherical
from .limits import first_call, growth, memory
from .race import Line, race, within
from .readers import cases
from .scoring import accuracy, error


def readers() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        for work, ours, theirs in cases(Path(folder)):
            yield within(work, "`pandas.read_csv`", race(ours, theirs, rounds=7), 2)


BENCHMARKS = {
    run.__name__: run
    for run in (spherical, lsi, error, accuracy, readers, first_call, memory, growth)
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"Unknown benchmarks {sorted(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
    print("| work | ours | peer | result | target |\n|---|---|---|---|---|")
    try:
        for name in names or BENCHMARKS:
            for *cells, target, met in BENCHMARKS[name]():
                print(
                    "|",
                    " | ".join(cells),
                    f"| {target}{'' if met else ', **missed**'} |",
                    flush=True,
                )
    except DataError as fault:
        sys.exit(f"The benchmarks need the articles' data. {fault}")


if __name__ == "__main__":
    main(sys.argv[1:])
