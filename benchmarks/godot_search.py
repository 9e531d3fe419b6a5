"""The ticks that `solve` takes to win our Godot platformer, beside those of a plain search."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from godot_step import GODOT
from pygame_step import PLAYPROOF, ROOT
from ratio import ratio

GAME = ROOT / "examples/godot-platformer"
SEEDS = 1, 2, 3

TEST = f"""
game godot({json.dumps(str(GAME))}, scene = "res://level.tscn")
watch won = "Game.won"
watch player = "Player"
test "win" (budget = 400000) {{ solve game.won }}
"""


def output(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def ours(seed: int, folder: Path) -> int:
    (folder / "win.play").write_text(TEST)
    flags = ["--seeds", str(seed), "--out", f"out-{seed}", "--json"]
    return int(
        json.loads(output([PLAYPROOF, "run", "win.play", *flags], folder))["results"][0]["steps"]
    )


def plain(seed: int) -> int:
    script = str(ROOT / "benchmarks/godot_plain_search.gd")
    flags = ["--headless", "--fixed-fps", "60", "--script", script, "--", str(seed)]
    return int(output([GODOT, *flags], GAME).split("ticks ")[1].split()[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_DATA_HOME"] = temporary
        rounds = [(ours(seed, Path(temporary)), plain(seed)) for seed in SEEDS]
    print("ours and the plain search's, by seed:", rounds)
    solving, searching = (statistics.median(it) for it in zip(*rounds, strict=True))
    baseline = "a plain Go-Explore", searching
    sys.exit(not ratio("solving a Godot platformer", solving, baseline, "ticks", at_most=0.5))
