"""What a goal costs in Python beside a `.play` file, and an action beside a bare pipe echo.

Each cost is the difference between a long run and a short one, in CPU time of all processes.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ratio import ratio

import playproof

ROOT = Path(__file__).parents[1]
PLAYPROOF = os.environ.setdefault("PLAYPROOF", str(ROOT / "target/dist/playproof"))
OFFICE, COUNTER = ROOT / "examples/levels/office.csv", ROOT / "examples/python/counter.py"
ROUNDS = 5
BUDGET = 10_000_000

Run = Callable[[int], object]


def cpu_seconds(run: Run, times: int) -> float:
    def so_far() -> float:
        usages = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
        return sum(it.ru_utime + it.ru_stime for it in usages)

    before = so_far()
    run(times)
    return so_far() - before


def compare(what: str, ours: Run, baseline: tuple[str, Run], times: int, at_most: float) -> bool:
    def microseconds_each(run: Run) -> float:
        return (cpu_seconds(run, times + 2) - cpu_seconds(run, 2)) / times * 1e6

    rounds = [(microseconds_each(ours), microseconds_each(baseline[1])) for _ in range(ROUNDS)]
    own, other = (statistics.median(it) for it in zip(*rounds, strict=True))
    return ratio(what, own, (baseline[0], other), "µs", at_most=at_most)


def in_a_file(game: str, body: str) -> None:
    Path("t.play").write_text(f'game {game}\ntest "t" (budget = {BUDGET}) {{ {body} }}')
    subprocess.run([PLAYPROOF, "run", "t.play"], check=True, capture_output=True)


def walks(times: int) -> None:
    with playproof.start("lab", level=OFFICE, budget=BUDGET) as agent:
        agent.solve('entity("d3").open')
        for _ in range(times // 2):
            agent.reach("b1")
            agent.reach("b3")


def walks_in_a_file(times: int) -> None:
    body = f'solve entity("d3").open; repeat {times // 2} {{ reach("b1"); reach("b3") }}'
    in_a_file(f'lab(level = "{OFFICE}")', body)


def counts(times: int) -> None:
    with playproof.start("exec", sys.executable, COUNTER, target=BUDGET, budget=BUDGET) as agent:
        for goal in range(times):
            agent.achieve(f"me.count > {20 * goal}", "do add(1)")


def counts_in_a_file(times: int) -> None:
    body = "\n".join(f"achieve me.count > {20 * goal} {{ do add(1) }}" for goal in range(times))
    in_a_file(f'exec("{sys.executable}", "{COUNTER}", target = {BUDGET})', body)


def moves(times: int) -> None:
    with playproof.start("lab", level=OFFICE, budget=BUDGET) as agent:
        for _ in range(times // 2):
            agent.do("move", 1, 0)
            agent.do("move", -1, 0)


def echoes(times: int) -> None:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:
        assert echo.stdin and echo.stdout
        for _ in range(times):
            echo.stdin.write(b'{"play": [[0, "do move(1, 0)"]]}\n')
            echo.stdin.flush()
            echo.stdout.readline()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.chdir(temporary)
        file, echo = "a .play file", "a line through `cat`"
        results = [
            compare("a walk across the office", walks, (file, walks_in_a_file), 1000, 1.2),
            compare("20 steps of a Python game", counts, (file, counts_in_a_file), 200, 1.2),
            compare("a single action in `lab`", moves, (echo, echoes), 20_000, 2),
        ]
    sys.exit(not all(results))
