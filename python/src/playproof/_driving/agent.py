"""The statements and expressions of the `.play` language, as methods."""

import base64
import contextlib
import functools
from collections.abc import Iterator
from contextlib import AbstractContextManager
from types import TracebackType
from typing import Any, final, overload

from playproof._driving.assertions import twin_of
from playproof._driving.episode import Episode
from playproof._driving.errors import Result, UsageError
from playproof._driving.spelling import Literal, call, literal, source
from playproof._driving.states import State, value_of

__tracebackhide__ = True

_MOST_SHOWN = 30


@functools.lru_cache(maxsize=1024, typed=True)
def _command(action: str, *arguments: str | float) -> str:
    return f"do {action if '(' in action and not arguments else call(action, *arguments)}"


@final
class Agent:
    """One player of a running game, from `playproof.start`.

    A goal that fails raises `Failure`. With `within`, it may take only that many steps.
    """

    __module__ = "playproof"

    def __init__(self, episode: Episode, part: int) -> None:
        self._episode, self._part = episode, part
        self._interrupts = ""

    def __enter__(self) -> "Agent":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        close(self._episode, error)

    def close(self) -> None:
        """Ends the game and judges what is still owed, as the end of a `with` block does."""
        self._episode.close()

    @overload
    def reach(self, id: str, /, *, within: int | None = None) -> None: ...
    @overload
    def reach(self, x: float, y: float, z: float, /, *, within: int | None = None) -> None: ...
    def reach(self, *target: str | float, within: int | None = None) -> None:
        """Explores until the entity or point is found, then walks there. It operates nothing."""
        self._play(call("reach", *target), within)

    def interact(self, id: str, *, within: int | None = None) -> None:
        """Reaches the entity, then operates it."""
        self._play(call("interact", id), within)

    def look(self, id: str, *, within: int | None = None) -> None:
        """Moves until the entity is in sight."""
        self._play(call("look", id), within)

    def explore(self, *, within: int | None = None) -> None:
        """Sees everything that can be reached."""
        self._play("explore()", within)

    def solve(self, condition: str, *, within: int | None = None) -> None:
        """Finds out, unaided, how to make an expression true, and does that."""
        self._play(f"solve {source(condition)}", within)

    def look_at(self, id: str, *, within: int | None = None) -> None:
        """In XR, turns the head to the entity until nothing is in between."""
        self._play(call("look_at", id), within)

    def point_at(self, id: str, *, within: int | None = None) -> None:
        """In XR, aims a controller's ray at the entity until nothing is in between."""
        self._play(call("point_at", id), within)

    def select(self, id: str, *, within: int | None = None) -> None:
        """In XR, points at the entity and pulls the trigger."""
        self._play(call("select", id), within)

    def grab(self, id: str, *, within: int | None = None) -> None:
        """In XR, takes the entity in a hand. It fails unless the thing then follows the hand."""
        self._play(call("grab", id), within)

    def place(self, id: str, target: str, *, within: int | None = None) -> None:
        """In XR, carries the entity to another and lets go. It fails unless the thing stays."""
        self._play(call("place", id, target), within)

    def drop(self, id: str, *, within: int | None = None) -> None:
        """In XR, lets go of the entity over the floor. It fails if that falls out of the world."""
        self._play(call("drop", id), within)

    def do(self, action: str, *arguments: str | float) -> None:
        """Sends one of the game's own actions: `do("press", "Start")`."""
        self._play(_command(action, *arguments))

    def wait(self, steps: int = 1) -> None:
        """Lets steps pass."""
        self._play(f"wait {literal(steps)}")

    def wait_until(self, condition: str, *, within: int | None = None) -> None:
        """Lets steps pass until an expression is true."""
        self._play(f"wait until {source(condition)}", within)

    def assert_(self, condition: str) -> None:
        """Checks an expression now. If it is false, the episode ends."""
        self._play(f"assert {source(condition)}")

    def achieve(self, condition: str, *rules: str, within: int | None = None) -> None:
        """Follows the first enabled rule at each step, until an expression is true."""
        self._play(f"achieve {source(condition)} {_block(*rules)}", within)

    def goal(self, name: str, *arguments: Literal, within: int | None = None) -> None:
        """Achieves a goal of the test's `imports` or `definitions`."""
        self._play(call(name, *arguments), within)

    def send(
        self, topic: str, value: Literal = True, *, to: str | None = None, role: str | None = None
    ) -> None:
        """Sends a message to one agent, to those with a role, or else to all."""
        if to is not None and role is not None:
            raise TypeError("a message goes `to` an agent or to a `role`, not both")
        whom = literal(to) if to else f"role {literal(role)}" if role else "all"
        self._play(f"send {literal(topic)}({literal(value)}) to {whom}")

    def run(self, statements: str, *, within: int | None = None) -> None:
        """Follows any statements of the `.play` language, as one block."""
        self._play(source(statements), within)

    @contextlib.contextmanager
    def interrupt(self, when: str, statements: str) -> Iterator[None]:
        """In this block, `statements` take over before any step at which `when` is true."""
        outer = self._interrupts
        self._interrupts += f"interrupt when {source(when)} {_block(statements)}\n"
        try:
            yield
        finally:
            self._interrupts = outer

    def other(self, id: str) -> "Agent":
        """Another of the test's `agents`."""
        if id not in self._episode.agents:
            raise UsageError(f"`{id}` doesn't play in this test: list it in `agents`")
        return Agent(self._episode, self._episode.agents.index(id))

    def together(self) -> AbstractContextManager[None]:
        """The statements in this block are played when it ends, by all agents at the same time."""
        return self._episode.together()

    @property
    def id(self) -> str:
        """The game's name for this agent."""
        return self._episode.agents[self._part]

    @property
    def me(self) -> State:
        """The agent's own fields."""
        return self._state(self._read("me"))

    @property
    def game(self) -> State:
        """The game's fields and watches, with `over`, `won`, `step` and `time`."""
        return self._state(self._read("game"))

    def entity(self, id: str) -> State:
        """What the agent knows of an entity. Out of sight, its state raises `Inconclusive`."""
        return self._state(self._read({"entity": id}, f"known({call('entity', id)})"))

    def entities(self, kind: str) -> list[State]:
        """The known entities of a kind. If none was ever seen it raises `Inconclusive`."""
        found = self._read({"entities": kind}, f"{call('count', kind)} > 0")
        return [self._state(view) for view in found["entities"]]

    def count(self, kind: str) -> int:
        """How many of a kind are known and not destroyed."""
        return int(self.value(call("count", kind)))

    def near(self, id: str) -> bool:
        """Whether the entity is within the game's reach."""
        return bool(self.value(call("near", id)))

    def facing(self, id: str) -> float:
        """In XR, the angle between the gaze and the entity, in degrees."""
        return float(self.value(call("facing", id)))

    def value(self, expression: str) -> Any:
        """The value of any expression. One that is stale or missing raises `Inconclusive`."""
        text = source(expression)
        return value_of(self._read({"value": text}, f"known({text})"))

    def screenshot(self) -> bytes | None:
        """The screen as a PNG file, if the game offers that."""
        picture = self._episode.ask({"screenshot": {}})
        return picture and base64.b64decode(picture)

    @property
    def result(self) -> Result | None:
        """The episode's result, as `--json` gives it, once it has ended."""
        return self._episode.result

    def __repr__(self) -> str:
        if not self._episode.can_answer:
            return f"<Agent {self.id}>"
        me, game, *seen = self._view()
        ids = _first([it.id for it in seen])
        fields = " ".join(f"{name}={value!r}" for name, value in vars(me).items() if name != "id")
        return (
            f"<Agent {self.id} at step {game.step}: {fields}; sees {', '.join(ids) or 'nothing'}>"
        )

    def __str__(self) -> str:
        """What the agent sees: itself, the game, and the nearest of the entities in sight."""
        if not self._episode.can_answer:
            return repr(self)
        return "\n".join(_first([repr(it) for it in self._view()]))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """For IPython and notebooks."""
        picture = self._episode.can_answer and self._episode.ask({"screenshot": {}})
        return {"text/plain": str(self)} | ({"image/png": picture} if picture else {})

    def _view(self) -> list[State]:
        me, game, *seen = map(self._state, self._episode.ask({"view": self._part}))
        seen.sort(key=lambda it: sum(_offset(it, me, axis) ** 2 for axis in "xyz"))
        return [me, game, *seen]

    def _play(self, statements: str, within: int | None = None) -> None:
        if within is not None:
            statements = f"within {literal(within)} {_block(statements)}"
        if self._interrupts:
            statements = _block(self._interrupts + statements)
        self._episode.play(self._part, statements)

    def _read(self, subject: object, condition: str = "") -> Any:
        """`condition` is false or unknown where there is nothing to read."""
        reading = self._episode.ask({"read": [self._part, subject]})
        if "reason" in reading:
            raise self._episode.doubt(self._part, reading, f"assert {condition}")
        return reading

    def _state(self, view: dict[str, Any]) -> State:
        return State(self._episode, self._part, view)


def close(episode: Episode, error: BaseException | None) -> None:
    """Ends an episode as a block that raised `error` does."""

    def part_of(value: object) -> int | None:
        return value._part if isinstance(value, Agent) and value._episode is episode else None

    is_assertion = type(error) is AssertionError and episode.is_running
    episode.close(error, twin_of(error, part_of) if error and is_assertion else None)


def _block(*statements: str) -> str:
    return "{\n" + "".join(f"{source(it)}\n" for it in statements) + "}"


def _first(texts: list[str]) -> list[str]:
    more = [f"and {len(texts) - _MOST_SHOWN} more"] if len(texts) > _MOST_SHOWN else []
    return texts[:_MOST_SHOWN] + more


def _offset(entity: State, me: State, axis: str) -> float:
    return float(vars(entity).get(axis, 0) - vars(me).get(axis, 0))
