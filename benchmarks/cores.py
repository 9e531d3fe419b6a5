"""How much sooner one exploration gets as far on two cores as on one, in each engine.

A seed plays the same on both, so equal steps are equal coverage. Run it on an idle machine, with
Godot 4 and Chromium as for their tests. Arguments name the engines, if not all are wanted.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

from pygame_step import PLAYPROOF, ROOT
from ratio import ratio

SEEDS = (1, 2, 3)
STEPS = 30_000
GAMES = {
    "pygame": ["examples/pygame/main.py", f"--set=python={json.dumps(sys.executable)}"],
    "godot": ["examples/godot-platformer"],
    "web": ["examples/web/ledges/index.html"],
}


def explore(game: list[str], cores: int, *flags: str) -> tuple[dict[str, Any], float]:
    """The coverage, and the seconds on the clock."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = ["taskset", "-c", allowed, PLAYPROOF, "explore", *game, "--json", *flags]
    began = time.monotonic()
    done = subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return json.loads(done.stdout)["results"][0]["coverage"], time.monotonic() - began


def measure(engine: str, out: str) -> bool:
    game, rounds = [*GAMES[engine], f"--out={out}"], []
    # This finds the player, which is kept for the runs that are timed.
    explore(game, 2, "--budget=500")
    for seed in SEEDS:
        flags = [f"--budget={STEPS}", f"--seeds={seed}"]
        (slow, one), (fast, two) = (explore(game, cores, *flags) for cores in (1, 2))
        if slow != fast:
            sys.exit(f"{engine}, seed {seed}: one core and two cover different things")
        rounds.append((one, two))
    alone = explore(game, 1, *flags, "--workers=1")[1]
    ratio(f"{STEPS:,} steps of a {engine} game with one worker", alone, ("two cores", two), "s")
    one, two = (statistics.median(it) for it in zip(*rounds, strict=True))
    return ratio(f"exploring a {engine} game on one core", one, ("two", two), "s", at_least=1.7)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        results = [measure(engine, temporary) for engine in sys.argv[1:] or GAMES]
    sys.exit(not all(results))
