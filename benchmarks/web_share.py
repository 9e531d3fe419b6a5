"""How much of the CPU time of `explore` is a web game's own.

Arguments may name another page than the example, and a number of steps.
It notes every request of an exploration, and then has a browser load the page and play the same
frames as often, with nothing observed and one message for each branch. That is the game's own time.
Starting a browser counts for neither side.
"""

import contextlib
import ctypes
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pygame_step import PLAYPROOF, ROOT, cpu_seconds
from ratio import ratio

SHIM = ROOT / "crates/engines/web"
PR_SET_CHILD_SUBREAPER = 36
Request = dict[str, Any]


def host_of(page: Path) -> list[str]:
    site = {"page": str(page), "root": str(page.parent), "query": ""}
    limits = {"start_seconds": 60, "step_seconds": 60}
    setup = {"game": {"Local": site}, "version": "", "shim": str(SHIM), **limits}
    return [PLAYPROOF, "web-host", json.dumps(setup)]


def seconds_with_orphans(command: list[str], folder: Path) -> float:
    """A browser's processes outlive their parents, and count only for whoever inherits them."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    seconds = cpu_seconds(command, folder)
    with contextlib.suppress(ChildProcessError):
        while True:
            seconds += sum(os.wait3(0)[2][:2])
    return seconds


def unobserved(requests: list[Request]) -> Iterator[Request]:
    steps: list[Request] = []
    has_played = any(it["op"] == "reset" for it in requests)
    for request in requests + [{"id": 0, "op": "end"}] * has_played:
        if request["op"] == "step":
            steps.append({"commands": request.get("commands", {})})
        elif request["op"] == "skip":
            steps += request["steps"]
        elif request["op"] != "screenshot":
            yield from [{"id": 0, "op": "skip", "steps": steps}] if steps else []
            yield request
            steps = []


def seconds_of(host: list[str], requests: list[Request]) -> float:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        (home / "requests").write_text("".join(f"{json.dumps(it)}\n" for it in requests))
        line = 'PLAYPROOF_SCRATCH="$PWD" "$@" < requests > replies'
        seconds = seconds_with_orphans(["sh", "-c", line, "sh", *host], home)
        replies = (home / "replies").read_text()
        assert '"error"' not in replies, replies
        return seconds


def main(page: str = str(ROOT / "examples/web/ledges/index.html"), steps: str = "20000") -> bool:
    host = host_of(Path(page).absolute())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "host.sh").write_text('tee "requests-$$" | "$@"\n')
        words = ", ".join(json.dumps(it) for it in ["sh", "host.sh", *host])
        (folder / "game.play").write_text(f"game exec({words})\n")
        explore = [PLAYPROOF, "explore", "game.play", "--budget", steps]
        whole = seconds_with_orphans(explore, folder)
        texts = [it.read_text() for it in folder.glob("requests-*")]
    logs = [[json.loads(line) for line in text.splitlines()] for text in texts]
    starts = seconds_of(host, logs[0][:1]) * len(logs)
    own = sum(seconds_of(host, list(unobserved(it))) for it in logs) - starts
    print(f"{len(logs)} browsers took {starts:.1f} s to start")
    what = f"the game's own time in exploring {Path(page).parent.name}"
    return ratio(what, own, ("all processes", whole - starts), "s", at_least=2 / 3)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
