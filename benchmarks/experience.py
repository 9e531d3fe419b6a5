"""The experiments behind the manual's pages on difficulty, collaboration and personas.

Usage: python3 benchmarks/experience.py [difficulty|collaboration|personas|kinds]...
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PLAYPROOF = os.environ.get("PLAYPROOF", str(ROOT / "target/dist/playproof"))
CORPUS = ROOT.parent / "shared/corpus"
EXAMPLES = ROOT / "examples/experience/levels"
WEIGHTS = ["curiosity", "aggression", "caution", "memory", "skill"]


def playproof(folder: Path, *args: str | Path) -> tuple[Any, float]:
    """The command's JSON document, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ran = subprocess.run(
        [PLAYPROOF, *args, "--json", "--jobs", "1"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if ran.returncode != 0:
        sys.exit(ran.stderr)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(ran.stdout), seconds


def values(document: Any, measure: str) -> list[float]:
    return [it["measures"][measure] for it in document["results"] if measure in it["measures"]]


def difficulty(folder: Path) -> bool:
    gaps = "gap=" + ",".join(map(str, range(1, 11)))
    document, seconds = playproof(
        folder, "difficulty", "platform", "--vary", gaps, "--seeds", "1..5", "--rising"
    )
    for measure in ["success", "score_loss", "effort"]:
        each = values(document, f"difficulty.{measure}")
        print(measure, [round(statistics.mean(each[gap::10]), 3) for gap in range(10)])
    taus = values(document, "difficulty.kendall_tau")
    print(f"Kendall's tau by seed: {taus}; {seconds / 50:.2f} s a level")
    return len(taus) == 5 and min(taus) >= 0.9


def collaboration(folder: Path) -> bool:
    levels = [EXAMPLES / name for name in ["shortcut.csv", "apart.csv", "forage-shared.txt"]]
    levels += [CORPUS / f"collaboration-levels/bruno_realScenario{it}.csv" for it in (1, 2, 3)]
    scores, slowest = [], 0.0
    for level in levels:
        game = "lab" if level.suffix == ".csv" else "forage"
        document, seconds = playproof(folder, "collaboration", game, level, "--seeds", "1..5")
        own = values(document, "collaboration.score")
        steps = [values(document, f"collaboration.{it}_steps") for it in ("wanted", "unwanted")]
        print(
            f"{level.name}: {statistics.mean(own):.3f} ({min(own):.3f} to {max(own):.3f}),",
            f"{values(document, 'collaboration.states')[0]:.0f} states, steps {steps},",
            f"{seconds / 5:.1f} s a seed",
        )
        scores.append(own)
        slowest = max(slowest, seconds / 5)
    return min(scores[0]) > max(scores[1]) + 0.05 and slowest < 60


def personas(folder: Path) -> bool:
    """Fits recordings of known personas, played with seeds that the fit doesn't use."""
    hidden = [
        (0.9, 0.0, 0.5, 1.0, 0.9),
        (0.1, 0.9, 0.1, 0.9, 0.6),
        (0.5, 0.4, 0.9, 0.2, 0.3),
        (0.2, 0.2, 0.3, 0.5, 1.0),
        (0.7, 0.7, 0.7, 0.7, 0.7),
    ]
    errors = []
    for number, weights in enumerate(hidden):
        listed = ", ".join(f"{name} = {it}" for name, it in zip(WEIGHTS, weights, strict=True))
        (folder / "t.play").write_text(
            f"game dungeon()\npersona hidden({listed})\n"
            'test "t" (seeds = 101..130) as hidden {\n'
            "  first_of { within 300 { explore() }; succeed }\n}\n"
        )
        playproof(folder, "run", "t.play", "--record", "all", "--out", f"plays{number}")
        document, seconds = playproof(folder, "fit", "t.play", f"plays{number}")
        fitted = [document["weights"][name]["value"] for name in WEIGHTS]
        print(f"{weights} is fitted as {fitted}, misfit {document['misfit']:.1f}, {seconds:.1f} s")
        errors.append([abs(a - b) for a, b in zip(weights, fitted, strict=True)])
    means = [round(statistics.mean(column), 2) for column in zip(*errors, strict=True)]
    guesses = [statistics.mean(abs(it - 0.5) for it in own) for own in zip(*hidden, strict=True)]
    print("mean error:", dict(zip(WEIGHTS, means, strict=True)))
    print("of always guessing 0.5:", [round(it, 2) for it in guesses])
    return sum(means) < sum(guesses)


def kinds(folder: Path) -> bool:
    """Fits traces of 20 players each of one, two or three personas, with no word of who is who."""
    mixes = [
        ["novice"],
        ["fighter"],
        ["expert", "novice"],
        ["fighter", "careful"],
        ["explorer", "fighter", "novice"],
    ]
    is_met = True
    for number, mix in enumerate(mixes):
        (folder / "t.play").write_text(
            f'game dungeon()\ntest "t" (seeds = 201..220) as {", ".join(mix)} {{\n'
            "  first_of { within 300 { explore() }; succeed }\n}\n"
        )
        playproof(folder, "run", "t.play", "--trace", "all", "--out", f"plays{number}")
        document, seconds = playproof(folder, "fit", "t.play", f"plays{number}/traces")
        print(f"{mix}: {len(document['kinds'])} kind(s), {seconds:.1f} s")
        for kind in document["kinds"]:
            counts = [sum(name in Path(it).name for it in kind["players"]) for name in mix]
            fitted = [kind["weights"][name]["value"] for name in WEIGHTS]
            print(f"  players {counts}, weights {fitted}")
        is_met &= len(document["kinds"]) <= len(mix)
    return is_met


def main() -> None:
    experiments: list[Callable[[Path], bool]] = [difficulty, collaboration, personas, kinds]
    missed = []
    for experiment in experiments:
        if experiment.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            print(f"-- {experiment.__name__}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                if not experiment(Path(folder)):
                    missed.append(experiment.__name__)
    if missed:
        sys.exit(f"missed a target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
