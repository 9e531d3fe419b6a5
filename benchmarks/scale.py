"""Times a long run on one core and on two, and weighs it at two lengths.

    cargo build --profile dist && python3 benchmarks/scale.py

Needs Linux, and two cores with nothing else to do. Two programs that play half each are the most
that this machine's two cores can give.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ratio import ratio

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 7
SHORT, LONG = "benchmarks/scale.play", "examples/dungeon/win.play"


def cost(tests: str, *runs: tuple[int, int]) -> tuple[float, float]:
    """The seconds and peak megabytes of runs side by side, each of some episodes and jobs."""
    with tempfile.TemporaryDirectory() as folder:
        start, processes, peak = time.monotonic(), [], 0
        for place, (episodes, jobs) in enumerate(runs):
            command = [f"{ROOT}/target/dist/playproof", "run", f"{ROOT}/{tests}"]
            command += [f"--seeds=1..{episodes}", f"--jobs={jobs}", f"--out={folder}/{place}"]
            command += ["--json", f"--junit={folder}/{place}.xml"]
            quiet = subprocess.DEVNULL
            processes.append(subprocess.Popen(command, stdout=quiet, stderr=quiet))
        for process in processes:
            _, status, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(status) not in (0, 1, 4):
                sys.exit(f"{process.args!r} failed")
            peak = max(peak, usage.ru_maxrss)
        return time.monotonic() - start, peak / 1024


def gains_enough(what: str, tests: str, count: int) -> bool:
    """Whether two cores play enough more episodes than one."""
    ways = [(count, 1)], [(count, 2)], [(count // 2, 1)] * 2
    rounds = [[cost(tests, *runs)[0] for runs in ways] for _ in range(ROUNDS)]
    one, two, apart = (count / float(min(seconds)) for seconds in zip(*rounds, strict=True))
    ratio(f"{what}, in two programs", apart, ("one core", one), "episodes/s")
    return ratio(f"{what}, on two cores", two, ("one core", one), "episodes/s", at_least=1.8)


def main() -> int:
    met = [gains_enough("short episodes", SHORT, 10_000), gains_enough("long episodes", LONG, 400)]
    short, long = (cost(SHORT, (count, 2))[1] for count in (10_000, 100_000))
    met.append(ratio("memory of 100,000 episodes", long, ("10,000", short), "MB", at_most=1.25))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
