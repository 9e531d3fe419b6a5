"""The rooms of Montezuma's Revenge that `explore` finds, beside a plain Go-Explore.

Usage: python3 benchmarks/real/montezuma.py STEPS SEEDS, with the binary in
$PLAYPROOF, and benchmarks and benchmarks/solving on $PYTHONPATH.
Go-Explore gets twice the steps.
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import gymnasium
from command import playproof
from ratio import ratio

ID = "ale_py:ALE/MontezumaRevenge-v5"
ROOM, X, Y, LIVES, KEYS = 3, 42, 43, 58, 65
GAME = 'game exec("python3", "counted.py")'
HINTS = f"""
watch room = "ram[{ROOM}]"
watch keys = "ram[{KEYS}]"
watch lives = "ram[{LIVES}]"
watch player = "[ram[{X}], 255 - ram[{Y}]]"
"""
# The game notes each room in a file, which no search can see.
COUNTED = f"""
import gymnasium, playproof
from playproof.gymnasium import GymnasiumGame

class Counted(GymnasiumGame):
    def save(self):
        return self.env.unwrapped.ale.cloneState(), self.observation, self._outcome

    def restore(self, state):
        saved, self.observation, self._outcome = state
        self.env.unwrapped.ale.restoreState(saved)

    def step(self, commands):
        super().step(commands)
        open(f"rooms/{{self.env.unwrapped.ale.getRAM()[{ROOM}]}}", "w").close()

    def observe(self):
        return super().observe() | {{"time": self.env.unwrapped.ale.getEpisodeFrameNumber() / 60}}

playproof.serve(lambda: Counted(gymnasium.make("{ID}", repeat_action_probability=0.0)))
"""


def go_explore(steps: int, seed: int) -> int:
    """Cells of room, place and keys; the least visited first; 100 sticky random actions."""
    env: Any = gymnasium.make(ID, obs_type="ram", repeat_action_probability=0.0).unwrapped
    env.reset(seed=seed)
    dice, played, rooms = random.Random(seed), 0, set()
    states: dict[tuple[int, ...], Any] = {(): env.ale.cloneState()}
    visits = dict.fromkeys(states, 0)
    while played < steps:
        (cell,) = dice.choices(list(visits), [(it + 1) ** -0.5 for it in visits.values()])
        visits[cell] += 1
        env.ale.restoreState(states[cell])
        action, lives = dice.randrange(18), env.ale.getRAM()[LIVES]
        for _ in range(100):
            action = action if dice.random() < 0.95 else dice.randrange(18)
            ram, played = env.step(action)[0], played + 1
            if ram[LIVES] < lives:
                break
            cell = (ram[ROOM], ram[X] // 16, ram[Y] // 16, ram[KEYS])
            rooms.add(ram[ROOM])
            if cell not in states:
                states[cell], visits[cell] = env.ale.cloneState(), 0
    return len(rooms)


def explore(steps: int, seed: int, hints: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rooms").mkdir()
        (folder / "counted.py").write_text(COUNTED)
        (folder / "game.play").write_text(GAME + hints)
        playproof(folder, "explore", "game.play", f"--budget={steps}", f"--seeds={seed}")
        return len(list((folder / "rooms").iterdir()))


def main(steps: int, seeds: int) -> bool:
    rows = []
    for seed in range(1, seeds + 1):
        rows.append(
            (explore(steps, seed, HINTS), explore(steps, seed, ""), go_explore(2 * steps, seed))
        )
        print(
            f"seed {seed}: rooms with hints, with none, and by Go-Explore: {rows[-1]}", flush=True
        )
    hinted, unhinted, plain = (statistics.median(column) for column in zip(*rows, strict=True))
    ratio("rooms with no hints", unhinted, ("Go-Explore", plain), "rooms")
    return ratio("rooms in half the steps", hinted, ("Go-Explore", plain), "rooms", at_least=1)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
