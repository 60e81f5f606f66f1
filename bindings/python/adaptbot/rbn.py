"""Boolean networks: making them, running them and analysing them."""

from __future__ import annotations

import copy
import ctypes
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import rbn as c
from adaptbot._c.base import abot_isa
from adaptbot._core.arrays import Array, converted, indices, view
from adaptbot._core.ffi import Progress, filled, integer, text
from adaptbot._core.handle import Handle, Loaded, Owner, Path, checked
from adaptbot._core.progress import progress_bar
from adaptbot.base import Isa, Random, _drawing_from
from adaptbot.errors import ArgumentError, LimitError

__all__ = ["Attractor", "Attractors", "BooleanNetwork", "BooleanState", "critical_bias"]

Bits = NDArray[np.uint8]

Node = int | str
"""A node's number or its name."""

_MAX_STATES = 200_000
"""Chosen so that a SAT search finds out in about a second that there are more."""

_LOOKUPS_A_CALL = 20_000_000
"""Long runs are cut into calls of about this much work, so that Ctrl-C is seen."""


def critical_bias(in_degree: int) -> float:
    """The bias, from 0.5 up, at which random networks lie between order and chaos."""
    bias = ctypes.c_double()
    c.abot_rbn_critical_bias(in_degree, bias)
    return bias.value


class BooleanNetwork(Loaded):
    """The wiring and truth tables of a network, which never change. `BooleanState` runs it.

    Calling the class draws a random network. See also `from_tables` and `read_bnet`.

    Args:
        node_count: The number of nodes.
        in_degree: The number of distinct inputs of each node.
        bias: The chance that a table's entry is 1. See `critical_bias`.
        allow_self_inputs: Lets a node be drawn as one of its own inputs.
        output_count: This many nodes, from node 0, use `output_bias`. For a robot, set it to the
            number of motors.
        output_bias: The bias of those nodes.
        seed: The same seed and options give the same network anywhere.
        isa: The vector instructions to use. All give the same bits.
    """

    _destroy = c.abot_rbn_destroy
    _save, _save_file = c.abot_rbn_save, c.abot_rbn_save_file
    _load, _load_file = c.abot_rbn_load, c.abot_rbn_load_file

    def __init__(
        self,
        node_count: int = 500,
        in_degree: int = 3,
        *,
        bias: float = 0.79,
        allow_self_inputs: bool = False,
        output_count: int = 0,
        output_bias: float = 0.5,
        seed: int = 0,
        isa: Isa = "auto",
    ) -> None:
        options = filled(
            c.abot_rbn_options,
            c.abot_rbn_options_init,
            node_count=node_count,
            in_degree=in_degree,
            bias=bias,
            allow_self_inputs=bool(allow_self_inputs),
            output_count=output_count,
            output_bias=output_bias,
            seed=seed,
            isa=abot_isa.named("isa", isa),
        )
        self._handle = Handle(self._destroy).made_by(c.abot_rbn_create.interruptible, options)

    @classmethod
    def from_tables(
        cls,
        inputs: Iterable[ArrayLike],
        tables: Iterable[ArrayLike],
        names: Sequence[str] | None = None,
        *,
        isa: Isa = "auto",
    ) -> BooleanNetwork:
        """Makes a network from each node's input numbers and truth table.

        A table is in printed order, with the first input as the highest bit of the index: that of
        `a & !b` is `[0, 0, 1, 0]`.
        """
        rows = [converted(f"inputs[{i}]", row, (None,), np.uint32) for i, row in enumerate(inputs)]
        tables = list(tables)
        if not rows or len(tables) != len(rows):
            counts = f"{len(rows)} and {len(tables)}"
            raise ArgumentError(f"inputs and tables need one item for each node (got {counts})")
        for i, row in enumerate(rows):
            if len(row) > c.ABOT_RBN_MAX_IN_DEGREE:
                counts = f"got {len(row)}, expected {c.ABOT_RBN_MAX_IN_DEGREE}"
                raise LimitError(f"the length of inputs[{i}] is above its limit ({counts})")
        entries = [
            converted(f"tables[{i}]", table, (2 ** len(row),), np.uint8)
            for i, (row, table) in enumerate(zip(rows, tables, strict=True))
        ]
        given = c.abot_rbn_tables(
            node_count=len(rows),
            isa=abot_isa.named("isa", isa),
            in_degrees=np.array([len(row) for row in rows], np.uint32),
            input_count=sum(map(len, rows)),
            inputs=np.concatenate(rows),
            entry_count=sum(map(len, entries)),
            entries=np.concatenate(entries),
        )
        if names is not None:
            _check_ordered("names", names)
            if isinstance(names, str) or not all(isinstance(name, str) for name in names):
                raise TypeError("names must be a list of strings")
            if len(names) != len(rows) or len(set(names)) != len(rows):
                raise ArgumentError(f"names must be {len(rows)} different names")
            given.update(names=(ctypes.c_char_p * len(rows))(*(text("names", x) for x in names)))
        return cls._adopt(Handle(cls._destroy).made_by(c.abot_rbn_create_from_tables, given))

    @classmethod
    def parse_bnet(cls, rules: str) -> BooleanNetwork:
        """Makes a network from `.bnet` text: one `target, expression` a line."""
        if not isinstance(rules, str):
            raise TypeError(f"rules must be a string (got {type(rules).__name__})")
        data = text("rules", rules)
        parse = c.abot_rbn_parse_bnet.interruptible
        return cls._adopt(Handle(cls._destroy).made_by(parse, data, len(data)))

    @classmethod
    def read_bnet(cls, path: Path) -> BooleanNetwork:
        """Reads a `.bnet` file. Names without a rule come last, and keep their values."""
        read = c.abot_rbn_read_bnet.interruptible
        return cls._adopt(Handle(cls._destroy).made_by(read, os.fsencode(path)))

    def write_bnet(self, path: Path) -> None:
        """Writes a `.bnet` file, with the same dynamics but not always the same fingerprint."""
        c.abot_rbn_write_bnet.interruptible(self._handle, os.fsencode(path))

    @cached_property
    def _info(self) -> c.abot_rbn_info:
        return self._handle.get(c.abot_rbn_get_info, c.abot_rbn_info)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._names)}

    def __len__(self) -> int:
        return int(self._info.node_count)

    @property
    def fingerprint(self) -> int:
        """A hash of the inputs and tables, the same on every machine."""
        return int(self._info.fingerprint)

    @property
    def names(self) -> list[str]:
        """The nodes' names. A network that was given none has `x0`, `x1`, ..."""
        return self._names.copy()

    @cached_property
    def _names(self) -> list[str]:
        if c.abot_rbn_node_name(self._handle, 0) is None:
            return [f"x{node}" for node in range(len(self))]
        names = (c.abot_rbn_node_name(self._handle, node) for node in range(len(self)))
        return [name.decode(errors="surrogateescape") for name in names]

    def to_tables(self) -> tuple[list[NDArray[np.uint32]], list[Bits]]:
        """Each node's inputs and each node's table, as `from_tables` takes them.

        A `.bnet` rule of more than 24 inputs has no table, and raises `LimitError`.
        """
        degrees = np.empty(len(self), np.uint32)
        inputs = np.empty(self._info.input_count, np.uint32)
        entries = np.empty(self._info.entry_count, np.uint8)
        c.abot_rbn_get_tables(
            self._handle, degrees, len(degrees), inputs, len(inputs), entries, len(entries)
        )
        sizes = degrees[:-1].astype(np.int64)
        return np.split(inputs, sizes.cumsum()), np.split(entries, (2**sizes).cumsum())

    def _free_inputs(self) -> list[str]:
        """The names of the nodes that only copy themselves, as one without a rule does."""
        degrees = np.empty(len(self), np.uint32)
        inputs = np.empty(self._info.input_count, np.uint32)
        c.abot_rbn_get_tables(self._handle, degrees, len(degrees), inputs, len(inputs), None, 0)
        # Two steps tell a copy from a negation or a constant, without unpacking any wide table.
        low, high = BooleanState(self), BooleanState(self, np.ones(len(self), np.uint8))
        low.step()
        high.step()
        rows = np.split(inputs, degrees[:-1].cumsum())
        return [
            self._names[node]
            for node, row in enumerate(rows)
            if row.tolist() == [node] and low[node] < high[node]
        ]

    def _nodes(self, name: str, nodes: Iterable[Node] | Node) -> NDArray[np.uint32]:
        listed = [nodes] if isinstance(nodes, str) or not isinstance(nodes, Iterable) else nodes
        listed = list(listed)
        numbers = np.array([self._node(name, node) for node in listed], np.uint32)
        could_be_mask = len(listed) == len(self) and not any(isinstance(x, str) for x in listed)
        return indices(name, numbers, len(self)) if could_be_mask else numbers

    def _nodes_in_order(self, name: str, nodes: Iterable[Node] | Node) -> NDArray[np.uint32]:
        _check_ordered(name, nodes)
        return self._nodes(name, nodes)

    def _node(self, name: str, node: Node) -> int:
        if isinstance(node, bool | np.bool_):
            raise TypeError(f"{name} must be numbers or names, not a mask")
        if not isinstance(node, str):
            return integer(name, node, 0, len(self) - 1)
        if node not in self._numbers:
            raise ArgumentError(f"there is no node named {node!r}")
        return self._numbers[node]

    def sensitivity(self) -> float:
        """The exact mean number of nodes that differ one step after one node is flipped.

        Below 1 the network is ordered, and above 1 chaotic.
        """
        sensitivity = ctypes.c_double()
        c.abot_rbn_sensitivity.interruptible(self._handle, sensitivity)
        return sensitivity.value

    def derrida(self, max_flips: int | None = None) -> Array:
        """The exact mean number of nodes that differ one step after 0, 1, ... nodes are flipped."""
        last = len(self) if max_flips is None else integer("max_flips", max_flips, 0, len(self))
        distances = np.empty(last + 1)
        c.abot_rbn_derrida.interruptible(self._handle, distances, len(distances))
        return distances

    def attractors(
        self,
        *,
        progress: bool = False,
        method: Literal["auto", "exhaustive", "sat"] = "auto",
        max_states: int = _MAX_STATES,
    ) -> Attractors:
        """Every attractor under synchronous updates.

        Args:
            progress: Shows progress, if standard error is a terminal.
            method: "exhaustive" follows every state of up to 28 nodes, and counts the basins.
                "sat" takes any number of nodes, and counts none. "auto" is the first that can.
            max_states: A SAT search raises `LimitError` if its attractors have more states in all.
        """
        if method not in ("auto", "exhaustive", "sat"):
            raise ArgumentError(f'method must be "auto", "exhaustive" or "sat" (got {method!r})')
        max_states = integer("max_states", max_states, 1, c.ABOT_RBN_MAX_SOLVED_STATES)
        is_large = len(self) > c.ABOT_RBN_MAX_EXHAUSTIVE_NODES
        solves = method == "sat" or (method == "auto" and is_large)
        search = c.abot_rbn_attractors_solve if solves else c.abot_rbn_attractors_create
        limits = [max_states] if solves else []
        handle = Handle(c.abot_rbn_attractors_destroy)
        with _reporting(progress, " states", has_end=not solves) as report:
            handle.made_by(search.interruptible, self._handle, *limits, report, None)
        return Attractors(handle, len(self))

    def __repr__(self) -> str:
        return (
            f"<BooleanNetwork of {len(self)} nodes, up to {self._info.max_in_degree} inputs each>"
        )


@contextmanager
def _reporting(wanted: bool, unit: str, has_end: bool = True) -> Iterator[Progress]:
    if not wanted:
        yield Progress()
        return
    # With no end to show, the count may stand still for minutes, and only the clock shows life.
    shape = None if has_end else "{n:,}{unit} on attractors so far; looking for more [{elapsed}]"
    with progress_bar(True, None, unit, delay=0.5, miniters=0, bar_format=shape) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total if has_end else None
            bar.update(done - bar.n)

        yield Progress(report)


@dataclass(frozen=True, eq=False)
class Attractor:
    """A cycle of states."""

    length: int
    """The number of states on it; 1 for a fixed point."""
    basin: int | None
    """How many of all the states lead to it, its own included; None after a SAT search."""
    packed_states: NDArray[np.uint32]
    """Its states in the order visited, from the lowest. Bit i of each is node i.

    With more than 32 nodes each is a row of words, and node i is bit i % 32 of word i // 32.
    """
    node_count: int

    @property
    def states(self) -> Bits:
        """The same states, as a row of 0s and 1s each."""
        octets = self.packed_states.astype("<u4").view(np.uint8).reshape(self.length, -1)
        return np.unpackbits(octets, axis=1, count=self.node_count, bitorder="little")


class Attractors(Owner, Sequence[Attractor]):
    """What `BooleanNetwork.attractors` found: the largest basin first, or else the shortest."""

    def __init__(self, handle: Handle, node_count: int) -> None:
        self._handle, self._node_count = handle, node_count

    def __len__(self) -> int:
        return int(c.abot_rbn_attractors_count(self._handle))

    @overload
    def __getitem__(self, index: int) -> Attractor: ...
    @overload
    def __getitem__(self, index: slice) -> list[Attractor]: ...
    def __getitem__(self, index: int | slice) -> Attractor | list[Attractor]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        found = c.abot_rbn_attractor()
        c.abot_rbn_attractors_get(self._handle, chosen, found)
        words = (self._node_count + 31) // 32
        shape = (found.length,) if words == 1 else (found.length, words)
        states = view(self._handle, found.states, *shape)
        return Attractor(found.length, found.basin or None, states, self._node_count)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)

    def __repr__(self) -> str:
        counted = self[0].basin is not None
        shown = ", ".join(f"{each.length}{f'/{each.basin}' * counted}" for each in self[:8])
        return f"<Attractors of length{'/basin' * counted} {shown}{', ...' * (len(self) > 8)}>"


class BooleanState(Owner):
    """The values of a network's nodes. Wherever nodes are asked for, give numbers or names.

    Args:
        network: The network to run.
        values: A 0 or 1 for each node; by default, all 0.
    """

    def __init__(self, network: BooleanNetwork, values: ArrayLike | None = None) -> None:
        self._network = checked("network", network, BooleanNetwork)
        self._clamps: dict[Node, int] = {}
        self._handle = Handle(c.abot_rbn_state_destroy, network._handle)
        self._handle.made_by(c.abot_rbn_state_create, network._handle, 0, 0)
        if values is not None:
            self.values = values

    @property
    def network(self) -> BooleanNetwork:
        """The network that is run."""
        return self._network

    @property
    def values(self) -> Any:
        """Every node's value, as a read-only array. Assign a whole array, or use `set`."""
        return _values_of(self._handle, len(self._network))

    @values.setter
    def values(self, values: ArrayLike) -> None:
        values = converted("values", values, (len(self._network),), np.uint8)
        c.abot_rbn_state_set(self._handle, None, values, len(values))

    def __getitem__(self, node: Node) -> int:
        value = np.empty(1, np.uint8)
        c.abot_rbn_state_get(self._handle, self._network._nodes("node", [node]), value, 1)
        return int(value[0])

    def __iter__(self) -> Iterator[int]:
        return map(int, self.values)

    def _pairs(self, values: Mapping[Node, int]) -> tuple[NDArray[np.uint32], Bits]:
        if not isinstance(values, Mapping):
            raise TypeError(f"values must be a dict from nodes to 0 or 1 (got {values!r})")
        bits = converted("values", list(values.values()), (len(values),), np.uint8)
        return self._network._nodes("node", values), bits

    def set(self, values: Mapping[Node, int]) -> None:
        """Overwrites some nodes, until they are next updated. Clamped nodes ignore it."""
        c.abot_rbn_state_set(self._handle, *self._pairs(values), len(values))

    def clamp(self, values: Mapping[Node, int]) -> None:
        """Sets some nodes, and holds them there against updates and overwrites."""
        nodes, bits = self._pairs(values)
        c.abot_rbn_state_clamp(self._handle, nodes, bits, len(nodes))
        self._clamps.update(zip(nodes.tolist(), bits.tolist(), strict=True))

    def release(self, nodes: Iterable[Node] | Node | None = None) -> None:
        """Ends the clamps on some nodes, or on all."""
        numbers = self._network._nodes("nodes", self._clamps if nodes is None else nodes)
        c.abot_rbn_state_release(self._handle, numbers, len(numbers))
        for number in numbers.tolist():
            self._clamps.pop(number, None)

    def step(self, steps: int = 1) -> None:
        """Updates all the nodes at once, `steps` times."""
        effort = len(self._network) + self._network._info.input_count
        for part in _in_parts("steps", steps, effort):
            c.abot_rbn_state_step(self._handle, part)

    def update(self, nodes: Iterable[Node] | Node) -> None:
        """Updates some nodes one after another, so that each sees the changes before it."""
        numbers = self._network._nodes_in_order("nodes", nodes)
        c.abot_rbn_state_update(self._handle, numbers, len(numbers))

    def update_random(self, random: Random, updates: int = 1) -> None:
        """Updates one node, drawn from `random`, `updates` times."""
        with _drawing_from(random) as stream:
            for part in _in_parts("updates", updates, 10 + self._network._info.max_in_degree):
                c.abot_rbn_state_update_random(self._handle, stream, part)

    def settle(self, max_steps: int = 1_000_000, *, progress: bool = False) -> tuple[int, int]:
        """Steps to the attractor that this state reaches. Gives the steps taken and its length.

        If those add up to more than `max_steps`, it raises `LimitError` and changes nothing.
        """
        transient, length = ctypes.c_uint64(), ctypes.c_uint64()
        # Other threads run meanwhile, so the search gets a state of its own.
        walker = self.copy()
        with _reporting(progress, " steps") as report:
            settle = c.abot_rbn_state_settle.interruptible
            settle(walker._handle, max_steps, report, None, transient, length)
        self.values = walker.values
        return transient.value, length.value

    def copy(self) -> BooleanState:
        """Another state with the same values and clamps."""
        return copy.copy(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._network, self.values), dict(self._clamps)

    def __setstate__(self, clamps: Mapping[Node, int]) -> None:
        self.clamp(clamps)

    def __repr__(self) -> str:
        bits = "".join(map(str, self.values[:60]))
        return f"<BooleanState {bits}{'...' * (len(self._network) > 60)}>"


def _in_parts(name: str, count: int, effort: int) -> Iterator[int]:
    count, most = integer(name, count, 0, 2**63), 1 + _LOOKUPS_A_CALL // effort
    return (min(most, count - done) for done in range(0, count, most))


def _check_ordered(name: str, items: object) -> None:
    """A set of names has another order in each run, and a dict's values would be ignored."""
    if isinstance(items, set | frozenset | Mapping):
        raise TypeError(f"{name} must be listed in order, not as a {type(items).__name__}")


def _values_of(state: Any, node_count: int) -> Bits:
    values = np.empty(node_count, np.uint8)
    c.abot_rbn_state_get(state, None, values, node_count)
    values.flags.writeable = False  # writing to this copy would do nothing
    return values
