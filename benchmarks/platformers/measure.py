"""`solve game.won` on generated pygame platformers, against an independent search of their rules.

Usage: python3 benchmarks/platformers/measure.py [--web | --phaser] [FIRST LAST], with the binary
in $PLAYPROOF, and benchmarks and benchmarks/solving on $PYTHONPATH.
With --web the same levels are drawn on a plain canvas. With --phaser they are played with Phaser's
physics, from where .ci/web unpacks that or from $FRAMEWORKS. The seconds include the browser's.
"""

import dataclasses
import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from command import playproof
from model import can_be_won
from ratio import ratio
from rules import Level

IS_PHASER = "--phaser" in sys.argv
IS_WEB = IS_PHASER or "--web" in sys.argv
PAGE = "phaser.html" if IS_PHASER else "game.html"
WON = "$phaser().registry.has('won')" if IS_PHASER else "screen === 'won'"
SECONDS_ALLOWED = 120 if IS_WEB else 60
TEST = """
game pygame("game.py", "{seed}")
watch won = "game.won"
test "win" {options}{{ solve game.won }}
"""
WEB_TEST = """
game web("{page}")
watch won = "{won}"
test "win" {options}{{ solve game.won }}
"""


def write_game(folder: Path, level: Level, seed: int) -> None:
    for file in [PAGE] if IS_WEB else ["game.py", "rules.py"]:
        shutil.copy(Path(__file__).with_name(file), folder)
    if IS_PHASER:
        frameworks = Path(os.environ.get("FRAMEWORKS", "target/web-frameworks"))
        shutil.copy(frameworks / "phaser/dist/phaser.min.js", folder)
    if IS_WEB:
        facts = vars(level) | {"physics": dataclasses.asdict(level.physics), "seed": seed}
        (folder / "level.json").write_text(json.dumps(facts))
    # No budget gets over a chasm, and the default one takes minutes to say so.
    options = "(budget = 20000) " if level.has_chasm else ""
    test = WEB_TEST if IS_WEB else TEST
    (folder / "win.play").write_text(test.format(seed=seed, options=options, page=PAGE, won=WON))


def solve(folder: Path) -> tuple[str, int, float]:
    (result,), seconds = playproof(folder, "run", "win.play", "--record", "none")
    return result["reason"] or result["verdict"], result["steps"], seconds


def main(first: int = 1, last: int = 110) -> bool:
    winnable, false_claims, runs = 0, 0, []
    for seed in range(first, last + 1):
        level = Level(seed)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_game(folder, level, seed)
            ending, steps, seconds = solve(folder)
            again = solve(folder)[2] if ending == "pass" else 0
        # The game's own flag is witness to a win, so the slow search is needed only for the rest.
        truth = (ending == "pass" and not level.has_chasm) or can_be_won(level)
        times = f"{steps} frames, {seconds:.1f} s, then {again:.1f} s"
        print(f"{seed} ({level.physics.name}, winnable: {truth}): {ending} in {times}", flush=True)
        # A level that the model can't decide counts against the pilot.
        winnable += truth is not False
        false_claims += (ending, truth) in [("pass", False), ("unreachable", True)]
        if truth and ending == "pass" and seconds <= SECONDS_ALLOWED:
            runs.append((seconds, again))
    firsts, seconds_runs = (statistics.median(column) for column in zip(*runs, strict=True))
    print(f"{false_claims} false claims; the slowest win took {max(runs)[0]:.1f} s")
    return all(
        [
            false_claims == 0,
            ratio("levels won", len(runs), ("the model", winnable), "levels", at_least=0.95),
            ratio("a second run", seconds_runs, ("the first", firsts), "s", at_most=0.1),
        ]
    )


sys.exit(not main(*map(int, sys.argv[1 + IS_WEB :])))
