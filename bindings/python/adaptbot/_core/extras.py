"""A behaviour's extras, from the forms in which users give them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from adaptbot._core.arrays import Array, converted
from adaptbot.errors import ArgumentError


def is_by_name(extras: Any) -> bool:
    """Whether it is a dictionary, or like one, as pandas' tables are."""
    return hasattr(extras, "keys")


def in_order(extras: Any, names: Sequence[str], *rows: int) -> Array:
    """Extras by name, or in the order of `names` already, with shape (*rows, names).

    One that is left out is NaN. An unknown name is refused, since it may be a misspelt one.
    """
    if extras is None and names:
        raise ArgumentError(f"the extras must be given too: {', '.join(names):.200}")
    if not is_by_name(extras):
        return converted("the extras", extras, (*rows, len(names)))
    table = np.full((*rows, len(names)), np.nan)
    columns = {name: column for column, name in enumerate(names)}
    for name, values in extras.items():
        if name not in columns:
            known = f"they are {', '.join(names):.200}" if names else "the space names none"
            raise ArgumentError(f"{name!r:.80} is not one of the extras: {known}")
        table[..., columns[name]] = converted(f"the extra {name!r}", values, rows)
    return table
