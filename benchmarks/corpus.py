"""How soon `explore` gets back to its coverage after a small edit, with a corpus and without."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ratio import ratio

ROOT = Path(__file__).parents[1]
PLAYPROOF = os.environ.get("PLAYPROOF", str(ROOT / "target/dist/playproof"))
SEEDS = range(1, 1 + int(os.environ.get("SEEDS", "5")))
NIGHT = int(os.environ.get("NIGHT", "20000"))


def explore(folder: Path, seed: int, budget: int, *flags: str) -> tuple[dict[str, Any], float]:
    """The coverage, and the CPU seconds of all processes."""
    python = f"python={json.dumps(sys.executable)}"
    command = [PLAYPROOF, "explore", "main.py", "--json", "--set", python, *flags]
    # With the same workers, a smaller budget plays the start of a larger one.
    command += [f"--seeds={seed}", f"--budget={budget}", "--workers=1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout)["results"][0]["coverage"], seconds


def measure(folder: Path, seed: int) -> tuple[float, float, float, float]:
    """The steps with a corpus and without, and then the CPU seconds."""
    source = (ROOT / "examples/pygame/main.py").read_text()
    (folder / "main.py").write_text(source)
    night, _ = explore(folder, seed, NIGHT, "--corpus=corpus")
    shutil.copytree(folder / "corpus", folder / "copy")
    edited = "# A new line moves all the others.\n" + source.replace("Coins {", "Gold {")
    (folder / "main.py").write_text(edited)
    # An untimed replay tells how many steps the timed one needs.
    trial, _ = explore(folder, seed, night["corpus"]["kept_steps"] + 1, "--corpus=copy")
    few, many = trial["corpus"]["covered_at"], night["corpus"]["covered_at"]
    warm, short = explore(folder, seed, few, "--corpus=corpus")
    cold, long = explore(folder, seed, many)
    if min(warm["code"]["lines"], cold["code"]["lines"]) < night["code"]["lines"]:
        sys.exit(f"seed {seed}: {warm['code']} and {cold['code']} fall short of {night['code']}")
    return few, many, short, long


if __name__ == "__main__":
    rounds = []
    for each in SEEDS:
        with tempfile.TemporaryDirectory() as temporary:
            rounds.append(measure(Path(temporary), each))
    medians = [statistics.median(it) for it in zip(*rounds, strict=True)]
    what, baseline = "last night's coverage of Lantern Hop with a corpus", "a run without"
    results = [
        ratio(what, medians[0], (baseline, medians[1]), "steps", at_most=0.2),
        ratio(what, medians[2], (baseline, medians[3]), "CPU seconds", at_most=0.2),
    ]
    sys.exit(not all(results))
