"""The picture of examples/survivor."""

import subprocess
from pathlib import Path

import pytest

import adaptbot as ab

EXAMPLE = Path(ab.__file__).parents[2] / "examples" / "survivor"


@pytest.mark.skipif(not EXAMPLE.exists(), reason="the examples were not built")
def test_the_life_is_drawn_around_its_fault():
    subprocess.run([EXAMPLE, "--evaluations", "64", "--lives", "1", "--out", "out"], check=True)
    deaths, needs, path = ab.plot.results_figure("out").axes
    assert [bar.get_width() for bar in deaths.containers[0]][-1] == 1  # a seized wheel kills
    *_, fault = needs.lines
    assert fault.get_xdata()[0] == pytest.approx(900, abs=0.3)
    assert len(path.patches) == 2 + 8
