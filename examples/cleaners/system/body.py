"""A robot's wheels, sensors and battery."""

import faults
from room import CHARGER, Cell, Room

CAPACITY = 200
# What a robot wants to have left when it reaches the charger.
RESERVE = 20


class Body:
    """Starts at the charger, and knows only the obstacles that it has been next to."""

    def __init__(self, room: Room, battery: float, drain: float, fault: int) -> None:
        self.room, self.battery, self.drain, self.fault = room, battery, drain, fault
        self.cell = CHARGER
        self.driven = 0
        self.known_obstacles: set[Cell] = set()
        # The length of a way to the charger over cells that it has seen to be free.
        self.way_home = {CHARGER: 0}
        self._route: tuple[Cell, Cell, int, dict[Cell, int]] | None = None
        self.look()

    def look(self) -> None:
        onward = self.way_home[self.cell] + 1
        for cell in self.room.around[self.cell]:
            if cell in self.room.obstacles and self.fault != faults.IGNORES_OBSTACLES:
                self.known_obstacles.add(cell)
            elif self.way_home.get(cell, onward) >= onward:
                self.way_home[cell] = onward

    def is_low(self) -> bool:
        """Whether one more step away would eat into the reserve."""
        drain = 1 if self.fault == faults.ASSUMES_AN_EASY_FLOOR else self.drain
        return self.battery < RESERVE + (self.way_home[self.cell] + 2) * drain

    def drive_home(self) -> None:
        free = [it for it in self.room.around[self.cell] if it not in self.known_obstacles]
        if min(self.way_home[it] for it in free) < self.way_home[self.cell]:
            self._step(min(free, key=self.way_home.__getitem__))
        else:
            self.drive(CHARGER)

    def drive(self, target: Cell) -> bool:
        """Takes a shortest way, as near the straight line as it can. False if there is none."""
        known = len(self.known_obstacles)
        if self._route is None or self._route[1:3] != (target, known):
            self._route = (
                self.cell,
                target,
                known,
                self.room.distances(target, self.known_obstacles),
            )
        (x0, z0), (x1, z1), _, distances = self._route
        if target in self.known_obstacles or self.cell not in distances:
            return False

        def rank(cell: Cell) -> tuple[int, int]:
            return distances[cell], abs((cell[0] - x0) * (z1 - z0) - (cell[1] - z0) * (x1 - x0))

        self._step(min((it for it in self.room.around[self.cell] if it in distances), key=rank))
        return True

    def _step(self, cell: Cell) -> None:
        if self.battery > 0:
            self.cell, self.driven = cell, self.driven + 1
            self.battery = max(0, self.battery - self.drain)
            self.look()
