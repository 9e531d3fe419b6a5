"""Whether a level can be won, by a search of its rules that shares nothing with the pilot."""

import copy
import heapq
import itertools

from rules import Hero, Level

MOST_STATES = 150_000


def can_be_won(level: Level) -> bool | None:
    """None if the search can't tell. A chasm is 448 pixels wide, and no family jumps 300."""
    if level.has_chasm:
        return False
    order = itertools.count()
    seen: set[tuple[object, ...]] = set()
    queue = [(0.0, next(order), Hero(level), False)]
    while queue and len(seen) < MOST_STATES:
        _, _, before, had_key = heapq.heappop(queue)
        for steer, jumps in itertools.product([-1, 0, 1], [False, True]):
            hero = copy.copy(before)
            if not all(hero.advance(level, steer, jumps) for _ in range(3)):
                continue
            has_key = had_key or hero.is_on(level.key)
            if has_key and hero.is_on(level.door):
                return True
            place = hero.x // 6, hero.y // 8, hero.vx // 2, hero.vy // 3
            state = (place, hero.on_ground, hero.jumps_left, jumps, has_key)
            if state not in seen:
                seen.add(state)
                x, y = level.door if has_key else level.key
                rank = abs(hero.x - x) + abs(hero.y - y) - 100_000 * has_key
                heapq.heappush(queue, (rank, next(order), hero, has_key))
    return None
