"""The benchmark of one update of a monitor and its model: a change, or the same symbol again."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Case, run_c, within


def cases(folder: Path) -> Iterator[Case]:
    for name, work in ("amm/update", "change"), ("amm/update-repeat", "repeat"):
        ours, plain = (
            partial(run_c, "amm", folder, f"{side}-{work}") for side in ("ours", "plain")
        )
        yield Case(name, ours, "first-order counter", plain, within(relative=1e-9))
