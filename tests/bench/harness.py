"""What every benchmark is made of. Each `*_cases.py` gives a function `cases(folder)`."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

BUILD = Path(__file__).resolve().parents[2] / "build"


class Timed(NamedTuple):
    """The seconds that one unit of work took, and what it gave."""

    seconds: float
    answer: Array


@dataclass(frozen=True)
class Case:
    name: str
    ours: Callable[[], Timed]
    peer_name: str
    peer: Callable[[], Timed]
    agree: Callable[[Array, Array], bool]


def within(absolute: float = 0, relative: float = 0) -> Callable[[Array, Array], bool]:
    return lambda a, b: a.shape == b.shape and np.allclose(a, b, rtol=relative, atol=absolute)


def run_c(program: str, folder: Path, work: str, isa: str = "auto") -> Timed:
    """Runs a program built on harness.c."""
    seconds = float(subprocess.check_output([BUILD / "tests/bench" / program, work, isa, folder]))
    return Timed(seconds, np.fromfile(folder / "answer"))


def instruction_sets() -> dict[str, str]:
    """This processor's instruction sets, the best first, each with its suffix to a case's name."""
    *others, best = subprocess.check_output([BUILD / "tests/bench/recovery"], text=True).split()
    return {best: ""} | {isa: f"@{isa}" for isa in others}
