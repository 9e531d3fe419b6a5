"""`explore` on Debian's pygame games, beside random keys that get at least as much CPU time.

Usage: python3 benchmarks/real/debian.py SECONDS SEEDS [GAME...], with the binary in
$PLAYPROOF, and benchmarks and benchmarks/solving on $PYTHONPATH.
A frame of one game costs fifty times another's, so each gets the steps that a short trial
suggests will take about so many CPU seconds.
"""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from command import playproof
from ratio import ratio

TRIAL = 600
# About how many more steps random keys take in the same time.
SPEEDUP = 1.4
SCRIPTS = {
    "angrydd": "/usr/share/games/angrydd/angrydd.py",
    "freealchemist": "/usr/share/games/freealchemist/freealchemist.py",
    "funnyboat": "/usr/share/games/funnyboat/main.py",
    "lightyears": "/usr/games/lightyears",
    "monsterz": "/usr/share/games/monsterz/monsterz.py",
    "oneisenough": "/usr/share/games/oneisenough/run_game.py",
    "pathological": "/usr/share/games/pathological/pathological.py",
    "seahorse-adventures": "/usr/share/games/seahorse-adventures/run_game.py",
    "solarwolf": "/usr/games/solarwolf",
    "whichwayisup": "/usr/share/games/whichwayisup/run_game.py",
}


def explore(folder: Path, steps: int, *flags: str) -> tuple[dict[str, Any], float]:
    """The code coverage, and the CPU seconds. Each failure is printed."""
    flags = (*flags, f"--budget={steps}", "--shrink-time=0")
    results, seconds = playproof(folder, "explore", "game.play", *flags)
    for result in results:
        if result["verdict"] != "pass":
            print(f"  {result['reason']}: {result['message'].splitlines()[0]}", flush=True)
    return results[0]["coverage"]["code"], seconds


def share_of_the_rest(folder: Path, game: str, steps: int, seed: int) -> float:
    """The share of the lines that random keys leave uncovered that exploring covers, net."""
    ours, allowed = explore(folder, steps, f"--seeds={seed}")
    steps, taken = int(steps * SPEEDUP), 0.0
    while taken < allowed:
        steps = int(steps * 1.1 * (allowed / taken if taken else 1))
        theirs, taken = explore(folder, steps, f"--seeds={seed}", "--random")
    lines = max(ours["of"], theirs["of"])
    figures = f"{ours['lines']} in {allowed:.0f} s, random {theirs['lines']} in {taken:.0f} s"
    print(f"{game}, seed {seed}, of {lines} lines: {figures}", flush=True)
    return float((ours["lines"] - theirs["lines"]) / (lines - theirs["lines"]))


def median_share(game: str, seconds: float, seeds: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        line = f'game pygame("{SCRIPTS[game]}", python = "/usr/bin/python3")'
        (folder / "game.play").write_text(line)
        # This finds the player, which is kept for the runs that are timed.
        playproof(folder, "explore", "game.play", "--budget=1")
        start, trial = (explore(folder, it, "--seeds=0")[1] for it in (1, TRIAL))
        steps = int(seconds * TRIAL / max(trial - start, 0.5))
        return statistics.median(
            share_of_the_rest(folder, game, steps, seed) for seed in range(1, seeds + 1)
        )


def main(seconds: str, seeds: str, *games: str) -> bool:
    shares = [median_share(game, float(seconds), int(seeds)) for game in games or SCRIPTS]
    what, median = "lines covered that random keys leave", 100 * statistics.median(shares)
    return ratio(what, median, ("all of them", 100), "%", at_least=1 / 3)


sys.exit(not main(*sys.argv[1:]))
