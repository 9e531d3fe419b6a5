"""What a step of a Godot game with no adapter costs, beside a frame of the bare headless engine.

The game's share of `explore` is the bare engine's time for as many frames, with no input.
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from pygame_step import PLAYPROOF, ROOT, cpu_seconds
from ratio import ratio

GODOT = os.environ.get("GODOT", "godot")
ROUNDS = 3
FEW, MANY = 200, 12_200
EXPLORED = 20_000

CRATES = """
func _ready() -> void:
\tfor place in 60:
\t\tvar crate := RigidBody3D.new()
\t\tcrate.add_child(CollisionShape3D.new())
\t\tcrate.get_child(0).shape = BoxShape3D.new()
\t\tcrate.can_sleep = false
\t\tcrate.position = Vector3(place % 2 * 1.1 - 0.5, 1 + place / 20 * 1.1, place % 20 / 2 * 1.1)
\t\tadd_child(crate)
\tvar ground := CollisionShape3D.new()
\tground.shape = WorldBoundaryShape3D.new()
\t$Stone1.add_child(ground)
"""

TEST = """
game godot(".", scene = "res://level.tscn")
watch player = "Player"
test "steps" (budget = {frames}0) {{ wait until game.step == {frames} }}
"""


def microseconds_each(run: Callable[[int], float]) -> float:
    return (run(MANY) - run(FEW)) / (MANY - FEW) * 1e6


def measure(folder: Path, what: str) -> bool:
    def alone(frames: int) -> float:
        flags = ["--headless", "--fixed-fps", "60", "--quit-after", str(frames)]
        return cpu_seconds([GODOT, *flags, "res://level.tscn"], folder)

    def played(frames: int) -> float:
        (folder / "steps.play").write_text(TEST.format(frames=frames))
        return cpu_seconds([PLAYPROOF, "run", "steps.play"], folder)

    rounds = [(microseconds_each(played), microseconds_each(alone)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(it) for it in zip(*rounds, strict=True))
    bare = ("the bare engine's frame", theirs)
    is_cheap = ratio(f"a step of {what}", ours, bare, "µs", at_most=1.5)
    explore = [PLAYPROOF, "explore", ".", "--set=scene=res://level.tscn"]
    # The first run finds the player.
    _, whole = (cpu_seconds([*explore, f"--budget={it}"], folder) for it in (500, EXPLORED))
    share = f"the game's own time in exploring {what}"
    return is_cheap & ratio(share, alone(EXPLORED), ("all processes", whole), "s", at_least=2 / 3)


if __name__ == "__main__":
    if not shutil.which(GODOT):
        sys.exit("error: put Godot 4 on PATH, or set GODOT; `.ci/install-godot DIR` unpacks one")
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_DATA_HOME"] = temporary
        flat, deep = (
            Path(shutil.copytree(ROOT / "examples" / name, Path(temporary, name)))
            for name in ("godot-platformer", "godot-platformer-3d")
        )
        with open(deep / "level.gd", "a") as level:
            level.write(CRATES)
        results = [measure(flat, "a Godot platformer"), measure(deep, "60 crates in Godot 3D")]
    sys.exit(not all(results))
