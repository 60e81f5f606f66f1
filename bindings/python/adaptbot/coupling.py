"""A controller that adapts as it runs, by moving its sensors about a Boolean network."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import coupling as c
from adaptbot._core.arrays import Array, converted, copied, selection
from adaptbot._core.ffi import filled
from adaptbot._core.handle import Borrowing, Path, checked
from adaptbot.errors import ArgumentError
from adaptbot.rbn import Bits, BooleanNetwork, Node, _values_of

__all__ = ["Coupling", "CouplingStats", "Screening"]


@dataclass(frozen=True, eq=False, kw_only=True)
class CouplingStats:
    """Where a controller stands."""

    exploring: bool
    """Whether this epoch runs a trial, and not the best coupling."""
    epochs: int
    """Epochs that have ended."""
    adoptions: int
    """Trials that became the best."""
    best_score: float
    """What a trial has to beat."""
    best_nodes: NDArray[np.uint32]
    """Each sensor's node in the best coupling."""
    trial_nodes: NDArray[np.uint32]
    """Each sensor's node in this epoch."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Screening:
    """How a network's motors answer its sensors, over random couplings."""

    promise: float
    """From 0 to 1: high if one motor keeps running while the sensors switch another."""
    activities: Array
    """The share of the steps in which each motor was on."""
    responses: Array
    """The mean change in that share, up or down, when a quarter of the sensors came on."""


class Coupling(Borrowing):
    """The controller of "Fault Recovery Through Online Adaptation of Boolean Network Robots".

        controller = Coupling(BooleanNetwork(output_count=2), sensor_count=24, motor_count=2)
        while True:
            for _ in range(1500):
                robot.drive(controller.step(robot.readings()))
            controller.end_epoch(robot.score())

    Args:
        network: It needs a node for each sensor and motor, and at least one to spare.
        sensor_count: The readings in a step.
        motor_count: The commands in a step.
        threshold: A reading above this is a 1. Give one number, or one for each sensor.
        motor_off: The command when a motor's node is 0.
        motor_on: The command when it is 1.
        max_moves: A trial moves a random sensor to a free node, from 1 to this many times.
        explore_epochs: Epochs in a row that each try a new coupling. 0 never adapts.
        exploit_epochs: Epochs in a row that then run the best coupling.
        reevaluation_weight: The share of the best score that a new score of the best coupling
            replaces. At 0 a score from before a fault is never forgotten, and blocks recovery.
        initial_score: The best score at the start: what a robot that does nothing would get.
        sensor_nodes: The first best coupling, as numbers or names; by default a random one.
        motor_nodes: Each motor's node; by default nodes 0, 1, ...
        seed: Decides the first coupling and every move.
    """

    _destroy = c.abot_coupling_destroy
    _save, _save_file = c.abot_coupling_save, c.abot_coupling_save_file
    _load, _load_file = c.abot_coupling_load, c.abot_coupling_load_file
    _network: BooleanNetwork

    def __init__(
        self,
        network: BooleanNetwork,
        *,
        sensor_count: int = 24,
        motor_count: int = 2,
        threshold: ArrayLike = 0.2,
        motor_off: float = 0,
        motor_on: float = 1,
        max_moves: int = 6,
        explore_epochs: int = 1,
        exploit_epochs: int = 1,
        reevaluation_weight: float = 0.5,
        initial_score: float = 0,
        sensor_nodes: Iterable[Node] | None = None,
        motor_nodes: Iterable[Node] | None = None,
        seed: int = 0,
    ) -> None:
        self._borrow(network)
        options = filled(
            c.abot_coupling_options,
            c.abot_coupling_options_init,
            sensor_count=sensor_count,
            motor_count=motor_count,
            motor_off=motor_off,
            motor_on=motor_on,
            max_moves=max_moves,
            explore_epochs=explore_epochs,
            exploit_epochs=exploit_epochs,
            reevaluation_weight=reevaluation_weight,
            initial_score=initial_score,
            seed=seed,
        )
        if np.ndim(threshold) == 0:
            options.update(threshold=threshold)
        else:
            shape = (options.sensor_count,)
            options.update(thresholds=converted("threshold", threshold, shape, np.float32))
        for kind, nodes in ("sensor", sensor_nodes), ("motor", motor_nodes):
            if nodes is not None:
                numbers = network._nodes_in_order(f"{kind}_nodes", nodes)
                if len(numbers) != (count := getattr(options, f"{kind}_count")):
                    problem = f"has {len(numbers)} nodes, but {kind}_count is {count}"
                    raise ArgumentError(f"{kind}_nodes {problem}")
                options.update(**{f"{kind}_nodes": numbers})
        self._make(c.abot_coupling_create, options)

    def _borrow(self, *lenders: Any) -> None:
        self._network = checked("network", lenders[0], BooleanNetwork)
        super()._borrow(*lenders)

    def _make(self, create: Callable[..., Any], *arguments: Any) -> None:
        super()._make(create, *arguments)
        options = self._handle.get(c.abot_coupling_get_options, c.abot_coupling_options)
        self._sensors: int = options.sensor_count
        self._motors: int = options.motor_count

    @classmethod
    def from_bytes(cls, network: BooleanNetwork, snapshot: bytes) -> Coupling:
        """Resumes from what `to_bytes` gave. Another network raises `MismatchError`."""
        return cls._from_bytes(snapshot, network)

    @classmethod
    def load(cls, network: BooleanNetwork, path: Path) -> Coupling:
        """Resumes from a file that `save` or C wrote. Another network raises `MismatchError`."""
        return cls._from_file(path, network)

    def copy(self) -> Coupling:
        """Another controller that goes on exactly as this one would."""
        return self.from_bytes(self._network, self.to_bytes())

    def screen(self) -> Screening:
        """Judges the network, with no robot. Of the controller, only the nodes' values change.

        Most random networks never learn a task. Screen a dozen or two, and keep the most promising.
        """
        (activities, responses), promise = np.empty((2, self._motors)), ctypes.c_double()
        c.abot_coupling_screen(self._handle, activities, responses, self._motors, promise)
        return Screening(promise=promise.value, activities=activities, responses=responses)

    def step(self, readings: ArrayLike) -> NDArray[np.float32]:
        """Gives each motor's command. Readings must be finite, except those of blind sensors."""
        readings = converted("readings", readings, (self._sensors,), np.float32)
        commands = np.empty(self._motors, np.float32)
        c.abot_coupling_step(self._handle, readings, self._sensors, commands, self._motors)
        return commands

    def end_epoch(self, score: float) -> None:
        """Ends an epoch with its score, of which more is better, and chooses the next coupling."""
        c.abot_coupling_end_epoch(self._handle, score)

    def _stats(self) -> c.abot_coupling_stats:
        return self._handle.get(c.abot_coupling_get_stats, c.abot_coupling_stats)

    @property
    def blind(self) -> Any:
        """The numbers of the sensors that are left out. Assign numbers or a boolean mask."""
        return tuple(np.flatnonzero(copied(self._stats().blind, self._sensors)).tolist())

    @blind.setter
    def blind(self, sensors: ArrayLike | Set[int]) -> None:
        flags = np.zeros(self._sensors, np.uint8)
        flags[selection("blind", sensors, self._sensors)] = 1
        c.abot_coupling_set_blind(self._handle, flags, len(flags))

    @property
    def network(self) -> BooleanNetwork:
        """The network that the sensors and motors are coupled to."""
        return self._network

    @property
    def values(self) -> Bits:
        """The value of each of the network's nodes."""
        with self._handle.lock:  # which guards the state that it lends
            return _values_of(self._stats().state, len(self._network))

    @property
    def stats(self) -> CouplingStats:
        """The couplings, the best score and the counts."""
        with self._handle.lock:
            stats = self._stats()
            return CouplingStats(
                exploring=bool(stats.exploring),
                epochs=stats.epochs,
                adoptions=stats.adoptions,
                best_score=stats.best_score,
                best_nodes=copied(stats.best_nodes, self._sensors),
                trial_nodes=copied(stats.trial_nodes, self._sensors),
            )

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that would start another controller from the best coupling."""
        options = self._handle.get(c.abot_coupling_get_options, c.abot_coupling_options)
        plain = (
            *("sensor_count", "motor_count", "motor_off", "motor_on", "max_moves", "seed"),
            *("explore_epochs", "exploit_epochs", "reevaluation_weight", "initial_score"),
        )
        return {name: getattr(options, name) for name in plain} | {
            "threshold": copied(options.thresholds, self._sensors),
            "sensor_nodes": copied(options.sensor_nodes, self._sensors),
            "motor_nodes": copied(options.motor_nodes, self._motors),
        }

    def __repr__(self) -> str:
        stats = self.stats
        signals = f"{self._sensors} sensors and {self._motors} motors"
        return f"<Coupling of {signals}, {stats.epochs} epochs, best score {stats.best_score:.4g}>"
