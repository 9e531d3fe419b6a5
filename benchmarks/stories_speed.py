"""Times nine stories on an evacuation log beside mawk, and says whether the targets hold.

    cargo build --profile dist --bin playproof --example evacuation
    python3 benchmarks/stories_speed.py

Needs Linux with mawk, and about 1 GB of temporary space. Each figure is the least CPU time of the
rounds. Some agents break the stories, so Playproof's includes reading the log again for the report.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ratio import ratio

ROOT = Path(__file__).resolve().parent.parent
# The fire's start gives each agent about 500 lines, or about 60.
LONG, SHORT = 33_500, 1_000


def cost(command: list[str | Path], output: Path, status: int) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one run."""
    with output.open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"{command[0]} ended with status {os.waitstatus_to_exitcode(ending)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description="Times stories beside mawk.")
    parser.add_argument("--agents", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    built = ROOT / "target/dist"
    peaks = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log, results = folder / "town.log", folder / "results.json"
        check: list[str | Path] = [built / "playproof", "check", "--json", "--out", folder]
        check += [ROOT / "examples/evacuation", log]
        count: list[str | Path] = ["mawk", "-F|", "{n[$4]++}", log]
        for fire_at in SHORT, LONG:
            town = ["--agents", str(args.agents), "--fire-at", str(fire_at), "--careless", "0.01"]
            cost([built / "examples/evacuation", *town], log, 0)
            rounds = [
                (cost(count, results, 0), cost(check, results, 1)) for _ in range(args.rounds)
            ]
            (mawk, _), (seconds, peak) = (min(costs) for costs in zip(*rounds, strict=True))
            lines = json.loads(results.read_text())["stories"]["logs"][0]["records"]
            print(
                f"{lines:>10,} lines, {args.agents:,} agents: {seconds:.2f} s and {peak:.0f} MB; "
                f"mawk {mawk:.2f} s; ratio {seconds / mawk:.2f}"
            )
            peaks.append(peak)
    is_fast = ratio("nine stories on a long log", seconds, ("mawk", mawk), "s", at_most=2)
    is_flat = ratio("stories' memory", peaks[1], ("a short log", peaks[0]), "MB", at_most=1.25)
    return 0 if is_fast and is_flat else 1


if __name__ == "__main__":
    sys.exit(main())
