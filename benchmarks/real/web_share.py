"""How much of the CPU time of `explore` is a web game's own.

Usage: python3 benchmarks/real/web_share.py PAGE [STEPS], with the binary in $PLAYPROOF, and
benchmarks and benchmarks/solving on $PYTHONPATH.
It notes every request of an exploration, and then has a browser load the page and play the same
frames as often, with nothing observed and one message for each branch. That is the game's own time.
Starting a browser counts for neither side.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from command import cpu_seconds, playproof
from ratio import ratio

SHIM = Path(__file__).parents[2] / "crates/engines/web"
Request = dict[str, Any]


def host_of(page: Path) -> list[str]:
    site = {"page": str(page), "root": str(page.parent), "query": ""}
    limits = {"start_seconds": 60, "step_seconds": 60}
    setup = {"game": {"Local": site}, "version": "", "shim": str(SHIM), **limits}
    return [os.environ["PLAYPROOF"], "web-host", json.dumps(setup)]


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
    before = cpu_seconds()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        done = subprocess.run(
            host,
            input="".join(f"{json.dumps(it)}\n" for it in requests),
            env=os.environ | {"PLAYPROOF_SCRATCH": home},
            capture_output=True,
            text=True,
            check=True,
        )
        assert '"error"' not in done.stdout, done.stdout
        return cpu_seconds() - before


def main(page: str, steps: str = "50000") -> bool:
    host = host_of(Path(page).absolute())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "host.sh").write_text('tee "requests-$$" | "$@"\n')
        words = ", ".join(json.dumps(it) for it in ["sh", "host.sh", *host])
        (folder / "game.play").write_text(f"game exec({words})\n")
        (result,), whole = playproof(folder, "explore", "game.play", "--budget", steps)
        texts = [it.read_text() for it in folder.glob("requests-*")]
    assert result["verdict"] == "pass", result
    logs = [[json.loads(line) for line in text.splitlines()] for text in texts]
    starts = seconds_of(host, logs[0][:1]) * len(logs)
    own = sum(seconds_of(host, list(unobserved(it))) for it in logs) - starts
    print(f"{len(logs)} browsers took {starts:.1f} s to start")
    return ratio("the game's own time", own, ("explore", whole - starts), "s", at_least=2 / 3)


sys.exit(not main(*sys.argv[1:]))
