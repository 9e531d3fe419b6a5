"""Times wide tables, stories that many agents fail and levels full of entities, each at one and
ten times the size.

    cargo build --profile dist --bin playproof
    python3 benchmarks/growth.py

Needs Linux. Each figure is the median CPU time of the rounds, and includes writing the report.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ratio import ratio

MOST_TIMES = 12
MOST_MEGABYTES = 150
FEATURE = "Feature: f\nScenario: s\nWhen it sees fire\nThen never it believes fear is 2\n"
HALL = """
game lab(level = "hall.csv")
property "off" for b in entities("button"): always not b.on
test "covered" (budget = 1000000) { explore() }
"""

# Writes the files of one size into a folder, and gives the arguments and the exit status.
Work = Callable[[Path, int], tuple[list[str], int]]


def wide_table(folder: Path, columns: int) -> tuple[list[str], int]:
    """One row, of which a property reads each column."""
    names = [f"c{number}" for number in range(columns)]
    (folder / "t.csv").write_text(",".join(names) + "\n" + ",".join("1" * columns) + "\n")
    (folder / "p.play").write_text("".join(f'property "{it}": always {it} > 0\n' for it in names))
    return ["check", "p.play", "t.csv"], 0


def failing_agents(folder: Path, agents: int) -> tuple[list[str], int]:
    (folder / "s.feature").write_text(FEATURE)
    with (folder / "s.log").open("w") as log:
        for step, details in enumerate(["saw fire", "believes fear=2"]):
            log.writelines(f"{step}|0|Resident|{agent}|{details}\n" for agent in range(agents))
    return ["check", "s.feature", "s.log"], 1


def many_entities(folder: Path, buttons: int) -> tuple[list[str], int]:
    """A hall with a button on every other tile of every other row, and a property of each."""
    side = 2 * math.isqrt(buttons) + 1
    rows = [
        ["f:b^" + f"b{x}_{z}" if x % 2 and z % 2 else "f" for x in range(side)] for z in range(side)
    ]
    rows[0][0] = "f:a^agent1"
    walled = [["w"] * (side + 2), *(["w", *row, "w"] for row in rows), ["w"] * (side + 2)]
    (folder / "hall.csv").write_text("|" + "\n".join(",".join(row) for row in walled) + "\n")
    (folder / "p.play").write_text(HALL)
    return ["run", "p.play"], 0


def cost(binary: Path, work: Work, size: int, rounds: int) -> tuple[float, float]:
    """The CPU seconds and peak megabytes."""
    seconds, peak = [], 0.0
    with tempfile.TemporaryDirectory() as folder:
        arguments, status = work(Path(folder), size)
        command = [str(binary.resolve()), *arguments, "--json"]
        for _ in range(rounds):
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
            _, ending, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(ending) != status:
                sys.exit(f"this should have ended with status {status}: {command}")
            seconds.append(usage.ru_utime + usage.ru_stime)
            peak = max(peak, usage.ru_maxrss / 1024)
    return statistics.median(seconds), peak


def main() -> int:
    parser = argparse.ArgumentParser(description="Times work at one and ten times a size.")
    default = Path(__file__).parent.parent / "target/dist/playproof"
    parser.add_argument("--binary", type=Path, default=default)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    is_met = True
    cases: list[tuple[str, Work, int]] = [
        ("columns", wide_table, 2_000),
        ("failing agents", failing_agents, 10_000),
        ("entities", many_entities, 576),
    ]
    for noun, work, size in cases:
        (small, _), (large, peak) = (
            cost(args.binary, work, size * times, args.rounds) for times in (1, 10)
        )
        what = f"checking {10 * size:,} {noun}"
        is_met &= ratio(what, large, (f"{size:,}", small), "s", at_most=MOST_TIMES)
        if work is failing_agents:
            limit = ("the limit", MOST_MEGABYTES)
            is_met &= ratio(f"memory for {what}", peak, limit, "MB", at_most=1)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
