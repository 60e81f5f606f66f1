"""Times libadaptbot beside its peers on the same work, and checks that the answers agree."""

import argparse
import csv
import importlib
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Case

ROUNDS = 9


def cases(folder: Path) -> Iterator[Case]:
    for path in sorted(Path(__file__).parent.glob("*_cases.py")):
        yield from importlib.import_module(path.stem).cases(folder)


def measure(case: Case) -> list[str]:
    """Alternates the two sides, so that a drifting machine slows both alike."""
    rounds = [(case.ours(), case.peer()) for _ in range(ROUNDS)]
    if not all(case.agree(ours.answer, peer.answer) for ours, peer in rounds):
        sys.exit(f"{case.name}: the answers differ from those of {case.peer_name}")
    ours, peer = (1e6 * statistics.median(pair[side].seconds for pair in rounds) for side in (0, 1))
    return [case.name, f"{ours:.6g}", f"{peer:.6g}", "us", case.peer_name, f"{peer / ours:.4g}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    parser.add_argument("prefix", nargs="?", default="", help="run only the cases that start so")
    parser.add_argument("--out", type=Path, help="write the table there too, as CSV")
    arguments = parser.parse_args()
    if arguments.out and not arguments.out.parent.is_dir():
        parser.error(f"there is no folder {arguments.out.parent}")

    rows = [["case", "ours", "peer", "unit", "peer_name", "ratio"]]
    with tempfile.TemporaryDirectory() as folder:
        chosen = [case for case in cases(Path(folder)) if case.name.startswith(arguments.prefix)]
        if not chosen:
            parser.error(f"no case starts with {arguments.prefix}")
        print(*rows[0], sep=",")
        for case in chosen:
            rows.append(measure(case))
            print(*rows[-1], sep=",", flush=True)
    if arguments.out:
        with arguments.out.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
