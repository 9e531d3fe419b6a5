"""What a step of a pygame game costs, beside a frame of that game when nothing holds it back."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ratio import ratio

ROOT = Path(__file__).parents[1]
PLAYPROOF = os.environ.get("PLAYPROOF", str(ROOT / "target/dist/playproof"))
ROUNDS = 5
FEW, MANY = 500, 5500

GAME = """
import sys, pygame
tiles, frames, rate = map(int, sys.argv[1:])
pygame.init()
screen, clock = pygame.display.set_mode((640, 480)), pygame.time.Clock()
font, sprites = pygame.font.Font(None, 24), pygame.sprite.Group()

class Tile(pygame.sprite.Sprite):
    def __init__(self, place):
        super().__init__(sprites)
        self.image = pygame.Surface((16, 16))
        self.rect = self.image.get_rect(x=place % 40 * 16, y=464 - place // 40 * 16)

class Walker(Tile):
    def update(self):
        self.rect.x = (self.rect.x + 1 + pygame.key.get_pressed()[pygame.K_RIGHT]) % 640

for place in range(tiles):
    Tile(place)
walkers = [Walker(800 + 45 * it) for it in range(4)]
for frame in range(frames + 2):
    pygame.event.get()
    sprites.update()
    screen.fill((20, 30, 60))
    sprites.draw(screen)
    screen.blit(font.render(f"Score {frame}", True, "white"), (8, 8))
    pygame.display.flip()
    clock.tick(rate)
"""

TEST = """
game pygame("game.py", {tiles}, {frames}, 60)
watch frame = "frame"
watch player = "walkers[0]"
test "steps" (budget = {frames}0) {{ wait until game.frame == {frames} }}
"""


def cpu_seconds(command: list[str], folder: Path, *, must_pass: bool = True) -> float:
    """Those of all its processes, Playproof's own included."""
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=headless, check=must_pass, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def microseconds_each(run: Callable[[int], float]) -> float:
    return (run(MANY) - run(FEW)) / (MANY - FEW) * 1e6


def measure(folder: Path, tiles: int) -> bool:
    def alone(frames: int) -> float:
        return cpu_seconds([sys.executable, "game.py", str(tiles), str(frames), "0"], folder)

    def played(frames: int) -> float:
        (folder / "steps.play").write_text(TEST.format(tiles=tiles, frames=frames))
        python = f"python={json.dumps(sys.executable)}"
        return cpu_seconds([PLAYPROOF, "run", "steps.play", "--set", python], folder)

    rounds = [(microseconds_each(played), microseconds_each(alone)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(it) for it in zip(*rounds, strict=True))
    what = f"a step of a pygame game with {tiles} tiles"
    return ratio(what, ours, ("its own uncapped frame", theirs), "µs", at_most=1.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary, "game.py").write_text(GAME)
        results = [measure(Path(temporary), tiles) for tiles in (40, 600)]
    sys.exit(not all(results))
