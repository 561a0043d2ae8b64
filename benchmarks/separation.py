"""How often the valley test invents clusters, and how often it finds real ones.

`python -m benchmarks separation` times it. For the error rates, which take some minutes, run
`python -m benchmarks.separation [--samples N] [--seed S] [--sets FOLDER] [PART ...]`. FOLDER holds
benchmark sets in Gagolewski's format: NAME.data.gz, with NAME.labels0.gz and any others beside it.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import cycle, product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_circles, make_moons
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

import clusterlesson as cl
from clusterlesson.selection import count_clusters

from .race import Line, duration, race

Shape = tuple[int, int]

_ROWS_OF_A_SET = 3000
_MIXED_UNITS = {"ecoli", "glass", "ionosphere", "sonar", "statlog", "wdbc", "wine", "yeast"}


def _with_first_column(X: np.ndarray, column: np.ndarray) -> np.ndarray:
    return np.column_stack([column, X[:, 1:]])


def _turned(rng: Generator, X: np.ndarray, n_features: int, noise: float) -> np.ndarray:
    """The rows, turned into at least `n_features` features, with noise in all of them."""
    width = max(n_features, X.shape[1])
    axes = np.linalg.qr(rng.normal(size=(width, width)))[0]
    return rng.normal(X @ axes[: X.shape[1]], noise)


def _moving_bump(rng: Generator, shape: Shape) -> np.ndarray:
    bump = np.exp(-((rng.random((shape[0], 1)) - np.linspace(0, 1, 30)) ** 2) / 0.02)
    return rng.normal(bump, rng.choice([0.05, 0.1, 0.2]))


def _s_curve(rng: Generator, shape: Shape) -> np.ndarray:
    t, depth = 3 * np.pi * (rng.random(shape[0]) - 0.5), 2 * rng.random(shape[0])
    return _turned(rng, np.c_[np.sin(t), depth, np.sign(t) * (np.cos(t) - 1)], shape[1], 0.05)


def _arc(rng: Generator, shape: Shape) -> np.ndarray:
    """From a half circle to a ring."""
    t = rng.uniform(np.pi, 2 * np.pi) * rng.random(shape[0])
    return _turned(rng, np.c_[np.cos(t), np.sin(t)], shape[1], rng.uniform(0.03, 0.15))


def _zigzag(rng: Generator, shape: Shape) -> np.ndarray:
    t = 4 * rng.random(shape[0])
    return _turned(rng, np.c_[t, 2 * np.abs(t % 2 - 1)], shape[1], 0.03)


def _filled(rng: Generator, shape: Shape) -> np.ndarray:
    X = rng.gamma(2, size=shape)
    return np.where(rng.random(shape) < 0.2, X.mean(axis=0), X)


def _ages(rng: Generator, shape: Shape) -> np.ndarray:
    ages = rng.integers(18, 80, shape[0])
    heaped = np.where(rng.random(shape[0]) < 0.5, ages.round(-1), ages)
    return _with_first_column(rng.normal(size=shape), heaped)


CLOUDS: dict[str, Callable[[Generator, Shape], np.ndarray]] = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "stretched": lambda rng, shape: rng.normal(size=shape) * np.geomspace(8, 1, shape[1]),
    "uniform": lambda rng, shape: rng.random(shape),
    "uniform bar": lambda rng, shape: _with_first_column(
        rng.random(shape), 30 * rng.random(shape[0])
    ),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(2, shape),
    "survey answers": lambda rng, shape: rng.integers(1, 6, shape),
    "a yes/no column": lambda rng, shape: scale(
        _with_first_column(rng.normal(size=shape), rng.integers(2, size=shape[0]))
    ),
    "an outlier": lambda rng, shape: np.vstack([rng.normal(size=shape), np.full(shape[1], 50)]),
    "a moving bump": _moving_bump,
    "an S-curve": _s_curve,
    "an arc": _arc,
    "a zigzag": _zigzag,
    "some half steps": lambda rng, shape: (
        rng.integers(1, 6, shape) + (rng.random(shape) < 0.03) / 2
    ),
    "blanks filled with the mean": _filled,
    "ages heaped at tens": _ages,
    "survey answers after PCA": lambda rng, shape: PCA().fit_transform(rng.integers(1, 6, shape)),
}
SHAPES: list[Shape] = [
    *[(100, 2), (300, 5), (100, 50), (300, 2), (100, 10)],
    *[(2000, 2), (500, 20), (100, 3), (1000, 50), (200, 2)],
]


def _dbscan(X: np.ndarray) -> DBSCAN:
    """With the radius at which it breaks a cloud into the most clusters, or nearly."""
    radii = NearestNeighbors(n_neighbors=4).fit(X).kneighbors()[0][:, -1]
    return DBSCAN(eps=max(np.quantile(radii, 0.4), 1e-9))


METHODS: dict[str, Callable[[np.ndarray], Any]] = {
    "k-means, K = 2": lambda X: KMeans(2),
    "k-means, K = 6": lambda X: KMeans(6),
    "spherical k-means, K = 2": lambda X: cl.SphericalKMeans(2),
    "single linkage, K = 2": lambda X: AgglomerativeClustering(2, linkage="single"),
    "Ward, K = 3": lambda X: AgglomerativeClustering(3),
    "mixture, K = 3": lambda X: GaussianMixture(3),
    "DBSCAN": _dbscan,
    "HDBSCAN": lambda X: HDBSCAN(copy=True),
}


def three_groups(rng: Generator, n_features: int) -> np.ndarray:
    """300, 100 and 50 rows, at the corners of a triangle with sides of 5 standard deviations."""
    centres = np.zeros((3, n_features))
    centres[1, 0] = 5
    centres[2, :2] = 2.5, 2.5 * np.sqrt(3)
    return rng.normal(np.repeat(centres, [300, 100, 50], axis=0))


def two_groups(rng: Generator, n_noise: int) -> np.ndarray:
    X = rng.normal(size=(200, 1 + n_noise))
    X[:100, 0] += 8
    return scale(X)


def many_groups(rng: Generator, k: int, n_features: int, apart: float, unequal: bool) -> np.ndarray:
    """Closely packed groups of about 150 rows, none nearer than `apart`, in whole numbers."""
    side, centres = apart * k ** (1 / n_features), np.zeros((1, n_features))
    while len(centres) < k:
        centre = side * rng.random(n_features)
        if np.linalg.norm(centres - centre, axis=1).min() >= apart:
            centres = np.vstack([centres, centre])
        side *= 1.0005
    sizes = rng.integers(50, 251, k) if unequal else np.full(k, 150)
    return np.round(1000 * rng.normal(np.repeat(centres, sizes, axis=0)))


def _share(work: str, hits: list[bool], least: float = 0, most: float = 1) -> Line:
    target = f"≥ {least:.0%}" if least else f"≤ {most:.0%}"
    share = sum(hits) / len(hits)
    counted = f"{sum(hits)} of {len(hits)}"
    return Line(work, counted, "", f"{share:.0%}", target, least <= share <= most)


def invented(rng: Generator, samples: int) -> Iterator[Line]:
    for name, cloud in CLOUDS.items():
        shapes = [shape for shape, _ in zip(cycle(SHAPES), range(samples))]
        hits = [count_clusters(cloud(rng, shape)) > 1 for shape in shapes]
        yield _share(f"more than one cluster in one cloud: {name}", hits, most=0.05)


def p_values(rng: Generator, samples: int) -> Iterator[Line]:
    """Flat clouds in two features are the hardest case; many features test the halving."""
    cases = [("uniform", (200, 1)), ("uniform", (200, 2)), ("stretched", (200, 2))]
    cases += [("normal", (100, 50)), ("a moving bump", (300, 30))]
    for (name, method), (kind, shape) in product(METHODS.items(), cases):
        if shape[1] == 1 and "spherical" in name:  # positive numbers have only one direction
            continue
        clouds = (CLOUDS[kind](rng, shape) for _ in range(samples))
        hits = [cl.separation(X, method(X)).n_groups > 1 for X in clouds]
        yield _share(f"{name} divides one cloud: {kind}, {shape}", hits, most=0.05)


def found(rng: Generator, samples: int) -> Iterator[Line]:
    for n_features in 2, 20:
        hits = [count_clusters(three_groups(rng, n_features)) == 3 for _ in range(samples)]
        yield _share(f"three unequal groups 5 sd apart, {n_features} features", hits, least=0.9)
    for n_noise in 2, 9:
        hits = [count_clusters(two_groups(rng, n_noise)) == 2 for _ in range(samples)]
        yield _share(f"two groups 8 sd apart, {n_noise} columns of noise", hits, least=0.9)


def seeds(rng: Generator, samples: int) -> Iterator[Line]:
    """How often ten seeds give the commonest count, on groups that are plain to see."""
    plain = {
        "two moons": make_moons(400, noise=0.06, random_state=rng.integers(999))[0],
        "two rings": make_circles(600, noise=0.04, factor=0.5, random_state=rng.integers(999))[0],
        "12 unequal groups 7 sd apart": many_groups(rng, 12, 2, 7, unequal=True),
        "8 groups 8 sd apart, 8 features": many_groups(rng, 8, 8, 8, unequal=False),
    }
    for name, X in plain.items():
        counts = [count_clusters(X, random_state=seed) for seed in range(10)]
        usual = max(counts, key=counts.count)
        yield _share(f"seeds that count {usual}: {name}", [n == usual for n in counts], least=0.9)


def public_sets(folder: Path, rng: Generator) -> Iterator[Line]:
    """Each set's best adjusted Rand index over its labellings, without the rows they call noise."""
    scores, true_counts = [], []
    for path in sorted(folder.rglob("*.data.gz")):
        name, X = path.name.removesuffix(".data.gz"), np.loadtxt(path, ndmin=2)
        rows = rng.permutation(len(X))[:_ROWS_OF_A_SET]
        X = scale(X[rows]) if name in _MIXED_UNITS else X[rows]
        truths = [np.loadtxt(each)[rows] for each in path.parent.glob(f"{name}.labels*.gz")]
        ours, theirs = cl.ValleyClustering().fit_predict(X), HDBSCAN(15, copy=True).fit_predict(X)
        theirs = np.where(theirs < 0, -1 - np.arange(len(X)), theirs)  # each noise row by itself
        scores.append(
            [max(adjusted_rand_score(y[y > 0], c[y > 0]) for y in truths) for c in (ours, theirs)]
        )
        true_counts.append(ours.max() + 1 in [len(set(y) - {0}) for y in truths])
        found = f"{scores[-1][0]:.2f}, {ours.max() + 1} groups"
        yield Line(name, found, f"HDBSCAN(15): {scores[-1][1]:.2f}", "", "", True)
    mean, peer = np.mean(scores, axis=0)
    work = f"mean of {len(scores)} sets, {sum(true_counts)} of them with a true count"
    lead = mean - peer
    yield Line(work, f"{mean:.3f}", f"{peer:.3f}", f"{lead:+.3f}", "≥ +0.05", lead >= 0.05)


def separation() -> Iterator[Line]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 50))
    ours, tested, peer = race(
        lambda: cl.ValleyClustering().fit(X),
        lambda: cl.separation(X, KMeans(10)),
        lambda: HDBSCAN(15, copy=True).fit(X),
        rounds=3,
    )
    for name, seconds in {"`ValleyClustering`": ours, "`separation`, K = 10": tested}.items():
        beside, ratio = f"HDBSCAN(15): {duration(peer)}", f"{seconds / peer:.1f} × its time"
        yield Line(f"{name}, 2,000 × 50", duration(seconds), beside, ratio, "≤ 2 s", seconds <= 2)

    X = rng.normal(6 * np.eye(10)[rng.integers(5, size=1_000_000)])
    tracemalloc.start()
    start = time.perf_counter()
    count = cl.ValleyClustering().fit(X).n_clusters_
    seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    result = f"{count} of 5 groups, in {peak / X.nbytes:.1f} × the table's memory"
    work = "`ValleyClustering`, 1,000,000 × 10"
    yield Line(work, duration(seconds), "", result, "under 60 s", seconds < 60)


def main() -> None:
    parts = {part.__name__: part for part in (invented, p_values, found, seeds)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.separation", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(parts)}")
    parser.add_argument("--samples", type=int, default=100, help="for each line")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sets", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown parts {sorted(unknown)}; choose from {', '.join(parts)}")
    if options.sets and not any(options.sets.rglob("*.data.gz")):
        parser.error(f"{options.sets} holds no file named like hepta.data.gz")
    runs = [public_sets(options.sets, np.random.default_rng(options.seed))] if options.sets else []
    for name in options.parts or parts:
        runs.append(parts[name](np.random.default_rng(options.seed), options.samples))
    print("| work | ours | peer | result | target |\n|---|---|---|---|---|")
    for run in runs:
        for line in run:
            target = line.target if line.met else f"{line.target}, **missed**"
            print("|", " | ".join([*line[:4], target]), "|", flush=True)


if __name__ == "__main__":
    main()
