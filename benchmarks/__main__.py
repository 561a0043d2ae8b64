"""Time the package beside its peers, and print a table of figures and targets."""

import argparse
import sys

from clusterlesson.datasets import DataError

from .analysis import analysis
from .clustering import lsi, sparse, spherical
from .comparison import comparison
from .grading import grading
from .limits import first_call, growth, memory
from .readers import readers
from .scoring import accuracy, error
from .selection import selection
from .separation import separation

BENCHMARKS = {
    run.__name__: run
    for run in (
        *(spherical, sparse, lsi, selection, separation, error, accuracy, readers),
        *(comparison, analysis, grading, first_call, memory, growth),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(BENCHMARKS)}")
    parser.add_argument("--runs", type=int, default=1, help="report the median of this many")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"unknown benchmarks {sorted(unknown)}; choose from {', '.join(BENCHMARKS)}")
    print("| work | ours | peer | result | target |\n|---|---|---|---|---|")
    try:
        for name in options.names or BENCHMARKS:
            for runs in zip(*(list(BENCHMARKS[name]()) for _ in range(options.runs)), strict=True):
                line = sorted(runs, key=lambda line: (line.ratio, line.met))[len(runs) // 2]
                target = f"{line.target}{'' if line.met else ', **missed**'}"
                if len(runs) > 1 and line.ratio:
                    target += f" (runs: {', '.join(f'{run.ratio:.2f}' for run in runs)})"
                print("|", " | ".join([*line[:4], target]), "|", flush=True)
    except DataError as fault:
        sys.exit(f"The benchmarks need the articles' data. {fault}")


if __name__ == "__main__":
    main()
