"""Compares the generators on examples/cleaners, at equal budgets over 20 seeds.

python3 benchmarks/generators.py [PROGRAM]
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ratio import ratio

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples/cleaners"
PROGRAM = sys.argv[1] if sys.argv[1:] else str(ROOT / "target/dist/playproof")
SEEDS = 20
RUNS = 300
CONVERSATIONS = 80

FAR_TRIP = """(generator = "%s", runs = %d) {
  set(robots = 1, charge = 66, dispatcher = false)
  vary(width, depth, carpet, cold, wear)
  minimize game.lowest_battery
  send_to(99, 99)
  within 40 { wait until robot.orders == 0 or robot.plan == "charge" }
}"""
TALK = """{
  set(robots = 1, width = 4, depth = 4, dispatcher = false)
  generate(by = "%s", from = "operator", to = "robot1", content = one_of("Move", "Collect"),
           conversations = %d)
}"""


def play(test: str, fault: int) -> list[dict[str, Any]]:
    """The result of each seed."""
    game = f'game exec("python3", "system", folder = {json.dumps(str(EXAMPLE))}, fault = {fault})'
    oracles = json.dumps(str(EXAMPLE / "oracles.play"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "t.play").write_text(f'{game}\nimport {oracles}\ntest "t" {test}\n')
        flags = ["--seeds", f"1..{SEEDS}", "--json", "--record", "none", "--jobs", "1"]
        command = [PROGRAM, "run", f"{folder}/t.play", "--out", f"{folder}/out", *flags]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if not ran.stdout:
        sys.exit(ran.stderr)
    return [it for it in json.loads(ran.stdout)["results"] if it["name"] == "t"]


def runs_to_a_flat_battery(generator: str) -> float:
    """The mean over the seeds, where a miss counts as the whole budget."""
    results = play(FAR_TRIP % (generator, RUNS), 8)
    found = [it["search"]["runs"] for it in results if it.get("check") == "no battery runs flat"]
    mean = statistics.mean(found + [RUNS] * (SEEDS - len(found)))
    median = f", median of those {statistics.median(found):g}" if found else ""
    print(f"fault 8, {generator}: {len(found)} of {SEEDS} seeds{median}, mean {mean:.0f} runs")
    return float(mean)


def seeds_with_a_bad_bid(generator: str) -> int:
    results = play(TALK % (generator, CONVERSATIONS), 3)
    found = sum(it.get("check") == "messages follow the ontology" for it in results)
    print(f"fault 3, {generator}: {found} of {SEEDS} seeds, in {CONVERSATIONS} conversations each")
    return found


def main() -> None:
    evolved, drawn = map(runs_to_a_flat_battery, ["evolutionary", "random"])
    systematic, lucky = map(seeds_with_a_bad_bid, ["ontology", "random"])
    ratio("evolving a flat battery", evolved, ("random search", drawn), "runs")
    sys.exit(0 if evolved < drawn and systematic > lucky else 1)


main()
