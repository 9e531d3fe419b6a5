"""MiniGrid's turning, first-person agent as one that moves by compass and uses things."""

import copy
from typing import Any

from gymnasium import wrappers

from playproof import Command, Game
from playproof._environments import layers
from playproof._game import Json
from playproof._png import encode_png
from playproof._seeds import seed_globals
from playproof.minigrid import _things
from playproof.minigrid._things import Cell

# In the order of MiniGrid's own direction numbers.
_HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_FACINGS = ("east", "south", "west", "north")
_OWN_ACTIONS = ("left", "right", "forward", "pickup", "drop", "toggle", "done")
_PLAIN_WRAPPERS = (wrappers.OrderEnforcing, wrappers.PassiveEnvChecker, wrappers.TimeLimit)


def _beside(cell: Cell) -> list[Cell]:
    return [(cell[0] + dx, cell[1] + dz) for dx, dz in _HEADINGS]


class MiniGridGame(Game):
    """One step is a few of MiniGrid's own, and shows what its agent saw during them."""

    def __init__(self, env: Any) -> None:
        self._wrapped, self.env = env, env.unwrapped
        self._shows_own_view = all(type(it) in _PLAIN_WRAPPERS for it in layers(env)[:-1])
        offset = {"type": "int", "range": [-1, 1]}
        macros = {
            "move": [{"name": "dx"} | offset, {"name": "dz"} | offset],
            "use": [{"name": "target", "type": "entity"}],
        }
        self.description = {
            "name": env.spec.id if env.spec else type(self.env).__name__,
            "agents": ["agent"],
            "agent_fields": {"carrying": "text", "facing": "text"},
            "game_fields": {
                "mission": "text",
                "reward": "float",
                "env_steps": "int",
                "max_steps": "int",
            },
            "kinds": _things.KINDS,
            "actions": macros | {name: [] for name in _OWN_ACTIONS},
            "movement": {"type": "grid", "action": "move"},
            "reach": 1,
            "reusable": True,
        }
        self._reward, self._over, self._won = 0.0, False, False
        # The ground of every cell seen in this episode, and what is new in this step.
        self._known: dict[Cell, str] = {}
        self._tiles: list[Json] = []
        self._in_view: dict[Cell, Json] = {}
        self._destroyed: list[str] = []

    def reset(self, seed: int) -> None:
        seed_globals(seed)
        observation, _ = self._wrapped.reset(seed=seed)
        self.env.playproof_newcomers = 0
        _things.name_all(self.env)
        self._reward, self._over, self._won = 0.0, False, False
        self._known, self._tiles, self._in_view, self._destroyed = {}, [], {}, []
        self._look(observation)
        # The view takes in the cells to each side, and later the cell behind is the one just left.
        # So this one turn is all it takes for the agent always to know its four neighbours.
        self._act("right")

    def step(self, commands: dict[str, Command]) -> None:
        self._tiles, self._in_view, self._destroyed = [], {}, []
        match commands.get("agent"):
            case Command("move", heading) if heading in _HEADINGS:
                self._face(_HEADINGS.index(heading))
                self._act("forward")
            case Command("use", (target,)):
                self._use(target)
            case Command(action) if action in _OWN_ACTIONS:
                self._act(action)
            case _:
                self._wait()

    def observe(self) -> Json:
        env = self.env
        # What has moved since an earlier view of this step is out of sight, or a check would
        # take its old place for its present one.
        entities = {
            entity["id"]: entity
            for cell, entity in self._in_view.items()
            if getattr(env.grid.get(*cell), "playproof_id", None) == entity["id"]
        }
        carrying = ""
        if env.carrying is not None:
            carrying = _things.id_of(env, env.carrying)
            entities[carrying] = _things.entity(env, _things.position(env), env.carrying)
        agent = {
            "at": _things.position(env),
            "fields": {"carrying": carrying, "facing": _FACINGS[env.agent_dir]},
            "entities": list(entities.values()),
            "tiles": self._tiles,
            "destroyed": self._destroyed,
        }
        fields = {
            "mission": env.mission,
            "reward": self._reward,
            "env_steps": env.step_count,
            "max_steps": env.max_steps,
        }
        return {"over": self._over, "won": self._won, "fields": fields, "agents": {"agent": agent}}

    def truth(self) -> list[Json]:
        return [_things.entity(self.env, cell, thing) for cell, thing in _things.placed(self.env)]

    def save(self) -> Any:
        return self._copy(self._wrapped), dict(self._known), self._reward, self._over, self._won

    def restore(self, state: Any) -> None:
        env, known, self._reward, self._over, self._won = state
        self._wrapped, self._known = self._copy(env), dict(known)
        self.env = self._wrapped.unwrapped

    def screenshot(self) -> bytes | None:
        return encode_png(self.env.get_frame(tile_size=16))

    def close(self) -> None:
        self._wrapped.close()

    @staticmethod
    def _copy(wrapped: Any) -> Any:
        env = wrapped.unwrapped
        # Play changes neither walls nor these, and they are most of what a copy would cost.
        walls = [thing for thing in env.grid.grid if thing is not None and thing.type == "wall"]
        shared = [env.observation_space, env.action_space, env.spec, *walls]
        return copy.deepcopy(wrapped, {id(thing): thing for thing in shared})

    def _act(self, name: str) -> None:
        if self._over:
            return
        ahead = self.env.grid.get(*self.env.front_pos)
        observation, reward, terminated, truncated, _ = self._wrapped.step(self.env.actions[name])
        is_box_opened = name == "toggle" and ahead is not None and ahead.type == "box"
        if is_box_opened and all(it is not ahead for _, it in _things.placed(self.env)):
            self._destroyed.append(_things.id_of(self.env, ahead))
        self._reward += float(reward)
        self._over, self._won = bool(terminated or truncated), bool(terminated and reward > 0)
        self._look(observation)

    def _look(self, observation: Json) -> None:
        """Take in the cells that MiniGrid's own observation shows."""
        env, (x, z) = self.env, _things.position(self.env)
        observation = observation if self._shows_own_view else env.gen_obs()
        (dx, dz), size = _HEADINGS[env.agent_dir], env.agent_view_size
        for column, row in zip(*observation["image"][:, :, 0].nonzero(), strict=True):
            ahead, right = size - 1 - int(row), int(column) - size // 2
            cell = (x + dx * ahead - dz * right, z + dz * ahead + dx * right)
            if not (0 <= cell[0] < env.grid.width and 0 <= cell[1] < env.grid.height):
                continue
            thing = env.grid.get(*cell)
            self._in_view.pop(cell, None)
            if _things.is_entity(thing):
                self._in_view[cell] = _things.entity(env, cell, thing)
            ground = _things.ground(thing)
            if self._known.get(cell) != ground:
                self._known[cell] = ground
                self._tiles.append({"at": cell, ground: True} if ground else {"at": cell})

    def _wait(self) -> None:
        """Let time pass by an action that can do nothing. `done` ends some environments."""
        self._act("drop" if self.env.carrying is None else "pickup")

    def _face(self, direction: int) -> None:
        turns = (direction - self.env.agent_dir) % 4
        for turn in ["left"] if turns == 3 else ["right"] * turns:
            self._act(turn)

    def _use(self, target: str) -> None:
        around = [self.env.grid.get(*cell) for cell in _beside(_things.position(self.env))]
        ids = [getattr(thing, "playproof_id", None) for thing in around]
        if target not in ids:
            self._wait()
            return
        direction = ids.index(target)
        thing = around[direction]
        # Opening a box destroys it, which is wrong only if the mission is about a box.
        is_taken = thing.can_pickup() and (thing.type != "box" or "box" in self.env.mission)
        if is_taken and self.env.carrying is not None:
            self._put_down(around, direction)
        self._face(direction)
        if is_taken:
            self._act("pickup")
        elif getattr(thing, "is_open", False):
            self._wait()
        else:
            self._act("toggle")

    def _put_down(self, around: list[Any], next_direction: int) -> None:
        """Drop what is in hand where it is least in the way, and then takes the fewest turns."""
        cells = _beside(_things.position(self.env))

        def badness(direction: int) -> tuple[int, int]:
            turns = (direction - self.env.agent_dir, next_direction - direction)
            return -self._room_without(cells[direction]), sum(min(t % 4, -t % 4) for t in turns)

        if free := [direction for direction, thing in enumerate(around) if thing is None]:
            self._face(min(free, key=badness))
            self._act("drop")

    def _room_without(self, blocked: Cell) -> int:
        """How many known cells the agent could still get to."""
        queue = [_things.position(self.env)]
        reached = {blocked, *queue}
        for cell in queue:
            fresh = [it for it in _beside(cell) if it not in reached and self._known.get(it) == ""]
            reached.update(fresh)
            queue += fresh
        return len(queue)
