"""The quick path of `Elites.ask` and `tell`, where a batch may take C only microseconds."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from adaptbot._c import elites as c
from adaptbot._core.arrays import Array, converted
from adaptbot._core.extras import in_order
from adaptbot._core.handle import Handle
from adaptbot.errors import StateError

_FLOAT = np.dtype(np.float64)


class _Room:
    """Memory for one batch. Reusing it spares the page faults of a fresh array."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.numbers = (ctypes.c_double * (shape[0] * shape[1]))()
        self.view = memoryview(self.numbers).cast("B").cast("d", shape).toreadonly()
        # Every slice of the array that we lent refers to it, and so keeps it alive.
        self.lent: Callable[[], object] = lambda: None


class _Asked(threading.local):
    first: int | None = None


class Batches:
    """One handle's batches, which C makes and reads in our memory. The handle must keep this."""

    def __init__(
        self,
        shape: tuple[int, int],
        descriptor_count: int,
        extra_names: tuple[str, ...],
        first: int,
    ) -> None:
        self._shape = shape
        # Copying results here is quicker than asking where the caller's lie.
        self._scores, self._descriptors = np.empty(shape[0]), np.empty((shape[0], descriptor_count))
        self._extra_names, self._extras = extra_names, np.empty((shape[0], len(extra_names)))
        self._results = (
            ctypes.c_void_p(self._scores.ctypes.data),
            ctypes.c_void_p(self._descriptors.ctypes.data),
            ctypes.c_void_p(self._extras.ctypes.data),
            ctypes.c_size_t(shape[0]),
        )
        self._batch = c.abot_batch(first=first)
        self._length = ctypes.c_size_t(shape[0] * shape[1])
        self._to_batch = ctypes.byref(self._batch)
        self._rooms: list[_Room] = []
        self._asked = _Asked()
        # These give only a status. A failure changes nothing, so it is repeated to explain it.
        self._ask, self._tell = c.abot_elites_ask_into.bare, c.abot_elites_tell_with_extras.bare

    def ask(self, handle: Handle) -> Array:
        """The batch, in a room that no array of the caller's shows."""
        with handle.lock:
            rooms = self._rooms
            for room in rooms:
                if room.lent() is None:
                    break
            else:
                rooms.append(room := _Room(self._shape))
            if self._ask(handle, room.numbers, self._length, self._to_batch, None):
                c.abot_elites_ask_into(handle, room.numbers, len(room.numbers), self._batch)
            if len(rooms) > 2:  # only now has C let go of the others
                self._rooms = [rooms[-2], room]
            candidates = np.asarray(room.view)
            room.lent = weakref.ref(candidates)
            self._asked.first = self._batch.first
        return candidates

    @property
    def first(self) -> int | None:
        """Of the batch that this thread has asked for, and not told."""
        return self._asked.first

    def tell(
        self, handle: Handle, scores: Any, descriptors: Any, extras: Any, first: int | None = None
    ) -> None:
        """Passes on the results of the batch from `first`, which C refuses if it is stale."""
        if first is None and (first := self._asked.first) is None:
            first = self._batch.first  # another thread has asked, and handed the batch over
        scores = _numbers("scores", scores, self._scores.shape)
        descriptors = _numbers("descriptors", descriptors, self._descriptors.shape)
        if extras is not None or self._extra_names:
            extras = in_order(extras, self._extra_names, len(scores))
        with handle.lock:
            self._scores[...], self._descriptors[...] = scores, descriptors
            if self._extra_names:
                self._extras[...] = extras
            if self._tell(handle, ctypes.c_uint64(first), *self._results, None):
                if first != self._batch.first:
                    raise StateError("these results are of a batch that has been told already")
                results = self._scores, self._descriptors, self._extras
                c.abot_elites_tell_with_extras(handle, first, *results, len(scores))
        self._asked.first = None


def _numbers(name: str, values: Any, shape: tuple[int, ...]) -> Array:
    is_ready = type(values) is np.ndarray and values.shape == shape and values.dtype is _FLOAT
    return values if is_ready else converted(name, values, shape)
