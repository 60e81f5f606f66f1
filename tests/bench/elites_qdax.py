"""The whole search of `elites/sphere-qdax` in QDax, compiled, on one core.

It is a program, since JAX sizes its threads by the cores that it may use as it starts. Each line on
its input gets one on its output: the seconds for each candidate, the QD-score and the coverage.
"""

import os
import sys
import time
from typing import Any

import jax
import jax.numpy as jnp

SIZE, BATCH, BATCHES, BINS, REACH, SIGMA = 100, 540, 500, 100, 256, 0.5


def sphere(x: Any, _key: Any) -> Any:
    scores = 100 * (1 - ((x - 2.048) ** 2).mean(axis=1) / 7.168**2)
    clipped = jnp.where(jnp.abs(x) <= 5.12, x, 5.12 / x)
    return scores, clipped.reshape(len(x), 2, -1).sum(axis=2), {}


def mutate(x: Any, key: Any) -> Any:
    return x + SIGMA * jax.random.normal(key, x.shape)


def compiled_search(key: Any) -> Any:
    """In single precision, with JAX's default generator, which is its fastest here."""
    from qdax.core.containers import mapelites_repertoire
    from qdax.core.emitters.standard_emitters import MixingEmitter
    from qdax.core.map_elites import MAPElites

    uses = []

    def grid_index(descriptors: Any, _centroids: Any) -> Any:
        uses.append(descriptors.shape)
        bins = jnp.clip(((descriptors + REACH) * (BINS / (2 * REACH))).astype(int), 0, BINS - 1)
        return bins[:, 1] * BINS + bins[:, 0]

    # QDax's own measures the distance to all 10,000 centroids, even those of a grid.
    mapelites_repertoire.get_cells_indices = grid_index
    cells = mapelites_repertoire.compute_euclidean_centroids((BINS, BINS), -REACH, REACH)
    search = MAPElites(sphere, MixingEmitter(mutate, None, 0, BATCH), lambda _: {})

    def whole(key: Any) -> Any:
        first, start, rest = jax.random.split(key, 3)
        repertoire, state, _ = search.init(mutate(jnp.zeros((BATCH, SIZE)), first), cells, start)
        return jax.lax.scan(search.scan_update, (repertoire, state, rest), length=BATCHES - 1)[0][0]

    compiled = jax.jit(whole).lower(key).compile()
    if not uses:
        sys.exit("this QDax no longer calls get_cells_indices, so it would not be at its best")
    return compiled


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    os.environ["XLA_FLAGS"] = "--xla_cpu_prefer_vector_width=512"  # or else it stops at 256 bits
    jax.config.update("jax_platforms", "cpu")
    key = jax.random.key(1)
    search = compiled_search(key)
    for _ in sys.stdin:
        start = time.perf_counter()
        scores = search(key).fitnesses.block_until_ready()
        seconds, filled = time.perf_counter() - start, jnp.isfinite(scores)
        qd_score = jnp.where(filled, scores, 0).sum()
        print(seconds / BATCH / BATCHES, qd_score, filled.mean(), flush=True)


if __name__ == "__main__":
    main()
