"""Lets Playproof test a Python game: subclass `Game`, and pass the class to `serve`."""

import os

from playproof._game import Command, Game
from playproof._session import serve
from playproof._streams import claim_standard_streams

__all__ = ["Command", "Game", "serve"]

# Later imports may print. The variable is removed so that the game's children leave theirs alone.
if os.environ.pop("PLAYPROOF_STDIO", "") == "1":
    claim_standard_streams()
