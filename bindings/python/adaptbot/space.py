"""What a map's columns are."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adaptbot._c import map as c
from adaptbot._core.arrays import Array, converted, copied
from adaptbot._core.ffi import integer, text
from adaptbot.errors import ArgumentError


class Space:
    """The parameters, descriptors and score of a map or a search. It never changes.

    Give whatever is known. A search needs `descriptor_ranges`, and `bins` unless it has centroids.

    Args:
        parameter_bounds: A (least, greatest) pair for each parameter.
        descriptor_ranges: A (beginning, end) pair for each descriptor.
        bins: The grid's cells along each range, or one number for them all.
        parameter_names: A name for each parameter.
        descriptor_names: A name for each descriptor.
        score_name: A name for the score, best with its unit.
        parameter_count: Needed only where neither bounds nor names tell it.
        descriptor_count: Likewise.
        extra_names: Further numbers that each behaviour carries, such as the energy that it takes:
            pyribs' `extra_fields`.
    """

    parameter_count: int
    descriptor_count: int
    parameter_bounds: Array | None
    descriptor_ranges: Array | None
    bins: tuple[int, ...] | None
    parameter_names: tuple[str, ...] | None
    descriptor_names: tuple[str, ...] | None
    score_name: str | None
    extra_names: tuple[str, ...] = ()

    def __init__(
        self,
        *,
        parameter_bounds: ArrayLike | None = None,
        descriptor_ranges: ArrayLike | None = None,
        bins: int | Sequence[int] | NDArray[Any] | None = None,
        parameter_names: Sequence[str] | None = None,
        descriptor_names: Sequence[str] | None = None,
        score_name: str | None = None,
        parameter_count: int | None = None,
        descriptor_count: int | None = None,
        extra_names: Sequence[str] = (),
    ) -> None:
        if vars(self):  # a map sizes its views by its space
            raise TypeError("this Space is initialised already: make another")
        parameters, bounds, parameter_names = _columns(
            "parameter", "parameter_bounds", parameter_count, parameter_bounds, parameter_names
        )
        descriptors, ranges, descriptor_names = _columns(
            "descriptor", "descriptor_ranges", descriptor_count, descriptor_ranges, descriptor_names
        )
        grid = None
        if bins is not None:
            each = np.broadcast_to(bins, descriptors) if np.ndim(bins) == 0 else bins
            grid = tuple(converted("bins", each, (descriptors,), np.uint32).tolist())
        self.__dict__.update(
            parameter_count=parameters,
            descriptor_count=descriptors,
            parameter_bounds=bounds,
            descriptor_ranges=ranges,
            bins=grid,
            parameter_names=parameter_names,
            descriptor_names=descriptor_names,
            score_name=score_name,
            extra_names=_names("extra_names", extra_names),
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Space never changes: make another")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Space) and all(
            np.array_equal(getattr(self, name), getattr(other, name))
            for name in vars(self) | vars(other)
        )

    def __hash__(self) -> int:
        return hash((self.parameter_count, self.descriptor_count, self.bins))

    def __repr__(self) -> str:
        grid = f" in {' x '.join(map(str, self.bins))} cells" if self.bins else ""
        counts = f"{self.parameter_count} parameters, {self.descriptor_count} descriptors"
        return f"<Space of {counts}{grid}>"

    def _to_c(self) -> c.abot_space:
        space = c.abot_space(
            parameter_count=self.parameter_count,
            descriptor_count=self.descriptor_count,
            parameter_names=_names_to_c("parameter_names", self.parameter_names),
            descriptor_names=_names_to_c("descriptor_names", self.descriptor_names),
            score_name=self.score_name,
            extra_count=len(self.extra_names),
            extra_names=_names_to_c("extra_names", self.extra_names or None),
        )
        if self.parameter_bounds is not None:
            space.parameter_lower, space.parameter_upper = self.parameter_bounds.T.copy()
        if self.descriptor_ranges is not None:
            space.descriptor_lower, space.descriptor_upper = self.descriptor_ranges.T.copy()
        if self.bins is not None:
            space.bins = np.array(self.bins, np.uint32)
        return space

    @classmethod
    def _from_c(cls, space: c.abot_space) -> Space:
        parameters, descriptors = space.parameter_count, space.descriptor_count

        def pairs(lower: Any, upper: Any, count: int) -> Array | None:
            return np.column_stack([copied(lower, count), copied(upper, count)]) if lower else None

        def names(pointer: Any, count: int) -> list[str] | None:
            return [_decoded(name) for name in pointer[:count]] if pointer else None

        return cls(
            parameter_count=parameters,
            descriptor_count=descriptors,
            parameter_bounds=pairs(space.parameter_lower, space.parameter_upper, parameters),
            descriptor_ranges=pairs(space.descriptor_lower, space.descriptor_upper, descriptors),
            bins=space.bins[:descriptors] if space.bins else None,
            parameter_names=names(space.parameter_names, parameters),
            descriptor_names=names(space.descriptor_names, descriptors),
            score_name=None if space.score_name is None else _decoded(space.score_name),
            extra_names=names(space.extra_names, space.extra_count) or (),
        )


def _columns(
    kind: str, pairs_name: str, count: int | None, pairs: ArrayLike | None, names: Any
) -> tuple[int, Array | None, tuple[str, ...] | None]:
    """The count, pairs and names of one kind of column, once they are seen to agree."""
    if count is not None:
        count = integer(f"{kind}_count", count, 0, 2**32 - 1)
    if names is not None:
        names = _names(f"{kind}_names", names)
        if count not in (None, len(names)):
            raise ArgumentError(f"{kind}_names must have {count} names (got {len(names)})")
        count, names = len(names), names or None
    frozen = None
    if pairs is not None:
        frozen = converted(pairs_name, pairs, (count, 2)).copy()
        frozen.flags.writeable = False
        count = len(frozen)
    if count is None:
        raise TypeError(f"Space needs {pairs_name}, {kind}_names or {kind}_count")
    return count, frozen, names


def _names(option: str, names: Any) -> tuple[str, ...]:
    listed = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else None
    if listed is None or not all(isinstance(name, str) for name in listed):
        raise TypeError(f"{option} must be a list of strings (got {names!r})")
    return listed


def _names_to_c(option: str, names: tuple[str, ...] | None) -> Any:
    return names and (ctypes.c_char_p * len(names))(*(text(option, name) for name in names))


def _decoded(name: bytes) -> str:
    return name.decode(errors="surrogateescape")
