"""The benchmark of a rehearsed recovery, beside the same method in NumPy."""

import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from harness import Array, Case, Timed, instruction_sets, run_c, within
from recovery_cases import at_its_best

ROWS, HYPOTHESES, TRIALS, REPEATS = 13_000, 256, 20, 7


def numpy_rehearsal(descriptors: Array, table: Array) -> Timed:
    """Incremental, with the table in single precision, distances from one matrix product, and no
    risks worked out. NumPy has no fast product of anything narrower."""
    scores, truth = table[:-1].clip(0).astype(np.float32), table[-1]
    squares = scores**2
    scaled = np.ascontiguousarray(descriptors.T * (np.sqrt(5) / 0.4))
    norms = (scaled**2).sum(axis=0)

    def search() -> Timed:
        basis, innovations = np.zeros((TRIALS, ROWS)), np.zeros((TRIALS, HYPOTHESES))
        residual, tried = np.ones(ROWS), list[int]()

        def choose() -> tuple[int, Array, Array]:
            count = 4 + len(tried)
            errors = (4 + (innovations**2).sum(axis=0)) / count
            weights = errors ** (-count / 2)
            weights /= weights.sum()
            single = weights.astype(np.float32)
            mean = single @ scores
            variance = single @ squares - mean**2 + weights @ errors * residual
            mean = mean + innovations @ weights @ basis
            bound = mean + 0.75 * np.sqrt(variance)
            bound[tried] = -np.inf
            return int(bound.argmax()), mean, variance

        row, mean, variance = choose()
        for trial, k in enumerate(basis):
            start = time.perf_counter()
            np.dot(-2 * scaled[:, row], scaled, out=k)
            k += norms
            k += norms[row]
            z = np.sqrt(np.abs(k, out=k))
            known, sd = basis[:trial, row], np.sqrt(residual[row] + 1)
            k *= 1 / 3
            k += z
            k += 1
            k *= np.exp(np.log(0.7) - z, out=z)
            k += 0.3
            k -= known @ basis[:trial]
            k *= 1 / sd
            innovations[trial] = (truth[row] - scores[:, row] - known @ innovations[:trial]) / sd
            residual -= k**2
            tried.append(row)
            row, mean, variance = choose()
        return Timed(time.perf_counter() - start, np.concatenate([mean, variance]))

    return sorted((search() for _ in range(REPEATS)), key=lambda run: run.seconds)[REPEATS // 2]


def cases(folder: Path) -> Iterator[Case]:
    @cache
    def problem() -> tuple[Array, Array]:
        random = np.random.default_rng(1)
        descriptors, table = random.random((ROWS, 6)), random.random((HYPOTHESES + 1, ROWS))
        table[:-1][random.random((HYPOTHESES, ROWS)) < 0.2] = -1
        table[:-1] *= random.random(ROWS)
        descriptors.tofile(folder / "descriptors")
        table.tofile(folder / "table")
        return descriptors, table

    def ours(isa: str) -> Timed:
        problem()
        return run_c("rehearsal", folder, "step", isa)

    peer = partial(at_its_best, lambda: numpy_rehearsal(*problem()))
    for isa, suffix in instruction_sets().items():
        name = f"recovery/rehearsed-step{suffix}"
        yield Case(name, partial(ours, isa), "NumPy", peer, within(absolute=1e-5))
