"""Lists what users may rely on, one fact a line, and compares it with the record.

A fact is `OWNER: STATEMENT`. Every recorded fact must still hold. New facts are welcome, except
that an owner in the record may not come to need something more.
"""

import argparse
import sys
from pathlib import Path

from c_facts import c_facts
from flag_facts import command_facts, example_facts
from python_facts import python_facts

RECORDED = Path(__file__).parent / "recorded"


def breaks(recorded: set[str], present: set[str]) -> list[str]:
    owners = {fact.partition(": ")[0] for fact in recorded}
    lost = {fact for fact in recorded - present if ": needs " not in fact}
    demanded = {
        fact
        for fact in present - recorded
        if ": needs " in fact and fact.partition(": ")[0] in owners
    }
    return [f"no longer so: {fact}" for fact in sorted(lost)] + [
        f"newly so: {fact}" for fact in sorted(demanded)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="replace the record")
    parser.add_argument("build", type=Path, help="the build folder")
    arguments = parser.parse_args()

    surfaces = {
        "c.txt": c_facts(),
        "python.txt": python_facts(),
        "command-line.txt": command_facts(),
        "examples.txt": example_facts(arguments.build.resolve() / "examples"),
    }
    problems = []
    for name, facts in surfaces.items():
        if arguments.record:
            (RECORDED / name).write_text("".join(f"{fact}\n" for fact in sorted(set(facts))))
        else:
            recorded = set((RECORDED / name).read_text().splitlines())
            problems += [f"{name}: {problem}" for problem in breaks(recorded, set(facts))]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
