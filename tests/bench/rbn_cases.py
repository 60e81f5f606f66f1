"""The benchmarks of Boolean networks."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import BUILD, Array, Case, Timed, instruction_sets, run_c, within

from adaptbot.rbn import BooleanNetwork

MODELS = BUILD.parents[1] / "shared/data/bnet"
LARGE = "calzone_cellfate", "remy_tumorigenesis", "grieco_mapk", "zhang_tlgl"


def run_boolnet(folder: Path, work: str) -> Timed:
    """Follows our side of the same work, which leaves the network in the folder."""
    script = Path(__file__).with_name("boolnet.R")
    (folder / "answer").unlink(missing_ok=True)
    seconds = float(subprocess.check_output(["Rscript", script, work, folder]))
    return Timed(seconds, np.fromfile(folder / "answer"))


def transitions(rows: Array, names: list[str]) -> Array:
    """Rows of a state and the next, in an order that depends on neither side."""
    pairs = rows.reshape(-1, 2, len(names))[:, :, np.argsort(names)]
    return np.unique(pairs.reshape(len(pairs), -1), axis=0)


def solve(model: Path) -> Timed:
    network = BooleanNetwork.read_bnet(model)
    start = time.perf_counter()
    attractors = network.attractors(method="sat")
    seconds = time.perf_counter() - start
    rows = [np.hstack([each.states, np.roll(each.states, -1, axis=0)]) for each in attractors]
    return Timed(seconds, transitions(np.vstack(rows).astype(float), network.names))


def solve_with_boolnet(folder: Path, model: Path) -> Timed:
    # BoolNet needs the header first, and some of the models have none.
    rules = [line for line in model.read_text().splitlines() if not line.startswith("targets")]
    (folder / "large.bnet").write_text("\n".join(["targets, factors", *rules, ""]))
    seconds, rows = run_boolnet(folder, "large")
    return Timed(seconds, transitions(rows, (folder / "names").read_text().split()))


def cases(folder: Path) -> Iterator[Case]:
    ours, boolnet = partial(run_c, "rbn", folder), partial(run_boolnet, folder)
    for isa, suffix in instruction_sets().items():
        step = partial(ours, "step", isa)
        yield Case(f"rbn/step{suffix}", step, "plain C", partial(ours, "plain-step"), within())
        yield Case(f"rbn/step{suffix}", step, "BoolNet", partial(boolnet, "step"), within())
    search, theirs = partial(ours, "attractors"), partial(boolnet, "attractors")
    yield Case("rbn/attractors", search, "BoolNet", theirs, within())
    for name in LARGE:
        if (model := MODELS / f"{name}.bnet").exists():
            peer, theirs = f"BoolNet on {name}", partial(solve_with_boolnet, folder, model)
            yield Case("rbn/attractors-large", partial(solve, model), peer, theirs, within())
