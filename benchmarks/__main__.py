"""Print the table of docs/performance.md. Name some benchmarks to run only those."""

import sys

from clusterlesson.datasets import DataError

from .clustering import lsi, spherical
from .limits import first_call, growth, memory
from .readers import readers
from .scoring import accuracy, error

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
