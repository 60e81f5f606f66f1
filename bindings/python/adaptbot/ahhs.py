"""Hormone controllers: written by hand, coupled into modular robots, or evolved."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, fields
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import ahhs as c
from adaptbot._c.base import abot_isa
from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import Struct, filled, real
from adaptbot._core.files import Path
from adaptbot._core.handle import Handle, Loaded, checked
from adaptbot._run.cluster import Cluster
from adaptbot._run.evaluator import Fault, Settings
from adaptbot._run.evolving import EvolutionCheckpoint, evolve
from adaptbot._run.program import Program
from adaptbot._run.stepping import Stepper
from adaptbot.base import Isa, Random, _drawing_from
from adaptbot.errors import ArgumentError, StateError

__all__ = ["Controller", "Evolution", "EvolutionStats", "Genome", "Hormone", "Rule"]

Signals = NDArray[np.float32]

_FASTEST_DECAY = 0.1
"""Of a genome's hormone."""


@dataclass(frozen=True, kw_only=True)
class Hormone:
    """In a step, its level H in a compartment changes by the rules' doses, and by
    `production - decay * H + diffusion * sum(neighbour - H)`."""

    production: float = 0
    decay: float = 0
    diffusion: float = 0
    initial: float = 0
    off: bool = False
    """Holds the level at 0."""

    def _to_c(self) -> c.abot_ahhs_hormone:
        return c.abot_ahhs_hormone(**asdict(self))

    @classmethod
    def _from_c(cls, hormone: c.abot_ahhs_hormone) -> Hormone:
        return cls(**_values(cls, hormone) | {"off": bool(hormone.off)})


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Gives a dose of `weight * trigger(x) * (gain * x + offset)`, in every compartment.

    The four weights, each from 0 to 1, say what it joins. A hand-made rule usually sets one to 1.
    """

    sensor_weight: float = 0
    """x is a reading of `sensor_channel`, and the dose goes to `output`."""
    linear_weight: float = 0
    """x is the level of `input`, and the dose goes to `output`."""
    nonlinear_weight: float = 0
    """The same, with `gain` multiplied by the receiving hormone's own level."""
    actuator_weight: float = 0
    """x is the level of `input`, and the dose goes to the commands of `actuator_channel`."""
    sensor_channel: int = 0
    actuator_channel: int = 0
    input: float = 0
    """A hormone's index. 2.25 is three quarters hormone 2 and a quarter hormone 3."""
    output: float = 0
    trigger: Literal["always", "above", "window"] = "always"
    """1; whether x > `threshold`; or max(0, 1 - |x - `centre`| / `half_width`)."""
    threshold: float = 0
    centre: float = 0
    half_width: float = 0
    gain: float = 0
    offset: float = 0

    def _to_c(self) -> c.abot_ahhs_rule:
        trigger = c.abot_ahhs_trigger.named("trigger", self.trigger)
        return c.abot_ahhs_rule(**asdict(self) | {"trigger": trigger})

    @classmethod
    def _from_c(cls, rule: c.abot_ahhs_rule) -> Rule:
        return cls(**_values(cls, rule) | {"trigger": c.abot_ahhs_trigger(rule.trigger).word})


def _settings(struct: Struct) -> dict[str, Any]:
    """A C float comes back by its shortest digits, so that 0.1 is not 0.10000000149."""
    settings = {}
    for name, kind, *_ in struct._fields_[1:]:
        value = getattr(struct, name)
        settings[name] = float(str(np.float32(value))) if kind is ctypes.c_float else value
    return settings


def _values(kind: type, struct: Struct) -> dict[str, Any]:
    settings = _settings(struct)
    return {field.name: settings[field.name] for field in fields(kind)}


def _structs(name: str, items: Sequence[Any], kind: type[Hormone | Rule], struct: Any) -> Any:
    if isinstance(items, ctypes.Array):  # a genome's own
        return items
    made: list[Struct] = [
        checked(f"{name}[{i}]", item, kind)._to_c() for i, item in enumerate(items)
    ]
    return (struct * len(made))(*made)


def _borrowed(pointer: Any, count: int) -> Any:
    return (pointer._type_ * count).from_address(ctypes.addressof(pointer.contents))


def _attach(
    options: c.abot_ahhs_options, part: str, places: ArrayLike, channels: ArrayLike | None = None
) -> None:
    places = converted(f"{part}_compartments", places, (None,), np.uint32)
    options.update(**{f"{part}_count": len(places), f"{part}_compartments": places})
    if channels is not None:
        name = f"{part}_channels"
        options.update(**{name: converted(name, channels, places.shape, np.uint32)})


class _Chemistry:
    """The hormones and rules of a controller or a genome."""

    def _described(self) -> c.abot_ahhs_options:
        raise NotImplementedError

    @property
    def hormones(self) -> list[Hormone]:
        """Copies of the hormones."""
        options = self._described()
        return [Hormone._from_c(options.hormones[i]) for i in range(options.hormone_count)]

    @property
    def rules(self) -> list[Rule]:
        """Copies of the rules."""
        options = self._described()
        return [Rule._from_c(options.rules[i]) for i in range(options.rule_count)]


class Controller(Loaded, _Chemistry):
    """Hormones in compartments, between sensors and actuators: a whole robot's, or one module's.

    Args:
        hormones: Numbered from 0.
        rules: Their doses add up.
        compartment_count: Compartments are numbered from 0.
        edges: Pairs of neighbouring compartments.
        production: With shape (compartments, hormones), in place of the hormones' own.
        sensor_compartments: Where each sensor is, in the order of a step's readings.
        sensor_channels: Each sensor's channel, by which rules name it. The default is all 0.
        actuator_compartments: Where each actuator is, in the order of a step's commands.
        actuator_channels: Each actuator's channel. The default is all 0.
        port_compartments: Where each port is, at which another module can join.
        min_level, max_level, min_command, max_command: The clamps.
        isa: The instruction set.
    """

    _destroy = c.abot_ahhs_destroy
    _save, _save_file = c.abot_ahhs_save, c.abot_ahhs_save_file
    _load, _load_file = c.abot_ahhs_load, c.abot_ahhs_load_file

    def __init__(
        self,
        hormones: Sequence[Hormone],
        rules: Sequence[Rule] = (),
        *,
        compartment_count: int = 1,
        edges: ArrayLike = (),
        production: ArrayLike | None = None,
        sensor_compartments: ArrayLike = (),
        sensor_channels: ArrayLike | None = None,
        actuator_compartments: ArrayLike = (),
        actuator_channels: ArrayLike | None = None,
        port_compartments: ArrayLike = (),
        min_level: float = 0,
        max_level: float = 1e9,
        min_command: float = -1e9,
        max_command: float = 1e9,
        isa: Isa = "auto",
    ) -> None:
        options = filled(
            c.abot_ahhs_options,
            c.abot_ahhs_options_init,
            hormones=_structs("hormones", hormones, Hormone, c.abot_ahhs_hormone),
            hormone_count=len(hormones),
            rules=_structs("rules", rules, Rule, c.abot_ahhs_rule),
            rule_count=len(rules),
            compartment_count=compartment_count,
            min_level=min_level,
            max_level=max_level,
            min_command=min_command,
            max_command=max_command,
            isa=abot_isa.named("isa", isa),
        )
        if not isinstance(edges, Sequence) or edges:
            edges = converted("edges", edges, (None, 2), np.uint32)
            options.update(edges=edges, edge_count=len(edges))
        if production is not None:
            shape = options.compartment_count, len(hormones)
            options.production = converted("production", production, shape, np.float32)
        _attach(options, "sensor", sensor_compartments, sensor_channels)
        _attach(options, "actuator", actuator_compartments, actuator_channels)
        _attach(options, "port", port_compartments)
        self._handle = Handle(self._destroy).made_by(c.abot_ahhs_create, options)

    @cached_property
    def _options(self) -> c.abot_ahhs_options:
        return self._handle.get(c.abot_ahhs_get_options, c.abot_ahhs_options)

    def _described(self) -> c.abot_ahhs_options:
        return self._options

    def step(self, readings: ArrayLike = ()) -> Signals:
        """Updates every level at once, and gives a command for each actuator."""
        readings = converted("readings", readings, (self._options.sensor_count,), np.float32)
        commands = np.empty(self._options.actuator_count, np.float32)
        c.abot_ahhs_step(self._handle, readings, len(readings), commands, len(commands))
        return commands

    @property
    def _shape(self) -> tuple[int, int]:
        return self._options.compartment_count, self._options.hormone_count

    @property
    def levels(self) -> Signals:
        """A read-only copy, with shape (compartments, hormones). Assign a whole array to set."""
        levels = np.empty(self._shape, np.float32)
        c.abot_ahhs_get_levels(self._handle, levels, levels.size)
        levels.flags.writeable = False
        return levels

    @levels.setter
    def levels(self, levels: ArrayLike) -> None:
        levels = converted("levels", levels, self._shape, np.float32)
        c.abot_ahhs_set_levels(self._handle, levels, levels.size)

    def send(self, port: int) -> Signals:
        """Each hormone's level at a port, for the module there."""
        levels = np.empty(self._options.hormone_count, np.float32)
        c.abot_ahhs_send(self._handle, port, levels, len(levels))
        return levels

    def receive(self, port: int, levels: ArrayLike) -> None:
        """Takes what the module at a port has sent, and opens the port for the next step only."""
        levels = converted("levels", levels, (self._options.hormone_count,), np.float32)
        c.abot_ahhs_receive(self._handle, port, levels, len(levels))

    def __repr__(self) -> str:
        compartments, hormones = self._shape
        return f"<Controller of {hormones} hormones in {compartments} compartments>"


def _genome_options(**shape: Any) -> c.abot_ahhs_genome_options:
    return filled(c.abot_ahhs_genome_options, c.abot_ahhs_genome_options_init, **shape)


class Genome(Loaded, _Chemistry):
    """Hormones and rules, coded as parameters from 0 to 1. `print` lists them.

    Args:
        random: The stream from which it is drawn.
        hormone_count, rule_count: The defaults are the paper's.
        sensor_channel_count, actuator_channel_count: The channels that its rules can use.
        max_diffusion: It suits bodies with up to 0.9 / this edges and ports at a compartment.
    """

    _destroy = c.abot_ahhs_genome_destroy
    _save, _save_file = c.abot_ahhs_genome_save, c.abot_ahhs_genome_save_file
    _load, _load_file = c.abot_ahhs_genome_load, c.abot_ahhs_genome_load_file

    def __init__(
        self,
        random: Random,
        *,
        hormone_count: int = 15,
        rule_count: int = 60,
        sensor_channel_count: int = 1,
        actuator_channel_count: int = 1,
        max_diffusion: float = 0.1,
    ) -> None:
        options = _genome_options(
            hormone_count=hormone_count,
            rule_count=rule_count,
            sensor_channel_count=sensor_channel_count,
            actuator_channel_count=actuator_channel_count,
            max_diffusion=max_diffusion,
        )
        create = c.abot_ahhs_genome_create
        with _drawing_from(random) as stream:
            self._handle = Handle(self._destroy).made_by(create, options, stream)

    @classmethod
    def from_parameters(cls, parameters: ArrayLike, **options: Any) -> Genome:
        """The genome of a parameter vector, such as a candidate of `Elites` or a row of a map.

        A vector does not say what shape it was made for, and in another shape it is another
        controller. `options` are the keywords of `Genome`, as `genome.options` gives them. The two
        channel counts are required; the others have `Genome`'s defaults.
        """
        channels = "sensor_channel_count", "actuator_channel_count"
        if missing := [name for name in channels if name not in options]:
            raise TypeError(
                f"from_parameters needs the channel counts, and lacks {' and '.join(missing)}: "
                "pass **genome.options of a genome of that shape"
            )
        genome = cls(Random(), **options)
        genome.parameters = converted("parameters", parameters, genome.parameters.shape)
        return genome

    @classmethod
    def _cloned(cls, pointer: Any) -> Genome:
        return cls._adopt(Handle(cls._destroy).made_by(c.abot_ahhs_genome_clone, pointer))

    def copy(self) -> Genome:
        """An equal genome, which changes separately."""
        return self._cloned(self._handle)

    @property
    def options(self) -> dict[str, Any]:
        """Its shape, as keywords for another."""
        getter = c.abot_ahhs_genome_get_options
        return _settings(self._handle.get(getter, c.abot_ahhs_genome_options))

    @property
    def parameters(self) -> Array:
        """A read-only copy: 4 for each hormone, then 13 for each rule. Assign a vector to set."""
        parameters = np.empty(c.abot_ahhs_genome_parameter_count(self._handle))
        c.abot_ahhs_genome_get_parameters(self._handle, parameters, len(parameters))
        parameters.flags.writeable = False
        return parameters

    @parameters.setter
    def parameters(self, parameters: ArrayLike) -> None:
        parameters = converted("parameters", parameters, self.parameters.shape)
        c.abot_ahhs_genome_set_parameters(self._handle, parameters, len(parameters))

    def _described(self) -> c.abot_ahhs_options:
        return self._handle.get(c.abot_ahhs_genome_express, c.abot_ahhs_options)

    def express(self, **body: Any) -> Controller:
        """A controller, with levels from 0 to 1 and commands from -1 to 1.

        `body` takes the keywords of `Controller`. Genomes expect readings from 0 to 1.
        """
        with self._handle.lock:
            options = self._described()
            names = "min_level", "max_level", "min_command", "max_command"
            clamps = {name: getattr(options, name) for name in names}
            hormones = _borrowed(options.hormones, options.hormone_count)
            rules = _borrowed(options.rules, options.rule_count)
            return Controller(hormones, rules, **clamps | body)

    def mutate(self, random: Random, *, rate: float = 0.2, sigma: float = 0.2) -> None:
        """Gives each gene the chance `rate` of a normal step, of `sigma` of a parameter's range."""
        with _drawing_from(random) as stream:
            c.abot_ahhs_genome_mutate(self._handle, rate, sigma, stream)

    def cross(self, donor: Genome, random: Random) -> None:
        """Takes a run of hormone genes and a run of rule genes from a genome of the same shape."""
        donor = checked("donor", donor, Genome)
        with _drawing_from(random) as stream:
            c.abot_ahhs_genome_cross(self._handle, donor._handle, stream)

    def switch_hormone(self, hormone: int, *, on: bool) -> None:
        """Switches a hormone off or on."""
        c.abot_ahhs_genome_switch_hormone(self._handle, hormone, bool(on))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self.to_bytes() == other.to_bytes()

    def __str__(self) -> str:
        size = ctypes.c_size_t()
        c.abot_ahhs_genome_format(self._handle, None, 0, size)
        buffer = ctypes.create_string_buffer(size.value)
        c.abot_ahhs_genome_format(self._handle, buffer, len(buffer), size)
        return buffer.value.decode().rstrip()

    def __repr__(self) -> str:
        return "<Genome of {hormone_count} hormones and {rule_count} rules>".format(**self.options)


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
