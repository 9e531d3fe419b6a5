"""Runs one file of NetHack's directed tests: nethack-directed.py FILE SEEDS OUT.

A test whose wait for the dice runs out is played again with other dice, and so is one that meets a
known fault of the game. It must then pass. A false assertion, a broken invariant and any other
crash fail at once.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Result = dict[str, Any]

ATTEMPTS = 6
# A multiple of 13, since the seed picks one of that many roles for the quests.
SEED_STRIDE = 13_000_000
# What the game prints as it aborts: crates/nethack/faults/abort-on-the-planes.rec.
KNOWN_FAULT = re.compile(r'panic place_object: "[^"]*" \[0\] off map <\d+,21>')


def play(file: str, seeds: str, out: Path, name: str | None = None) -> list[Result]:
    command = [os.environ["PLAYPROOF"], "run", file, "--seeds", seeds, "--json", "--out", str(out)]
    ran = subprocess.run(
        command + (["--filter", name] if name else []), check=False, stdout=subprocess.PIPE
    )
    if ran.returncode not in (0, 1):
        sys.exit(ran.returncode)
    return [it for it in json.loads(ran.stdout)["results"] if name in (None, it["name"])]


def excuse(result: Result) -> str | None:
    if result["reason"] == "crash" and KNOWN_FAULT.search(result.get("output", "")):
        return "EXPECTED FAILURE"
    return "MISSED" if result["reason"] == "budget" else None


def passes(file: str, result: Result, out: Path) -> bool:
    for attempt in range(1, ATTEMPTS):
        if not (why := excuse(result)):
            break
        print(f"{why}  {result['name']} ({result['subject']}); trying other dice", file=sys.stderr)
        seed = int(result["subject"].removeprefix("seed ")) + SEED_STRIDE
        [result] = play(file, str(seed), out / f"attempt-{attempt + 1}", result["name"])
    if result["verdict"] != "pass":
        print(f"FAIL  {result['name']} ({result['subject']})", file=sys.stderr)
    return bool(result["verdict"] == "pass")


def main(file: str, seeds: str, out: str) -> int:
    results = enumerate(play(file, seeds, Path(out)))
    verdicts = [passes(file, result, Path(out, "again", str(place))) for place, result in results]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
