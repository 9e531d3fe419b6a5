"""Serves a SPADE program as a game."""

import argparse
import os
import sys
from typing import Any

from playproof import Game, serve
from playproof.spade._game import SpadeGame

parser = argparse.ArgumentParser("python -m playproof.spade", description=__doc__)
parser.add_argument("script", help="the file that starts the agents")
parser.add_argument("arguments", nargs=argparse.REMAINDER, help="the script's own")
given = parser.parse_args()
if os.environ.get("PLAYPROOF_CONNECT") or os.environ.get("PLAYPROOF_LISTEN"):
    # Waiting on a socket would let virtual time pass.
    parser.error("a SPADE program is played over the standard streams, not over TCP")


def make(
    step_length: float = 0.1,
    answers: str = "",
    participants: str = "",
    performative_key: str = "performative",
    allow_network: bool = False,
    **options: Any,
) -> Game:
    return SpadeGame(
        [given.script, *given.arguments],
        options,
        step_length=step_length,
        answers=_listed(answers),
        participants=_listed(participants),
        performative_key=performative_key,
        allow_network=allow_network,
    )


def _listed(text: str) -> list[str]:
    return [it.strip() for it in text.split(",")] if text else []


serve(make)
# An orderly exit would wait for the program's threads, and so let it play on.
sys.stdout.flush()
sys.stderr.flush()
os._exit(0)
