"""Playproof from Python. A test calls `start`. A game subclasses `Game`, and calls `serve`."""

import importlib
import os
from typing import TYPE_CHECKING

from playproof import _unseen
from playproof._game import Command, Game, Refused
from playproof._session import serve
from playproof._streams import claim_standard_streams

if TYPE_CHECKING:
    from playproof._driving import (
        Agent,
        Failure,
        GameError,
        Inconclusive,
        State,
        UsageError,
        start,
    )
else:

    def __getattr__(name: str) -> object:
        """A game starts for each episode, so it doesn't load what only tests need."""
        if name not in __all__:
            raise AttributeError(f"module 'playproof' has no attribute {name!r}")
        return getattr(importlib.import_module("playproof._driving"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Agent",
    "Command",
    "Failure",
    "Game",
    "GameError",
    "Inconclusive",
    "Refused",
    "State",
    "UsageError",
    "serve",
    "start",
]

# Later imports may print, or start threads.
# The variable is removed so that the game's children leave theirs alone.
if os.environ.pop("PLAYPROOF_STDIO", "") == "1":
    claim_standard_streams()
    _unseen.listen()
elif os.environ.get("PLAYPROOF_CONNECT"):
    _unseen.listen()
