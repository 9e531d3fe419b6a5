"""Generated platform levels, in four families of physics."""

import random
from dataclasses import dataclass

TILE, ROWS = 32, 18
WIDTH, HEIGHT = 22, 28
Place = tuple[float, float]


@dataclass(frozen=True)
class Physics:
    name: str
    speed: float
    # The share of the wanted speed that is gained in a frame.
    ground_grip: float
    air_grip: float
    gravity: float
    jump: float
    cuts_jumps: bool
    air_jumps: int
    widest_pit: int


FAMILIES = [
    Physics("plain", 4, 1, 1, 0.6, 11, False, 0, 4),
    Physics("icy", 5, 0.06, 0.04, 0.5, 10, True, 0, 5),
    Physics("double jump", 3.5, 0.4, 0.3, 0.7, 9, False, 1, 4),
    Physics("no air control", 3, 1, 0, 0.45, 8.5, False, 0, 3),
]


def centre(column: int, row: int) -> Place:
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def ground(top: int) -> list[str]:
    return ["#" if row >= top else " " for row in range(ROWS)]


class Level:
    """At least 85 tiles long. Every tenth has a pit that is wider than any jump."""

    def __init__(self, seed: int) -> None:
        dice, top = random.Random(seed), 14
        self.physics = FAMILIES[seed % len(FAMILIES)]
        self.has_chasm = seed % 10 == 9
        self.columns = [ground(top) for _ in range(7)]
        self.coins: list[Place] = []
        key_after, key = dice.randrange(15, 70), None
        while len(self.columns) < 85:
            if key is None and len(self.columns) >= key_after:
                key = self.add_ledges(top)
            else:
                top = self.add_obstacle(dice, top)
            self.coins.append(centre(len(self.columns) + 1, top - 1))
            self.columns += [ground(top) for _ in range(dice.randint(2, 5))]
        self.columns += [ground(ROWS)] * (14 if self.has_chasm else 0) + [ground(top)] * 4
        assert key is not None
        self.start, self.key = centre(3, 13), key
        is_return_trip = seed % 3 == 2 and not self.has_chasm
        self.door = centre(0, 13) if is_return_trip else centre(len(self.columns) - 2, top - 1)

    def add_ledges(self, top: int) -> Place:
        """Three of them lead up and back to the key."""
        first = len(self.columns)
        self.columns += [ground(top) for _ in range(10)]
        for step, left in enumerate([7, 4, 1]):
            for column in self.columns[first + left : first + left + 2]:
                column[top - 2 * step - 2] = "#"
        return centre(first + 1, top - 7)

    def add_obstacle(self, dice: random.Random, top: int) -> int:
        kind, pit = dice.choice(["pit", "pit", "spikes", "pillar", "step"]), ground(ROWS)
        if kind == "pit":
            self.columns += [pit] * dice.randint(2, self.physics.widest_pit)
        elif kind == "spikes":
            self.columns += [[*ground(top)[: top - 1], "^", *ground(top)[top:]]] * dice.randint(
                1, 2
            )
        elif kind == "pillar":
            self.columns += [pit, pit, ground(top), pit, pit]
        return min(15, max(10, top + dice.randint(-2, 2))) if kind == "step" else top

    def touches(self, x: float, y: float, width: float, height: float, tile: str) -> bool:
        first, last = int((x - width / 2) // TILE), int((x + width / 2 - 0.01) // TILE)
        if first < 0 or last >= len(self.columns):
            return tile == "#"
        top, bottom = int((y - height / 2) // TILE), int((y + height / 2 - 0.01) // TILE)
        rows = slice(max(top, 0), max(bottom + 1, 0))
        return tile in self.columns[first][rows] or tile in self.columns[last][rows]


class Hero:
    def __init__(self, level: Level) -> None:
        self.x, self.y = level.start
        self.vx = self.vy = 0.0
        self.on_ground = self.was_jumping = False
        self.jumps_left = 0

    def advance(self, level: Level, steer: int, jumps: bool) -> bool:
        """Plays a frame, and tells whether the hero lives."""
        physics = level.physics
        grip = physics.ground_grip if self.on_ground else physics.air_grip
        self.vx += (steer * physics.speed - self.vx) * grip
        self.vx *= abs(self.vx) > 0.05
        if jumps and not self.was_jumping and (self.on_ground or self.jumps_left):
            self.jumps_left = physics.air_jumps if self.on_ground else self.jumps_left - 1
            self.vy = -physics.jump
        self.vy = min(self.vy + physics.gravity, 14)
        if physics.cuts_jumps and not jumps:
            self.vy = max(self.vy, -3)
        self.was_jumping, self.on_ground = jumps, False
        self.x += self.vx
        if level.touches(self.x, self.y, WIDTH, HEIGHT, "#"):
            self.x, self.vx = against_tile(self.x, self.vx, WIDTH), 0
        self.y += self.vy
        if level.touches(self.x, self.y, WIDTH, HEIGHT, "#"):
            self.y, self.on_ground, self.vy = against_tile(self.y, self.vy, HEIGHT), self.vy > 0, 0
        return self.y < (ROWS + 2) * TILE and not level.touches(self.x, self.y - 14, 12, 24, "^")

    def is_on(self, place: Place) -> bool:
        return abs(self.x - place[0]) < 18 and abs(self.y - place[1]) < 22


def against_tile(at: float, speed: float, side: float) -> float:
    if speed > 0:
        return (at + side / 2) // TILE * TILE - side / 2
    return -((side / 2 - at) // TILE) * TILE + side / 2
