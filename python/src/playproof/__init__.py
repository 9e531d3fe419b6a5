"""Lets Playproof test a Python game: subclass `Game`, and pass the class to `serve`."""

import os

from playproof import _unseen
from playproof._game import Command, Game, Refused
from playproof._session import serve
from playproof._streams import claim_standard_streams

__all__ = ["Command", "Game", "Refused", "serve"]

# Later imports may print, or start threads.
# The variable is removed so that the game's children leave theirs alone.
if os.environ.pop("PLAYPROOF_STDIO", "") == "1":
    claim_standard_streams()
    _unseen.listen()
elif os.environ.get("PLAYPROOF_CONNECT"):
    _unseen.listen()
