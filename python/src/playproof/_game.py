"""What a game implements."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

Json = dict[str, Any]


class Command(NamedTuple):
    """What one agent does in one step."""

    action: str
    args: tuple[Any, ...] = ()


class AdapterError(Exception):
    """A mistake in the adapter or the test, which says nothing about the game."""


class Refused(Exception):
    """Raise it from `step`, before changing anything, to turn down a command.

    The step is then played again without it. Where several agents act, name the `agent`.
    """

    def __init__(self, why: str, agent: str | None = None) -> None:
        super().__init__(why)
        self.agent = agent


class Game(ABC):
    """A game under test. Its constructor's arguments are its parameters.

    `description` and frames are dictionaries with the keys of the protocol. Overriding `truth`,
    `save` and `restore`, or `screenshot` declares that the game has them.
    """

    description: Json
    # For the bridges: whether a fork may stand in for `save`.
    _may_be_forked = False
    # For the bridges: whether each episode needs the process as it was before the first.
    _plays_once = False

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start afresh, taking all randomness from `seed`."""

    @abstractmethod
    def step(self, commands: dict[str, Command]) -> None:
        """Play one step. An agent without a command waits."""

    @abstractmethod
    def observe(self) -> Json:
        """Give the frame. It is called once after each `reset` and each `step`."""

    def deliver(self, messages: list[Json]) -> None:
        """Take the agents' messages that arrive in the next step, if `messaging` is declared."""
        raise AdapterError("the game declares `messaging`, but has no `deliver`")

    def truth(self) -> list[Json]:
        """Give every entity as it really is."""
        raise AdapterError("the game has no `truth`")

    def save(self) -> Any:
        """Give a copy of the whole state, including what agents have been shown."""
        raise AdapterError("the game has no `save`")

    def restore(self, state: Any) -> None:
        """Go back to what `save` gave. The same state may come again, so don't change it."""
        raise AdapterError("the game has `save`, but no `restore`")

    def screenshot(self) -> bytes | None:
        """Give a PNG file of the present state."""
        return None

    def close(self) -> None:
        """Stop and write out whatever the game has open. Nothing is called after it."""
        return

    def _scopes_of_watches(self) -> list[Json]:
        """The names that a `watch` sees."""
        return [{"game": self}]
