"""The benchmarks of a hormone controller's step, with 15 hormones and 60 rules."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Case, instruction_sets, run_c, within


def cases(folder: Path) -> Iterator[Case]:
    def case(name: str, compartments: int, isa: str = "auto") -> Case:
        ours = partial(run_c, "ahhs", folder, f"ours{compartments}", isa)
        plain = partial(run_c, "ahhs", folder, f"plain{compartments}")
        return Case(name, ours, "plain C", plain, within(absolute=1e-4))

    for isa, suffix in instruction_sets().items():
        yield case(f"ahhs/step{suffix}", 3, isa)
    for compartments in 100, 10_000:
        yield case(f"ahhs/row-{compartments}", compartments)
