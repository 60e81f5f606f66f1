"""The benchmark of a Boolean-network robot's whole tick: sense, think and move."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Array, Case, instruction_sets, run_c


def same_journeys(ours: Array, theirs: Array) -> bool:
    """A reading within rounding of the threshold can send the odd robot another way."""
    return bool(np.mean(np.abs(ours - theirs).reshape(-1, 3).max(axis=1) < 1e-4) >= 0.98)


def cases(folder: Path) -> Iterator[Case]:
    run = partial(run_c, "tick", folder)
    for isa, suffix in instruction_sets().items():
        ours, plain = partial(run, "ours", isa), partial(run, "plain")
        yield Case(f"rbn/tick{suffix}", ours, "plain C", plain, same_journeys)
