"""Times a long run on one core and on two, and weighs it at two lengths.

    cargo build --release && python3 benchmarks/scale.py

Needs Linux, and two cores with nothing else to do. Two programs that play half each are the most
that this machine's two cores can give.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5


def cost(*runs: tuple[int, int]) -> tuple[float, float]:
    """The seconds and peak megabytes of runs side by side, each of some episodes and jobs."""
    with tempfile.TemporaryDirectory() as folder:
        start, processes, peak = time.monotonic(), [], 0
        for place, (episodes, jobs) in enumerate(runs):
            command = [f"{ROOT}/target/release/playproof", "run", f"{ROOT}/benchmarks/scale.play"]
            command += [f"--seeds=1..{episodes}", f"--jobs={jobs}", f"--out={folder}/{place}"]
            command += ["--json", f"--junit={folder}/{place}.xml"]
            quiet = subprocess.DEVNULL
            processes.append(subprocess.Popen(command, stdout=quiet, stderr=quiet))
        for process in processes:
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit(f"{process.args!r} failed")
            peak = max(peak, usage.ru_maxrss)
        return time.monotonic() - start, peak / 1024


def main() -> int:
    rounds = [
        (cost((10_000, 1)), cost((10_000, 2)), cost((5_000, 1), (5_000, 1))) for _ in range(ROUNDS)
    ]
    (one, _), (two, short), (apart, _) = (min(costs) for costs in zip(*rounds, strict=True))
    _, long = cost((100_000, 2))
    print(f"one core: {10_000 / one:,.0f} episodes/s; two: {one / two:.2f} times that (target 1.8)")
    print(f"two separate programs: {one / apart:.2f} times")
    print(f"memory: {short:.0f} MB for 10,000 episodes, {long:.0f} MB for 100,000")
    return 0 if one / two >= 1.8 and long <= 1.25 * short else 1


if __name__ == "__main__":
    sys.exit(main())
