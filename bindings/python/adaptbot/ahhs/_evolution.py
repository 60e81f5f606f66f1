"""The genetic algorithm over genomes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from adaptbot._c import ahhs as c
from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import filled, real
from adaptbot._core.files import Path
from adaptbot._core.handle import Handle, Loaded, checked
from adaptbot._run.cluster import Cluster
from adaptbot._run.evaluator import Fault, Settings
from adaptbot._run.evolving import EvolutionCheckpoint, evolve
from adaptbot._run.program import Program
from adaptbot._run.stepping import Stepper
from adaptbot.ahhs._controller import Controller, Hormone, _settings, _values
from adaptbot.ahhs._genome import Genome, _genome_options
from adaptbot.errors import ArgumentError, StateError

_FASTEST_DECAY = 0.1
"""Of a genome's hormone."""


def _expressed(shape: dict[str, Any], body: dict[str, Any], parameters: Array) -> Controller:
    return Genome.from_parameters(parameters, **shape).express(**body)


def _scored(evaluate: Callable[..., Any], express: Callable[..., Any], parameters: Array) -> Any:
    """As an evaluator of MAP-Elites answers, with no descriptors."""
    score = evaluate(express(parameters))
    return None if score is None else (real("evaluate's score", score), ())


@dataclass(frozen=True, kw_only=True)
class EvolutionStats:
    """Where an evolution stands."""

    generations: int
    failures: int
    """Scores that were not finite."""
    best_score: float
    """NaN while there is none."""


class Evolution(Loaded):
    """A genetic algorithm over genomes.

        evolution = Evolution(seed=1)
        for _ in range(100):
            evolution.tell([score(genome) for genome in evolution.ask()])
        evolution.best.save("genome.abot")

    Args:
        population: The genomes in a generation.
        survivors: The best that pass unchanged to the next generation, and are scored again.
        tournament: A parent is the best of this many draws.
        crossover_rate: The chance that a child has a second parent.
        mutation_rate, mutation_sigma: As in `Genome.mutate`.
        seed: Decides every random choice.
        shape: The keywords of `Genome`.
    """

    _destroy = c.abot_ahhs_evolution_destroy
    _save, _save_file = c.abot_ahhs_evolution_save, c.abot_ahhs_evolution_save_file
    _load, _load_file = c.abot_ahhs_evolution_load, c.abot_ahhs_evolution_load_file
    _asked: int | None = None

    def __init__(
        self,
        *,
        population: int = 20,
        survivors: int = 1,
        tournament: int = 4,
        crossover_rate: float = 0.2,
        mutation_rate: float = 0.2,
        mutation_sigma: float = 0.2,
        seed: int = 0,
        **shape: Any,
    ) -> None:
        options = filled(
            c.abot_ahhs_evolution_options,
            c.abot_ahhs_evolution_options_init,
            population=population,
            survivors=survivors,
            tournament=tournament,
            crossover_rate=crossover_rate,
            mutation_rate=mutation_rate,
            mutation_sigma=mutation_sigma,
            seed=seed,
        )
        create = c.abot_ahhs_evolution_create
        self._handle = Handle(self._destroy).made_by(create, _genome_options(**shape), options)

    def _pending(self) -> c.abot_ahhs_generation:
        return self._handle.get(c.abot_ahhs_evolution_ask, c.abot_ahhs_generation)

    def _stats(self) -> c.abot_ahhs_evolution_stats:
        return self._handle.get(c.abot_ahhs_evolution_get_stats, c.abot_ahhs_evolution_stats)

    def ask(self) -> list[Genome]:
        """Copies of the pending generation's genomes. Asking again gives the same ones."""
        with self._handle.lock:
            generation = self._pending()
            self._asked = generation.number
            return [Genome._cloned(generation.genomes[i]) for i in range(generation.count)]

    def tell(self, scores: ArrayLike) -> None:
        """Reports their scores, of which more is better. A NaN marks a failed evaluation."""
        generation = self._pending()
        scores = converted("scores", scores, (generation.count,))
        if self._asked is None:  # loaded, with its generation asked before saving
            self._asked = generation.number
        self._tell(self._asked, scores)

    def _tell(self, generation: int, scores: Array) -> None:
        c.abot_ahhs_evolution_tell(self._handle, generation, scores, len(scores))

    def run(
        self,
        evaluate: Callable[[Controller], float | None] | Program,
        generations: int,
        *,
        body: Mapping[str, Any],
        executor: Executor | Cluster | None = None,
        checkpoint: Path | None = None,
        restart: bool = False,
        progress: bool | Callable[[Evolution], object] = False,
        on_fault: Callable[[Fault], object] | None = None,
        max_faults: int = 20,
    ) -> None:
        """Asks, evaluates and tells. The result does not depend on the executor or interruptions.

        Args:
            evaluate: Takes a candidate `Controller` and returns its score, or `None` to discard
                it. Or it is a `Program`, such as `adaptbot evolve` runs.
            generations: Stop once so many have been told in all.
            body: The keywords with which `Genome.express` makes each candidate.
            executor, checkpoint, restart, progress, on_fault, max_faults: As in `Elites.run`.
        """
        bare = self._bare_controller(body).to_bytes()
        express = partial(_expressed, self._shape, dict(body))
        function = partial(_scored, evaluate, express) if callable(evaluate) else evaluate
        settings = Settings(
            function,
            executor=executor,
            on_fault=on_fault,
            max_faults=max_faults,
            dialogue=partial(Stepper, express),
        )
        kept = None
        if checkpoint is not None:
            kept = EvolutionCheckpoint(checkpoint, self, settings.command, restart, bare)
        evolve(self, settings, generations, kept, progress)

    def _bare_controller(self, body: Mapping[str, Any]) -> Controller:
        """The body with no rules. Refuses one that some genome could not run, or not in full."""
        shape = self._shape
        hormones = [Hormone()] * shape["hormone_count"]
        bare = Controller(hormones, **body)
        if not bare._options.actuator_count:
            raise ArgumentError("the body has no actuator")
        for part in "sensor", "actuator":
            channels = getattr(bare._options, f"{part}_channels")
            needed = 1 + max(channels[: getattr(bare._options, f"{part}_count")], default=0)
            if needed > shape[name := f"{part}_channel_count"]:
                raise ArgumentError(f"the body needs a {name} of {needed} (got {shape[name]})")
        fastest = Hormone(decay=_FASTEST_DECAY, diffusion=shape["max_diffusion"])
        try:
            Controller([fastest] * len(hormones), **body)
        except ArgumentError as error:
            raise ArgumentError(f"max_diffusion is too high for this body: {error}") from None
        return bare

    def _become(self, other: Evolution) -> None:
        """Takes over the state of an evolution with the same settings."""
        self._handle, self._asked = other._handle, None

    def replace(self, member: int, genome: Genome) -> None:
        """Copies a genome over one member of the pending generation, to carry on from it."""
        genome = checked("genome", genome, Genome)
        c.abot_ahhs_evolution_replace(self._handle, member, genome._handle)

    @property
    def stats(self) -> EvolutionStats:
        """The counts and the best score."""
        return EvolutionStats(**_values(EvolutionStats, self._stats()))

    @property
    def best(self) -> Genome:
        """A copy of the genome with the highest score so far."""
        with self._handle.lock:
            if not (best := self._stats().best):
                raise StateError("no genome has a score yet")
            return Genome._cloned(best)

    @property
    def options(self) -> dict[str, Any]:
        """Its options and its genomes' shape, as keywords for another."""
        getter = c.abot_ahhs_evolution_get_options
        options = _settings(self._handle.get(getter, c.abot_ahhs_evolution_options))
        return options | self._shape

    @property
    def _shape(self) -> dict[str, Any]:
        with self._handle.lock:
            return Genome._cloned(self._pending().genomes[0]).options

    def __repr__(self) -> str:
        return f"<Evolution after {self.stats.generations} generations>"
