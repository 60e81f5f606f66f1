"""The benchmarks of Boolean networks."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Case, Timed, instruction_sets, run_c, within


def run_boolnet(folder: Path, work: str) -> Timed:
    """Follows our side of the same work, which leaves the network in the folder."""
    script = Path(__file__).with_name("boolnet.R")
    (folder / "answer").unlink()
    seconds = float(subprocess.check_output(["Rscript", script, work, folder]))
    return Timed(seconds, np.fromfile(folder / "answer"))


def cases(folder: Path) -> Iterator[Case]:
    ours, boolnet = partial(run_c, "rbn", folder), partial(run_boolnet, folder)
    for isa, suffix in instruction_sets().items():
        step = partial(ours, "step", isa)
        yield Case(f"rbn/step{suffix}", step, "plain C", partial(ours, "plain-step"), within())
        yield Case(f"rbn/step{suffix}", step, "BoolNet", partial(boolnet, "step"), within())
    search, theirs = partial(ours, "attractors"), partial(boolnet, "attractors")
    yield Case("rbn/attractors", search, "BoolNet", theirs, within())
