"""The room and its agents as one game: what it declares, and what each step shows."""

from random import Random

from body import CAPACITY, Body
from robot import Robot
from room import BIN, CHARGER, Room
from services import Directory, Dispatcher
from talk import HEAVIEST, Agent, Json

ROBOTS = ["robot1", "robot2", "robot3", "robot4"]
# Each parameter's default, least and greatest value.
PARAMETERS = {
    "fault": (0, 0, 8),
    "width": (8, 3, 14),
    "depth": (8, 3, 14),
    "robots": (2, 1, len(ROBOTS)),
    # Robots that the directory lists, but that don't run, so that a mock can play them.
    "absent": (0, 0, len(ROBOTS) - 1),
    "waste": (0, 0, 12),
    "obstacles": (0, 0, 10),
    "charge": (CAPACITY, 1, CAPACITY),
    # These three make each step cost more, up to three times as much.
    "carpet": (0, 0, 100),
    "cold": (0, 0, 100),
    "wear": (0, 0, 100),
}


def describe() -> Json:
    def whole(name: str, least: int, greatest: int) -> Json:
        return {"name": name, "type": "int", "range": [least, greatest]}

    place = [whole("x", 0, 99), whole("z", 0, 99)]
    counts = ["driven", "load", "orders", "peers", "known_obstacles", "known_positions"]
    robot = {"battery": "float", "plan": "text", "in_obstacle": "bool"}
    parameters = [whole(name, *it[1:]) | {"default": it[0]} for name, it in PARAMETERS.items()]
    return {
        "name": "cleaners",
        "version": "1",
        "agents": ["janitor"],
        "messaging": {"participants": ["operator", "dispatcher", "directory", *ROBOTS]},
        "actions": {"spill": [*place, whole("grams", 1, HEAVIEST)], "block": place},
        "parameters": [*parameters, {"name": "dispatcher", "type": "bool", "default": True}],
        "game_fields": dict.fromkeys(["waste", "binned", "open_jobs", "awards", "driven"], "int")
        | {"lowest_battery": "float"},
        "kinds": {
            "robot": {"fields": robot | dict.fromkeys(counts, "int"), "moves": True},
            "waste": {"fields": {"grams": "int"}},
            "obstacle": {"blocks": True},
            "bin": {},
            "charger": {},
        },
        "events": ["picked_up", "dumped", "charged"],
        "reusable": True,
        "configurable": True,
    }


class Building:
    """The tester plays the janitor, who sees everything, spills waste and puts down obstacles."""

    def __init__(self, settings: Json) -> None:
        self.settings: Json = {name: it[0] for name, it in PARAMETERS.items()} | settings

    def reset(self, seed: int) -> None:
        it, random = self.settings, Random(seed)
        self.room = Room(int(it["width"]), int(it["depth"]))
        self.room.scatter(int(it["obstacles"]), int(it["waste"]), random)
        self.outbox: list[Json] = []
        listed = ROBOTS[: int(it["robots"] + it["absent"])]
        drain = 1 + (it["carpet"] + it["cold"] + it["wear"]) / 150
        self.robots = [
            Robot(name, self.outbox, Body(self.room, it["charge"], drain, it["fault"]), random)
            for name in listed[: int(it["robots"])]
        ]
        self.dispatcher = Dispatcher(self.outbox, listed, self.room, it["fault"])
        agents: list[Agent] = [Directory(self.outbox, listed), *self.robots]
        if it.get("dispatcher", True):
            agents.append(self.dispatcher)
        self.agents = {agent.name: agent for agent in agents}
        self.events: list[Json] = []
        self.shown: dict[str, Json] = {}
        self.lowest_battery = it["charge"]

    def step(self, command: Json | None, arriving: list[Json]) -> None:
        if command:
            cell = self.room.nearest(*command["args"][:2])
            if command["action"] == "spill":
                self.room.spill(cell, command["args"][2])
            elif cell not in (
                BIN,
                CHARGER,
                *self.room.obstacles,
                *(it.body.cell for it in self.robots),
            ):
                self.room.obstacles.append(cell)
        before = [(robot.load, robot.wants_charge) for robot in self.robots]
        for agent in self.agents.values():
            agent.now += 1
        for message in arriving:
            if message["receiver"] in self.agents:
                self.agents[message["receiver"]].receive(message)
        for agent in self.agents.values():
            agent.act()
        for robot, (load, wanted_charge) in zip(self.robots, before, strict=True):
            self.lowest_battery = min(self.lowest_battery, robot.body.battery)
            if robot.load != load:
                self.events.append(
                    {"name": "dumped" if load else "picked_up", "entity": robot.name}
                )
            if wanted_charge and not robot.wants_charge:
                self.events.append({"name": "charged", "entity": robot.name})

    def frame(self) -> Json:
        """What has changed since the last frame, or everything in the first."""
        room, was, self.shown = self.room, self.shown, self._entities()
        sight: Json = {"entities": [it for name, it in self.shown.items() if was.get(name) != it]}
        if not was:
            sight["tiles"] = [{"at": cell} for cell in room.around]
        if gone := [name for name in was if name not in self.shown]:
            sight["destroyed"] = gone
        fields = {
            "waste": room.spilt - room.binned,
            "binned": room.binned,
            "open_jobs": len(self.dispatcher.open_jobs()),
            "awards": self.dispatcher.awards,
            "driven": sum(robot.body.driven for robot in self.robots),
            "lowest_battery": round(self.lowest_battery, 2),
        }
        frame = {"changes": bool(was), "fields": fields, "agents": {"janitor": sight}}
        frame |= {"events": self.events, "messages": self.outbox.copy()}
        self.events = []
        self.outbox.clear()
        return frame

    def _entities(self) -> dict[str, Json]:
        things: list[Json] = [
            {"id": "bin", "kind": "bin", "at": BIN},
            {"id": "charger", "kind": "charger", "at": CHARGER},
        ]
        for robot in self.robots:
            body = robot.body
            fields = {
                "battery": round(body.battery, 2),
                "plan": robot.plan,
                "in_obstacle": body.cell in self.room.obstacles,
                "driven": body.driven,
                "load": robot.load,
                "orders": len(robot.orders),
                "peers": len(robot.peers or ()),
                "known_obstacles": len(body.known_obstacles),
                "known_positions": len(robot.positions),
            }
            things.append({"id": robot.name, "kind": "robot", "at": body.cell, "fields": fields})
        for number, cell in enumerate(self.room.obstacles, 1):
            things.append({"id": f"obstacle{number}", "kind": "obstacle", "at": cell})
        for number, (cell, grams) in self.room.waste.items():
            fields = {"grams": grams}
            things.append({"id": f"waste{number}", "kind": "waste", "at": cell, "fields": fields})
        return {entity["id"]: entity for entity in things}
