"""How well affect predicts the reports of the Flower Hunter study's players.

    python3 benchmarks/real/affect_validity.py FOLDER

FOLDER has the study's traces as CSV, in `pleasure`, `arousal` and `dominance`.
The program is $PLAYPROOF.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# The default rules in this game's columns. A gain stands for an open door, a sighting for a find.
DEFAULTS = """
let gain(x) = max(0, x - prev(x))
affect {
  when gain(coins) + gain(kills): pleasure + 1
  when won and not prev(won): pleasure + 1
  when gain(enemies_in_view) + gain(food_in_view) + gain(coins_in_view): arousal + 1
  idle 10s: pleasure - 0.4, arousal - 0.4
}
"""


def shift(source: Path, target: Path, column: str) -> None:
    """Copies the traces, with the changes of each report turned round by half of its length."""
    target.mkdir()
    for path in sorted(source.glob("*.csv")):
        rows = list(csv.DictReader(path.read_text().splitlines()))
        values = [float(row[column]) for row in rows]
        changes = [
            now - before for before, now in zip(values[:1] + values[:-1], values, strict=True)
        ]
        half, level = len(rows) // 2, 0.0
        for row, change in zip(rows, changes[half:] + changes[:half], strict=True):
            level += change
            row[column] = f"{level:.3f}"
        with (target / path.name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def fit(traces: Path, dimension: str, by: str, scratch: Path) -> str:
    command = [
        os.environ.get("PLAYPROOF", "playproof"),
        "fit",
        "affect",
        str(traces),
        "--json",
        "--by",
        by,
    ]
    command += [
        "--report",
        f"{dimension}=reported_{dimension}",
        "--square",
        "300",
        "--out",
        str(scratch / "out"),
    ]
    if dimension != "dominance":
        command += ["--baseline", str(scratch / "defaults.play")]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if not ran.stdout:
        sys.exit(ran.stderr)
    result = json.loads(ran.stdout)["results"][0]
    return "; ".join([result["verdict"], *result["notes"]])


def main(study: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "defaults.play").write_text(DEFAULTS)
        for dimension in ("pleasure", "arousal", "dominance"):
            shift(study / dimension, scratch / dimension, f"reported_{dimension}")
            for what, root, by in (
                ("players", study, "player"),
                ("levels", study, "level"),
                ("shifted", scratch, "player"),
            ):
                print(
                    f"{dimension}, {what}: {fit(root / dimension, dimension, by, scratch)}",
                    flush=True,
                )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
