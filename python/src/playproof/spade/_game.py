"""A SPADE program as a game."""

import gc
import os
import sys
from typing import Any

from playproof import Command, Game, _unseen
from playproof._game import AdapterError, Json
from playproof.pygame._blocked import comes_from_blocking
from playproof.pygame._patches import spread
from playproof.spade import _platform
from playproof.spade._entities import Entities
from playproof.spade._machine import Machine
from playproof.spade._post import Post
from playproof.spade._program import Program
from playproof.spade._server import Server

_TESTER = "tester"
# So a burst is spread over steps, as it is over time.
_SECONDS_TO_SEND = 20e-6


class SpadeGame(Game):
    """Its agents are entities, and Playproof carries their messages."""

    _plays_once = True

    def __init__(
        self,
        command: list[str],
        options: Json,
        *,
        step_length: float,
        answers: list[str],
        participants: list[str],
        performative_key: str,
        allow_network: bool,
    ) -> None:
        if not 1e-6 <= step_length <= 1e6:
            raise AdapterError(
                f"`step_length` is the seconds of a step, and can't be {step_length}"
            )
        self._step_length, self._has_stepped = step_length, False
        self._obstacle: str | None = None
        self._program = Program(command, options)
        sources = self._program.sources
        self._entities = Entities(sources)
        # First, since SPADE keeps the clocks that it finds.
        self._machine = Machine(sources, allow_network, self._fail)
        self._program.install_console(answers, self._give_up)
        spread()
        spade = _platform.import_spade(allow_network)
        self._agents = _platform.list_agents(spade, self._entities.note)
        self._post = Post(spade, self._agents, performative_key, sources.facts.texts)
        _platform.carry_messages(spade, self._send)
        _platform.hear_swallowed(spade, self._fail)
        Server(spade, self._send, self._give_up)
        self.description = {
            "name": os.path.basename(sources.script).removesuffix(".py"),
            "version": sources.version(),
            "agents": [_TESTER],
            "kinds": self._entities.kinds(),
            "messaging": {"participants": participants} if participants else {},
            "parameters": [{"name": it, "type": "any"} for it in self._program.flags],
        }
        gc.freeze()

    def _send(self, message: Any) -> None:
        self._post.send(message)
        self._machine.spend(_SECONDS_TO_SEND)

    def _fail(self, error: BaseException) -> None:
        if comes_from_blocking(error):
            self._give_up(f"the program needs the network (`allow_network = true`): {error}")
        _unseen.listen().note(error)

    def _give_up(self, why: str) -> None:
        """The program can't run here, which is no fault of its own."""
        self._obstacle = self._obstacle or why

    def reset(self, seed: int) -> None:
        self._machine.seed(seed)
        self._machine.play(self._step_length, self._program.start)

    def deliver(self, messages: list[Json]) -> None:
        for message in messages:
            self._post.deliver(message)

    def step(self, commands: dict[str, Command]) -> None:
        self._has_stepped = True
        self._machine.play(self._step_length)

    def observe(self) -> Json:
        if self._obstacle:
            raise AdapterError(self._obstacle)
        entities = [self._entities.entity(*it) for it in self._agents.items()]
        # The first messages wait for a step, so that a test's first `mock` or `disturb` has them.
        messages = self._post.take_sent() if self._has_stepped else []
        return {
            "over": self._program.has_ended and not self._post.has_unreported(),
            "time": self._machine.seconds,
            "agents": {_TESTER: {"entities": entities}},
            "messages": messages,
        }

    def _scopes_of_watches(self) -> list[Json]:
        return [vars(self._program.main), {"agents": self._agents}, sys.modules]
