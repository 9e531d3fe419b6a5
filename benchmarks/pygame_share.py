"""The share of the CPU time of `explore` that a pygame game spends in its own loop.

Arguments name other games than the example. Run as an interpreter, this file starts the engine
with a stopwatch around each step of the game.
"""

import json
import os
import runpy
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

STEPS = 20_000


def time_the_game(launch: str) -> None:
    """Each process adds the nanoseconds of each step to a file, which forks leave open."""
    log = os.open(os.environ["GAME_TIME"], os.O_WRONLY | os.O_APPEND)
    # The engine is about to make this clock virtual.
    began, clock = [0], time.process_time_ns

    def wrap(frame: Any, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_qualname == "Session.__init__":
            sys.setprofile(None)
            session = type(frame.f_locals["self"])
            end_step = session._end_step

            def timed(*arguments: Any) -> None:
                if began[0]:
                    os.write(log, b"%d\n" % (clock() - began[0]))
                end_step(*arguments)
                began[0] = clock()

            session._end_step = timed

    sys.setprofile(wrap)
    runpy.run_path(launch, run_name="__main__")


def main(games: list[str]) -> bool:
    from pygame_step import PLAYPROOF, ROOT, cpu_seconds
    from ratio import ratio

    is_met = True
    for game in games or [str(ROOT / "examples/pygame/main.py")]:
        with tempfile.TemporaryDirectory() as name:
            log, python = Path(name, "times"), Path(name, "python")
            python.write_text(
                f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).resolve()}" "$@"\n'
            )
            python.chmod(0o700)
            os.environ.update(GAME_TIME=str(log), PYTHONHASHSEED="0")
            command = [PLAYPROOF, "explore", game, f"--set=python={json.dumps(str(python))}"]
            # The first run finds the player.
            for steps in (500, STEPS):
                log.write_text("")
                whole = cpu_seconds([*command, f"--budget={steps}"], Path(name))
            own = sum(map(int, log.read_text().split())) / 1e9
        what = f"the game's own time in exploring {Path(game).parent.name}"
        is_met &= ratio(what, own, ("all processes", whole), "s", at_least=2 / 3)
    return is_met


if __name__ == "__main__":
    if sys.argv[1:2] == ["-B"]:
        sys.argv = sys.argv[2:]
        time_the_game(sys.argv[0])
    else:
        sys.exit(not main(sys.argv[1:]))
