"""A brute-force search of one-storey `lab` levels that shares no code with Playproof.

It knows walls, furniture, doors, buttons, fire and flags. It leaves out whatever moves by itself.
It follows the game's rules alone, so it presses any button within reach, seen or not.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

Cell = tuple[int, int]

WALLS = {"w", "wf", "ce", "cl"}
SOLIDS = {"t", "c", "bc", "p2", "cs"}
FULL_HEALTH, BURN = 100, 5


def beside(cell: Cell) -> list[Cell]:
    x, z = cell
    return [(x + 1, z), (x, z + 1), (x - 1, z), (x, z - 1)]


@dataclass
class Area:
    """A room, or the one cell of a door, a fire or a flag. Doors and flags are bits."""

    doors: int = 0
    flags: int = 0
    burns: bool = False
    ends: bool = False
    holds: set[str] = field(default_factory=set)
    presses: set[int] = field(default_factory=set)
    exits: set[int] = field(default_factory=set)


class Level:
    def __init__(self, text: str) -> None:
        table, ground, *above = text.split("|")
        self.cells: dict[Cell, list[tuple[str, str]]] = dict(_objects(ground))
        roofed = {cell for cell, it in _objects(above[0] if above else "") if it[0][0] in WALLS}
        self.walkable = {
            cell
            for cell, objects in self.cells.items()
            if (symbols := {symbol for symbol, _ in objects}) & {"f"}
            and not symbols & (WALLS | SOLIDS)
            and cell not in roofed
        }
        self.links: dict[str, set[str]] = {}
        for source, *targets in (row.split(",") for row in table.splitlines()):
            self.links.setdefault(source, set()).update(targets)
        self.doors = self._all("d", "od")
        self.open = sum(1 << self.doors.index(it) for it in self._all("od"))
        self.areas: list[Area] = []
        self.area_at: dict[Cell, int] = {}
        for cell in sorted(self.walkable):
            if cell not in self.area_at:
                self._flood(cell)
        self._join()
        self.start = self.area_at[self._all("a")[0][0]]

    def _all(self, *symbols: str) -> list[tuple[Cell, str]]:
        return [(at, name) for at, it in self.cells.items() for of, name in it if of in symbols]

    def _is_plain(self, cell: Cell) -> bool:
        return not any(symbol in {"d", "od", "dhf", "g"} for symbol, _ in self.cells[cell])

    def _flood(self, first: Cell) -> None:
        objects = self.cells[first]
        self.area_at[first] = len(self.areas)
        queue = [first] if self._is_plain(first) else []
        for cell in queue:
            for other in beside(cell):
                if other in self.walkable and other not in self.area_at and self._is_plain(other):
                    self.area_at[other] = len(self.areas)
                    queue.append(other)
        area = Area(
            doors=sum(1 << bit for bit, (at, _) in enumerate(self.doors) if at == first),
            flags=sum(1 << bit for bit, (at, _) in enumerate(self._all("g")) if at == first),
            burns=any(symbol == "dhf" for symbol, _ in objects),
            ends=("g", "Finish") in objects,
        )
        self.areas.append(area)

    def _join(self) -> None:
        for cell, place in self.area_at.items():
            area = self.areas[place]
            area.exits |= {self.area_at.get(other, place) for other in beside(cell)} - {place}
            area.holds |= {name for _, name in self.cells[cell]}
        for (x, z), button in self._all("b", "cb"):
            targets = self.links.get(button, set())
            flips = sum(1 << bit for bit, (_, name) in enumerate(self.doors) if name in targets)
            for cell in [(x + dx, z + dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)]:
                if cell in self.area_at:
                    self.areas[self.area_at[cell]].presses.add(flips)

    def can_reach(self, name: str) -> bool:
        """Whether the first agent can get onto the entity alive."""
        best = {(self.start, self.open, 0): FULL_HEALTH}
        queue = deque(best)
        while queue:
            state = queue.popleft()
            if name in self.areas[state[0]].holds:
                return True
            for after, health in self._moves(*state, best[state]):
                if health > best.get(after, 0):
                    (queue.appendleft if health >= best[state] else queue.append)(after)
                    best[after] = health
        return False

    def _moves(
        self, place: int, opened: int, used: int, health: int
    ) -> Iterator[tuple[tuple[int, int, int], int]]:
        here = self.areas[place]
        if here.ends:
            return
        for flips in here.presses:
            if not flips & here.doors:
                yield (place, opened ^ flips, used), health
        for other in here.exits:
            there = self.areas[other]
            left = health - BURN * there.burns
            if opened & there.doors == there.doors and left > 0:
                heals = there.flags & ~used
                yield (other, opened, used | there.flags), FULL_HEALTH if heals else left


def _objects(layer: str) -> Iterator[tuple[Cell, list[tuple[str, str]]]]:
    """Each cell that isn't air, with the symbol and the id of each object in it."""
    for z, row in enumerate(layer.splitlines()):
        for x, text in enumerate(row.split(",")):
            parts = [part.strip().partition("^") for part in text.split(":") if part.strip()]
            if parts:
                yield (x, z), [(head.split(">")[0].split("#")[0], name) for head, _, name in parts]
