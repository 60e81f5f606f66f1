"""The benchmark of one step of action selection, for the paper's architecture and larger ones."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Case, Timed, run_c, within


def run(folder: Path, side: str, variables: int, churn: float) -> Timed:
    np.array([variables, churn], float).tofile(folder / "settings")
    return run_c("motivation", folder, side)


def cases(folder: Path) -> Iterator[Case]:
    for churn, ending in (0.1, ""), (1, "-churning"):
        for variables, size in (4, ""), (16, "-16"), (32, "-32"), (64, "-64"):
            ours, plain = (partial(run, folder, s, variables, churn) for s in ("ours", "plain"))
            name = f"motivation/step{size}{ending}"
            yield Case(name, ours, "plain C", plain, within(relative=1e-8))
