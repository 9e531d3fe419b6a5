"""`solve game.won` on generated pygame platformers, against an independent search of their rules.

Usage: python3 benchmarks/platformers/measure.py [FIRST LAST], with the binary in
$PLAYPROOF, and benchmarks and benchmarks/solving on $PYTHONPATH.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from command import playproof
from model import can_be_won
from ratio import ratio
from rules import Level

SECONDS_ALLOWED = 60
TEST = """
game pygame("game.py", "{seed}")
watch won = "game.won"
test "win" {{ solve game.won }}
"""


def solve(folder: Path) -> tuple[str, int, float]:
    (result,), seconds = playproof(folder, "run", "win.play", "--record", "none")
    return result["reason"] or result["verdict"], result["steps"], seconds


def main(first: int = 1, last: int = 110) -> bool:
    winnable, false_claims, runs = 0, 0, []
    for seed in range(first, last + 1):
        level = Level(seed)
        truth = can_be_won(level)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for file in ["game.py", "rules.py"]:
                shutil.copy(Path(__file__).with_name(file), folder)
            (folder / "win.play").write_text(TEST.format(seed=seed))
            ending, steps, seconds = solve(folder)
            again = solve(folder)[2] if ending == "pass" else 0
        times = f"{steps} frames, {seconds:.1f} s, then {again:.1f} s"
        print(f"{seed} ({level.physics.name}, winnable: {truth}): {ending} in {times}", flush=True)
        winnable += truth is True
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


sys.exit(not main(*map(int, sys.argv[1:])))
