"""A candidate hormone controller, run for an evaluator that is another process."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from adaptbot._core.arrays import Array

HEARD = -1, 2
"""No rule of a genome hears a reading beyond these: its window is within 1 of [0, 1]."""


class Stepper:
    """A `Dialogue`. doc/reference/commands/evolve.md describes its lines."""

    def __init__(self, express: Callable[[Array], Any], parameters: Array) -> None:
        self._controller = express(parameters)
        self._first_levels = self._controller.levels

    def reply(self, line: bytes) -> bytes | None:
        """The commands for some readings, or the snapshot."""
        try:
            message = json.loads(line, parse_int=float)
        except (ValueError, RecursionError):
            return None  # whoever reads scores explains it
        match message:
            case {"score": _}:
                return None
            case {"readings": readings}:
                if message.get("reset"):
                    self._controller.levels = self._first_levels
                answer = {"commands": self._controller.step(self._checked(readings)).tolist()}
            case {"snapshot": True}:
                answer = {"snapshot": self._controller.to_bytes().hex()}
            case _:
                raise ValueError('it must be an object with "readings", "snapshot" or "score"')
        return f"{json.dumps(answer)}\n".encode()

    def _checked(self, readings: Any) -> list[float]:
        count = self._controller._options.sensor_count
        if not (isinstance(readings, list) and len(readings) == count):
            raise ValueError(f'"readings" must be a list of {count}, one for each sensor')
        if not all(isinstance(x, float) and HEARD[0] <= x <= HEARD[1] for x in readings):
            raise ValueError('"readings" must be numbers, scaled to lie from 0 to 1')
        return readings
