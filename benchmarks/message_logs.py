"""Times the cleaners' oracles on long logs of messages, beside Python's parsing of the same lines.

Usage: python3 benchmarks/message_logs.py

Each figure is the median of three rounds.
"""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ratio import ratio
from stories_speed import ROOT, cost

PLAYPROOF = os.environ.get("PLAYPROOF", str(ROOT / "target/dist/playproof"))
ORACLES = """
ontology "cleaners.ttl"
protocol "fipa-request" (within = {within}) {{ content request: Move }}
forbid deadlock(within = 8)
forbid flood(messages = 12)
"""
PARSE = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"


def rows(count: int, at_once: int) -> Iterator[dict[str, object]]:
    """Each step opens one conversation, and ends the one that was opened `at_once` steps before."""
    for step in range(count // 2):
        for number, is_request in (step, True), (step - at_once, False):
            pair = [f"operator{number % 50}", f"robot{number % 200}"]
            sender, receiver = pair if is_request else reversed(pair)
            if number >= 0:
                yield {
                    "step": step,
                    "sender": sender,
                    "receiver": receiver,
                    "performative": "request" if is_request else "inform",
                    "conversation": f"c{number}",
                    "protocol": "fipa-request",
                    "content": {"type": "Move", "x": number % 8, "z": 1} if is_request else None,
                }


def measure(folder: Path, count: int, at_once: int) -> tuple[float, float, float]:
    """Playproof's CPU seconds and megabytes, and Python's seconds."""
    log, oracles, output = folder / "log.jsonl", folder / "oracles.play", folder / "output"
    oracles.write_text(ORACLES.format(within=at_once + 5))
    with log.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows(count, at_once))
    check: list[str | Path] = [PLAYPROOF, "check", oracles, log, "--out", folder]
    rounds = [
        (*cost(check, output, 0), cost([sys.executable, "-c", PARSE, log], output, 0)[0])
        for _ in range(3)
    ]
    seconds, peak, python = map(statistics.median, zip(*rounds, strict=True))
    print(f"{count:>9,} messages, {at_once:>6,} open: {seconds:.2f} s and {peak:.0f} MB")
    return seconds, peak, python


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cleaners.ttl").write_text((ROOT / "examples/cleaners/cleaners.ttl").read_text())
        _, short_peak, _ = measure(folder, 100_000, 10)
        seconds, peak, python = measure(folder, 1_000_000, 10)
        crowded, _, _ = measure(folder, 1_000_000, 10_000)
    met = [
        ratio("oracles on a million messages", seconds, ("json.loads", python), "s", at_most=2),
        ratio("the oracles' memory", peak, ("a short log", short_peak), "MB", at_most=1.25),
        ratio("oracles on 10,000 open conversations", crowded, ("10", seconds), "s", at_most=2),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
