"""Tests on mutants of three published levels: 50 with another layout, and 50 with other logic too.

It repeats Figure 13 of the iv4xr project's report D2.4 with `playproof vary`.
Whether a mutant can still be solved is decided by the brute-force search.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from command import playproof
from oracle import Level

MUTANTS = 50
# The changes of logic that are made to one layout, in search of one that can be solved.
CANDIDATES = 16
# Each level with its target, and the buttons that a script presses to get there.
LEVELS = {
    "buttons_doors_1_setup3.csv": ("Finish", ["button1", "button3", "button4"]),
    "lab1.csv": ("finish", ["b_hall_1", "b_lab_e", "b_lab_x", "b_finish"]),
    "samira_8room.csv": ("treasure", [f"button{it}" for it in (3, 6, 11, 16, 18, 24, 26, 32)]),
}


def write_tests(folder: Path, level: Path, target: str, presses: list[str]) -> None:
    game = f'game lab(level = "{level}")\n'
    script = "".join(f'interact("{button}"); ' for button in presses)
    (folder / "script.play").write_text(f'{game}test "script" {{ {script}reach("{target}") }}\n')
    (folder / "solve.play").write_text(f'{game}test "solve" {{ solve near("{target}") }}\n')


def passes(folder: Path, test: str, level: str) -> bool:
    [result], _ = playproof(folder, "run", test, "--set", f"level={level}", "--record", "none")
    return bool(result["verdict"] == "pass")


def measure(folder: Path, target: str) -> bool:
    """Prints one level's row, and tells whether it meets the goal."""
    vary = ["--changes", "move,walls", "--mutants", str(MUTANTS)]
    scripted, _ = playproof(folder, "vary", "script.play", *vary)
    solved, _ = playproof(folder, "vary", "solve.play", *vary)
    layouts = [sum(it["verdict"] == "pass" for it in results) for results in (scripted, solved)]
    solvable: list[tuple[bool, bool]] = []
    unsolvable: list[bool] = []
    for seed, layout in enumerate(solved):
        assert Level((folder / layout["subject"]).read_text()).can_reach(target), layout["subject"]
        more = ["--set", f"level={layout['subject']}", "--mutant-seed", str(seed), "--out", "logic"]
        more += ["--changes", "rewire,cut", "--mutants", str(CANDIDATES)]
        mutants, _ = playproof(folder, "vary", "solve.play", *more)
        # Each layout gives its first mutant that can be solved, and all those before it.
        for mutant in mutants:
            is_solved = "caught_by" not in mutant
            if Level((folder / mutant["subject"]).read_text()).can_reach(target):
                solvable.append((passes(folder, "script.play", mutant["subject"]), is_solved))
                break
            unsolvable.append(is_solved)
    by_script, by_solve = (sum(column) for column in zip(*solvable, strict=True))
    print(
        f"  layout: script {layouts[0]}/{len(scripted)}, solve {layouts[1]}/{len(solved)};",
        f"layout and logic: script {by_script}/{len(solvable)}, solve {by_solve}/{len(solvable)};",
        f"unsolvable: solve {sum(unsolvable)}/{len(unsolvable)}",
    )
    return [*layouts, by_solve] == [MUTANTS] * 3 and not any(unsolvable)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Path, help="the folder of Lab Recruits levels")
    levels, short = parser.parse_args().levels.resolve(), 0
    for file, (target, presses) in LEVELS.items():
        print(file, flush=True)
        with tempfile.TemporaryDirectory() as name:
            write_tests(Path(name), levels / file, target, presses)
            short += not measure(Path(name), target)
    return int(short > 0)


if __name__ == "__main__":
    sys.exit(main())
