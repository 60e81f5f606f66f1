"""The parameters of a Bayesian optimisation: users' names and values, and the numbers C takes."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from adaptbot._c.bayesopt import abot_parameter_kind as Kind
from adaptbot._core.arrays import Array, converted
from adaptbot._core.ffi import integer, real
from adaptbot.errors import ArgumentError

LARGEST_WHOLE = 10**15


def _check_range(low: float, high: float, log: bool) -> None:
    if not (math.isfinite(low) and math.isfinite(high)):
        raise ArgumentError(f"low and high must be finite (got {low} and {high})")
    if low > high:
        raise ArgumentError(f"low must be at most high (got {low} and {high})")
    if log and low <= 0:
        raise ArgumentError(f"low must be positive on a log scale (got {low})")


@dataclass(frozen=True)
class Real:
    """A number from `low` to `high`. With `log`, each factor of ten gets as much attention."""

    low: float
    high: float
    log: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        _check_range(real("low", self.low), real("high", self.high), self.log)


@dataclass(frozen=True)
class Integer:
    """A whole number from `low` to `high`, both included. `log` is as in `Real`."""

    low: int
    high: int
    log: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        low = integer("low", self.low, -LARGEST_WHOLE, LARGEST_WHOLE)
        _check_range(low, integer("high", self.high, -LARGEST_WHOLE, LARGEST_WHOLE), self.log)


@dataclass(frozen=True, init=False)
class Categorical:
    """One of some choices, in no order: strings, numbers, Booleans or `None`."""

    choices: tuple[Any, ...]

    def __init__(self, choices: Iterable[Any]) -> None:
        # A set's order changes from run to run, and the trials would change with it.
        if isinstance(choices, str | bytes | set | frozenset):
            raise TypeError(f"choices must be a list (got {choices!r})")
        plain = tuple(each.item() if isinstance(each, np.generic) else each for each in choices)
        for each in plain:
            if each is not None and type(each) not in (str, int, float, bool):
                raise TypeError(
                    f"a choice must be a string, a number, a Boolean or None (got {each!r}):"
                    " choose among names, and look the objects up"
                )
        if not plain or len({each for each in plain if each == each}) < len(plain):
            raise ArgumentError(f"there must be choices, all different and none NaN (got {plain})")
        object.__setattr__(self, "choices", plain)


Parameter = Real | Integer | Categorical


def _parameter(label: str, given: Any) -> Parameter:
    if isinstance(given, Parameter):
        return given
    try:
        low, high = converted(label, given, (2,)).tolist()
    except ArgumentError:
        wanted = "a pair of bounds, a Real, an Integer or a Categorical"
        raise ArgumentError(f"{label} must be {wanted} (got {given!r})") from None
    try:
        return Real(low, high)
    except ArgumentError as cause:
        raise ArgumentError(f"{label}: {cause}") from None


def _kind(parameter: Parameter) -> Kind:
    if isinstance(parameter, Categorical):
        return Kind.CATEGORICAL
    if isinstance(parameter, Integer):
        return Kind.LOG_INTEGER if parameter.log else Kind.INTEGER
    return Kind.LOG if parameter.log else Kind.REAL


def _ends(parameter: Parameter) -> tuple[float, float]:
    if isinstance(parameter, Categorical):
        return 0, len(parameter.choices) - 1
    return parameter.low, parameter.high


def _plain_parameter(kind: int, low: float, high: float) -> Parameter:
    if kind == Kind.CATEGORICAL:
        return Categorical(range(int(low), int(high) + 1))
    if kind in (Kind.INTEGER, Kind.LOG_INTEGER):
        return Integer(int(low), int(high), log=kind == Kind.LOG_INTEGER)
    return Real(low, high, log=kind == Kind.LOG)


def for_c(space: Any) -> tuple[Array, list[int], str | None]:
    """The bounds, kinds and notes that C is given for what a user wrote."""
    names = list(space) if isinstance(space, Mapping) else None
    if names is None and not (
        isinstance(space, Sequence) and any(isinstance(each, Parameter) for each in space)
    ):
        return converted("bounds", space, (None, 2)), [], None
    if not all(isinstance(name, str) for name in names or ()):
        raise TypeError(f"the parameters' names must be strings (got {names})")
    parameters = [_parameter(f"bounds[{key!r}]", space[key]) for key in names or range(len(space))]
    kinds = [int(_kind(each)) for each in parameters]
    choices = [each.choices for each in parameters if isinstance(each, Categorical)]
    notes = json.dumps({"names": names, "choices": choices}) if names or choices else None
    bounds = np.array([_ends(each) for each in parameters], float).reshape(-1, 2)
    return bounds, kinds if any(kinds) else [], notes


class Domain:
    """Turns a trial's numbers into the user's values, and back."""

    def __init__(self, bounds: Array, kinds: Sequence[int], notes: bytes | None) -> None:
        self.lower: list[float] = bounds[:, 0].tolist()
        kinds = kinds or [Kind.REAL] * len(bounds)
        self.parameters = list(map(_plain_parameter, kinds, *bounds.T.tolist()))
        self.names: list[str] | None = None
        # A program in C may keep notes of any other kind.
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            self._read_notes(json.loads(notes or b""))
        self.is_array = not self.names and all(isinstance(p, Real) for p in self.parameters)

    def _read_notes(self, notes: Any) -> None:
        names, labelled = notes["names"], list(self.parameters)
        places = [i for i, each in enumerate(labelled) if isinstance(each, Categorical)]
        for place, choices in zip(places, notes["choices"], strict=True):
            labelled[place] = Categorical(choices)
        fits = list(map(_ends, labelled)) == list(map(_ends, self.parameters))
        if fits and (names is None or len({*map(str, names)}) == len(names) == len(labelled)):
            self.names, self.parameters = names and list(map(str, names)), labelled

    def named(self, items: Iterable[Any]) -> Any:
        """One item for each parameter, by name if they have names."""
        return dict(zip(self.names, items, strict=True)) if self.names else list(items)

    def values(self, numbers: Array) -> Any:
        """A trial's parameters as the user sees them."""
        if self.is_array:
            return numbers
        return self.named(self._value(i, each) for i, each in enumerate(numbers.tolist()))

    def _value(self, index: int, number: float) -> Any:
        parameter = self.parameters[index]
        if isinstance(parameter, Categorical):
            return parameter.choices[int(number - self.lower[index])]
        return int(number) if isinstance(parameter, Integer) else number

    def numbers(self, values: Any, *, within_bounds: bool) -> Array:
        """The numbers of one trial, given by name or in order."""
        if self.is_array:
            return converted("parameters", np.atleast_1d(values), (len(self.parameters),))
        if self.names and hasattr(values, "keys"):
            if set(values.keys()) != set(self.names):
                raise ArgumentError(f"parameters must be {self.names} (got {list(values.keys())})")
            values = [values[name] for name in self.names]
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            values = [values]
        values = list(values)
        if len(values) != len(self.parameters):
            raise ArgumentError(f"there must be {len(self.parameters)} parameters (got {values})")
        return np.array([self._number(i, each, within_bounds) for i, each in enumerate(values)])

    def _number(self, index: int, value: Any, within_bounds: bool) -> float:
        parameter = self.parameters[index]
        label = f"parameters[{(self.names[index] if self.names else index)!r}]"
        if isinstance(parameter, Categorical):
            if value not in parameter.choices:
                raise ArgumentError(f"{label} must be one of {parameter.choices} (got {value!r})")
            return self.lower[index] + parameter.choices.index(value)
        number = real(label, value)
        if within_bounds and not parameter.low <= number <= parameter.high:
            ends = f"{parameter.low} and {parameter.high}"
            raise ArgumentError(f"{label} must lie within {ends} (got {value})")
        if within_bounds and isinstance(parameter, Integer) and number % 1:
            raise ArgumentError(f"{label} must be a whole number (got {value})")
        return number

    def rows(self, trials: Any) -> Array:
        """The numbers of one trial or of many. A flat list is many if a trial is one value."""
        many = isinstance(trials, Iterable) and not isinstance(trials, str | Mapping)
        trials = list(trials) if many else [trials]
        is_flat = not any(isinstance(each, Mapping) or np.ndim(each) for each in trials)
        if trials and is_flat and len(self.parameters) > 1:
            trials = [trials]
        rows = [self.numbers(each, within_bounds=False) for each in trials]
        return np.reshape(rows, (-1, len(self.parameters)))
