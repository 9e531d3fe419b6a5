"""A Doom level's lines and sectors, as a navigation mesh, doors and lines of sight.

Doom has no room above another, so the mesh is flat. Its x is Doom's x, and its z is Doom's -y.
"""

from collections import defaultdict
from collections.abc import Sequence

import shapely
from vizdoom import Sector

Spot = tuple[float, float]
Segment = tuple[Spot, Spot]

PLAYER_RADIUS = 16
PLAYER_HEIGHT = 56
HIGHEST_STEP = 24
THICKEST_DOOR = 32


def segments(sector: Sector) -> list[tuple[Segment, bool]]:
    """Give a sector's lines, each with whether it is marked as blocking."""
    return [(((it.x1, -it.y1), (it.x2, -it.y2)), it.is_blocking) for it in sector.lines]


def is_shut(sector: Sector) -> bool:
    """Say whether a sector is too low to walk through."""
    return sector.ceiling_height - sector.floor_height < PLAYER_HEIGHT


def door_bounds(sector: Sector) -> tuple[float, float, float, float] | None:
    """Give a sector's bounds if it looks like a door: shut tight, thin and open on two sides."""
    lines = segments(sector)
    if sector.ceiling_height != sector.floor_height or sum(not wall for _, wall in lines) < 2:
        return None
    west, north, east, south = shapely.MultiLineString([line for line, _ in lines]).bounds
    thickness, width = sorted([east - west, south - north])
    is_door = thickness <= THICKEST_DOOR and width > 2 * PLAYER_RADIUS
    return (west, north, east, south) if is_door else None


def swept(line: Segment) -> shapely.Geometry:
    """Give the places where the player, who is square, would touch a line."""
    reach = (-PLAYER_RADIUS - 1, PLAYER_RADIUS + 1)
    corners = [(x + dx, z + dz) for x, z in line for dx in reach for dz in reach]
    return shapely.MultiPoint(corners).convex_hull


class Level:
    """What can be told from the sectors as they are at the start. Lifts and drops aren't used."""

    def __init__(self, sectors: Sequence[Sector], start: Spot) -> None:
        self.doors = {n: bounds for n, it in enumerate(sectors) if (bounds := door_bounds(it))}
        sides: dict[Segment, list[int]] = defaultdict(list)
        opaque: set[Segment] = set()
        for number, sector in enumerate(sectors):
            for line, is_blocking in segments(sector):
                sides[line].append(number)
                if is_blocking:
                    opaque.add(line)
        barriers: list[Segment] = []
        for line, numbers in sides.items():
            floors = [sectors[n].floor_height for n in numbers]
            ceilings = [sectors[n].ceiling_height for n in numbers if n not in self.doors]
            headroom = min(ceilings, default=float("inf")) - max(floors)
            if headroom <= 0:
                opaque.add(line)
            is_ledge = max(floors) - min(floors) > HIGHEST_STEP
            if line in opaque or is_ledge or headroom < PLAYER_HEIGHT:
                barriers.append(line)
        barred = shapely.union_all([swept(line) for line in barriers])
        areas = shapely.get_parts(barred.envelope.difference(barred))
        self._ground: shapely.Geometry = min(areas, key=shapely.Point(start).distance)
        self._walls = shapely.MultiLineString(sorted(opaque))
        shapely.prepare(self._walls)

    def mesh(self) -> list[list[Spot]]:
        """Give triangles that cover wherever the player's centre can walk."""
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(self._ground))
        return [list(triangle.exterior.coords)[:3] for triangle in triangles]

    def is_walkable(self, spot: Spot) -> bool:
        """Say whether the player can get to a spot, once the doors are open."""
        return bool(shapely.intersects(self._ground, shapely.Point(spot)))

    def hides(self, eye: Spot, target: Spot, shut_doors: Sequence[int]) -> bool:
        """Say whether a wall or one of these doors is in between."""
        ray = shapely.LineString([eye, target])
        doors = (shapely.box(*self.doors[number]) for number in shut_doors)
        return self._walls.intersects(ray) or any(ray.intersects(door) for door in doors)
