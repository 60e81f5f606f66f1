"""Choosing a log's columns of numbers, and reading their cells."""

from __future__ import annotations

import contextlib
import fnmatch
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaptbot._c.signals import ABOT_SIGNALS_MAX_CHANNELS
from adaptbot._formats.table_header import Lacking
from adaptbot.errors import FormatError, LimitError

Values = NDArray[np.float32]

LARGEST = 1e15

_WORDS = dict.fromkeys(("", "na", "n/a", "#n/a", "null", "none"), math.nan) | {
    "true": 1,
    "false": 0,
}
_TO_PYTHON = str.maketrans({",": ".", "\N{MINUS SIGN}": "-"})
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def matches(name: str, pattern: str) -> bool:
    """In any letter case. Only `*` and `?` are wild, since names such as q[0] have brackets."""
    return fnmatch.fnmatchcase(name.casefold(), pattern.casefold().replace("[", "[[]"))


def matching(names: Sequence[str], pattern: str) -> list[str]:
    """The name that a pattern is; or else those that it matches, or else their parts."""
    if found := [name for name in names if name.casefold() == pattern.casefold()]:
        return found
    for ends in [""], [".*", "[*"]:
        forms = [start + pattern + end for start in ("", "/") for end in ends]
        if found := [name for name in names if name and any(matches(name, x) for x in forms)]:
            break
    return found


def choose(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """The names that match each pattern in turn."""
    chosen: dict[str, None] = {}
    for pattern in patterns:
        if not (found := matching(names, pattern)):
            raise Lacking(f"no column matches {pattern!r}")
        chosen |= dict.fromkeys(found)
    if len(chosen) > ABOT_SIGNALS_MAX_CHANNELS:
        raise LimitError(f"{len(chosen)} columns match; the limit is {ABOT_SIGNALS_MAX_CHANNELS}")
    return list(chosen)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Gives each item of a JSON list or object a name, such as position[2] or imu.x."""
    flat, waiting = {}, list(record.items())[::-1]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, list):
            waiting += [(f"{name}[{i}]", item) for i, item in enumerate(value)][::-1]
        elif isinstance(value, dict):
            waiting += [(f"{name}.{key}", item) for key, item in value.items()][::-1]
        else:
            flat[name] = value
    return flat


def narrowed(names: Sequence[str], values: NDArray[np.float64]) -> Values:
    """Rows as `signals` takes them."""
    for row, column in np.argwhere(np.abs(values) > LARGEST)[:1]:
        raise FormatError(
            f"column {names[column]!r:.60} has {values[row, column]:g}, which is beyond 1e15"
        )
    return values.astype(np.float32)


class Numbers:
    """Reads cells, and remembers whether the log has shown a decimal comma."""

    def __init__(self, decimal_comma: bool) -> None:
        self._decimal_comma = decimal_comma

    def values(self, names: Sequence[str], columns: list[list[Any]]) -> Values:
        """A row for each row, with NaN for a blank."""
        cells = [self._column(*pair, columns) for pair in zip(names, columns, strict=True)]
        return narrowed(names, np.column_stack(cells))

    def _column(self, name: str, cells: list[Any], block: list[list[Any]]) -> NDArray[np.float64]:
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            return np.fromiter(map(float, cells), float, len(cells))
        texts = list(map(_text, cells))
        doubtful = next(filter(_THOUSANDS.fullmatch, texts), None)
        if doubtful and not self._decimal_comma:
            others = (str(cell) for column in block for cell in column)
            if not any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in others):
                raise FormatError(
                    f"column {name!r:.60} has {doubtful!r}, which could have a thousands comma: "
                    "remove it, or give --decimal-comma"
                )
            self._decimal_comma = True
        return np.array([_number(name, text) for text in texts], float)


def is_number(cell: Any) -> bool:
    """Whether a cell is a number or a blank."""
    with contextlib.suppress(FormatError):
        return not abs(_number("", _text(cell))) > LARGEST
    return False


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip().casefold()


def _number(name: str, text: str) -> float:
    try:
        return _WORDS[text] if text in _WORDS else float(text.translate(_TO_PYTHON))
    except ValueError:
        raise FormatError(f"column {name!r:.60} has {text!r:.40}, which is not a number") from None
