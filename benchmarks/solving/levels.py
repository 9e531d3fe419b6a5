"""`solve game.won` through the command line, on generated levels, against a brute-force search."""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from command import playproof
from oracle import Level
from rooms import Rooms

TEST = 'game lab(level = "level.csv")\ntest "it can be won" %s { solve game.won }\n'


def is_right(verdict: str, is_solvable: bool, rooms: int, has_monsters: bool) -> bool:
    """The brute-force search leaves monsters out, so with them only a claim can be wrong."""
    is_open = verdict in {"budget", "no_way_found"}
    if is_solvable:
        return verdict == "pass" or (has_monsters and is_open)
    return verdict == "unreachable" or (is_open and (rooms > 9 or has_monsters))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--monsters", action="store_true")
    parser.add_argument("--infernos", action="store_true", help="some levels are 80%% fire")
    parser.add_argument("--budget", type=int)
    args = parser.parse_args()
    groups: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    wrong = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test.play").write_text(
            TEST % (f"(budget = {args.budget})" if args.budget else "")
        )
        for seed in range(args.first_seed, args.first_seed + args.levels):
            rooms = Rooms(seed, args.monsters, args.infernos)
            (folder / "level.csv").write_text(rooms.csv())
            is_solvable = Level(rooms.csv()).can_reach("Finish")
            [result], seconds = playproof(folder, "run", "test.play")
            verdict, truth = result["reason"] or "pass", "solvable" if is_solvable else "unsolvable"
            is_wrong = not is_right(verdict, is_solvable, rooms.count, args.monsters)
            wrong += is_wrong
            if is_wrong or seconds > 2:
                print(
                    "WRONG:" if is_wrong else "slow:",
                    f"seed {seed}, {rooms.count} rooms, {truth},",
                    f"{verdict} after {result['steps']} steps and {seconds:.1f} s",
                    flush=True,
                )
            groups[truth, "2-9" if rooms.count <= 9 else "12-16", verdict].append(seconds)
    for (truth, size, verdict), times in sorted(groups.items()):
        print(
            f"{truth:10} {size:>5} rooms {verdict:11} {len(times):4} levels:",
            f"median {statistics.median(times):.3f} s, slowest {max(times):.2f} s",
        )
    print(f"{wrong} wrong of {args.levels}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
