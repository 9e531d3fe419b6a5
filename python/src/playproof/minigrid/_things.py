"""MiniGrid's objects as entities and tiles."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from playproof._game import Json

Cell = tuple[int, int]

_PORTABLE = {
    "fields": {"color": "text", "carried": "bool"},
    "operated_by": "use",
    "blocks": {"unless": "carried"},
}

KINDS: dict[str, Json] = {
    "door": {
        "fields": {"color": "text", "open": "bool", "locked": "bool"},
        "operated_by": "use",
        "blocks": {"unless": "open"},
    },
    "key": _PORTABLE,
    "ball": _PORTABLE,
    "box": _PORTABLE,
    "goal": {"fields": {"color": "text"}, "ends_game": True},
}


def is_entity(thing: Any) -> bool:
    return thing is not None and thing.type in KINDS


def placed(env: Any) -> Iterator[tuple[Cell, Any]]:
    """Every entity on the grid, row by row, and then the one in hand."""
    for index, thing in enumerate(env.grid.grid):
        if is_entity(thing):
            yield (index % env.grid.width, index // env.grid.width), thing
    if env.carrying is not None:
        yield position(env), env.carrying


def position(env: Any) -> Cell:
    return int(env.agent_pos[0]), int(env.agent_pos[1])


def name_all(env: Any) -> None:
    """Give each entity the shortest id that tells it apart: `key`, `red_key` or `red_key_2`.

    The id is kept on the object, so that it follows it into a hand and into a saved copy.
    """
    things = [thing for _, thing in placed(env)]
    for thing in things:
        if is_entity(thing.contains):
            things.append(thing.contains)
    kinds = Counter(thing.type for thing in things)
    colors = Counter(f"{thing.color}_{thing.type}" for thing in things)
    numbers: Counter[str] = Counter()
    for thing in things:
        colored = f"{thing.color}_{thing.type}"
        numbers[colored] += 1
        numbered = colored if colors[colored] == 1 else f"{colored}_{numbers[colored]}"
        thing.playproof_id = thing.type if kinds[thing.type] == 1 else numbered


def id_of(env: Any, thing: Any) -> str:
    """An entity's id. One that the environment made during play is numbered as it is met."""
    if not hasattr(thing, "playproof_id"):
        env.playproof_newcomers += 1
        thing.playproof_id = f"new_{thing.type}_{env.playproof_newcomers}"
    return str(thing.playproof_id)


def entity(env: Any, cell: Cell, thing: Any) -> Json:
    fields = {"color": thing.color}
    if thing.type == "door":
        fields |= {"open": thing.is_open, "locked": thing.is_locked}
    elif thing.can_pickup():
        fields["carried"] = thing is env.carrying
    return {"id": id_of(env, thing), "kind": thing.type, "at": cell, "fields": fields}


def ground(thing: Any) -> str:
    """The key that marks a tile under `thing` as impassable, or the empty string."""
    if thing is None or is_entity(thing):
        return ""
    if thing.type == "lava":
        return "blocked"
    return "" if thing.can_overlap() else "solid"
