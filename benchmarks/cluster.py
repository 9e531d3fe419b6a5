"""One exploration on one Dask worker and on two, and what 64 would gain by the cost of merging.

The cluster is on loopback, with a core for each worker. Run it on an idle machine. Arguments name
the engines, if not all are wanted.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from cores import GAMES
from pygame_step import PLAYPROOF, ROOT
from ratio import ratio

STEPS, ROUNDS, MANY = 25_000, 2, 64
LOOPBACK = str(ROOT / "python/tests/loopback")
ENVIRONMENT = os.environ | {"PLAYPROOF": PLAYPROOF, "PYTHONPATH": LOOPBACK}


def start(stack: ExitStack, folder: Path, role: str, core: int, *flags: str) -> None:
    command = ["taskset", "-c", str(core), sys.executable, "-m", f"distributed.cli.dask_{role}"]
    command += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", *flags]
    command += [f"--scheduler-file={folder / '.scheduler'}"]
    quiet = subprocess.DEVNULL
    process = stack.enter_context(subprocess.Popen(command, env=ENVIRONMENT, stderr=quiet))
    stack.callback(process.kill)
    time.sleep(5)


def on_the_cluster(folder: Path, game: list[str]) -> tuple[dict[str, Any], float]:
    """The coverage, and the seconds on the clock."""
    address = json.loads((folder / ".scheduler").read_text())["address"]
    command = [sys.executable, "-m", "playproof.dask", f"--scheduler={address}", "--json"]
    command += ["--batches=2", f"--rounds={ROUNDS}", f"--budget={STEPS}", "--explore", *game]
    shutil.rmtree(folder / "playproof-out", ignore_errors=True)
    began = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)
    return json.loads(done.stdout)["results"][0]["coverage"], time.monotonic() - began


def project(folder: Path, game: list[str], replayed: int) -> None:
    """In each round after the first, a batch merges all streams and replays what that leaves."""

    def stream(budget: int) -> float:
        flags = ["--corpus=many", "--stream=999", "--workers=1", f"--budget={budget}"]
        command, began = [PLAYPROOF, "explore", *game, *flags], time.monotonic()
        subprocess.run(command, cwd=folder, check=False, capture_output=True)
        return time.monotonic() - began

    starting, whole = stream(1), stream(STEPS)
    for number in range(1, MANY):
        source = folder / "many/corpus-seed1-stream999.json"
        shutil.copy(source, source.with_name(f"corpus-seed1-stream{number}.json"))
    merging = max(stream(1) - starting, 0)
    searching = (whole - starting) * (1 - replayed / STEPS)
    print(f"merging {MANY} streams takes {merging:.2f} s, and replaying takes {replayed} steps")
    gain = MANY * searching / (whole + merging)
    what = f"the search of {MANY} workers in a round of {game[0]}, projected"
    ratio(what, gain, ("one alone", 1), "times")


def measure(engine: str) -> bool:
    game = GAMES[engine]
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as cluster:
        home, cores, runs = Path(temporary), sorted(os.sched_getaffinity(0)), []
        example = Path(game[0]).parent if Path(game[0]).suffix else Path(game[0])
        shutil.copytree(ROOT / example, home / example, ignore=shutil.ignore_patterns(".*"))
        start(cluster, home, "scheduler", cores[0], "--port=0")
        for own in cores[:2]:
            start(cluster, home, "worker", own, "--nthreads=1", "--no-nanny")
            runs.append(on_the_cluster(home, game))
        (slow, one), (fast, two) = runs
        if slow != fast:
            sys.exit(f"{engine}: one worker and two cover different things")
        project(home, game, fast["corpus"]["replayed_at"])
    what = f"exploring a {engine} game on one Dask worker"
    return ratio(what, one, ("two", two), "s", at_least=1.6)


if __name__ == "__main__":
    results = [measure(engine) for engine in sys.argv[1:] or GAMES]
    sys.exit(not all(results))
