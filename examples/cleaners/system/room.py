"""The floor, and the things on it."""

from collections.abc import Container
from functools import cache
from random import Random

Cell = tuple[int, int]

CHARGER: Cell = (1, 1)
BIN: Cell = (0, 0)


@cache
def neighbours(width: int, depth: int) -> dict[Cell, list[Cell]]:
    """The up to eight cells around each cell."""
    cells = [(x, z) for x in range(width) for z in range(depth)]
    return {
        (x, z): [
            (x + dx, z + dz)
            for dx in (-1, 0, 1)
            for dz in (-1, 0, 1)
            if (dx or dz) and 0 <= x + dx < width and 0 <= z + dz < depth
        ]
        for x, z in cells
    }


def gap(a: Cell, b: Cell) -> int:
    """The steps between two cells of an empty room."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


class Room:
    """A grid with a charger and a bin. Robots are small enough to share a cell."""

    def __init__(self, width: int, depth: int) -> None:
        self.width, self.depth = width, depth
        self.around = neighbours(width, depth)
        self.obstacles: list[Cell] = []
        # Each piece of waste on the floor has a number, a cell and a weight in grams.
        self.waste: dict[int, tuple[Cell, int]] = {}
        self.spilt = 0
        self.binned = 0

    def nearest(self, x: int, z: int) -> Cell:
        return min(x, self.width - 1), min(z, self.depth - 1)

    def distances(self, target: Cell, blocked: Container[Cell]) -> dict[Cell, int]:
        """The steps to `target` from each cell that has a way there."""
        found, edge = {target: 0}, [target]
        for cell in edge:
            for other in self.around[cell]:
                if other not in found and other not in blocked:
                    found[other] = found[cell] + 1
                    edge.append(other)
        return found

    def spill(self, cell: Cell, grams: int) -> None:
        self.spilt += 1
        self.waste[self.spilt] = (cell, grams)

    def scatter(self, obstacles: int, waste: int, random: Random) -> None:
        """Adds obstacles that cut no cell off, and waste between them."""
        cells = [cell for cell in self.around if cell not in (CHARGER, BIN)]
        for cell in random.sample(cells, min(obstacles, len(cells) // 3)):
            blocked = [*self.obstacles, cell]
            if len(self.distances(CHARGER, blocked)) + len(blocked) == len(self.around):
                self.obstacles = blocked
        free = [cell for cell in cells if cell not in self.obstacles]
        for _ in range(waste):
            self.spill(random.choice(free), random.randint(1, 2000))
