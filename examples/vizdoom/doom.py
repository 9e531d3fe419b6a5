"""Freedoom in ViZDoom, without monsters, on a navigation mesh built from the level's lines."""

import math
import os
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import vizdoom
from level import PLAYER_HEIGHT, PLAYER_RADIUS, Level, Spot, is_shut
from vizdoom import Button, GameVariable

import playproof

TICS_PER_STEP = 2
# A walking player's thrust, and the distance per tic at which friction cancels it.
THRUST, PACE = 25, 8.3
SIGHT = 640
BUTTONS = [
    Button.MOVE_FORWARD_BACKWARD_DELTA,
    Button.MOVE_LEFT_RIGHT_DELTA,
    Button.TURN_LEFT_RIGHT_DELTA,
    Button.USE,
]
FIELDS = {
    "health": GameVariable.HEALTH,
    "armor": GameVariable.ARMOR,
    "bullets": GameVariable.AMMO2,
    "shells": GameVariable.AMMO3,
    "items": GameVariable.ITEMCOUNT,
}
PICKUPS = {"Ammo", "Armor", "Health", "Key", "Powerup", "Weapon"}
# The width of the solid things on the first maps. An agent feels its way round any others.
WIDTHS = {
    "BigTree": 64,
    "Column": 32,
    "ExplosiveBarrel": 20,
    "Stalagtite": 32,
    "TechPillar": 32,
    "TorchTree": 32,
}
ITEM_WIDTH = 40


class Doom(playproof.Game):
    """One map of one of the two Freedoom games that come with ViZDoom."""

    def __init__(self, wad: str = "freedoom1.wad", map: str = "E1M1") -> None:
        stick = [{"name": axis, "type": "float", "range": [-1, 1]} for axis in ("dx", "dz")]
        self.description = {
            "name": f"{wad} {map}",
            "agents": ["player"],
            "agent_fields": dict.fromkeys(FIELDS, "int"),
            "game_fields": {"unseen_items": "int"},
            "actions": {"move": stick, "use": [{"name": "door", "type": "entity"}]},
            "kinds": {
                "item": {},
                "prop": {"blocks": True},
                "door": {
                    "fields": {"open": "bool"},
                    "blocks": {"unless": "open"},
                    "operated_by": "use",
                },
            },
            "movement": {
                "type": "mesh",
                "action": "move",
                "speed": PACE * TICS_PER_STEP,
                "radius": PLAYER_RADIUS,
                "shrunk": True,
                "sight": SIGHT,
            },
            "reach": 64,
        }
        self.doom = vizdoom.DoomGame()
        self.doom.set_doom_game_path(str(Path(vizdoom.__file__).with_name(wad)))
        self.doom.set_doom_map(map)
        self.doom.add_game_args("-nomonsters")
        self.doom.set_window_visible(False)
        self.doom.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
        self.doom.set_available_buttons(BUTTONS)
        self.doom.set_objects_info_enabled(True)
        self.doom.set_sectors_info_enabled(True)
        self.doom.init()

    def reset(self, seed: int) -> None:
        self.doom.set_seed(seed % 2**32)
        self.doom.new_episode()
        state = self.doom.get_state()
        assert state and state.sectors and state.objects
        self.level = Level(state.sectors, self.position())
        self.unsent = self.level.mesh()
        # ViZDoom's own ids depend on earlier episodes, so things are numbered by where they start.
        self.names: dict[int, str] = {}
        counts: Counter[str] = Counter()
        for thing in sorted(state.objects, key=lambda it: (it.position_x, it.position_y)):
            if thing.category in PICKUPS or thing.name in WIDTHS:
                counts[thing.name] += 1
                self.names[thing.id] = f"{thing.name}{counts[thing.name]}"
        self.unseen = {
            self.names[it.id]
            for it in state.objects
            if it.category in PICKUPS and self.level.is_walkable((it.position_x, -it.position_y))
        }
        self.doors = {f"Door{n + 1}": sector for n, sector in enumerate(self.level.doors)}

    def step(self, commands: dict[str, playproof.Command]) -> None:
        action, args = commands.get("player", ("move", (0, 0)))
        facing = self.doom.get_game_variable(GameVariable.ANGLE)
        if action == "use":
            (x, z), (door_x, door_z) = self.position(), self.centre_of(self.doors[args[0]])
            turn = facing - math.degrees(math.atan2(z - door_z, door_x - x))
            self.doom.make_action([0, 0, (turn + 180) % 360 - 180, 0])
            self.doom.make_action([0, 0, 0, 1], TICS_PER_STEP - 1)
        else:
            dx, dz = args
            cos, sin = math.cos(math.radians(facing)), math.sin(math.radians(facing))
            ahead, right = dx * cos - dz * sin, dx * sin + dz * cos
            self.doom.make_action([ahead * THRUST, right * THRUST, 0, 0], TICS_PER_STEP)

    def observe(self) -> dict[str, Any]:
        fields = {name: int(self.doom.get_game_variable(it)) for name, it in FIELDS.items()}
        seen: dict[str, Any] = {"at": self.position(), "fields": fields, "polygons": self.unsent}
        self.unsent = []
        state = self.doom.get_state()
        if state and state.sectors and state.objects:
            seen["entities"] = self.in_sight(state.sectors, state.objects)
            self.unseen -= {entity["id"] for entity in seen["entities"]}
            taken = sorted(self.names.keys() - {thing.id for thing in state.objects})
            seen["destroyed"] = [self.names.pop(number) for number in taken]
        return {
            "agents": {"player": seen},
            "fields": {"unseen_items": len(self.unseen)},
            "over": self.doom.is_episode_finished(),
        }

    def in_sight(
        self, sectors: list[vizdoom.Sector], things: list[vizdoom.Object]
    ) -> list[dict[str, Any]]:
        """ViZDoom tells of everything in the level. The agent learns only what nothing hides."""
        eye = self.position()
        shut = [sector for sector in self.doors.values() if is_shut(sectors[sector])]

        def sees(target: Spot, itself: int | None = None) -> bool:
            others = [sector for sector in shut if sector != itself]
            return math.dist(eye, target) <= SIGHT and not self.level.hides(eye, target, others)

        entities: list[dict[str, Any]] = []
        for thing in things:
            at = (thing.position_x, -thing.position_y)
            if thing.id in self.names and sees(at):
                kind = "prop" if thing.name in WIDTHS else "item"
                # A square player needs more room at a corner than a round one.
                width = WIDTHS.get(thing.name, ITEM_WIDTH) + PLAYER_RADIUS
                size: list[float] = [width, PLAYER_HEIGHT, width]
                entities.append({"id": self.names[thing.id], "kind": kind, "at": at, "size": size})
        for name, sector in self.doors.items():
            if sees(at := self.centre_of(sector), sector):
                west, north, east, south = self.level.doors[sector]
                size = [east - west, PLAYER_HEIGHT, south - north]
                fields = {"open": sector not in shut}
                entities.append(
                    {"id": name, "kind": "door", "at": at, "size": size, "fields": fields}
                )
        return entities

    def position(self) -> Spot:
        read = self.doom.get_game_variable
        return read(GameVariable.POSITION_X), -read(GameVariable.POSITION_Y)

    def centre_of(self, door: int) -> Spot:
        west, north, east, south = self.level.doors[door]
        return (west + east) / 2, (north + south) / 2


if __name__ == "__main__":
    # ViZDoom writes its settings into the working folder.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        playproof.serve(Doom)
